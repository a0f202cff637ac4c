// Git calls a file changed when only its time stamps differ, until a command that writes the index has looked at it.
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Git } from './git.js'

export interface Difference {
  path: string
  /** The commit's blob, when only the file's time stamps say that it differs. */
  doubtfulBlob?: string
  hasNewMode?: boolean
}

const RAW_ENTRY = /:(\d+) (\d+) ([\da-f]+) ([\da-f]+) (\w+)\0([^\0]*)\0/g
/** Keeps a command line within every system's limit. */
const PATHS_PER_CALL = 100

export async function listDifferences(git: Git, commit: string): Promise<Difference[]> {
  // `dirty` compares a submodule's commit without starting git inside it, where its own filters would run.
  const options = ['--raw', '-z', '--no-renames', '--relative', '--ignore-submodules=dirty']
  const raw = await git.runOnWorkTree('diff-index', ...options, `${commit}^{commit}`, '--')
  return [...raw.matchAll(RAW_ENTRY)].flatMap(([, oldMode, newMode, before = '', after = '', status, path = '']) => {
    if (before === after && status === 'M') return []
    return status === 'M' && /^0+$/.test(after)
      ? { path, doubtfulBlob: before, hasNewMode: oldMode !== newMode }
      : { path }
  })
}

export async function merelyTouched(git: Git, differences: Difference[]): Promise<Set<string>> {
  // `hash-object` would follow a link, and wait on a FIFO.
  const doubtful = differences.filter(
    ({ path, doubtfulBlob }) => doubtfulBlob && lstatSync(join(git.folder, path), { throwIfNoEntry: false })?.isFile(),
  )
  const touched = new Set<string>()
  for (let start = 0; start < doubtful.length; start += PATHS_PER_CALL) {
    const batch = doubtful.slice(start, start + PATHS_PER_CALL)
    const blobs = (await git.runOnWorkTree('hash-object', '--', ...batch.map(({ path }) => path))).split('\n')
    for (const [index, { path, doubtfulBlob }] of batch.entries()) if (blobs[index] === doubtfulBlob) touched.add(path)
  }
  return touched
}
