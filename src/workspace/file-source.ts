import { countBefore, groupBy } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import { Derived } from './file-memory.js'

const membersOf = (paths: readonly string[]): Set<string> => new Set(paths)
const byNameOf = (paths: readonly string[]): Map<string, string[]> => groupBy(paths, fileNameOf)

/** The root, and each folder above one of the paths. */
export function foldersOf(paths: readonly string[]): ReadonlySet<string> {
  const folders = new Set([''])
  for (const path of paths) for (let at = folderOf(path); !folders.has(at); at = folderOf(at)) folders.add(at)
  return folders
}

/** The workspace's paths and texts, which is all that most steps see of the disk. Each table is built on first use. */
export abstract class FileSource {
  constructor(
    /** Every listed file, sorted. */
    readonly paths: readonly string[],
    private readonly derived = new Derived(),
  ) {}

  /** The text with LF line ends and no byte-order mark; undefined if it is absent, sensitive, binary or too large. */
  abstract text(path: string): string | undefined

  /** What follows from the list of paths alone. `compute` must be a named function, and runs once for each list. */
  fromPaths<Value>(compute: (paths: readonly string[]) => Value): Value {
    return this.derived.of(compute, this.paths)
  }

  has(path: string): boolean {
    return this.fromPaths(membersOf).has(path)
  }

  /** Whether any listed file lies under `path`. */
  isFolder(path: string): boolean {
    return this.fromPaths(foldersOf).has(path)
  }

  /** The files at any depth under a folder. */
  under(folder: string): readonly string[] {
    const placeOf = (path: string): number => countBefore(this.paths, (each) => each, path)
    // '0' is the character after '/'.
    return folder === '' ? this.paths : this.paths.slice(placeOf(`${folder}/`), placeOf(`${folder}0`))
  }

  /** The listed files with this exact file name, such as `package.json`. */
  named(fileName: string): readonly string[] {
    return this.fromPaths(byNameOf).get(fileName) ?? []
  }
}
