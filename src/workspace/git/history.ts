import type { Git } from './git.js'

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
