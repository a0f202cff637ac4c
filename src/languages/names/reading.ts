import type { LineRange } from '../../base/lines.js'
import type { Definition, Import } from '../definition.js'

/** What one pass over a source file gives: plain data, in which nothing is yet followed into another file. */
export interface Reading {
  /** Each word of its code that names something, in order. */
  names: Name[]
  declarations: Declaration[]
  /** The definitions that cut the file into parts. */
  outline: Definition[]
  /** What the top level of the file declares or imports. */
  top: Map<string, Declaration[]>
  /** What the file offers in a list, or under another name. */
  exports: Map<string, Value>
  /** What it takes all the names of. With `isOffered` it passes them on. */
  wildcards: Array<{ of: Value; isOffered: boolean }>
  comments: Array<{ start: number; end: number }>
  /** A syntax error may hide some of it. */
  isDamaged: boolean
  /** The lines that the grammar rejects. */
  faults: LineRange[]
}

/** An expression or a type, cut down to what tells which members it has. A type and its values are one thing here. */
export type Value =
  | Name
  | { is: 'import'; imported: Import }
  | { is: 'declared'; declaration: Declaration }
  /** The result of a call, a new instance, an item of a collection, a collection, or the types that one extends. */
  | { is: 'result' | 'instance' | 'item' | 'list' | 'bases'; of: Value }
  | { is: 'either'; of: Value[] }
  | { is: 'literal' | 'unknown' }

/** One occurrence of a name. */
export interface Name {
  is: 'name'
  text: string
  at: number
  /** A `label` is the key of an item or the name of an argument. */
  role: 'reference' | 'call' | 'import' | 'declaration' | 'label'
  /** What it is a member of. */
  of?: Value
  /** What it stands for by its place alone, as in an import, or `this`. */
  means?: Value
  /** The declarations of the innermost scope that has any. */
  declared?: Declaration[]
  /** The type in whose body it stands. */
  within?: Value
  /** It stands where only a type can. */
  isType?: boolean
  /** The scopes around it are not known, so it may be a variable that was not seen. */
  isVague?: boolean
  /** It asks for the pytest fixture of its name. */
  isRequest?: boolean
  /** It is also the key of an item, as in `{ name }`. */
  isShorthand?: boolean
}

/** Anything that gives a name its meaning: a definition, a variable, a parameter or an import. */
export interface Declaration {
  path: string
  name: string
  at: number
  /** The offset from which code sees it. */
  from: number
  /** Where its signature ends. */
  headEnd?: number
  /** A plain variable or an import has none. */
  definition?: Definition
  /** It stands inside a function. */
  isLocal: boolean
  /** Its members have this as their `ownerKey`. Outside a function, it is the dotted name. */
  key: string
  /** Empty at the top level, and undefined where only a scope holds it. */
  ownerKey?: string
  owner?: Value
  /** Its type or value; for a function, that of its result. */
  type?: Value
  /** Its `type` is the value that it is given, and no annotation. */
  isGiven?: boolean
  /** It may hold or return a value of another type than its `type`: it is assigned again, narrowed or overridden. */
  mayVary?: boolean
  /** It can be called on types that do not declare it, as an extension method can. */
  isLoose?: boolean
  isFixture?: boolean
  bases?: Value[]
  /** For a class with no name, the type in whose body it stands. */
  within?: Value
  /** It is an alias of an object type, or holds an object, and so has members of its own. */
  hasMembers?: boolean
  arity?: number
  /**
   * An `import` is just another name for its `type`. An `extension` block adds members to its `type`. A `getter` is a
   * function that is read like a field. An `alias` is a name by which only a framework knows its `type`. A `generic` is
   * a type parameter, and a `type` is no value, though a value may have its name.
   */
  form?: 'import' | 'extension' | 'getter' | 'alias' | 'generic' | 'type'
  /** A change has removed it. */
  isGone?: boolean
}

export const UNKNOWN_VALUE: Value = { is: 'unknown' }

/** The name under which a file exports a value that is the module itself. */
export const WHOLE_MODULE = '='

export const emptyReading = (isDamaged: boolean): Reading => ({
  names: [],
  declarations: [],
  outline: [],
  top: new Map(),
  exports: new Map(),
  wildcards: [],
  comments: [],
  isDamaged,
  faults: [],
})

export const importOf = (specifier: string, name: string | undefined, line: number): Value => ({
  is: 'import',
  imported: { specifier, names: name ? [name] : [], line, reexport: false, aliases: new Map() },
})

export function nameAt(text: string, at: number, role: Name['role'] = 'reference'): Name {
  return { is: 'name', text, at, role }
}
