import { countBefore, groupBy, memoize } from '../base/collections.js'
import { fileNameOf, folderOf, foldersFrom, joinPath } from '../base/paths.js'
import { Derived } from './derived.js'

const membersOf = (paths: readonly string[]): Set<string> => new Set(paths)
const byNameOf = (paths: readonly string[]): Map<string, string[]> => groupBy(paths, fileNameOf)

const ownFilesOf = (paths: readonly string[]) =>
  memoize((folder: string) => pathsUnder(folder, paths).filter((path) => !path.includes('/', folder.length + 1)))

function pathsUnder(folder: string, sorted: readonly string[]): readonly string[] {
  const placeOf = (path: string): number => countBefore(sorted, (each) => each, path)
  // '0' is the character after '/'.
  return folder === '' ? sorted : sorted.slice(placeOf(`${folder}/`), placeOf(`${folder}0`))
}

/** The root, and each folder above one of the paths. */
export function foldersOf(paths: readonly string[]): ReadonlySet<string> {
  const folders = new Set([''])
  for (const path of paths) for (let at = folderOf(path); !folders.has(at); at = folderOf(at)) folders.add(at)
  return folders
}

/** Sorted paths, with the tables that are built from them. */
export class PathList {
  readonly derived = new Derived()
  #narrowed: { key: string; list: PathList } | undefined

  constructor(readonly paths: readonly string[]) {}

  /** The paths that pass a test. `key` must change whenever the test does. */
  where(key: string, keeps: (path: string) => boolean): PathList {
    if (this.#narrowed?.key !== key) this.#narrowed = { key, list: new PathList(this.paths.filter(keeps)) }
    return this.#narrowed.list
  }
}

/** The workspace's paths and texts, which is all that most steps see of the disk. Each table is built on first use. */
export abstract class FileSource {
  /** The files whose paths end in these whole names, such as `shop/Tax.java`. */
  readonly endingIn = memoize((ending: string) =>
    this.named(fileNameOf(ending)).filter((path) => `/${path}`.endsWith(`/${ending}`)),
  )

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

  /** The same for the text of one file, which a server works out once for each version of it. */
  fromText<Value>(compute: (text: string) => Value, path: string): Value {
    return compute(this.textIn(path))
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
    return pathsUnder(folder, this.paths)
  }

  /** The listed files with this exact file name, such as `package.json`. */
  named(fileName: string): readonly string[] {
    return this.fromPaths(byNameOf).get(fileName) ?? []
  }

  /** The text at the joined path; empty when there is none. */
  textIn(...parts: string[]): string {
    return this.text(joinPath(...parts)) ?? ''
  }

  /** Whether the file's text has these characters in one line. */
  contains(path: string, part: string): boolean {
    return this.textIn(path).includes(part)
  }

  /** The first of the paths that is listed. */
  first(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.has(path))
  }

  /** The first of the named files that a folder has. */
  firstIn(folder: string, ...names: string[]): string | undefined {
    return this.first(names.map((name) => joinPath(folder, name)))
  }

  firstUnder(folder: string, pattern: RegExp): string | undefined {
    return this.under(folder).find((path) => pattern.test(path))
  }

  /** The files directly in a folder that have this ending. */
  inFolder(folder: string, ending = ''): string[] {
    return this.fromPaths(ownFilesOf)(folder).filter((path) => path.endsWith(ending))
  }

  /** In each folder at or above `path`, nearest first, the first file that has one of the names. */
  above(path: string, ...names: string[]): string[] {
    return foldersFrom(path).flatMap((folder) => this.firstIn(folder, ...names) ?? [])
  }

  /** The nearest folder at or above `path` that holds one of the named files. */
  nearestFolderWith(path: string, ...names: string[]): string | undefined {
    return foldersFrom(path).find((folder) => this.firstIn(folder, ...names))
  }
}
