import { append, lazy } from '../base/collections.js'
import { LineIndex } from '../base/lines.js'
import type { FileSource } from '../workspace/file-source.js'
import type { Definition, Import } from './definition.js'
import type { Target } from './imports/files.js'
import type { Grammar } from './names/grammar.js'
import type { StatementReader } from './outline/statements.js'
import type { Lexer } from './syntax/lexer.js'
import { matchAtStart, regex, WORD } from './syntax/patterns.js'

/** Everything that is known about one programming language. CONTRIBUTING.md says how to add one. */
export type Language = Traits & Patterns

/**
 * The patterns are built when the language's first file is read, so that other repositories do not pay for them.
 * A dialect can spread its language, which copies only the traits.
 */
export function defineLanguage(build: () => Patterns, traits: Traits): Language {
  const patterns = lazy(build)
  const language = { ...traits }
  for (const key of ['syntax', 'rules', 'imports', 'grammar'] as const)
    Object.defineProperty(language, key, { get: () => patterns()[key] })
  return language as Language
}

export interface Traits {
  id: string
  /** In lower case, without the dot. */
  extensions: readonly string[]
  /** The language's file-name conventions for tests, matched against the whole path. */
  testFiles: RegExp
  /** The stems of files that stand for their folder, such as `index`. One with no extension counts for any. */
  folderStems?: readonly string[]
  /** Files in one folder see each other with no import. */
  folderIsPackage?: boolean
  /** For a file that holds code inside something else: its stretches of code, in order. */
  partsOf?(text: string): Part[]
  /** For a component: its text with all but the template's expressions blanked, and the names that those may declare. */
  templateOf?(text: string, path: string): { code: string; variables: Set<string> }
  /** Whether a function is a test, by the comments and attributes above it too. A call or a macro needs a rule. */
  isTest?(candidate: { path: string; isTestFile: boolean; name: string; parents: string[]; preamble: string }): boolean
  /** A function that fills most of a file serves as a module, so what it holds is listed. */
  hasFactories?: boolean
  /** Signatures with no body may come before a function, and are part of it. */
  hasOverloadSignatures?: boolean
  /** Where a function is written as several clauses in a row: whether one with this preamble carries on the last. */
  isClause?(preamble: string): boolean
  locate?: Locator
  /** The names of files whose imports hold for every file in their folder and below. */
  sharedImportFiles?: readonly string[]
  /** A file sees others that it does not import. `locate` is asked for them with an empty specifier. */
  hasImplicitImports?: boolean
  /** A module can offer a name that it has itself imported. */
  hasReexports?: boolean
  /** A constructor's name, where it is not that of its class. */
  constructorName?: string
  /** The body of a macro may hold definitions, which the syntax tree has only as tokens. */
  hasMacros?: boolean
}

/** One language's way from an import to the files that it names. Re-exports are not its concern. */
export type Locator = (files: FileSource, fromPath: string, imported: Import) => Target[]

export interface Patterns {
  syntax: Syntax
  /** The first rule that fits a statement says what it defines. */
  rules: readonly Rule[]
  imports: ImportPattern | ImportPattern[]
  /** What its syntax tree means. Without one, outlines and references rest on the patterns alone. */
  grammar?: Grammar
}

/** A script of a component, or a cell of a notebook. */
export interface Part {
  code: string
  /** The line of the file on which the code starts. */
  firstLine: number
  /** It is itself listed in the outline. */
  section?: { name: string; lastLine: number }
  /** Why its end is only a guess. */
  fault?: string
}

/** Just enough of the syntax to tell where a statement ends. Every pattern here is sticky. */
export interface Syntax {
  /** By default, blocks are in braces. */
  blocks?: 'indentation' | ((lexer: Lexer) => StatementReader)
  /** The characters at which `comment`, `literal` or `directive` can match. */
  openers: string
  /** With braces, it has no capturing group, since it is joined with `literal`, which may refer to its own. */
  comment: RegExp
  /** A string, character or regular expression. */
  literal: RegExp
  /** Backticks hold `${…}`, which nests and so cannot be a pattern. */
  hasTemplates?: boolean
  /** A line for the preprocessor, which is a statement by itself. */
  directive?: RegExp
  /** A decorator or attribute. If the match ends in a bracket, the attribute runs to the closing one. */
  attribute?: RegExp
  /** Text between statements that belongs to none, such as `public:`. */
  filler?: RegExp
  /** With braces: a statement needs no semicolon. */
  endsAtLineEnd?: boolean
  /** With braces: it matches at the end of a line's code if the statement goes on. By default, after any operator. */
  unfinished?: RegExp
  /** With indentation: the start of a line that ends no block, however far left it stands. By default, `#`. */
  aside?: RegExp
  /** The start of a line that carries on the statement above it. */
  continuation?: RegExp
  /** With indentation: the start of a line that cannot be inside brackets, so that one left open ends there. */
  outsideBrackets?: RegExp
}

/**
 * Where a statement stands: at the `top` of a file or module, as a `member` of a class, as a `property` of an object
 * literal, in a `suite` of tests, in a `factory` that fills its file,
 * in a parenthesized `group` of values or types, or in any other `block`.
 */
export type Scope = 'top' | 'member' | 'property' | 'suite' | 'factory' | 'value group' | 'type group' | 'block'

