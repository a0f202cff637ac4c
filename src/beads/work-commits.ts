// Finds the commits that did a bead's work, and the one that closed it.
import { posix } from 'node:path'
import { forEachAtOnce, memoize } from '../base/collections.js'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import type { Git } from '../workspace/git/git.js'
import { type Commit, type FullCommit, readLog, WITH_ALL_PATHS } from '../workspace/git/history.js'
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

/** For each of `ids` that is closed at `head`, the commit in which the Beads file at `path` came to say so. */
export async function closingCommits(
  git: Git,
  head: string,
  path: string,
  ids: readonly string[],
): Promise<Map<string, FullCommit>> {
  const closuresAt = memoize(async (commit: string) => {
    const text = await git.tryRun('cat-file', 'blob', `${commit}:./${path}`)
    return text === undefined ? undefined : closuresIn(text, new Set(ids))
  })
  const versionsOf = memoize(async (tip: string) => {
    const log = (await git.tryRun('log', '--first-parent', '--format=%H %P', tip, '--', path)) ?? ''
    return log.split('\n').flatMap((line) => (line === '' ? [] : [line.trim().split(' ')]))
  })

  // Reading every version of a large file would take minutes, so this bisects. The time tells a reopening apart.
  const find = async (tip: string, id: string, closure: number): Promise<string | undefined> => {
    const versions = await versionsOf(tip)
    const isClosedAt = async (commit = ''): Promise<boolean> => (await closuresAt(commit))?.get(id) === closure
    let [closed, open] = [0, versions.length]
    while (open - closed > 1) {
      const middle = (closed + open) >> 1
      if (await isClosedAt(versions[middle]?.[0])) closed = middle
      else open = middle
    }
    const [commit, ...parents] = versions[closed] ?? []
    for (const merged of parents.slice(1)) if (await isClosedAt(merged)) return find(merged, id, closure)
    // The commit that brought in the whole file did not close what is in it.
    return open < versions.length ? commit : undefined
  }

  const readCommit = memoize(async (commit: string) => (await readLog(git, [WITH_ALL_PATHS, '-n1', commit]))[0])
  const found = new Map<string, FullCommit>()
  await forEachAtOnce((await closuresAt(head)) ?? [], 4, async ([id, closure]) => {
    const commitId = await find(head, id, closure)
    const commit = commitId && (await readCommit(commitId))
    if (commit) found.set(id, commit)
  })
  return found
}

/** The second at which each of the wanted beads was closed, or 0 where its record does not say. */
function closuresIn(jsonl: string, ids: ReadonlySet<string>): Map<string, number> {
  const closures = new Map<string, number>()
  for (const line of jsonl.split('\n')) {
    // Parsing every line of every version would take most of the run.
    if (![...line.matchAll(/"id"\s{0,8}:\s{0,8}"([^"]{1,200})"/g)].some(([, id = '']) => ids.has(id))) continue
    const { value } = parseJson(line.trim())
    if (!isJsonObject(value) || typeof value.id !== 'string' || !ids.has(value.id)) continue
    if (String(value.status).toLowerCase() !== 'closed') closures.delete(value.id)
    else closures.set(value.id, Math.floor((parseTime(value.closed_at) ?? 0) / 1000))
  }
  return closures
}
