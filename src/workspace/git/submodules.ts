import { pathsChangedSince } from './diff.js'
import type { Git } from './git.js'
import { listWithGit, openSubmodule, readSubmoduleFolders } from './listing.js'
import { readUncommitted } from './repository.js'

interface Submodule {
  folder: string
  inner: Git
  /** Undefined for one that was added since. */
  recorded: string | undefined
}

/** The checked-out submodules, each with the commit that `commit` records for it. */
export async function submodulesAt(git: Git, commit: string): Promise<Submodule[]> {
  const open = async (folder: string): Promise<Submodule | []> => {
    const inner = openSubmodule(git, folder)
    if (!inner) return []
    return { folder, inner, recorded: (await git.tryRun('rev-parse', '--verify', `${commit}:./${folder}`))?.trim() }
  }
  return (await Promise.all((await readSubmoduleFolders(git)).map(open))).flat()
}

/** The submodules whose commit differs from the one in `commit`, and whose files are not here to be compared. */
export async function submodulesChangedSince(git: Git, commit: string): Promise<string[]> {
  const options = ['--cached', '--raw', '-z', '--relative', '--no-renames', '--ignore-submodules=none']
  const rows = (await git.tryRun('diff-index', ...options, commit, '--')) ?? ''
  // Each change is its old and new mode, ids and status, and then its path.
  const changes = [...rows.matchAll(/:(\d+ \d+) [^\0]*\0([^\0]*)\0/g)]
  return changes.flatMap(([, modes = '', path = '']) =>
    modes.includes('160000') && !openSubmodule(git, path) ? path : [],
  )
}

/** The paths in checked-out submodules that differ from what `commit` records for them, untracked ones too. */
export async function changedInSubmodules(git: Git, commit: string): Promise<string[]> {
  const changedIn = async ({ inner, recorded }: Submodule): Promise<string[]> => {
    if (!recorded) return listWithGit(inner)
    const { modified, untracked } = await readUncommitted(inner, '')
    // A shallow submodule may lack the recorded commit.
    const tracked = await pathsChangedSince(inner, recorded, Promise.resolve(modified)).catch(() => modified)
    return [...tracked, ...untracked, ...(await changedInSubmodules(inner, recorded))]
  }
  const submodules = await submodulesAt(git, commit)
  const changed = await Promise.all(submodules.map((each) => changedIn(each).catch(() => [])))
  return changed.flatMap((paths, at) => paths.map((path) => `${submodules[at]?.folder}/${path}`))
}
