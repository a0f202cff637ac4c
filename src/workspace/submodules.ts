import { pathsChangedSince } from './diff.js'
import type { Git } from './git.js'
import { listWithGit, openSubmodule, readSubmoduleFolders } from './listing.js'
import { readUncommitted } from './repository.js'

/** The paths in checked-out submodules that differ from what `commit` records for them, untracked ones too. */
export async function changedInSubmodules(git: Git, commit: string): Promise<string[]> {
  const changedIn = async (folder: string): Promise<string[]> => {
    const inner = openSubmodule(git, folder)
    if (!inner) return []
    const recorded = (await git.tryRun('rev-parse', '--verify', `${commit}:./${folder}`))?.trim()
    // A submodule that was added since is new as a whole.
    if (!recorded) return listWithGit(inner)
    const { modified, untracked } = await readUncommitted(inner, '')
    // A shallow submodule may lack the recorded commit.
    const tracked = await pathsChangedSince(inner, recorded, Promise.resolve(modified)).catch(() => modified)
    return [...tracked, ...untracked, ...(await changedInSubmodules(inner, recorded))]
  }
  const folders = await readSubmoduleFolders(git)
  const changed = await Promise.all(folders.map((folder) => changedIn(folder).catch(() => [])))
  return changed.flatMap((paths, at) => paths.map((path) => `${folders[at]}/${path}`))
}
