import { parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { memoize, memoizeWeakly, unique } from '../../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'

// The look-ups of files and manifests that languages and runners share.

export type Table = Record<string, unknown>

/** The nearest folder above `path` that holds one of the named files. */
export function nearestFolderWith(files: FileSource, path: string, ...names: string[]): string | undefined {
  return foldersAbove(path).find((folder) => names.some((name) => files.has(joinPath(folder, name))))
}

/** A file's text; empty when there is none. */
export const textIn = (files: FileSource, ...parts: string[]): string => files.text(joinPath(...parts)) ?? ''

/** `compute`, run at most once for each path of a file source. */
export function perFile<V>(compute: (files: FileSource, path: string) => V): (files: FileSource, path: string) => V {
  const lookUpIn = memoizeWeakly((files: FileSource) => memoize((path: string) => compute(files, path)))
  return (files, path) => lookUpIn(files)(path)
}

export const linesOf = perFile((files, path) => textIn(files, path).split('\n'))

/** The entries of a parsed JSON or TOML value, if it is a table. */
export const tableOf = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {})

/** A string or a list of strings from a manifest, as a list. Anything else counts as none. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

/** A JSON manifest, comments allowed. One that is absent or broken reads as empty, or as far as it makes sense. */
export const jsonIn = perFile((files, path) => {
  // Most manifests have no comments, and the built-in parser is many times faster.
  return tableOf(parsed(JSON.parse, textIn(files, path)) ?? parsed(parseJsonc, textIn(files, path)))
})

/** A TOML manifest. One that is absent or broken reads as empty. */
export const tomlIn = perFile((files, path) => tableOf(parsed(parseToml, textIn(files, path))))

/** Undefined for a text that is broken, or nested so deep that the parser runs out of stack. */
export function parsed(parse: (text: string) => unknown, text: string): unknown {
  try {
    return parse(text)
  } catch {
    return undefined
  }
}

export const firstFile = (files: FileSource, candidates: readonly string[]): string | undefined =>
  candidates.find((path) => files.has(path))

/** The files with this name in the folders above `path`, nearest first. */
export const filesAbove = (files: FileSource, path: string, ...names: string[]): string[] =>
  foldersAbove(path).flatMap(
    (folder) => names.map((name) => joinPath(folder, name)).find((file) => files.has(file)) ?? [],
  )

export const filesEndingIn = perFile((files, ending) =>
  files.named(fileNameOf(ending)).filter((path) => `/${path}`.endsWith(`/${ending}`)),
)

const ownFiles = perFile((files, folder) =>
  files.under(folder).filter((path) => !path.includes('/', folder.length + 1)),
)

export const filesIn = (files: FileSource, folder: string, ending: string): string[] =>
  ownFiles(files, folder).filter((path) => path.endsWith(ending))

/** The folders that hold a file. */
export const foldersOf = memoizeWeakly((files: FileSource) => unique(files.paths.map(folderOf)))

/** The first group of each match of a global pattern in a file. */
export const capturedIn = (files: FileSource, path: string, pattern: RegExp): string[] =>
  Array.from(textIn(files, path).matchAll(pattern), ([, name = '']) => name)
