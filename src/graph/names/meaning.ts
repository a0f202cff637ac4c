import { unique } from '../../base/collections.js'
import { folderOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import type { Target } from '../../languages/imports/locator.js'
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
  /** There are several for overloads, and where the rules of the language leave a choice. */
  | { is: 'declared'; all: Declaration[]; certain: boolean }
  | { is: 'module'; targets: Target[] }
  | { is: 'list'; of: Meaning }
  /** Not of this workspace. `specifier` is the import that leads nowhere in it. */
  | { is: 'outside'; specifier?: string }
  /** These types, or this module, have no such member as far as they are written. With `isProven`, none at all. */
  | { is: 'lacking'; types: Declaration[]; module?: string; isProven: boolean }
  | { is: 'unknown' }

export const OUTSIDE: Meaning = { is: 'outside' }
export const UNKNOWN: Meaning = { is: 'unknown' }

export const declaredAs = (all: readonly Declaration[], certain = true): Meaning | undefined =>
  all.length > 0 ? { is: 'declared', all: [...all], certain } : undefined

/** The meaning of what may be any one of several things. */
export function either(meanings: readonly Meaning[]): Meaning {
  if (meanings.length < 2) return meanings[0] ?? UNKNOWN
  const isOpen = meanings.some((each) => each.is === 'unknown' || (each.is === 'declared' && !each.certain))
  const declared = declaredAs(unique(meanings.flatMap((each) => (each.is === 'declared' ? each.all : []))), !isOpen)
  if (declared || isOpen) return declared ?? UNKNOWN
  const types = meanings.flatMap((each) => (each.is === 'lacking' ? each.types : []))
  if (types.length > 0)
    return { is: 'lacking', types, isProven: meanings.every((each) => each.is === 'lacking' && each.isProven) }
  return meanings.find(({ is }) => is !== 'outside') ?? OUTSIDE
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
export function symbolKey({ path, definition, isGone = false }: Defined): string {
  return [isGone, homeOf(path), ...definition.parents, definition.name].join('\0')
}

/** The same for a declaration. One in a function is a symbol of its own, whatever its name. */
export function keyOf({ path, definition, isGone = false, isLocal, at }: Declaration): string {
  return definition && !isLocal ? symbolKey({ path, definition, isGone }) : `${path}\0${at}`
}

export const qualifiedName = ({ parents, name }: Definition): string => [...parents, name].join('.')

/** Too long and too composite to be spelled by chance. */
export const isDistinct = (name: string): boolean =>
  name.length > 6 && /[a-z\d][A-Z]|[a-z\d][_-][a-z]|[A-Z\d]_[A-Z]/.test(name)
