import { unique } from '../base/collections.js'
import { sha256 } from '../base/hash.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { perVersion } from '../workspace/file-content.js'

export const CACHE_TTL_SECONDS = 900

/** A selected input: a file, or one bead of the Beads file. */
export interface Input {
  path: string
  beadId?: string | undefined
}

type HashedInput = Input & { hash: string | null }

const hashOf = perVersion((_, { bytes }) => (bytes ? sha256(bytes) : null))

/** Null for what is absent, is not text, or is withheld: a short secret could be guessed from its hash. */
export function contentHash({ path, beadId }: Input, graph: WorkspaceGraph): string | null {
  if (beadId !== undefined) {
    const bead = graph.ledger.get(beadId)
    return bead
      ? sha256(JSON.stringify([bead.text, bead.status, bead.assignee, bead.dependencies, bead.deferUntil]))
      : null
  }
  return graph.withholding(path) ? null : hashOf(path, graph.files.content(path))
}

/** One hash over the selected inputs, whatever their order and however many items each gave. */
export function inputFingerprint(inputs: readonly HashedInput[]): { sha256: string; count: number } {
  const entries = unique(inputs.map(({ path, beadId, hash }) => JSON.stringify([beadId ?? path, hash]))).sort()
  return { sha256: sha256(entries.join('\n')), count: entries.length }
}
