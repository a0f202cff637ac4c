import { existsSync, lstatSync } from 'node:fs'
import { join } from 'node:path'
import { unique } from '../collections.js'
import { Git } from './git.js'

const SUBMODULE_MODE = '160000'

/** Exactly what git lists, tracked or not, with the files of checked-out submodules under their paths. */
export async function listWithGit(git: Git): Promise<string[]> {
  const rows = await git.run('ls-files', '-z', '-t', '--stage', '--cached', '--others', '--exclude-standard')
  const paths: string[] = []
  const submodules: string[] = []
  for (const row of rows.split('\0')) {
    // An untracked row is "? path". A tracked one is "H mode object stage<TAB>path".
    const path = row.startsWith('?') ? row.slice(2) : row.slice(row.indexOf('\t') + 1)
    if (!row.startsWith('?') && row.startsWith(SUBMODULE_MODE, 2)) submodules.push(path)
    // Git names an untracked repository by its folder. A merge conflict lists a path once for each side.
    else if (path !== '' && !path.endsWith('/') && path !== paths.at(-1)) paths.push(path)
  }
  const nested = await Promise.all(unique(submodules).map((folder) => listSubmodule(git, folder)))
  return paths.concat(nested.flat())
}

async function listSubmodule(parent: Git, folder: string): Promise<string[]> {
  const absolute = join(parent.folder, folder)
  if (!existsSync(join(absolute, '.git')) || lstatSync(absolute).isSymbolicLink()) return []
  const paths = await listWithGit(new Git(absolute)).catch(() => [])
  return paths.map((path) => `${folder}/${path}`)
}
