import { groupBy } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import { Derived } from './derived.js'
import type { FileSource } from './file-source.js'

const membersOf = (paths: readonly string[]): Set<string> => new Set(paths)
const byNameOf = (paths: readonly string[]): Map<string, string[]> => groupBy(paths, fileNameOf)

/** The root, and each folder above one of the paths. */
export function foldersOf(paths: readonly string[]): ReadonlySet<string> {
  const folders = new Set([''])
  for (const path of paths) for (let at = folderOf(path); !folders.has(at); at = folderOf(at)) folders.add(at)
  return folders
}

/** The look-ups of a `FileSource` that need only the list of paths. Each table is built on first use. */
export abstract class ListedFiles implements FileSource {
  constructor(
    readonly paths: readonly string[],
    private readonly derived = new Derived(),
  ) {}

  abstract text(path: string): string | undefined

  fromPaths<Value>(compute: (paths: readonly string[]) => Value): Value {
    return this.derived.of(compute, this.paths)
  }

  has(path: string): boolean {
    return this.fromPaths(membersOf).has(path)
  }

  isFolder(path: string): boolean {
    return this.fromPaths(foldersOf).has(path)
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
    return this.fromPaths(byNameOf).get(fileName) ?? []
  }
}
