import { isNotebook } from './paths.js'

const KIB = 1024
const MIB = 1024 * KIB

/** The largest inputs that are accepted. docs/limits.md says what happens past each. */
export const LIMITS = {
  fileBytes: 8 * MIB,
  /** Most of a notebook is its outputs, which are not kept. */
  notebookBytes: 64 * MIB,
  queryBytes: 256 * KIB,
  failureOutputBytes: 16 * MIB,
  hookEventBytes: 16 * MIB,
  /** A path, an id, a revision or a scope in a request. */
  nameBytes: 4 * KIB,
  recordBytes: 16 * MIB,
  recordDepth: 256,
} as const

/** The default caps of a bundle, for which its thresholds were chosen. */
export const USUAL_BUDGET = { maxItems: 24, maxBytes: 32 * KIB } as const

export const maxBytesOf = (path: string): number => (isNotebook(path) ? LIMITS.notebookBytes : LIMITS.fileBytes)

export function describeBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`
}
