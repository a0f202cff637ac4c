import { countBefore } from '../base/collections.js'
import { copiedFolderOf } from '../languages/roles.js'
import type { FileSource } from '../workspace/file-source.js'

/** A vendored or fixture folder with more files than this is read only if the request points there. */
const LARGE_FOLDER_FILES = 1000

/** The paths are sorted, so those of a folder stand together. '0' is the character after '/'. */
const boundsOf = (paths: readonly string[], folder: string): number[] =>
  [`${folder}/`, `${folder}0`].map((bound) => countBefore(paths, (path) => path, bound))

/** The large vendored and fixture folders, with their numbers of files. */
export function largeFolders(paths: readonly string[]): Map<string, number> {
  const large = new Map<string, number>()
  for (let at = 0; at < paths.length - LARGE_FOLDER_FILES; at++) {
    const folder = copiedFolderOf(paths[at] as string)
    if (folder === undefined) continue
    const [start = 0, end = 0] = boundsOf(paths, folder)
    if (end - start > LARGE_FOLDER_FILES) large.set(folder, end - start)
    at = end - 1
  }
  return large
}

export const withoutFolders = (paths: readonly string[], folders: Map<string, number>): readonly string[] =>
  [...folders.keys()].reduce((left, folder) => {
    const [start, end] = boundsOf(left, folder)
    return left.slice(0, start).concat(left.slice(end))
  }, paths)

export const outsideLargeFolders = (files: FileSource): readonly string[] =>
  withoutFolders(files.paths, files.fromPaths(largeFolders))
