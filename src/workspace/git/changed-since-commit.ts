import { lazy, memoize, unique } from '../../base/collections.js'
import { foldersAbove } from '../../base/paths.js'
import { type Difference, listDifferences, merelyTouched } from './differences.js'
import { type Git, GitError } from './git.js'
import { changedInSubmodules } from './submodules.js'

/**
 * The files at or under `paths` whose content differs from `commit`, sorted. Uncommitted, new and deleted files count.
 * Undefined when that cannot be told: there is no git, or this clone does not have the commit.
 */
export type ChangedSince = (commit: string, paths: readonly string[]) => Promise<string[] | undefined>

/** A name such as `HEAD` moves, and anything else could be read as an option. */
const COMMIT_ID = /^[\da-f]{4,64}$/i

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
