import { parse as parseJsonc } from 'jsonc-parser'
import { groupBy, lazy, memoize } from '../../collections.js'
import { folderOf, foldersAbove, joinPath, stemOf } from '../../paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Definition } from '../definition.js'
import type { Target } from './locator.js'

export type Table = Record<string, unknown>

/** The look-ups that locators share. Each is computed on first use. */
export class Project {
  private readonly filesByFolder = lazy(() => groupBy(this.files.paths, folderOf))
  private readonly wordsOf = memoize((path: string) => new Set(this.files.text(path)?.match(/[\w$]+/g)))

  /** A JSON manifest, comments allowed. One that is absent or broken reads as empty, or as far as it makes sense. */
  readonly json = memoize((path: string): Table => {
    const text = this.files.text(path) ?? ''
    try {
      return tableOf(plainJson(text) ?? parseJsonc(text))
    } catch {
      // The parser runs out of stack on absurd nesting.
      return {}
    }
  })

  constructor(
    readonly files: FileSource,
    readonly outlineOf: (path: string) => Definition[],
  ) {}

  /** The folders that hold a file. */
  folders(): Iterable<string> {
    return this.filesByFolder().keys()
  }

  filesIn(folder: string, extension: string): string[] {
    return (this.filesByFolder().get(folder) ?? []).filter((path) => path.endsWith(extension))
  }

  firstFile(candidates: readonly string[]): string | undefined {
    return candidates.find((path) => this.files.has(path))
  }

  /** The files with this name in the folders above `path`, nearest first. */
  above(path: string, ...fileNames: string[]): string[] {
    return foldersAbove(path).flatMap((folder) => this.firstFile(fileNames.map((name) => joinPath(folder, name))) ?? [])
  }

  /** The file nearest to `fromPath` whose path ends in `suffix`. */
  endingIn(suffix: string, fromPath: string): string | undefined {
    const sameName = this.files.named(suffix.slice(suffix.lastIndexOf('/') + 1))
    return nearest(
      sameName.filter((path) => `/${path}`.endsWith(`/${suffix}`)),
      fromPath,
    )
  }

  /** Of files that are each named for a class, those whose class `fromPath` mentions. */
  classesUsed(paths: readonly string[], fromPath: string): Target[] {
    return paths
      .filter((path) => this.wordsOf(fromPath).has(stemOf(path)))
      .map((path) => ({ path, names: [stemOf(path)] }))
  }
}

/** Most manifests have no comments, and the built-in parser is many times faster. */
function plainJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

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

export const tableOf = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {})

/** A string or a list of strings from a manifest, as a list. Anything else counts as none. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')
