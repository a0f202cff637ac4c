import type { LineRange } from '../base/lines.js'
import type { Withholding } from '../graph/workspace-graph.js'
import type { RankedFile } from '../rank/files.js'
import type { FileDiff } from '../workspace/git/diff.js'
import type { ExclusionReason } from './item.js'

/** A ranked file, as the packer sees it. */
export interface Candidate extends RankedFile {
  withholding: Withholding | undefined
  /** The offset of each line's first byte, and then of the file's end. A file without text has only that. */
  lineStarts: readonly number[]
  /** Its lines end in CRLF. */
  hasCr?: boolean
  diff?: FileDiff | undefined
}

/** Under this share of the best file's points, what ties a file to the request is taken for chance. */
export const LEAST_RELEVANCE = 0.12
/** Tests and docs only support the code, so one source file that matches very well must not bar them all. */
const LEAST_SUPPORT_RELEVANCE = 0.08
/** A file that can only be matched by its path must be a near best to be worth a slot or a warning. */
export const LEAST_PATH_RELEVANCE = 0.6

export const hasLines = ({ lineStarts }: Candidate): boolean => lineStarts.length > 1

export const bytesOf = ({ lineStarts }: Candidate, range: LineRange | undefined): number =>
  range ? (lineStarts[range.lastLine] as number) - (lineStarts[range.firstLine - 1] as number) : 0

/** Why the ranking alone cannot bring a file into the bundle, if it cannot. */
export function whyBarred(file: Candidate): ExclusionReason | undefined {
  const isSupport = file.role === 'test' || file.role === 'doc'
  if (file.relevance < (isSupport ? LEAST_SUPPORT_RELEVANCE : LEAST_RELEVANCE)) return 'low_relevance'
  if (file.withholding?.status === 'unsafe_to_emit') return 'unsafe_to_emit'
  if (file.withholding || hasLines(file) || file.given) return undefined
  return file.relevance < LEAST_PATH_RELEVANCE ? 'matched_by_path_only' : undefined
}
