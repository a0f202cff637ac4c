// The loose ends of a change: for a preview, and by themselves for the hook.
import { addTo } from '../base/collections.js'
import { History } from '../graph/co-change.js'
import type { LooseEnd } from '../graph/loose-ends/change.js'
import { openGraph, type WorkspaceGraph } from '../graph/workspace-graph.js'
import { readChanges } from '../task/changes.js'
import { impactOf, type Task } from '../task/task.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { redacted } from './publish.js'

const MOST_LISTED = 40
/** A fact with more places than this lists the rest only if there is room after all other facts. */
const PLACES_OF_EACH = 8

export async function looseEndsOf(
  { changes, impact }: Pick<Task, 'changes' | 'impact'>,
  history: History,
  graph: WorkspaceGraph,
): Promise<LooseEnd[]> {
  return impact
    ? (await import('../graph/loose-ends/index.js')).findLooseEnds(changes.edits, impact, history, graph)
    : []
}

/** Those that are listed, in their order. */
export function listed(all: readonly LooseEnd[]): LooseEnd[] {
  const counts = new Map<string, number>()
  const first = all.filter(({ message }) => {
    addTo(counts, message, 1)
    return (counts.get(message) as number) <= PLACES_OF_EACH
  })
  const kept = new Set([...new Set([...first, ...all])].slice(0, MOST_LISTED))
  return all.filter((each) => kept.has(each))
}

/** All loose ends of what differs from the last commit, redacted. Nothing is ranked for them. */
export async function uncommittedLooseEnds(snapshot: Snapshot): Promise<LooseEnd[]> {
  if (!snapshot.repository?.head) return []
  snapshot.files.keepPeeked()
  const changes = await readChanges({ changedSince: 'HEAD' }, snapshot)
  if (changes.edits.length === 0) return []
  const graph = openGraph(snapshot, Date.now())
  const [commits, impact] = await Promise.all([snapshot.history(), impactOf(changes, graph)])
  const all = await looseEndsOf({ changes, impact }, new History(commits, graph.ledger), graph)
  return redacted(listed(all), graph, changes.edits).value
}
