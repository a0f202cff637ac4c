import type { Bead } from '../../beads/ledger.js'
import { isOwnSource } from '../../languages/roles.js'
import type { Posture } from '../../schemas/doctor.js'
import type { PreviewRequest } from '../../task/request.js'
import type { Inventory } from './inventory.js'

export interface Trial {
  request: PreviewRequest
  described: Posture['trial']
}

const MAX_PATHS = 20
const MAX_BEADS = 5
const MAX_SAMPLED = 200

/** A request like those that agents are making here now: uncommitted paths and claimed beads, else the last commit. */
export async function drawTrial(inventory: Inventory): Promise<Trial> {
  const { snapshot, graph, now } = inventory
  const unusable = new Set(inventory.pathsOfKind('own_output', 'symlink', 'not_a_file'))
  const isSubject = (path: string): boolean => snapshot.isInput(path) && !unusable.has(path)
  const isPresent = (path: string): boolean => snapshot.files.has(path) && isSubject(path)
  const trialOf = (drawn_from: Posture['trial']['drawn_from'], all: string[], beads: Bead[] = []): Trial => {
    const paths = all.slice(0, MAX_PATHS)
    const [first, ...others] = beads
    return {
      request: {
        // A relative path would be read from the current folder.
        changedPaths: paths.map((path) => `${snapshot.root}/${path}`),
        bead: first?.id,
        query: others.map(({ title }) => title).join('\n') || undefined,
        now: new Date(now),
      },
      described: { drawn_from, changed_paths: paths, bead_ids: beads.map(({ id }) => id) },
    }
  }

  const { modified, untracked } = await snapshot.uncommitted()
  const uncommitted = [...modified, ...untracked].filter(isPresent)
  const claimed = graph.ledger.beads
    .filter((bead) => /^(claimed|stalled)/.test(graph.ledger.actionability(bead).status))
    .sort((a, b) => (b.touchedAt ?? 0) - (a.touchedAt ?? 0))
    .slice(0, MAX_BEADS)
  if (uncommitted.length + claimed.length > 0) {
    const sources = [uncommitted.length > 0 && 'uncommitted_paths', claimed.length > 0 && 'claimed_beads'] as const
    return trialOf(
      sources.filter((source) => source !== false),
      uncommitted,
      claimed,
    )
  }
  // A commit that only updates the tracker, or saves a report, says nothing about the work.
  const commit = (await snapshot.history()).find(({ paths }) => paths.some(isPresent))
  if (commit) return trialOf(['last_commit'], commit.paths.filter(isPresent))
  const sample = sampleFile(inventory)
  return sample === undefined ? trialOf([], []) : trialOf(['sample_file'], [sample])
}

/** With no history to go by: a source file, by preference one that has a test named for it. */
function sampleFile({ graph, pathsOfKind }: Inventory): string | undefined {
  const readable = pathsOfKind('text')
  const sources = readable
    .filter(isOwnSource)
    .slice(0, MAX_SAMPLED)
    .filter((path) => graph.facts(path).outline().length > 0)
  return (
    sources.find((path) => graph.namesakes.twinsOf(path).size > 0) ??
    sources[0] ??
    readable.find((path) => !graph.withholding(path) && !graph.evidence.isEvidence(path))
  )
}
