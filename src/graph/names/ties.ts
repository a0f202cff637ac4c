import { stemOf } from '../../base/paths.js'
import { isMinor, isType } from '../../languages/definition.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Declaration, Name } from '../../languages/names/reading.js'
import { subjectOf } from '../../languages/roles.js'
import type { Binder } from './binder.js'
import { Implementations } from './implementations.js'
import { type Defined, isDistinct, keyOf, type Meaning, symbolKey } from './meaning.js'
import { isConstructor } from './types.js'

/** How a name in code stands to the symbols that are asked about. */
export interface Tie {
  certain: boolean
  /** The symbol's place in the list, where the name can mean only one of them. */
  symbol?: number
}

const POSSIBLE: Tie = { certain: false }
/** With more symbols than this, inheritance is not worth following. */
const MAX_DISPATCHED = 8
const MAX_ALIASES = 4

/** Ties names to a list of symbols, all of one name. A namesake has no tie. */
export class Ties {
  readonly targets: Declaration[]
  readonly #places: Map<string, number>
  readonly #implementations: Implementations
  readonly #tied: Set<string>

  constructor(
    private readonly binder: Binder,
    symbols: readonly Defined[][],
    tied: readonly Defined[],
  ) {
    this.#tied = new Set(tied.map(symbolKey))
    const declared = symbols.map((all) => all.map((defined) => binder.declarationOf(defined)))
    this.#places = new Map(declared.flatMap((all, at) => all.map((each) => [placeKey(each), at] as const)))
    this.targets = declared.flatMap((all) => all.slice(0, 1))
    this.#implementations = new Implementations(binder)
  }

  /** The tie of a name that is spelled as the symbols are. */
  of(file: FileNames, name: Name): Tie | undefined {
    const meaning = this.binder.meaningOf(file, name)
    const sure = this.toMeaning(meaning, name) ?? (name.role === 'call' ? this.toConstructed(meaning) : undefined)
    if (sure) return sure
    if (this.targets.length === 0) return meaning.is === 'unknown' || meaning.is === 'lacking' ? POSSIBLE : undefined
    const mayBeMeant = (target: Declaration, at: number): boolean =>
      (!isConstructor(target) || !file.grammar) &&
      !this.#places.has(meaning.is === 'declared' ? placeKey(meaning.all[0] as Declaration) : '') &&
      this.#mayBeMeant(file, name, meaning, target, at < MAX_DISPATCHED)
    return this.targets.some(mayBeMeant) ? POSSIBLE : undefined
  }

  /** The tie of a name that leads to one of the symbols, perhaps through a constant such as `const peel = strip`. */
  toMeaning(meaning: Meaning, name: Name, aliases = 0): Tie | undefined {
    if (meaning.is !== 'declared' || name.role === 'declaration') return undefined
    const tie = this.#toAll(meaning.all, meaning.certain)
    const alias = tie || aliases > MAX_ALIASES ? undefined : meaning.all.find(isAlias)
    const original =
      alias && this.toMeaning(this.binder.evaluate(this.binder.fileAt(alias.path), alias.type), name, aliases + 1)
    // Such a line runs the symbol, but need not change with its name.
    return (
      tie ??
      (original && this.targets.some(({ definition }) => definition?.kind === 'function' || isType(definition))
        ? { ...original, certain: false }
        : undefined)
    )
  }

  /** The tie of a class whose constructor is one of the symbols. */
  toConstructed(meaning: Meaning): Tie | undefined {
    const isAsked = meaning.is === 'declared' && this.targets.some(isConstructor)
    return isAsked ? this.#toAll(this.binder.types.constructorsOf(meaning.all), meaning.certain) : undefined
  }

