import { unique } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { folderOf } from '../../base/paths.js'
import { type Definition, isType } from '../../languages/definition.js'
import type { Target } from '../../languages/imports/files.js'
import { languageOf } from '../../languages/index.js'
import type { Declaration } from '../../languages/names/reading.js'

export interface Defined {
  path: string
  definition: Definition
  /** A change has removed it, so its lines are those of the file as it was. */
  isGone?: boolean
}

/** What a name or an expression stands for at one place. */
export type Meaning =
  /**
   * There are several for overloads, and where the rules of the language leave a choice. With `isOpen` it leads to
   * these, but may lead to others as well, as a member of a field does once the field is given another value.
   */
  | { is: 'declared'; all: Declaration[]; certain: boolean; isOpen?: boolean }
  | { is: 'module'; targets: Target[] }
  | { is: 'list'; of: Meaning }
  /**
   * Not of this workspace. `specifier` is the import that leads nowhere in it. `isBuiltIn` marks a literal and its
   * members. `isOfValue` marks the member of a value, which may in turn hold anything.
   */
  | { is: 'outside'; specifier?: string; isBuiltIn?: boolean; isOfValue?: boolean }
  /** These types, or this module, have no such member as far as they are written. With `isProven`, none at all. */
  | { is: 'lacking'; types: Declaration[]; module?: string; isProven: boolean }
  | { is: 'unknown' }

export type MeaningOf<Kind extends Meaning['is']> = Extract<Meaning, { is: Kind }>

export const OUTSIDE: Meaning = { is: 'outside' }
export const BUILT_IN: Meaning = { is: 'outside', isBuiltIn: true }
export const UNKNOWN: Meaning = { is: 'unknown' }

export const declaredAs = (all: readonly Declaration[], certain = true): Meaning | undefined =>
  all.length > 0 ? { is: 'declared', all: [...all], certain } : undefined

/** The declarations that a meaning leads to, if any. */
export const declarationsIn = (meaning: Meaning | undefined): Declaration[] =>
  meaning?.is === 'declared' ? meaning.all : []

/** Keeps where a meaning leads, but no longer rules out that it leads elsewhere too. */
export const opened = (meaning: Meaning): Meaning =>
  meaning.is === 'declared' ? { ...meaning, isOpen: true } : meaning.is === 'outside' ? UNKNOWN : meaning

/** The meaning of what may be any one of several things. */
export function either(meanings: readonly Meaning[]): Meaning {
  if (meanings.length < 2) return meanings[0] ?? UNKNOWN
  const isUnsure = meanings.some((each) => each.is === 'unknown' || (each.is === 'declared' && !each.certain))
  const declared = declaredAs(unique(meanings.flatMap(declarationsIn)), !isUnsure)
  const others = meanings.filter((each) => each.is !== 'outside' || !each.isBuiltIn)
  if (declared) return others.every((each) => each.is === 'declared' && !each.isOpen) ? declared : opened(declared)
  if (isUnsure) return UNKNOWN
  const types = meanings.flatMap((each) => (each.is === 'lacking' ? each.types : []))
  if (types.length > 0)
    return { is: 'lacking', types, isProven: meanings.every((each) => each.is === 'lacking' && each.isProven) }
  const items = others.flatMap((each) => (each.is === 'list' ? each.of : []))
  if (items.length > 0) return { is: 'list', of: either(items.length < others.length ? [...items, UNKNOWN] : items) }
  if (new Set(others.map((each) => (each.is === 'module' ? each.targets[0]?.path : ''))).size > 1) return UNKNOWN
  return others.find(({ is }) => is !== 'outside') ?? others[0] ?? (meanings[0] as Meaning)
}

/** The definitions among declarations, without the variables. */
export const definedAmong = (all: readonly Declaration[]): Defined[] =>
  all.flatMap(({ path, definition, isGone }, at) =>
    definition && definition !== all[at - 1]?.definition ? { path, definition, ...(isGone && { isGone }) } : [],
  )

/** A file, or its folder where the files of a package are one module. */
export const homeOf = (path: string): string =>
  languageOf(path)?.grammar?.hasImplicitInterfaces ? folderOf(path) : path

/** The same for all that make up one symbol: overloads, a type and a value of one name, or variants for each system. */
export const symbolKey = ({ path, definition, isGone = false }: Defined): string =>
  [isGone, homeOf(path), ...definition.parents, definition.name].join('\0')

/** The same for a declaration. One in a function is a symbol of its own, whatever its name. */
export const keyOf = ({ path, definition, isGone = false, isLocal, at }: Declaration): string =>
  definition && !isLocal ? symbolKey({ path, definition, isGone }) : `${path}\0${at}`

/** Stands for a name that no code defines, such as a flag or a re-export. */
export const valueAt = (name: string, line: number): Definition => ({
  name,
  kind: 'value',
  parents: [],
  ...oneLine(line),
})

export const isFunctionOrType = (of: Definition | undefined): boolean => of?.kind === 'function' || isType(of)

export const qualifiedName = ({ parents, name }: Definition): string => [...parents, name].join('.')
