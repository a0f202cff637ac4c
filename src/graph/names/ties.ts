import { stemOf } from '../../base/paths.js'
import type { FileNames } from '../../languages/names/file-names.js'
import { subjectOf } from '../../languages/roles.js'
import type { Binder } from './binder.js'
import { type Defined, isDistinct, type Meaning, symbolKey } from './meaning.js'

/** How a name in code stands to the symbols that are asked about. */
export interface Tie {
  certain: boolean
  /** The symbol's place in the list, where the name can mean only one of them. */
  symbol?: number
}

const POSSIBLE: Tie = { certain: false }
/** With more symbols than this, inheritance is not worth following. */
const MAX_DISPATCHED = 8

/** Ties names to a list of symbols, all of one name. A namesake has no tie. */
export class Ties {
  readonly #places: Map<string, number>
  readonly #all: Defined[]

  constructor(
    private readonly binder: Binder,
    symbols: readonly Defined[][],
    private readonly isPlain: (defined: Defined) => boolean,
  ) {
    this.#places = new Map(symbols.flatMap((all, at) => all.map((defined) => [symbolKey(defined), at] as const)))
    this.#all = symbols.flatMap((all) => all.slice(0, 1))
  }

  at(file: FileNames, at: number): Tie | undefined {
    const name = file.code.wordAt(at)
    const meaning = this.binder.valueAt(file, at)
    if (meaning.is === 'defined') return this.#toDefinitions(meaning, file.isDeclaration(name, at))
    if (meaning.is === 'unknown') return this.#mayBeMeant(file, name, meaning.form) ? POSSIBLE : undefined
    // An alias that a bundler's settings give is not resolved, but still ends in the module's name.
    const specifier = meaning.is === 'outside' ? meaning.specifier : undefined
    const isNear = specifier !== undefined && /^[.@~#$].*\/|^\./.test(specifier)
    return isNear && this.#all.some(({ path }) => subjectOf(path) === stemOf(specifier)) ? POSSIBLE : undefined
  }

  #toDefinitions({ all, certain }: Extract<Meaning, { is: 'defined' }>, isDeclaration: boolean): Tie | undefined {
    const places = new Set(all.map((defined) => this.#places.get(symbolKey(defined))))
    const [symbol] = places
    if (symbol !== undefined && places.size === 1) return isDeclaration ? undefined : { certain, symbol }
    if (places.size > 1) return isDeclaration ? undefined : POSSIBLE
    const mayRun = (target: Defined): boolean => all.some((defined) => this.binder.mayDispatch(defined, target))
    if (!certain && !isDeclaration) return POSSIBLE
    return this.#all.slice(0, MAX_DISPATCHED).some(mayRun) ? POSSIBLE : undefined
  }

  /** A whole module can be copied into an object of any name. */
  #holdsModule(file: FileNames, path: string): boolean {
    const { modules } = this.binder
    return [...modules.bindingsOf(file).values()].flat().some((binding) => {
      const meaning = binding.original === undefined && !binding.statement.reexport && modules.bound(file, binding)
      return meaning && meaning.is === 'module' && meaning.paths.includes(path)
    })
  }

  #mayBeMeant(file: FileNames, name: string, form: 'bare' | 'member' | 'label'): boolean {
    const { isExact, hasStaticModules } = file.naming
    if (!isExact || this.#all.length === 0) return true
    return this.#all.some((target) => {
      const { path, definition } = target
      if (definition.parents.length > 0) {
        if (form === 'bare') return path === file.path && !hasStaticModules
        return form === 'member' || definition.kind === 'value' || (isDistinct(name) && !hasStaticModules)
      }
      if (form === 'bare') return isDistinct(name) || /^[A-Z]/.test(name)
      // A function also travels under its own name: in a mock, or in an object of dependencies.
      return (
        !hasStaticModules &&
        (isDistinct(name) || (form === 'member' && (!this.isPlain(target) || this.#holdsModule(file, path))))
      )
    })
  }
}
