import type { Git } from './git.js'
import { type FullCommit, readLog } from './history.js'
import { isShallow } from './repository.js'

export const WITH_ALL_PATHS = '--diff-merges=first-parent'
/** Keeps a command line within every system's limit. */
const MAX_SEARCHED_WORDS = 200

/** The commits in all of history whose message holds one of `words`, newest first. Past a limit, simply all commits. */
export async function commitsHolding(git: Git, head: string, words: readonly string[]): Promise<FullCommit[]> {
  if (words.length === 0) return []
  const search = words.length > MAX_SEARCHED_WORDS ? [] : words.map((word) => `--grep=${word}`)
  const [log, isCut] = await Promise.all([
    readLog(git, [WITH_ALL_PATHS, '--fixed-strings', '--regexp-ignore-case', ...search, head]),
    isShallow(git),
  ])
  // Where a shallow clone ends, a commit seems to add every file.
  return log.map((commit) => (commit.hasParent || !isCut ? commit : { ...commit, paths: [] }))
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
