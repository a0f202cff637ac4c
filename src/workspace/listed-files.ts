import { groupBy, memoizeWeakly } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import type { FileSource } from './file-source.js'

const membersOf = memoizeWeakly((paths: readonly string[]) => new Set(paths))
const byNameOf = memoizeWeakly((paths: readonly string[]) => groupBy(paths, fileNameOf))

/** The root, and each folder above one of the paths. */
export const foldersOf = memoizeWeakly((paths: readonly string[]): ReadonlySet<string> => {
  const folders = new Set([''])
  for (const path of paths) for (let at = folderOf(path); !folders.has(at); at = folderOf(at)) folders.add(at)
  return folders
})

/** The look-ups of a `FileSource` that need only the list of paths. Each table is built on first use. */
export abstract class ListedFiles implements FileSource {
  constructor(readonly paths: readonly string[]) {}

  abstract text(path: string): string | undefined

  has(path: string): boolean {
    return membersOf(this.paths).has(path)
  }

  isFolder(path: string): boolean {
    return foldersOf(this.paths).has(path)
  }

  /** The files at any depth under a folder. */
  under(folder: string): readonly string[] {
    // '0' is the character after '/'.
    return folder === '' ? this.paths : this.paths.slice(this.#placeOf(`${folder}/`), this.#placeOf(`${folder}0`))
  }

  /** Where `path` would stand among the sorted paths. */
  #placeOf(path: string): number {
    let [low, high] = [0, this.paths.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.paths[middle] as string) < path) low = middle + 1
      else high = middle
    }
    return low
  }

  named(fileName: string): readonly string[] {
    return byNameOf(this.paths).get(fileName) ?? []
  }
}
