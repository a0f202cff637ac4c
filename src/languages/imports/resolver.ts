import { firstOf, lazy, memoize, unique } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import, ImportStatement } from '../definition.js'
import { languageOf } from '../index.js'
import { placedParts } from '../language.js'
import { outlineOf } from '../outline/outline.js'
import { Lexer } from '../syntax/lexer.js'
import type { Target } from './files.js'

/** What patterns find in a file: quick, and good enough to rank by. */
export const sourceFacts = (path: string, text: () => string) => ({
  outline: lazy(() => outlineOf(path, text())),
  imports: lazy(() => importsOf(path, text())),
})

export type SourceFacts = ReturnType<typeof sourceFacts>

export const IMPLICIT: Import = { specifier: '', names: [], line: 1, reexport: false, aliases: new Map() }
const MAX_REEXPORT_DEPTH = 5
/** A module this long is slow to search for imports, and is itself where its names are defined. */
const MAX_REEXPORTING_LENGTH = 200_000

/** Resolves imports to files of the workspace. It reads a file or a manifest only when an import needs it. */
export class ImportResolver {
  private readonly importsIn = (path: string): Import[] => this.read(path).imports()
  /** The file that defines what a module only passes on under a name. */
  readonly originsIn = memoize((path: string) => memoize((name: string) => this.originOf(path, name, new Set(), 0)))

  /** `read` lets a caller share what it has already worked out about each file. */
  constructor(
    private readonly files: FileSource,
    private readonly read = memoize((path: string) => sourceFacts(path, () => files.text(path) ?? '')),
  ) {}

  /** Every file that `path` imports, with the names that it takes from each. No names means the whole module. */
  importedFiles(path: string): Map<string, string[]> {
    const namesByPath = new Map<string, string[]>()
    const { sharedImportFiles, hasImplicitImports } = languageOf(path) ?? {}
    const sources = [path, ...(sharedImportFiles ? this.files.above(path, ...sharedImportFiles) : [])]
    const imports = sources.flatMap(this.importsIn).concat(hasImplicitImports ? IMPLICIT : [])
    for (const target of imports.flatMap((imported) => this.targets(path, imported)))
      namesByPath.set(target.path, unique([...(namesByPath.get(target.path) ?? []), ...target.names]))
    return namesByPath
  }

  /** Whether an import of `path` that contains `word` leads to `target`. It spares resolving all the others. */
  importsBy(path: string, word: string, target: string): boolean {
    return this.importsIn(path).some(
      (imported) =>
        (imported.specifier.includes(word) || imported.names.includes(word)) &&
        this.locate(path, imported).some((found) => found.path === target),
    )
  }

  /** The files that an import names, then those that define the names that these only pass on. */
  private targets(fromPath: string, imported: Import): Target[] {
    const named = this.locate(fromPath, imported)
    const origins = named.flatMap(({ path, names }) =>
      languageOf(path)?.hasReexports ? names.flatMap((name) => this.originsIn(path)(name) ?? []) : [],
    )
    return [...named, ...origins].filter(({ path }) => path !== fromPath)
  }

  /** The files that one import names, without following re-exports. */
  locate(fromPath: string, imported: Import): Target[] {
    return languageOf(fromPath)?.locate?.(this.files, fromPath, imported) ?? []
  }

  /**
   * The file that defines what `path` offers as `name`, if that is another one. With `isGuess`, `path` is one of
   * several that a wildcard leads to, and is itself the answer if it defines the name.
   */
  private originOf(path: string, name: string, seen: Set<string>, depth: number, isGuess = false): Target | undefined {
    const key = `${name} ${path}`
    if (depth > MAX_REEXPORT_DEPTH || seen.has(key)) return undefined
    seen.add(key)
    const text = this.files.text(path) ?? ''
    if (!isGuess && text.length > MAX_REEXPORTING_LENGTH) return undefined
    const imports = this.importsIn(path)
    const bindings = imports.flatMap((imported) => bindingOf(imported, name) ?? [])
    const wildcards = imports.filter(({ reexport, names, aliases }) => reexport && names.length + aliases.size === 0)
    // Most files neither import the name nor pass anything on, and need no outline to tell.
    if (!isGuess && bindings.length + wildcards.length === 0) return undefined
    const outline = text.includes(name) ? this.read(path).outline() : []
    if (outline.some((each) => each.name === name && each.parents.length === 0)) return { path, names: [name] }

    for (const target of bindings.flatMap((imported) => this.locate(path, imported))) {
      const [original] = target.names
      if (target.path !== path) return (original && this.originOf(target.path, original, seen, depth + 1)) || target
    }
    const guesses = wildcards.flatMap((imported) => this.locate(path, imported))
    return firstOf(guesses, (target) => this.originOf(target.path, name, seen, depth + 1, true))
  }
}

/** The part of an import that brings `name` into its file, if there is one. */
function bindingOf(imported: Import, name: string): Import | undefined {
  const isRenamed = [...imported.aliases].some(([alias, original]) => original === name && alias !== name)
  const original = imported.aliases.get(name) ?? (imported.names.includes(name) && !isRenamed ? name : undefined)
  return original ? { ...imported, names: original === '*' ? [] : [original] } : undefined
}

/** The imports of a file in the order of its text, leaving out those in comments and strings. */
export function importsOf(path: string, text: string): ImportStatement[] {
  const language = languageOf(path)
  if (!language) return []
  return placedParts(text, language).flatMap(({ code, firstLine, offset }) => {
    const matches = [language.imports]
      .flat()
      .flatMap(({ pattern, read }) =>
        Array.from(code.matchAll(new RegExp(pattern, 'gm')), (match) => ({ index: match.index, match, read })),
      )
    const found = new Lexer(code, language.syntax).inCode(matches.sort((a, b) => a.index - b.index))
    // Imports mostly stand at the top, so the lines below them are not counted.
    const lines = new LineIndex(code.slice(0, found.at(-1)?.index ?? 0))
    return found.flatMap(({ index, match, read }) => {
      const line = firstLine - 1 + lines.at(index)
      const [start, end] = [offset + index, offset + index + match[0].length]
      const clauses = read?.(match, path) ?? [{ specifier: match[1] ?? '' }]
      return clauses.map(({ specifier, names = [], reexport = false, aliases = new Map() }) => {
        return { specifier: detached(specifier), names: names.map(detached), line, reexport, aliases, start, end }
      })
    })
  })
}
