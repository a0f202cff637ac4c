import type { Definition } from '../definition.js'
import type { Declaration } from './reading.js'
import type { Node } from './tree.js'

/** What the nodes of a language's syntax tree mean, and the few rules by which its names differ from others'. */
export interface Grammar {
  /** The tree-sitter grammars to try, until one finds no error. */
  parsers: readonly string[]
  /** Turns newer syntax that the parser does not know into some that it does, with every name at the same offset. */
  rewrite?(code: string): string
  /** The types of the nodes that are names. One that holds `type` cannot be a variable. */
  names: RegExp
  /** By node type. A key may list several, with spaces between them. */
  rows: Record<string, Row | ((node: Node, path: string) => Row | Row[] | false | undefined)>
  /** What a function's body may do to the names outside it, such as to assign one. Such a body is always parsed. */
  affectsOutside?: RegExp
  /** What needs no import. Without it, no bare name is said to be undefined. */
  builtins?: RegExp
  /** The built-in types and objects whose members are all the language's own. */
  builtinValues?: RegExp
  /** A value may have members that its declared type lacks, and has a type by having its members. */
  isDuckTyped?: boolean
  /** The members that a type may have without declaring them. */
  givenMembers?: RegExp
  /** A member needs no `this`, and not every import is written. */
  hasImplicitThis?: boolean
  /** A name that is called is never a variable, so no variable hides a method. */
  callsOnlyMethods?: boolean
  /** A function's variables are not seen from its signature. */
  hidesLocalsFromSignature?: boolean
  /** Code directly in a class sees its members, and its methods do not. */
  hasClassScope?: boolean
  /** What a file imports is not offered to others, unless it is exported. */
  hasExports?: boolean
  /** A module is no value, so only an import's name can stand before a top-level name. */
  hasStaticModules?: boolean
  /** A type has an interface by having its methods, without saying so. */
  hasImplicitInterfaces?: boolean
  /** Names are reached by paths with `::`, and any file of a crate may add members to a type. */
  hasCrates?: boolean
  /** An attribute may leave this ending off the name of its class. */
  attributeSuffix?: string
  /** The first group is the package that a file belongs to. */
  packageClause?: RegExp
  /** In a file that matches, what is not defined in it may be a submodule. */
  packageFile?: RegExp
}

/** Nodes, or a path to them from the row's node, as `Node.all` reads it. */
export type Ref = string | Node | Node[] | undefined

/** What one node does. */
export interface Row {
  /** The names or patterns that it declares. With a `kind`, they are definitions. */
  declares?: Ref
  kind?: Definition['kind']
  /** The name of a definition that is not a word of the code, such as a test's title. */
  title?: string
  /** The type or value of what it declares; for a function, its result. */
  type?: Ref
  /** What it declares is an item of this. */
  each?: Ref
  bases?: Ref
  /** It declares a member of this type, or with `self` of the class around it. */
  owner?: Ref
  form?: Declaration['form']
  arity?: number
  /** These say of what it declares what they do in a `Declaration`. */
  mayVary?: boolean
  isLoose?: boolean
  isFixture?: boolean
  /** The variables of these names may hold other values than their declarations say. */
  varies?: Ref
  /** The contents of strings that count as names. */
  quoted?: Ref
  /** These names ask for pytest fixtures. */
  requests?: Ref
  /** The statement whose lines the definition takes, where that is more than this node. */
  span?: Node
  /** Who sees what it declares: by default all of the scope; else the whole `function`, or only what comes `later`. */
  seen?: 'function' | 'later' | 'signature'
  /** It says that these names are not local to the function. */
  outer?: Ref

  /**
   * The scope that it opens. `own members` belong to the definition around it, as those of an object do to its
   * constant, while `members` belong to nothing that has a name.
   */
  opens?: 'block' | 'function' | 'class' | 'module' | 'members' | 'own members'
  /** What it does within that scope, as a loop declares its variable there. */
  inside?: Row
  /** How what it holds is listed: as at the `same` level, as the `inner` functions of a suite, or `never`. */
  lists?: 'same' | 'inner' | 'never'
  /** `this` in it is that of the code around it. */
  keepsThis?: boolean
  /** A decorator or attribute that stands before its definition's node. */
  isPreamble?: boolean
  returns?: Ref

  /** As a pattern, it hands its value to these parts, or with `key` that member of its value. */
  binds?: Ref
  key?: Ref
  /** As a pattern, it declares these, of unknown type. */
  unpacks?: Ref

  /** These names are members `of` that, or else of an unknown value. */
  member?: Ref
  of?: Ref
  label?: Ref
  /** As a value: the result of calling this, a new one of this, the same as any of these, a collection, an item. */
  calls?: Ref
  makes?: Ref
  same?: Ref
  list?: Ref
  item?: Ref
  /** As a value: one of the language's own, an unknown one, nothing at all, or the type around it or its bases. */
  is?: 'literal' | 'unknown' | 'nothing' | 'self' | 'super'

  /** As a value, and as the type of what it declares: this module, or this name from it. `word` stands for it. */
  imports?: { from: string; name?: string | undefined; word?: Ref }
  /** The names in it are those of an import. */
  isImport?: boolean
  /** It takes every name of its value, and may pass them on. */
  wildcard?: 'taken' | 'offered'
  /** The file offers `value`, by default the row's own, under this name. */
  exports?: { name: string; value?: Ref }
}

/** A function with a `name`, and a result of this `type`. */
export function functionRow(type: Ref, more?: Row): Row {
  return { declares: 'name', kind: 'function', opens: 'function', type, ...more }
}

/** A class or an interface with a `name`. */
export function classRow(bases: Ref, more?: Row): Row {
  return { declares: 'name', kind: 'container', opens: 'class', bases, ...more }
}

/** The text of a string, without its quotes. */
export const unquoted = (node: Node | undefined): string => node?.text.slice(1, -1) ?? ''

/** A generic type: a wrapper that lends its argument's members, a collection of its last argument, or just itself. */
export function generic(base: Node | undefined, given: Node[], kinds: { wrappers: RegExp; lists: RegExp }): Row {
  const name = /\w*$/.exec(base?.text ?? '')?.[0] ?? ''
  if (kinds.wrappers.test(name)) return { same: given[0] }
  return kinds.lists.test(name) ? { list: given.at(-1) ?? [] } : { same: base }
}

/** In Java and C#, `var` stands for the type of the value. */
export const typed = (type: Node | undefined, value: Node | undefined): Node | undefined =>
  type?.text === 'var' ? value : type

/** Their loop over a collection. */
export const forEach = (node: Node, declares: string, each: string): Row => ({
  opens: 'block',
  inside: node.textAt('type') === 'var' ? { declares, each } : { declares, type: 'type' },
})

/** A pattern that matches any one of the words. */
export const anyWord = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`)
