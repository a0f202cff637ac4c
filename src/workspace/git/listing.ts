import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { gitTopLevel } from '../root.js'
import { leadsOutOf, pathFrom } from '../user-paths.js'
import { Git } from './git.js'

export const SUBMODULE_MODE = '160000'

/** Exactly what git lists, tracked or not, with the files of submodules and untracked repositories under their paths. */
export async function listWithGit(git: Git): Promise<string[]> {
  const rows = await git.run('ls-files', '-z', '-t', '--stage', '--cached', '--others', '--exclude-standard')
  const paths: string[] = []
  const submodules: string[] = []
  for (const row of rows.split('\0')) {
    // An untracked row is "? path". A tracked one is "H mode object stage<TAB>path".
    const path = row.startsWith('?') ? row.slice(2) : row.slice(row.indexOf('\t') + 1)
    if (!row.startsWith('?') && row.startsWith(SUBMODULE_MODE, 2)) submodules.push(path)
    // Git names an untracked repository by its folder. A second work tree has no HEAD there, and would only be a copy.
    else if (path.endsWith('/')) {
      if (existsSync(join(git.folder, path, '.git', 'HEAD'))) submodules.push(path.slice(0, -1))
    }
    // A merge conflict lists a path once for each side.
    else if (path !== '' && path !== paths.at(-1)) paths.push(path)
  }
  const nested = unique(submodules).map(async (folder) => {
    const inner = openSubmodule(git, folder)
    return (inner ? await listWithGit(inner).catch(() => []) : []).map((path) => `${folder}/${path}`)
  })
  return paths.concat((await Promise.all(nested)).flat())
}

/** Undefined for one that is not checked out, or that a link has replaced. */
export function openSubmodule(parent: Git, folder: string): Git | undefined {
  const absolute = join(parent.folder, folder)
  return existsSync(join(absolute, '.git')) && !leadsOutOf(absolute, parent.folder) ? parent.at(absolute) : undefined
}

export async function readSubmoduleFolders(git: Git): Promise<string[]> {
  // Most repositories have none, and are spared a second listing.
  if (!existsSync(join(gitTopLevel(git.folder) ?? git.folder, '.gitmodules'))) return []
  const rows = ((await git.tryRun('ls-files', '-z', '--stage')) ?? '').split('\0')
  return unique(rows.filter((row) => row.startsWith(SUBMODULE_MODE)).map((row) => row.slice(row.indexOf('\t') + 1)))
}

export interface Submodule {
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

/**
 * Whether git lists no file at or under `location`, a real path inside `root`. Unlike `git check-ignore`, this also
 * holds for a folder that ignores all of its own content. A root that is itself ignored was chosen in spite of that,
 * so there nothing counts as ignored.
 */
export async function isIgnored(location: string, root: string): Promise<boolean> {
  const top = gitTopLevel(root)
  return top !== undefined && !(await isListed(location, top)) && (await isListed(root, top))
}

/** A repository inside another has ignore rules of its own, and may itself be ignored by the outer one. */
async function isListed(location: string, top: string): Promise<boolean> {
  if (location === top) return true
  const nearest = gitTopLevel(dirname(location)) ?? top
  const listed = await new Git(nearest)
    .run('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', pathFrom(nearest, location))
    .catch((error: Error) => {
      throw new CtxError('unreadable_input', `git cannot say whether it ignores that path: ${error.message}.`)
    })
  return listed !== '' && isListed(nearest, top)
}
