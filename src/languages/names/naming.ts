import type { Import } from '../definition.js'
import type { Code } from './code.js'

/**
 * How a language gives names their meaning. Every field is optional: the less is known, the fewer uses are certain.
 * Positions are offsets into `code.text`. A type is given as the end of an expression that has it or names it.
 */
export interface Naming {
  /** `locals` finds every inner declaration, and a name from another file needs an import or a shared package. */
  isExact?: boolean
  /** A module is no value, so only an import's name can stand before a top-level name. */
  hasStaticModules?: boolean
  /** A type has an interface by having its methods, without saying so. */
  hasImplicitInterfaces?: boolean
  /** Strings that hold code: `literal` is sticky, at their quote, and the group of `opener` starts the code. */
  interpolation?: { literal: RegExp; opener: RegExp }
  /** The first group is the package that a file belongs to. */
  packageClause?: RegExp
  /** What stands before the name of a block that only adds members to a type, such as `impl`. */
  extension?: RegExp
  locals?(code: Code): Local[]
  /** Where the members that the outline leaves out are named, for the type whose name ends at `from`. */
  fields?(code: Code, from: number, to: number): number[]
  /** The type of the variable, or of what the function returns, that is declared from `at` to `end`. */
  typeOf?(code: Code, at: number, end: number): number | undefined
  /** The types whose members the one whose name ends at `from` inherits. */
  bases?(code: Code, from: number, to: number): number[]
  /** A `key` of an object, a named argument or the like; or the `field` of the type before its brace. */
  labelAt?(code: Code, at: number, end: number): 'key' | 'field' | undefined
  /** The names that a statement gives to a whole module. `packageName` is what that module calls itself. */
  moduleNames?(code: Code, statement: ImportStatement, packageName: () => string | undefined): ModuleName[]
  /** Where each name that a file offers under another name, or in a list, is spelled. */
  exports?(code: Code): Array<[name: string, at: number]>
  /** The import by which a package's own file would reach its submodule. */
  submodule?(path: string, name: string): Pick<Import, 'specifier' | 'names'> | undefined
}

/** A declaration, and the stretch of code in which its name means it. */
export interface Local {
  at: number
  from: number
  to: number
  /** Its type, where that does not follow its name. */
  type?: number | undefined
  /** It is taken out of this value, as in `const { name } = value`. */
  partOf?: number | undefined
}

export interface ImportStatement extends Import {
  start: number
  end: number
}

export interface ModuleName {
  /** `*` brings in all of its names. */
  name: string
  specifier: string
}

/** The name under which `exports` gives a value that is the module itself. */
export const WHOLE_MODULE = '='
