import { lazy } from '../base/collections.js'
import { loadLedger } from '../beads/ledger.js'
import { EvidenceCatalog } from '../evidence/catalog.js'
import { changedSinceCommit } from '../workspace/git/changed-since-commit.js'
import { readSkipped } from '../workspace/git/repository.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { WorkspaceGraph } from './workspace-graph.js'

/** The graph of a snapshot, with beads and evidence judged as of `now`. */
export function openGraph({ root, files, settings, git }: Snapshot, now: number): WorkspaceGraph {
  const read = (path: string): string | undefined => files.record(path)
  const isStdout = (path: string): boolean => files.content(path).problem === 'own_output'
  const evidence = new EvidenceCatalog(files, {
    ...settings,
    now,
    changedSince: changedSinceCommit(git),
    read,
    isStdout,
    isAbsent: (path) => files.content(path).problem === 'missing',
    skipped: lazy(async () => git && readSkipped(git).catch(() => undefined)),
  })
  return new WorkspaceGraph(files, loadLedger(root, now, settings), evidence, settings)
}
