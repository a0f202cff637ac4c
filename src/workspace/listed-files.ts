import { groupBy } from '../collections.js'
import { fileNameOf, folderOf } from '../paths.js'
import type { FileSource } from './file-source.js'

/** The look-ups of a `FileSource` that need only the list of paths. Each table is built on first use. */
export abstract class ListedFiles implements FileSource {
  #members: Set<string> | undefined
  #folders: Set<string> | undefined
  #byName: Map<string, string[]> | undefined

  constructor(readonly paths: readonly string[]) {}

  abstract text(path: string): string | undefined

  has(path: string): boolean {
    this.#members ??= new Set(this.paths)
    return this.#members.has(path)
  }

  isFolder(path: string): boolean {
    if (!this.#folders) {
      this.#folders = new Set([''])
      for (const file of this.paths) {
        for (let folder = folderOf(file); !this.#folders.has(folder); folder = folderOf(folder))
          this.#folders.add(folder)
      }
    }
    return this.#folders.has(path)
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
    this.#byName ??= groupBy(this.paths, fileNameOf)
    return this.#byName.get(fileName) ?? []
  }
}