  #toAll(all: readonly Declaration[], certain: boolean): Tie | undefined {
    const [symbol, other] = new Set(all.flatMap((each) => this.#places.get(placeKey(each)) ?? []))
    if (symbol === undefined) return undefined
    return other === undefined && new Set(all.map(keyOf)).size === 1 ? { certain, symbol } : POSSIBLE
  }

  #mayBeMeant(file: FileNames, name: Name, meaning: Meaning, target: Declaration, followsTypes: boolean): boolean {
    const { types } = this.binder
    const isMember = (target.definition?.parents.length ?? 0) > 0
    const owners = (): Declaration[] => types.ownersOf(target)
    switch (meaning.is) {
      case 'declared': {
        const [first] = meaning.all as [Declaration]
        // An object may have an interface's members, or a module's functions, without saying so.
        const isLoose =
          file.isExact &&
          !file.grammar?.hasStaticModules &&
          first.owner !== undefined &&
          (first.ownerKey?.startsWith('@') || (!isMember && first.definition?.kind === 'field'))
        if (name.role === 'declaration')
          return isLoose === true && isDistinct(name.text) && !this.#implementations.areTied(first, target)
        const isRelated = (each: Declaration): boolean =>
          this.#tied.has(keyOf(each)) ||
          this.#implementations.mayDispatch(each, target) ||
          this.#implementations.areSiblings(each, target)
        if (!meaning.certain && first.definition && (!name.of || isMember)) return true
        return (
          (isLoose === true && (isMember || isDistinct(name.text))) ||
          (followsTypes && isMember && meaning.all.some(isRelated))
        )
      }
      case 'lacking':
        if (meaning.module !== undefined) return !meaning.isProven && (!isMember || !file.grammar)
        // The value may be of a narrower type than it is declared with, and a mixin uses what its heirs have.
        if (
          isMember &&
          (types.inherits(owners(), meaning.types) ||
            (name.of?.is === 'name' && name.of.means !== undefined && !file.grammar?.hasStaticModules))
        )
          return true
        return isMember ? this.#isLoose(target) : !file.grammar?.hasStaticModules && isDistinct(name.text)
      case 'outside': {
        // An alias that a bundler's settings give is not resolved, but still ends in the module's name.
        const { specifier = '' } = meaning
        const isNear = /^[.@~#$].*\/|^\./.test(specifier) && subjectOf(target.path) === stemOf(specifier)
        return isNear || (name.of !== undefined && this.#isLoose(target))
      }
      case 'unknown':
        if (!file.isExact)
          return name.role !== 'label' && (!file.grammar || isMember || !name.of || /^[A-Z]/.test(name.text))
        return this.#mayBeSpelled(file, name, target)
      default:
        return false
    }
  }

  /** A method of a trait, or an extension method, can be called on a type that does not declare it. */
  #isLoose(target: Declaration): boolean {
    const { types } = this.binder
    const isForeign = (block: Declaration): boolean =>
      block.form === 'extension' && this.binder.evaluate(this.binder.fileAt(block.path), block.type).is !== 'declared'
    return target.form === 'loose' || types.ownersOf(target).some(isForeign)
  }

  /** Whether a name of which nothing is known may be the target, in a language whose every variable is. */
  #mayBeSpelled(file: FileNames, { text, role, of }: Name, { path, at, definition }: Declaration): boolean {
    const isStatic = file.grammar?.hasStaticModules === true
    if (definition && definition.parents.length > 0) {
      if (role === 'label') return isMinor(definition) || definition.kind === 'value' || (isDistinct(text) && !isStatic)
      return of !== undefined || definition.kind === 'enum_member' || (path === file.path && !isStatic)
    }
    if (!of && role !== 'label') return isDistinct(text) || /^[A-Z]/.test(text) || role === 'call'
    if (isStatic) return file.text.startsWith('::', of?.is === 'name' ? of.at + of.text.length : 0)
    // A function also travels under its own name: in a mock, in an object of dependencies, or in a copy of its module.
    const isProperty = this.binder.fileAt(path)?.text[at - 1] === '.'
    return isDistinct(text) || (of !== undefined && (isProperty || this.#holdsModule(file, path)))
  }

  #holdsModule(file: FileNames, path: string): boolean {
    return file.reading.declarations.some(({ form, type }) => {
      const meaning =
        form === 'import' &&
        type?.is === 'import' &&
        type.imported.names.length === 0 &&
        this.binder.evaluate(file, type)
      return meaning && meaning.is === 'module' && meaning.targets.some((target) => target.path === path)
    })
  }
}

/** A constant outside any function that is given a plain name. */
export const isAlias = ({ definition, isLocal, type, isGiven }: Declaration): boolean =>
  definition?.kind === 'value' && !isLocal && type?.is === 'name' && isGiven === true

/** A field is told from the method of its name. So is a TypeScript type from the value, unless it is gone. */
const placeKey = (declaration: Declaration): string =>
  `${keyOf(declaration)} ${declaration.form === 'type'} ${declaration.definition?.kind === 'field'}`
