import { append } from '../../base/collections.js'
import type { Evidence } from '../../evidence/catalog.js'
import { type ContentKind, contentKindOf, isWithheld } from '../../graph/content-kind.js'
import { openGraph, type WorkspaceGraph } from '../../graph/workspace-graph.js'
import type { Snapshot } from '../../workspace/snapshot.js'

/** A look at every input, where a preview looks only at those that bear on its request. */
export interface Inventory {
  snapshot: Snapshot
  graph: WorkspaceGraph
  now: number
  pathsOfKind(...kinds: ContentKind[]): string[]
  evidence: Evidence[]
  /** The files whose content is never shown. */
  withheld: string[]
}

export async function takeInventory(snapshot: Snapshot, now: number): Promise<Inventory> {
  const { files } = snapshot
  const graph = openGraph(snapshot, now)
  const byKind = new Map<ContentKind, string[]>()
  const withheld: string[] = []
  for (const path of files.paths) {
    const content = files.peek(path)
    const kind = contentKindOf(path, content)
    append(byKind, kind, path)
    if (kind !== 'missing' && kind !== 'own_output' && isWithheld(path, content, files)) withheld.push(path)
  }
  const evidence = (await graph.evidence.assess(graph.evidence.paths())).map((entry) =>
    // The reason for a status quotes the file.
    graph.withholding(entry.path) ? { ...entry, why: 'its content is withheld' } : entry,
  )
  return {
    snapshot,
    graph,
    now,
    pathsOfKind: (...kinds) => kinds.flatMap((kind) => byKind.get(kind) ?? []),
    evidence,
    withheld,
  }
}
