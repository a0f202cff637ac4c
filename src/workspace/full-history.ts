import { forEachAtOnce, memoize } from '../base/collections.js'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import type { Git } from './git.js'
import { type FullCommit, readLog } from './history.js'
import { isShallow } from './repository.js'

const WITH_ALL_PATHS = ['--diff-merges=first-parent', '--root']
/** Keeps a command line within every system's limit. */
const MAX_SEARCHED_WORDS = 200

/** The commits in all of history whose message holds one of `words`, newest first. Past a limit, simply all commits. */
export async function commitsHolding(git: Git, head: string, words: readonly string[]): Promise<FullCommit[]> {
  if (words.length === 0) return []
  const search = words.length > MAX_SEARCHED_WORDS ? [] : words.map((word) => `--grep=${word}`)
  const [log, isCut] = await Promise.all([
    readLog(git, [...WITH_ALL_PATHS, '--fixed-strings', '--regexp-ignore-case', ...search, head]),
    isShallow(git),
  ])
  // Where a shallow clone ends, a commit seems to add every file.
  return log.map((commit) => (commit.hasParent || !isCut ? commit : { ...commit, paths: [] }))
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

  const readCommit = memoize(async (commit: string) => (await readLog(git, [...WITH_ALL_PATHS, '-n1', commit]))[0])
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

/** Whether HEAD holds the file as it is on disk. */
export async function isCommitted(git: Git, path: string): Promise<boolean> {
  const [blob, status] = await Promise.all([
    git.tryRun('rev-parse', '--verify', '--quiet', `HEAD:./${path}`),
    git.runOnWorkTree('status', '--porcelain', '--ignore-submodules=all', '--', path).catch(() => undefined),
  ])
  return blob !== undefined && status?.trim() === ''
}

/** The remote-tracking refs, as `origin/main`. Nothing is fetched. */
export async function remoteRefs(git: Git): Promise<string[]> {
  const listed = (await git.tryRun('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/remotes/')) ?? ''
  return listed.split('\n').filter((name) => name !== '')
}

/** The commits up to `head` that a remote-tracking ref lacks, newest first. With no ref, those that all of them lack. */
export async function unpushedCommits(git: Git, head: string, ref?: string): Promise<string[]> {
  const pushed = ref === undefined ? '--remotes' : `refs/remotes/${ref}`
  const listed = await git.tryRun('rev-list', head, '--not', pushed, '--')
  return (listed ?? head).split('\n').filter((id) => id !== '')
}
