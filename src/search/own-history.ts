import { contentKindOf } from '../graph/content-kind.js'
import type { Commit } from '../workspace/git/history.js'
import type { Snapshot } from '../workspace/snapshot.js'
import type { Corpus } from './corpus.js'

/** History as if no output of ctx had been committed, so that to save a preview does not change the next one. */
export async function historyOfInputs({ files, history }: Snapshot, corpus: Corpus): Promise<Commit[]> {
  const saved = new Set(
    files.paths.filter((path) => !corpus.byPath.has(path) && contentKindOf(path, files.peek(path)) === 'own_output'),
  )
  const commits = await history()
  if (saved.size === 0) return commits
  return commits.flatMap((commit) => {
    const paths = commit.paths.filter((path) => !saved.has(path))
    return paths.length === 0 && commit.paths.length > 0 ? [] : { ...commit, paths }
  })
}
