import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { lazy, memoize, unique } from '../../base/collections.js'
import { foldersAbove } from '../../base/paths.js'
import { type Git, GitError } from './git.js'
import { changedInSubmodules } from './submodules.js'

/**
 * The files at or under `paths` whose content differs from `commit`, sorted. Uncommitted, new and deleted files count.
 * Undefined when that cannot be told: there is no git, or this clone does not have the commit.
 */
export type ChangedSince = (commit: string, paths: readonly string[]) => Promise<string[] | undefined>

interface Difference {
  path: string
  /** The commit's blob, when only the file's time stamps say that it differs. */
  doubtfulBlob?: string
}

/** A name such as `HEAD` moves, and anything else could be read as an option. */
const COMMIT_ID = /^[\da-f]{4,64}$/i
const RAW_ENTRY = /:\d+ \d+ ([\da-f]+) ([\da-f]+) (\w+)\0([^\0]*)\0/g
/** Keeps a command line within every system's limit. */
const PATHS_PER_CALL = 100

/** It remembers what git said, so make one for each request. */
export function changedSinceCommit(git: Git | undefined): ChangedSince {
  if (!git) return async () => undefined
  const differencesFrom = memoize(async (commit: string): Promise<Difference[]> => {
    const [own, inner] = await Promise.all([listDifferences(git, commit), changedInSubmodules(git, commit)])
    return [...own, ...inner.map((path) => ({ path }))]
  })
  const untracked = lazy(() => git.run('ls-files', '--others', '--exclude-standard', '-z'))
  return async (commit, paths) => {
    if (!COMMIT_ID.test(commit)) return undefined
    const wanted = new Set(paths)
    // A changed submodule is listed as one entry, which stands for every path inside it.
    const holders = new Set(paths.flatMap(foldersAbove))
    const isWanted = ({ path }: Difference): boolean =>
      path !== '' && (wanted.has(path) || holders.has(path) || foldersAbove(path).some((folder) => wanted.has(folder)))
    try {
      const [differences, others] = await Promise.all([differencesFrom(commit), untracked()])
      const candidates = [...differences, ...others.split('\0').map((path) => ({ path }))].filter(isWanted)
      const touched = await merelyTouched(git, candidates)
      return unique(candidates.map(({ path }) => path))
        .filter((path) => !touched.has(path))
        .sort()
    } catch (error) {
      if (error instanceof GitError) return undefined
      throw error
    }
  }
}

async function listDifferences(git: Git, commit: string): Promise<Difference[]> {
  // `dirty` compares a submodule's commit without starting git inside it, where its own filters would run.
  const options = ['--raw', '-z', '--no-renames', '--relative', '--ignore-submodules=dirty']
  const raw = await git.runOnWorkTree('diff-index', ...options, `${commit}^{commit}`, '--')
  return [...raw.matchAll(RAW_ENTRY)].flatMap(([, before = '', after = '', status, path = '']) => {
    if (before === after && status === 'M') return []
    return status === 'M' && /^0+$/.test(after) ? { path, doubtfulBlob: before } : { path }
  })
}

async function merelyTouched(git: Git, differences: Difference[]): Promise<Set<string>> {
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