export interface Rule {
  /**
   * Matched against the start of a statement. The group `name` is the name, and `owner` is a type or suite that
   * counts as a parent. With no `name`, the name is the first argument of the statement's last call.
   */
  pattern: RegExp
  /** Without a kind the statement defines nothing, and what it holds belongs to the scope around it. */
  kind?: Definition['kind']
  /** By default `top` and `member`, and for a test or a suite also `suite`. */
  within?: readonly Scope[]
  /** The scope of its body, or `same` for that of the statement. Only containers and suites are opened by default. */
  opens?: Scope | 'same'
  /** It holds only in the language's `testFiles`. */
  needsTestFile?: boolean
  /** The statement tells of the next one, as Elixir's `@doc` does, or else of the function above that it names. */
  isPreamble?: boolean
  /** It does not fit a mere declaration. */
  needsBody?: boolean
  /** The name follows the body, as in `typedef struct {…} name;`, so the pattern is matched against the end too. */
  trailingName?: RegExp
}

interface ImportPattern {
  /** `^` matches on each line. A match that starts inside a comment or a string is passed over. */
  pattern: RegExp
  /** By default, the first group is the specifier. */
  read?(match: RegExpExecArray, path: string): ImportClause[]
}

export type ImportClause = Pick<Import, 'specifier'> & Partial<Omit<Import, 'line'>>

/** A file's stretches of code, each with its offset. One that the file holds in an encoded form lies past its end. */
export function placedParts(text: string, language: Language): Array<Part & { offset: number }> {
  const parts = language.partsOf?.(text)
  if (!parts) return [{ code: text, firstLine: 1, offset: 0 }]
  const lines = new LineIndex(text)
  return parts.map((part) => {
    const [lineStart, lineEnd] = [lines.start(part.firstLine), lines.start(part.firstLine + 1)]
    const found = text.slice(lineStart, lineEnd + part.code.length).indexOf(part.code)
    return { ...part, offset: found < 0 ? text.length : lineStart + found }
  })
}

/** The text with all but its code blanked, at the same offsets and lines. */
export function codeOf(text: string, language: Language): string {
  if (!language.partsOf) return text
  let code = ''
  const blankTo = (end: number): string => text.slice(code.length, end).replace(/[^\n]/g, ' ')
  for (const part of placedParts(text, language))
    if (part.offset >= code.length && part.offset < text.length) code += blankTo(part.offset) + part.code
  return code + blankTo(text.length)
}

/** `a, b as c` takes the names `a` and `b`, the second under an alias. */
export function readNames(list: string): { names: string[]; aliases: Map<string, string> } {
  const names: string[] = []
  const aliases = new Map<string, string>()
  for (const item of list.split(',')) {
    const [, name, alias] = matchAtStart(LISTED_NAME, item.trim()) ?? []
    if (name) names.push(name)
    if (name && alias) aliases.set(alias, name)
  }
  return { names, aliases }
}

const LISTED_NAME = regex`(${WORD})(?:\s+as\s+(${WORD}))?`

/** A module, or one name from it, which the file may know by an alias. */
export const moduleClause = (specifier: string, name?: string, alias?: string): ImportClause => ({
  specifier,
  names: name ? [name] : [],
  aliases: new Map(alias ? [[alias, name ?? '*']] : []),
})

const MAX_PATH_SEGMENTS = 32

/**
 * Flattens `a::{b, c::{d as e, *}}`, as Rust and PHP write imports, into one clause for each module.
 * A path's last segment counts as a name taken from the rest; `self` and `*` take the whole module.
 */
export function readUseTree(tree: string, separator: string): ImportClause[] {
  const namesByModule = new Map<string, string[]>()
  const wholeModules = new Set<string>()
  const prefixes: string[][] = []
  let path: string[] = []
  const aliasesByModule = new Map<string, [string, string][]>()
  let renaming = false
  for (const token of `${tree},`.match(/\/\/.*|(?:r#)?[\w\u00aa-\uffff]+|[{},*]/g) ?? []) {
    if (token.startsWith('//')) continue
    const prefix = prefixes.at(-1) ?? []
    if (token === '{') {
      prefixes.push([...prefix, ...path].slice(0, MAX_PATH_SEGMENTS))
      path = []
    } else if (token === ',' || token === '}') {
      const name = path.pop()
      const module = prefix.concat(path).join(separator)
      if (name === '*' || name === 'self') wholeModules.add(module)
      else if (name && module) append(namesByModule, module, name)
      else if (name) wholeModules.add(name)
      if (token === '}') prefixes.pop()
      path = []
      renaming = false
    } else if (token === 'as') renaming = true
    else if (renaming)
      append(aliasesByModule, [...prefix, ...path.slice(0, -1)].join(separator), [token, path.at(-1) ?? ''])
    else if (path.length < MAX_PATH_SEGMENTS) path.push(token.replace('r#', ''))
  }
  const clauses: ImportClause[] = Array.from(wholeModules, (specifier) => ({ specifier }))
  for (const [specifier, names] of namesByModule)
    clauses.push({ specifier, names, aliases: new Map(aliasesByModule.get(specifier)) })
  return clauses.filter(({ specifier }) => specifier !== '')
}
