import { append } from '../../base/collections.js'
import type { Git } from './git.js'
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
  const commits = await readLog(git, [`-n${HISTORY_COMMITS}`, '--no-merges', head], MAX_PATHS_PER_COMMIT + 1)
  return commits.map(({ id, time, message, paths, hasParent }) => ({
    id,
    time,
    message: message.slice(0, MAX_MESSAGE_CHARACTERS).trimEnd(),
    paths: hasParent && paths.length <= MAX_PATHS_PER_COMMIT ? paths : [],
  }))
}

/** The commits that the arguments of `git log` select. */
export async function readLog(git: Git, selection: string[], mostPaths?: number): Promise<FullCommit[]> {
  const options = ['--name-only', '-z', '--format=%x1e%x1f%H %ct %P;%B']
  const log = await git.tryRun('log', ...options, ...selection, '--')
  return (log ?? '').split('\x1e\x1f').flatMap((record) => {
    const [header = '', ...names] = record.split('\0', mostPaths && mostPaths + 1)
    const [start, id, time, parents] = /^([0-9a-f]{40,64}) (\d+) ([0-9a-f ]*);/.exec(header) ?? []
    if (!start || !id) return []
    const paths = names.map((name, index) => (index === 0 ? name.slice(1) : name)).filter((name) => name !== '')
    return { id, time: Number(time), message: header.slice(start.length).trim(), paths, hasParent: parents !== '' }
  })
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

/** The lines that one commit wrote into one file, and those right beside them, without their indentation. */
export interface Written {
  commit: string
  lines: string[]
}

/** What the commits wrote into the paths. Whatever git cannot give, as in a partial clone, is simply absent. */
export async function readWritten(git: Git, commits: readonly string[], paths: readonly string[]) {
  const written = new Map<string, Written[]>()
  if (commits.length === 0) return written
  const log = await git.tryRun('log', '--no-walk=unsorted', '--format=%x1e%H', '-U1', ...commits, '--', ...paths)
  for (const record of (log ?? '').split(/^\p{Cc}(?=[0-9a-f]{40,64}\n)/mu)) {
    const commit = record.slice(0, record.indexOf('\n'))
    for (const patch of record.split(/^diff --git .*\n/m).slice(1)) {
      const [head = '', ...lines] = patch.match(/^[+ ].*/gm) ?? []
      append(written, head.slice('+++ '.length).trimEnd(), { commit, lines: lines.map((line) => line.slice(1).trim()) })
    }
  }
  return written
}
