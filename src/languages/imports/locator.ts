import { foldersAbove, joinPath, stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import } from '../definition.js'
import { filesEndingIn, perFile } from './files.js'

/** A file that an import leads to, with the names that are taken from it. */
export interface Target {
  path: string
  names: string[]
}

/** One language's way from an import to the files that it names. Re-exports are not its concern. */
export type Locator = (files: FileSource, fromPath: string, imported: Import) => Target[]

/** `path` as the only target, if there is one. */
export const targetAt = (path: string | undefined, names: string[] = []): Target[] => (path ? [{ path, names }] : [])

/** A search path: each of the endings under each of the roots, in each folder above `fromPath`, nearest first. */
export const searchPath = (fromPath: string, roots: readonly string[], ...endings: string[]): string[] =>
  foldersAbove(fromPath).flatMap((folder) => roots.flatMap((root) => endings.map((end) => joinPath(folder, root, end))))

const wordsIn = perFile((files, path) => new Set(files.text(path)?.match(/[\w$]+/g)))

/** Of files that are each named for a class, those whose class `fromPath` mentions. */
export const classesUsed = (files: FileSource, paths: readonly string[], fromPath: string): Target[] =>
  paths.flatMap((path) => (wordsIn(files, fromPath).has(stemOf(path)) ? targetAt(path, [stemOf(path)]) : []))

export const nearestEndingIn = (files: FileSource, ending: string, fromPath: string): string | undefined =>
  nearest(filesEndingIn(files, ending), fromPath)

/** The candidate that shares the most folders with `fromPath`; among equals, the shortest. */
export function nearest(candidates: readonly string[], fromPath: string): string | undefined {
  for (const folder of foldersAbove(fromPath)) {
    const inside = candidates.filter((path) => folder === '' || path.startsWith(`${folder}/`))
    if (inside.length > 0) return inside.reduce((best, path) => (path.length < best.length ? path : best))
  }
  return undefined
}

/** Sample projects and copies of dependencies often share a name with a real package. */
export const isSample = (path: string): boolean =>
  /(?:^|\/)(?:_*(?:test[-_]?)?fixtures?_*|testdata|node_modules)\//.test(path)
