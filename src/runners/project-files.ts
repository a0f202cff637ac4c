import { memoize } from '../collections.js'
import type { Definition } from '../languages/definition.js'
import { foldersAbove, isUnder, joinPath } from '../paths.js'
import type { FileSource } from '../workspace/file-source.js'
import type { TestTarget } from './runner.js'

/** More names than this make a command hard to read, and the file's command follows anyway. */
const MOST_NAMED_TESTS = 3

/** The nearest folder above `path` that holds one of the named files. */
export function nearestFolderWith(files: FileSource, path: string, ...names: string[]): string | undefined {
  return foldersAbove(path).find((folder) => names.some((name) => files.has(joinPath(folder, name))))
}

/** A file's text; empty when there is none. */
export const textIn = (files: FileSource, ...parts: string[]): string => files.text(joinPath(...parts)) ?? ''

export function relativePath(folder: string, path: string): string {
  if (isUnder(path, folder)) return joinPath(path.slice(folder.length))
  return `../${relativePath(joinPath(folder, '..'), path)}`
}

/** A path as an argument for a program that runs in `folder`, where it cannot be taken for an option. */
export function pathArgument(folder: string, path: string): string {
  const relative = relativePath(folder, path)
  return /^[-+@]/.test(relative) ? `./${relative}` : relative || '.'
}

/** `compute`, run at most once for each path of a file source. */
export function perFile<V>(compute: (files: FileSource, path: string) => V): (files: FileSource, path: string) => V {
  const known = new WeakMap<FileSource, (path: string) => V>()
  return (files, path) => {
    const lookUp = known.get(files) ?? memoize((key: string) => compute(files, key))
    known.set(files, lookUp)
    return lookUp(path)
  }
}

export const linesOf = perFile((files, path) => textIn(files, path).split('\n'))

/** A test's source, up to a length that takes in its attributes and its first statements. */
export function headOf(files: FileSource, path: string, test: Definition): string {
  const lines = linesOf(files, path).slice(test.firstLine - 1, Math.min(test.lastLine, test.firstLine + 30))
  return lines.join('\n').slice(0, 4000)
}

/** The best few tests of a target, without those whose source says that they are skipped. */
export function testsToName(files: FileSource, { path, tests }: TestTarget, skipped?: RegExp): Definition[] {
  return tests.filter((test) => !skipped?.test(headOf(files, path, test))).slice(0, MOST_NAMED_TESTS)
}

/** The entries of a parsed JSON or TOML value, if it is a table. */
export const tableOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}

export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')
