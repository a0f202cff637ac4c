import type { Definition, Import } from './definition.js'
import type { LocatorFactory } from './imports/locator.js'
import type { Grammar } from './names/grammar.js'
import type { StatementReader } from './outline/statement-reader.js'
import type { Lexer } from './syntax/lexer.js'

/** Everything that is known about one programming language. CONTRIBUTING.md says how to add one. */
export interface Language {
  id: string
  /** Languages of one family import each other's files. */
  family: string
  /** In lower case, without the dot. */
  extensions: readonly string[]
  /** The language's file-name conventions for tests, matched against the whole path. */
  testFiles: RegExp
  /** The stems of files that stand for their folder, such as `index`. One with no extension counts for any. */
  folderStems?: readonly string[]
  /** Files in one folder see each other with no import. */
  folderIsPackage: boolean
  /** For a file that holds code inside something else: its stretches of code, in order. */
  partsOf?(text: string): Part[]
  /** For a component: its text with all but the template's expressions blanked, and the names that those may declare. */
  templateOf?(text: string, path: string): { code: string; variables: Set<string> }
  syntax: Syntax
  /** The first rule that fits a statement says what it defines. */
  rules: readonly Rule[]
  /** Whether a function is a test. Tests that are calls or macros have a rule of their own. */
  isTest?(candidate: TestCandidate): boolean
  /** A function that fills most of a file is a module in disguise, so what it holds is listed. */
  hasFactories?: boolean
  /** Signatures with no body may come before a function, and are part of it. */
  hasOverloadSignatures?: boolean
  /** Where a function is written as several clauses in a row: whether one with this preamble carries on the last. */
  isClause?(preamble: string): boolean
  imports: readonly ImportPattern[]
  locator: LocatorFactory
  /** The names of files whose imports hold for every file in their folder and below. */
  sharedImportFiles?: readonly string[]
  /** A file sees others that it does not import. The locator is asked for them with an empty specifier. */
  hasImplicitImports?: boolean
  /** A module can offer a name that it has itself imported. */
  hasReexports?: boolean
  /** A constructor's name, where it is not that of its class. */
  constructorName?: string
  /** What its syntax tree means. Without one, outlines and uses rest on the patterns above. */
  grammar?: Grammar
  /** The body of a macro may hold definitions, which the syntax tree has only as tokens. */
  hasMacros?: boolean
}

/** A script of a component, or a cell of a notebook. */
export interface Part {
  code: string
  /** The line of the file on which the code starts. */
  firstLine: number
  /** It is itself listed in the outline. */
  section?: { name: string; lastLine: number }
  /** Why its end is only a guess. */
  fault?: string | undefined
}

/** Just enough of the syntax to tell where a statement ends. Every pattern here is sticky. */
export interface Syntax {
  blocks: 'braces' | 'indentation' | ((lexer: Lexer) => StatementReader)
  /** The characters at which `comment`, `literal` or `directive` can match. */
  openers: string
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
  continuation: RegExp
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
  /** By default, `top` and `member`. */
  within?: readonly Scope[]
  /** The scope of its body, or `same` for that of the statement. Without one, the body is not looked into. */
  opens?: Scope | 'same'
  /** It holds only in the files whose path matches. */
  files?: RegExp
  /** The statement tells of the next one, as Elixir's `@doc` does, or else of the function above that it names. */
  isPreamble?: boolean
  /** It does not fit a mere declaration. */
  needsBody?: boolean
  /** The name follows the body, as in `typedef struct {…} name;`, so the pattern is matched against the end too. */
  trailingName?: RegExp
}

export interface TestCandidate {
  path: string
  name: string
  parents: readonly string[]
  /** The comments and attributes above it. */
  preamble: string
}

export interface ImportPattern {
  /** Global. A match that starts inside a comment or a string is passed over. */
  pattern: RegExp
  /** By default, the first group is the specifier. */
  read?(match: RegExpExecArray, path: string): ImportClause[]
}

export type ImportClause = Pick<Import, 'specifier'> & Partial<Omit<Import, 'line'>>
