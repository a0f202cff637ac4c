import { memoizeWeakly, unique, uniqueBy } from '../../base/collections.js'
import { folderOf } from '../../base/paths.js'
import { isType } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { containing } from '../../languages/names/file-names.js'
import type { Declaration } from '../../languages/names/reading.js'
import { findWords, pathsLike, type WordHit } from '../find-words.js'
import type { Binder } from './binder.js'
import { type Defined, declarationsIn, declaredAs, definedAmong, keyOf, UNKNOWN } from './meaning.js'
import { isConstructor } from './types.js'

const MAX_GENERATIONS = 6

const isImplicit = ({ path }: Declaration): boolean => languageOf(path)?.grammar?.hasImplicitInterfaces === true
const isFunction = ({ definition }: Declaration): boolean => definition?.kind === 'function'
const isInterface = ({ definition }: Declaration): boolean => definition?.kind === 'container'

/** Relates interfaces, traits and overridden members to what implements them. */
export class Implementations {
  /** The methods that a Go interface asks for. */
  readonly #asked = memoizeWeakly((type: Declaration) => {
    const membersOf = ({ path, key }: Declaration): Declaration[] =>
      this.binder.fileAt(path)?.reading.declarations.filter(({ ownerKey }) => ownerKey === key) ?? []
    return this.binder.types.lineOf([type]).flatMap(membersOf)
  })

  /** A change may have given the methods that are called `changed` other parameters. */
  constructor(
    private readonly binder: Binder,
    private readonly changed?: string,
  ) {}

  /** Whether one of two members implements or overrides the other, so that they must keep one name. */
  areRelated(a: Declaration, b: Declaration): boolean {
    if (isConstructor(a) || isConstructor(b)) return false
    const [ownersOfA, ownersOfB] = [this.binder.types.ownersOf(a), this.binder.types.ownersOf(b)]
    if (isImplicit(a) && !(isFunction(a) && isFunction(b))) return false
    return this.implements(ownersOfA, ownersOfB) || this.implements(ownersOfB, ownersOfA)
  }

  /** Whether a call of one member may run the other. A Go type may have an interface only as part of another type. */
  mayDispatch(a: Declaration, b: Declaration): boolean {
    if (!isImplicit(a)) return this.areRelated(a, b)
    const owners = [a, b].filter(isFunction).flatMap((each) => this.binder.types.ownersOf(each))
    return owners.length > 1 && (a.isGone || b.isGone || a.arity === b.arity) && owners.some(isInterface)
  }

  /** Whether two members override the same one. */
  areSiblings(a: Declaration, b: Declaration): boolean {
    const { types } = this.binder
    const overridden = (member: Declaration): string[] =>
      types
        .lineOf(types.ownersOf(member))
        .flatMap(({ path, key }) => this.binder.fileAt(path)?.ownedBy(key, member.name).map(keyOf) ?? [])
    const ofB = isImplicit(a) || isConstructor(a) ? [] : overridden(b)
    return new Set(ofB).size > 1 && overridden(a).some((key) => ofB.includes(key))
  }

  /** What implements or overrides a definition, and what it implements. Only the files that are admitted are parsed. */
  of(defined: Defined, admits: (hit: WordHit) => boolean, hits?: readonly WordHit[]): Defined[] {
    const { files, types } = this.binder
    const own = this.binder.declarationOf(defined)
    const kin = pathsLike([own], files)
    const hitsOf = (words: string[]): Map<string, readonly WordHit[]> =>
      hits && words.join() === own.name ? new Map([[own.name, hits]]) : findWords(words, files, kin).hits
    const declared = (words: string[], isWanted: (each: Declaration, word: string) => boolean): Declaration[] =>
      [...hitsOf(words)].flatMap(([word, all]) =>
        all
          .filter((each) => familyOf(each.path) === familyOf(own.path) && admits(each))
          .flatMap(({ path }) => this.binder.fileAt(path, containing(word))?.reading.declarations ?? [])
          .filter((each) => isWanted(each, word)),
      )
    const named = (words: string[]): Declaration[] =>
      declared(words, ({ name, owner }, word) => name === word && owner !== undefined)
    let found: Declaration[] = []
    if (!isType(own.definition)) {
      const namesakes = own.owner ? named([own.name]) : []
      const related = namesakes.filter((other) => this.areRelated(own, other))
      // Whatever else implements the same interface must keep the name too.
      const above = related.filter((other) => this.implements(types.ownersOf(own), types.ownersOf(other)))
      found = [...related, ...namesakes.filter((other) => above.some((each) => this.areRelated(each, other)))]
    } else if (isImplicit(own)) {
      // Whatever implements an interface has its longest method, which few other types have.
      const asked = this.#asked(own).map(({ name }) => name)
      const methods = isInterface(own) ? asked.sort((a, b) => b.length - a.length).slice(0, 1) : this.#methodsOf(own)
      const owners = unique(named(methods).flatMap((method) => types.ownersOf(method)))
      found = owners.filter((other) => this.implements([own], [other]) || this.implements([other], [own]))
    } else {
      const isNewHeir = (each: Declaration): boolean =>
        isType(each.definition) && !found.includes(each) && types.inherits([each], [own])
      for (let [words, generation] = [[own.name], 0]; words.length > 0 && generation < MAX_GENERATIONS; generation++) {
        const heirs = declared(words, isNewHeir)
        found.push(...heirs)
        words = unique(heirs.map(({ name }) => name))
      }
      found.push(...types.lineOf([own]).filter(({ form }) => form !== 'extension'))
    }
    const isOther = (each: Declaration): boolean => keyOf(each) !== keyOf(own) && !(own.isGone && each.key === own.key)
    return definedAmong(uniqueBy(found, ({ path, at }) => `${path} ${at}`).filter(isOther))
  }

  #methodsOf({ path, name }: Declaration): string[] {
    const { files, facts } = this.binder
    return files
      .inFolder(folderOf(path), '.go')
      .flatMap((other) => (files.text(other)?.includes(name) ? facts(other).raw.outline() : []))
      .flatMap((each) => (each.parents[0] === name ? each.name : []))
  }

  /** Whether one of the `heirs` extends or implements one of the `types`, in Go by having its methods. */
  implements(heirs: Declaration[], types: Declaration[]): boolean {
    const [type] = types
    if (!type || !isImplicit(type)) return this.binder.types.inherits(heirs, types)
    const asked = isInterface(type) ? this.#asked(type) : []
    const receiver = declaredAs(heirs) ?? UNKNOWN
    const has = ({ name, arity }: Declaration): boolean => {
      const method = this.binder.types.member(receiver, name, true)
      // An embedded type from outside may bring the method.
      if (method.is === 'lacking') return !method.isProven
      return declarationsIn(method).some((each) => each.isGone || each.arity === arity || name === this.changed)
    }
    // Where a change has renamed the interface's own methods, a type still has the old ones in their place.
    const gone = isInterface(type) ? this.binder.modules.goneMembersOf(type) : []
    const kept = gone.filter(({ name }) => this.binder.types.member(receiver, name).is === 'declared')
    let spare = kept.length
    return asked.length + kept.length > 0 && asked.every((method) => has(method) || spare-- > 0)
  }
}
