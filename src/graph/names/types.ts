import { memoize, memoizeWeakly, unique } from '../../base/collections.js'
import { folderOf, isUnder } from '../../base/paths.js'
import { isType } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { type Declaration, WHOLE_MODULE } from '../../languages/names/reading.js'
import { asLatin1 } from '../unread.js'
import type { Binder } from './binder.js'
import type { Meaning, MeaningOf } from './meaning.js'
import { BUILT_IN, declarationsIn, declaredAs, either, keyOf, OUTSIDE, opened, UNKNOWN } from './meaning.js'

const MAX_ANCESTORS = 40
const MAX_STEPS = 12
/** With one of these, a type has members that are not written. */
const MADE_UP_MEMBERS =
  /__getattr(?:ibute)?__|\bsetattr\(|__dict__|\[\w+(?:: string| in )|Object\.(?:assign|define)|\bpartial |\blombok\b|\bderive\(/

const IMPL = /^[ \t]*(?:unsafe )?impl\b[^{;]*/gm

const isCallable = ({ definition, form }: Declaration): boolean => definition?.kind === 'function' && form !== 'getter'

/** A class, an interface or the like, which has members of its own and is not just a name for another type. */
const isNominal = (declaration: Declaration): boolean =>
  declaration.name === '' || declaration.form === 'extension' || (isType(declaration.definition) && !declaration.type)

export function isConstructor({ path, name, definition }: Declaration): boolean {
  const { constructorName, grammar } = languageOf(path) ?? {}
  const owner = definition?.kind === 'function' ? definition.parents.at(-1) : undefined
  return owner !== undefined && name === (constructorName ?? (grammar?.hasStaticModules ? undefined : owner))
}

/** What members a value has, and which types extend which. */
export class Types {
  readonly #bases = memoizeWeakly((type: Declaration) =>
    (type.bases ?? []).map((base) => this.#settled(this.binder.evaluate(this.binder.fileAt(type.path), base))),
  )
  /** The files that may add members to a Rust type: those of its crate that have an `impl` of its name. */
  readonly #extenders = memoize((crate: string) => {
    const paths = this.binder.files.paths.filter((path) => path.endsWith('.rs') && isUnder(path, crate))
    const implsIn = (path: string) => this.binder.files.peek(path).bytes?.toString('latin1').match(IMPL)?.join() ?? ''
    const heads = paths.map((path) => [path, implsIn(path)] as const)
    return memoize((name: string) => heads.flatMap(([path, head]) => (head.includes(asLatin1(name)) ? path : [])))
  })
  #steps = 0

  constructor(private readonly binder: Binder) {}

  member(receiver: Meaning, name: string, isCall = false): Meaning {
    const { modules } = this.binder
    if (receiver.is === 'declared') {
      const found = this.#stepping(receiver, (each) => this.#memberOf(each, name, isCall))
      // A constant that shares its name with an interface adds no doubt about that one's members.
      const isOfInterface = found.is === 'declared' && receiver.all.some(({ form }) => form === 'type')
      return isOfInterface && !found.certain ? { ...found, certain: receiver.certain } : found
    }
    if (receiver.is === 'outside') return receiver.isOfValue ? UNKNOWN : receiver.isBuiltIn ? receiver : OUTSIDE
    if (receiver.is !== 'module') return receiver.is === 'list' ? OUTSIDE : UNKNOWN
    const path = receiver.targets[0]?.path ?? ''
    const offered = modules.offered(path, name)
    const whole = offered ? undefined : modules.offered(path, WHOLE_MODULE)
    return offered ?? (whole?.is === 'declared' ? this.member(whole, name, isCall) : modules.lacking(path))
  }

  /** What a call gives. That of a type is one of its values, and a type of functions stands for their result. */
  resultOf(callee: Meaning): Meaning {
    if (callee.is !== 'declared') return callee.is === 'outside' ? callee : UNKNOWN
    return this.#stepping(callee, (each) => {
      if (isNominal(each)) return declaredAs([each]) ?? UNKNOWN
      const type = this.#typeOf(each)
      return isCallable(each) ? type : type.is === 'outside' ? UNKNOWN : this.resultOf(type)
    })
  }

  itemOf(collection: Meaning): Meaning {
    const settled = this.#settled(collection)
    const list = settled.is === 'declared' ? settled.all.flatMap(this.#bases).find(({ is }) => is === 'list') : settled
    return list?.is === 'list' ? list.of : UNKNOWN
  }

  /** What `super` means in a type. */
  above(type: Meaning): Meaning {
    const bases = type.is === 'declared' ? type.all.flatMap(this.#bases) : [UNKNOWN]
    return bases.length > 0 ? either(bases) : BUILT_IN
  }

  /** A type and all that it has members from, nearest first. */
  lineOf(types: readonly Declaration[]): Declaration[] {
    const line = new Set(types)
    for (const type of line) {
      const next = [...this.#partsOf(type), ...this.#bases(type).flatMap(declarationsIn)]
      for (const each of line.size < MAX_ANCESTORS ? next : []) line.add(each)
    }
    return [...line]
  }

  /** Whether a type extends something that could not be followed, and that may be any type of the workspace. */
  hasUnknownBase(types: readonly Declaration[]): boolean {
    const bases = this.lineOf(types).flatMap(this.#bases)
    return bases.some(({ is }) => is === 'unknown' || is === 'lacking')
  }

  ownersOf({ path, owner }: Declaration): Declaration[] {
    return declarationsIn(this.binder.evaluate(this.binder.fileAt(path), owner))
  }

  /** Whether one of the `heirs` extends or implements one of the `types`, as it declares. */
  inherits(heirs: readonly Declaration[], types: readonly Declaration[]): boolean {
    const wanted = new Set(types.map(keyOf))
    const bases = heirs.flatMap(this.#bases).flatMap(declarationsIn)
    return this.lineOf(bases).some((ancestor) => wanted.has(keyOf(ancestor)))
  }

  /** The constructors that run when one of the types is made. */
  constructorsOf(types: readonly Declaration[]): Declaration[] {
    for (const type of this.lineOf(types.filter(isNominal))) {
      const name = languageOf(type.path)?.constructorName
      const own = this.#ownMembers(type, name ?? type.name, true).filter(isConstructor)
      if (own.length > 0 || !name) return own
    }
    return []
  }

  /** The value of a function that is read as one, or the type of a variable. */
  #typeOf({ path, type }: Declaration): Meaning {
    return this.binder.evaluate(this.binder.fileAt(path), type)
  }

  /** Follows variables and aliases to the types that they have. */
  #settled(meaning: Meaning): Meaning {
    if (meaning.is !== 'declared' || meaning.all.every(isNominal)) return meaning
    const named = meaning.all.filter((each) => isNominal(each) || (isType(each.definition) && each.hasMembers))
    const step = (each: Declaration): Meaning => (isCallable(each) ? UNKNOWN : this.#settled(this.#typeOf(each)))
    return declaredAs(named) ?? this.#stepping(meaning, step)
  }

  /** Takes one step from each declaration. Aliases may go round in a circle, so the steps are counted. */
  #stepping({ all, certain, isOpen }: MeaningOf<'declared'>, step: (each: Declaration) => Meaning): Meaning {
    if (this.#steps > MAX_STEPS) return UNKNOWN
    // Many ways to go make each of them shorter.
    this.#steps += Math.min(all.length, MAX_STEPS / 3)
    const meaning = either(all.map(step))
    this.#steps -= Math.min(all.length, MAX_STEPS / 3)
    if (!certain) return either([meaning, UNKNOWN])
    return isOpen || all.some(({ mayVary }) => mayVary) ? opened(meaning) : meaning
  }

  #memberOf(receiver: Declaration, name: string, isCall: boolean): Meaning {
    const line = this.lineOf([receiver])
    for (const withGone of this.binder.sources.gone ? [false, true] : [false]) {
      for (const type of line) {
        const members = this.#ownMembers(type, name, withGone)
        const own = members.filter((each) => each.name !== type.name || !isConstructor(each))
        // A field and a method may share a name.
        const found = declaredAs(own.filter((each) => isCallable(each) === isCall)) ?? declaredAs(own)
        if (found) return found
      }
    }
    if (!isNominal(receiver)) return isCallable(receiver) ? UNKNOWN : this.member(this.#typeOf(receiver), name, isCall)
    const bases = line.flatMap(this.#bases)
    const files = unique(line.map(({ path }) => this.binder.fileAt(path)))
    if (bases.some(({ is }) => is === 'unknown') || files.some((file) => !file?.grammar) || !line.every(isNominal))
      return UNKNOWN
    const isWritten = files.every(
      (file) =>
        file && !file.reading.isDamaged && !MADE_UP_MEMBERS.test(file.text) && !file.grammar?.givenMembers?.test(name),
    )
    return { is: 'lacking', types: [receiver], isProven: isWritten && bases.every(({ is }) => is === 'declared') }
  }

  /** A method may stand in another file of the package than its type. */
  #ownMembers(type: Declaration, name: string, withGone: boolean): readonly Declaration[] {
    const { modules } = this.binder
    const members = this.binder.fileAt(type.path)?.ownedBy(type.key, name) ?? []
    const own = members.filter(({ form }) => form !== 'extension')
    if (own.length > 0 || type.isLocal) return own
    const inPackage = isType(type.definition) ? modules.packages.named(type.path, name) : []
    const beside = inPackage.filter(({ ownerKey }) => ownerKey === type.key)
    const gone = withGone && beside.length === 0 ? modules.gone(type.path, type.key, name) : undefined
    return gone?.is === 'declared' ? gone.all : beside
  }

  /** The blocks that add members to a Rust type, or for such a block its type. */
  #partsOf(type: Declaration): Declaration[] {
    const extended = (block: Declaration): Declaration[] => declarationsIn(this.#typeOf(block))
    if (type.form === 'extension') return extended(type)
    if (!languageOf(type.path)?.grammar?.hasCrates || !isType(type.definition)) return []
    const crate = /^(.*)(?:^|\/)src\//.exec(type.path)?.[1] ?? folderOf(type.path)
    return this.#extenders(crate)(type.name)
      .flatMap((path) => this.binder.fileAt(path)?.declared(type.name) ?? [])
      .filter((block) => block.form === 'extension' && extended(block).some((each) => keyOf(each) === keyOf(type)))
  }
}
