import { folderOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import type { Local } from '../../languages/names/naming.js'

export interface Defined {
  path: string
  definition: Definition
  /** A change has removed it, so its lines are those of the file as it was. */
  isGone?: boolean
}

/** What a name stands for at one place. */
export type Meaning =
  /** There are several for overloads, and where the rules of the language leave a choice. */
  | { is: 'defined'; all: Defined[]; certain: boolean }
  | { is: 'module'; paths: string[] }
  | { is: 'local'; path: string; local: Local }
  /** Not of this workspace. `specifier` is the import that leads nowhere in it. */
  | { is: 'outside'; specifier?: string }
  /** A `bare` name that nothing declares, a `member` of a value of unknown type, or the `label` of an item. */
  | { is: 'unknown'; form: 'bare' | 'member' | 'label' }

export const OUTSIDE: Meaning = { is: 'outside' }
export const UNKNOWN: Meaning = { is: 'unknown', form: 'member' }

export const meaningOf = (all: Defined[], certain = true): Meaning | undefined =>
  all.length > 0 ? { is: 'defined', all, certain } : undefined

/** A file, or its folder where the files of a package are one module. */
export const homeOf = (path: string): string => (languageOf(path)?.naming?.hasStaticModules ? folderOf(path) : path)

/** The same for all that make up one symbol: overloads, a type and a value of one name, or variants for each system. */
export function symbolKey({ path, definition, isGone = false }: Defined): string {
  return [isGone, homeOf(path), ...definition.parents, definition.name].join('\0')
}

export const qualifiedName = ({ parents, name }: Definition): string => [...parents, name].join('.')

/** Too long and too composite to be spelled by chance. */
export const isDistinct = (name: string): boolean =>
  name.length > 6 && /[a-z\d][A-Z]|[a-z\d][_-][a-z]|[A-Z\d]_[A-Z]/.test(name)
