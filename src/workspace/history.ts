import type { Git } from './git.js'

export interface Commit {
  id: string
  /** Seconds since the epoch. */
  time: number
  message: string
  /** Empty for a first commit and for a sweeping one, which say nothing about what belongs together. */
  paths: string[]
}

const HISTORY_COMMITS = 2000
const MAX_PATHS_PER_COMMIT = 80
const MAX_MESSAGE_CHARACTERS = 2000
const RECORD_START = '\x1e\x1f'

/** The latest commits, newest first, without merges. Whatever cannot be read is simply absent. */
export async function readHistory(git: Git, head: string): Promise<Commit[]> {
  const log = await git.tryRun(
    ...['log', `-n${HISTORY_COMMITS}`, '--no-merges', '--no-renames', '--relative'],
    ...['--name-only', '-z', '--no-notes', '--format=%x1e%x1f%H %ct %P;%B', head, '--'],
  )
  return (log ?? '').split(RECORD_START).flatMap((record) => {
    const [header = '', ...names] = record.split('\0', MAX_PATHS_PER_COMMIT + 3)
    const [start, id, time, parent] = /^([0-9a-f]{40,64}) (\d+) (\w*);/.exec(header) ?? []
    if (!start || !id) return []
    const paths = names.map((name, index) => (index === 0 ? name.slice(1) : name)).filter((name) => name !== '')
    const message = header.slice(start.length, start.length + MAX_MESSAGE_CHARACTERS).trim()
    return { id, time: Number(time), message, paths: !parent || paths.length > MAX_PATHS_PER_COMMIT ? [] : paths }
  })
}
