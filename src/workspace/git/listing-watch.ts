// Starting git takes longer than all else in a warm request, so a server notes what git's answers depend on.
import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { attempt } from '../../base/errors.js'
import { joinPath } from '../../base/paths.js'
import { isSame, type Stamp, stampOf, wasSettledAt } from '../file-memory.js'
import { foldersOf } from '../file-source.js'
import { statOf } from '../read-file.js'
import { commonFolderOf, gitFolderOf, gitTopLevel } from '../root.js'
import type { Git } from './git.js'

const MAX_FOLDERS = 50_000

/**
 * A test that says whether git would still list the same paths, on the same commit and branch. There is none if
 * something changed shortly before `listedAt`, or if another repository lies inside this one.
 */
export async function watchListing(
  git: Git,
  listed: readonly string[],
  branch: string | null,
  listedAt: number,
): Promise<(() => boolean) | undefined> {
  const [ignored, config] = await Promise.all([
    git.tryRun('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'),
    git.tryRun('config', '--list', '--show-origin', '-z'),
  ])
  const inTree = ignored === undefined ? undefined : walk(git.folder, listed, ignored.split('\0'))
  if (!inTree || config === undefined) return undefined
  const stampAt = (path: string): Stamp | undefined => statOf(path, true)
  const stamps = [...ownFilesOf(git.folder, branch, config), ...inTree].map((path) => {
    const stats = stampAt(path)
    return { path, stamp: stats && stampOf(stats) }
  })
  if (!stamps.every(({ stamp }) => !stamp || wasSettledAt(stamp, listedAt))) return undefined
  return () => stamps.every(({ path, stamp }) => isSame(stamp, stampAt(path)))
}

/** The folders that git looks into, and their ignore files. A folder's stamp changes when an entry comes or goes. */
function walk(root: string, listed: readonly string[], ignored: string[]): string[] | undefined {
  // Git names what is in a folder that holds only ignored files, but not what is in one that is ignored itself.
  const entered = foldersOf([...listed, ...ignored.map((each) => each.replace(/\/$/, ''))])
  const closed = new Set(ignored)
  const folders = ['']
  const ignoreFiles: string[] = []
  for (const folder of folders) {
    if (closed.has(`${folder}/`) && !entered.has(folder)) continue
    const entries = attempt(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }))
    if (!entries) return undefined
    for (const entry of entries) {
      if (entry.name === '.git' && folder !== '') return undefined
      if (entry.name === '.gitignore') ignoreFiles.push(joinPath(folder, entry.name))
      else if (entry.isDirectory() && entry.name !== '.git') folders.push(joinPath(folder, entry.name))
    }
    if (folders.length > MAX_FOLDERS) return undefined
  }
  return [...folders, ...ignoreFiles].map((path) => `${root}/${path}`)
}

/** Git's index, head and settings, whether they exist or not, and the ignore files above the root. */
function ownFilesOf(root: string, branch: string | null, config: string): string[] {
  const top = gitTopLevel(root) ?? root
  const [own, common] = [gitFolderOf(top), commonFolderOf(top)]
  const user = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git')
  const named = [...config.matchAll(/(?:^|\0)(?:file:|core\.excludesfile\n)([^\0]+)/g)]
  const above: string[] = []
  for (let folder = root; folder !== top; folder = dirname(folder))
    above.push(dirname(folder), join(dirname(folder), '.gitignore'))
  return [
    join(top, '.git'),
    ...['', 'index', 'HEAD', 'info/sparse-checkout', 'reftable'].map((name) => join(own, name)),
    ...['', 'info/exclude', 'packed-refs', 'reftable', `refs/heads/${branch ?? ''}`].map((name) => join(common, name)),
    ...[join(homedir(), '.gitconfig'), join(user, 'config'), join(user, 'ignore')],
    ...named.map(([, path = '']) => resolve(top, path.replace(/^~(?=\/)/, homedir()))),
    ...above,
  ]
}
