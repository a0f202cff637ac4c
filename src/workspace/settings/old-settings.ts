import { unique } from '../../base/collections.js'
import { foldersAbove, joinPath } from '../../base/paths.js'
import { textOf } from '../file-content.js'
import type { Git } from '../git/git.js'
import { readOldFiles } from '../git/old-files.js'
import { gitTopLevel } from '../root.js'
import { pathFrom } from '../user-paths.js'
import { SETTINGS_PATH } from './files.js'
import { globMatcher } from './globs.js'

/** Those of the paths that the settings of `commit` listed in `sensitivePaths`, in any folder above them. */
export async function sensitiveAt(git: Git, commit: string, paths: readonly string[]): Promise<string[]> {
  const prefix = pathFrom(gitTopLevel(git.folder) ?? git.folder, git.folder)
  const fromTop = (path: string): string => joinPath(prefix, path)
  const folders = unique(paths.flatMap((path) => foldersAbove(fromTop(path))))
  const fileOf = (folder: string): string => pathFrom(`/${prefix}`, `/${joinPath(folder, SETTINGS_PATH)}`)
  const files = await readOldFiles(git, commit, folders.map(fileOf))
  if (files.size === 0) return []
  const { parse } = await import('jsonc-parser')
  const listed = folders.flatMap((folder) => {
    // Settings that were broken still say what was meant to be private, so they are read as far as they go.
    const globs: unknown = parse(textOf(files.get(fileOf(folder)) ?? { problem: 'missing' }))?.sensitivePaths
    const matches = globMatcher(
      [globs].flat().filter((glob): glob is string => typeof glob === 'string' && glob !== ''),
    )
    const start = folder === '' ? '' : `${folder}/`
    return paths.filter((path) => fromTop(path).startsWith(start) && matches(fromTop(path).slice(start.length)))
  })
  return unique(listed)
}
