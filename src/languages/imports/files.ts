import { parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { firstOf, memoize, memoizeWeakly, unique } from '../../base/collections.js'
import { attempt } from '../../base/errors.js'
import { folderOf, foldersAbove, joinPath, stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'

// How languages and runners read manifests, and choose among the files that a name may mean.

export type Table = Record<string, unknown>

/** `compute`, run at most once for each file source. */
export const perSource = <V>(compute: (files: FileSource) => V) => memoizeWeakly(compute)

/** `compute`, run at most once for each path of a file source. */
export function perFile<V>(compute: (files: FileSource, path: string) => V): (files: FileSource, path: string) => V {
  const lookUpIn = perSource((files) => memoize((path: string) => compute(files, path)))
  return (files, path) => lookUpIn(files)(path)
}

export const linesOf = perFile((files, path) => files.textIn(path).split('\n'))

/** The entries of a parsed JSON or TOML value, if it is a table. */
export const tableOf = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {})

/** A string or a list of strings from a manifest, as a list. Anything else counts as none. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

/** A JSON manifest, comments allowed. One that is absent or broken reads as empty, or as far as it makes sense. */
export const jsonIn = perFile((files, path) => {
  const text = files.textIn(path)
  // Most manifests have no comments, and the built-in parser is many times faster.
  return tableOf(attempt(() => JSON.parse(text)) ?? attempt(() => parseJsonc(text)))
})

/** A TOML manifest. One that is absent or broken reads as empty. */
export const tomlIn = perFile((files, path) => tableOf(attempt(() => parseToml(files.textIn(path)))))

/** The folders that hold a file. */
export const foldersOf = perSource((files) => unique(files.paths.map(folderOf)))

/** The first group of each match of a global pattern in a file. */
export const capturedIn = (files: FileSource, path: string, pattern: RegExp): string[] =>
  Array.from(files.textIn(path).matchAll(pattern), ([, name = '']) => name)

/** A file that an import leads to, with the names that are taken from it. */
export interface Target {
  path: string
  names: string[]
}

/** `path` as the only target, if there is one. */
export const targetAt = (path: string | undefined, names: string[] = []): Target[] => (path ? [{ path, names }] : [])

/** A search path: each of the endings under each of the roots, in each folder above `fromPath`, nearest first. */
export const searchPath = (fromPath: string, roots: readonly string[], ...endings: string[]): string[] =>
  foldersAbove(fromPath).flatMap((folder) => roots.flatMap((root) => endings.map((end) => joinPath(folder, root, end))))

const wordsIn = perFile((files, path) => new Set(files.text(path)?.match(/[\w$]+/g)))

/** Of files that are each named for a class, those whose class `fromPath` mentions. */
export const classesUsed = (files: FileSource, paths: readonly string[], fromPath: string): Target[] =>
  paths.flatMap((path) => (wordsIn(files, fromPath).has(stemOf(path)) ? targetAt(path, [stemOf(path)]) : []))

export const nearestEndingIn = (files: FileSource, fromPath: string, ...endings: string[]): string | undefined =>
  firstOf(endings, (ending) => nearest(files.endingIn(ending), fromPath))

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
