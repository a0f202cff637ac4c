import { posix } from 'node:path'
import { type Commit, readLog } from '../workspace/git/history.js'
import type { Snapshot } from '../workspace/snapshot.js'
import type { Ledger } from './ledger.js'

/** Keeps a command line within every system's limit. */
const MAX_NAMED_COMMITS = 200

/** Leaves out the commits that change only the tracker's files. They file, claim or close a bead, and do none of it. */
export async function withoutBookkeeping<T extends Commit>(
  commits: readonly T[],
  { git, repository }: Snapshot,
  ledger: Ledger,
): Promise<T[]> {
  // A commit comes without paths if it is the first, is very large, or changes nothing below the root.
  const unknown = commits.flatMap(({ id, paths }) => (paths.length === 0 ? id : [])).slice(0, MAX_NAMED_COMMITS)
  const whole = git && unknown.length > 0 ? await readLog(git, ['--no-walk', '--no-relative', ...unknown]) : []
  const fromRoot = (path: string): string => posix.relative(`/${repository?.prefix}`, `/${path}`)
  const pathsById = new Map(whole.map(({ id, paths }) => [id, paths.map(fromRoot)]))
  return commits.filter((commit) => {
    const paths = pathsById.get(commit.id) ?? commit.paths
    return paths.length === 0 || !paths.every((path) => ledger.isTrackerFile(path))
  })
}
