import { memoizeWeakly, unique } from '../../base/collections.js'
import { detached } from '../../base/words.js'
import type { Git, Waiting } from './git.js'
import { isShallow } from './repository.js'

export interface Commit {
  id: string
  /** Seconds since the epoch. */
  time: number
  message: string
  /** Empty for a first commit and for a sweeping one, which say nothing about what belongs together. */
  paths: string[]
}

/** A commit with its whole message, and its paths whatever sort of commit it is. */
export type FullCommit = Commit & { hasParent: boolean }

const HISTORY_COMMITS = 2000
const MAX_PATHS_PER_COMMIT = 80
const MAX_MESSAGE_CHARACTERS = 2000

/** The latest commits, newest first, without merges. Whatever cannot be read is simply absent. */
export async function readHistory(git: Git, head: string): Promise<Commit[]> {
  const commits = await readLog(git, [`-n${HISTORY_COMMITS}`, '--no-merges', head])
  for (const commit of commits) {
    const { message, paths, hasParent } = commit
    if (message.length > MAX_MESSAGE_CHARACTERS) commit.message = message.slice(0, MAX_MESSAGE_CHARACTERS).trimEnd()
    if (!hasParent || paths.length > MAX_PATHS_PER_COMMIT) commit.paths = []
  }
  return commits
}

/** Each field ends in a NUL, which no message or path can hold. An empty field opens a commit. */
const LOG_FORMAT = ['--name-only', '-z', '--format=%x00%H%x00%ct%x00%P%x00%B']

/** The commits that the arguments of `git log` select. */
export async function readLog(git: Git, selection: string[]): Promise<FullCommit[]> {
  const fields = ((await git.tryRun('log', ...LOG_FORMAT, ...selection, '--')) ?? '').split('\0')
  const commits: FullCommit[] = []
  for (let at = 1; at + 4 < fields.length; ) {
    const end = fields.indexOf('', at + 4)
    const paths = fields.slice(at + 4, end)
    // A line feed sets the first path apart from the message.
    if (paths[0]) paths[0] = paths[0].slice(1)
    const message = (fields[at + 3] as string).trim()
    const id = fields[at] as string
    commits.push({ id, time: Number(fields[at + 1]), message, paths, hasParent: !!fields[at + 2] })
    at = end + 1 || fields.length
  }
  return commits
}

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
  return (await git.tryRun('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/remotes/'))?.match(/[^\n]+/g) ?? []
}

/** The commits up to `head` that a remote-tracking ref lacks, newest first. With no ref, those that all of them lack. */
export async function unpushedCommits(git: Git, head: string, ref?: string): Promise<string[]> {
  const pushed = ref === undefined ? '--remotes' : `refs/remotes/${ref}`
  const listed = await git.tryRun('rev-list', head, '--not', pushed, '--')
  return (listed ?? head).split('\n').filter((id) => id !== '')
}

/** The command that `readWritten` needs. */
export const startPatches = (git: Git): Waiting => git.standBy('log', '--no-walk=unsorted', '--format=%x1e%H', '-U1')

/** A server keeps what it has read of a commit for as long as it keeps the commit, unless that is long. */
const knownOf = memoizeWeakly((_: Commit) => new Map<string, string>())
const MAX_KEPT_CHARACTERS = 8000

/**
 * The lines that each commit wrote into each of the paths, and those right beside them, without their indentation.
 * Whatever git cannot give, as in a partial clone, is simply absent.
 */
export async function readWritten(
  patches: Waiting,
  commits: readonly Commit[],
  paths: readonly string[],
): Promise<(commit: Commit, path: string) => string[]> {
  const unknownIn = (commit: Commit): string[] =>
    paths.filter((path) => commit.paths.includes(path) && !knownOf(commit).has(path))
  const asked = new Map(commits.filter((commit) => unknownIn(commit).length > 0).map((commit) => [commit.id, commit]))
  const patterns = unique([...asked.values()].flatMap(unknownIn)).map((path) => path.replace(/[\r\n]/g, '?'))
  const log = asked.size > 0 ? await patches([...asked.keys(), '--', ...patterns]) : undefined
  const read = new Map<string, string>()
  for (const record of (log ?? '').split(/^\p{Cc}(?=[0-9a-f]{40,64}\n)/mu)) {
    const commit = asked.get(record.slice(0, record.indexOf('\n')))
    for (const patch of record.split(/^diff --git .*\n/m).slice(1)) {
      const [head = '', ...lines] = patch.match(/^[+ ].*/gm) ?? []
      const [path, text] = [head.slice('+++ '.length).trimEnd(), lines.map((line) => line.slice(1).trim()).join('\n')]
      read.set(`${commit?.id} ${path}`, text)
      if (commit && text.length <= MAX_KEPT_CHARACTERS) knownOf(commit).set(detached(path), detached(text))
    }
  }
  return (commit, path) => (read.get(`${commit.id} ${path}`) ?? knownOf(commit).get(path))?.split('\n') ?? []
}
