import { memoize, memoizeWeakly } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { fileNameOf, folderOf } from '../../base/paths.js'
import { isDistinct } from '../../base/words.js'
import { isMinor, isType } from '../../languages/definition.js'
import { type FileNames, occurrences } from '../../languages/names/file-names.js'
import type { Declaration, Name, Value } from '../../languages/names/reading.js'
import { subjectOf } from '../../languages/roles.js'
import { type Binder, mayBeFixture } from './binder.js'
import { Implementations } from './implementations.js'
import { type Defined, isFunctionOrType, keyOf, type Meaning, type MeaningOf, symbolKey } from './meaning.js'
import { isConstructor } from './types.js'

/** How surely a name in code refers to one of the symbols that are asked about. */
export interface Match {
  certain: boolean
  /** The symbol's place in the list, where the name can mean only one of them. */
  symbol?: number
  /** It is a use only if another file passes the symbol's module around as a value, and nothing here suggests that. */
  isRemote?: boolean
}

const POSSIBLE: Match = { certain: false }
const REMOTE: Match = { certain: false, isRemote: true }
const LOADS_MODULES = /\b(?:import_module|__import__|sys\.modules|(?:import|require)\(\s*[^\s'"]|import\.meta\.glob)/
/** What stands before an attribute's name. A bracket that follows a value is an index. */
const IN_ATTRIBUTE_LIST = /(?:^|[\s(,<{\]])\[\s*(?:\w+\s*:\s*|[^\][;]*,\s*)?[\w.]*$/
/** With more symbols than this, inheritance is not worth following. */
const MAX_DISPATCHED = 8
const MAX_ALIASES = 4

/** Matches names against symbols that all have one name. Only a name that is known to mean something else has no match. */
export class Matcher {
  readonly targets: Declaration[]
  readonly #places: Map<string, number>
  readonly #implementations: Implementations
  readonly #related: Set<string>
  /** Whether a file loads modules by computed names, or names this module other than to take some names from it. */
  readonly #mayHoldModule = memoizeWeakly((file: FileNames) =>
    memoize((path: string) => {
      const subject = subjectOf(path)
      const takesNames = (at: number): boolean =>
        /(?:^|\n)\s*from [\w.]*$|\} from ['"][^'"]*$/.test(file.text.slice(Math.max(0, at - 200), at))
      return LOADS_MODULES.test(file.text) || ![...occurrences(file.text, subject)].every(takesNames)
    }),
  )

  constructor(
    private readonly binder: Binder,
    symbols: readonly Defined[][],
    related: readonly Defined[],
  ) {
    this.#related = new Set(related.map(symbolKey))
    const declared = symbols.map((all) => all.map((defined) => binder.declarationOf(defined)))
    this.#places = new Map(declared.flatMap((all, at) => all.map((each) => [placeKey(each), at] as const)))
    this.targets = declared.flatMap((all) => all.slice(0, 1))
    this.#implementations = new Implementations(binder)
  }

  /** The match of a name that is written as the symbols' own. */
  of(file: FileNames, name: Name): Match | undefined {
    const meaning = this.binder.meaningOf(file, name)
    const sure = this.toMeaning(meaning, name) ?? (name.role === 'call' ? this.toConstructed(meaning) : undefined)
    if (sure) return sure
    if (this.isTarget(meaning)) return undefined
    if (isObscured(file, name)) return POSSIBLE
    if (this.targets.length === 0)
      return !name.isRequest && (meaning.is === 'unknown' || meaning.is === 'lacking') ? POSSIBLE : undefined
    const isOpen = (target: Declaration, at: number): boolean =>
      (!isConstructor(target) || !file.grammar) && this.#mayBeMeant(file, name, meaning, target, at < MAX_DISPATCHED)
    const open = this.targets.filter(isOpen)
    if (open.length === 0) return undefined
    return open.every((target) => this.#isRemote(file, name, meaning, target)) ? REMOTE : POSSIBLE
  }

  isTarget(meaning: Meaning): boolean {
    return meaning.is === 'declared' && this.#places.has(placeKey(meaning.all[0] as Declaration))
  }

  /** The match of a name that leads to one of the symbols, perhaps through a constant such as `const peel = strip`. */
  toMeaning(meaning: Meaning, name: Name, aliases = 0): Match | undefined {
    if (meaning.is !== 'declared' || (name.role === 'declaration' && !name.isRequest)) return undefined
    const match = this.#toAll(meaning.all, meaning.certain)
    const alias = match || aliases > MAX_ALIASES ? undefined : meaning.all.find(isAlias)
    const original =
      alias && this.toMeaning(this.binder.evaluate(this.binder.fileAt(alias.path), alias.type), name, aliases + 1)
    // Such a line runs the symbol, but need not change with its name.
    const isRun = original && this.targets.some(({ definition }) => isFunctionOrType(definition))
    return match ?? (isRun ? { ...original, certain: false } : undefined)
  }

  /** The match of a class whose constructor is one of the symbols. */
  toConstructed(meaning: Meaning): Match | undefined {
    const isAsked = meaning.is === 'declared' && this.targets.some(isConstructor)
    return isAsked ? this.#toAll(this.binder.types.constructorsOf(meaning.all), meaning.certain) : undefined
  }

  /** `[Audit]` may be a use of a removed `AuditAttribute`, unless it leads to another class. A library may have one too. */
  toRemovedAttribute(file: FileNames, { text, role, at }: Name, meaning: Meaning): Match | undefined {
    const suffix = file.grammar?.attributeSuffix
    if (!suffix || role !== 'call' || !this.targets.some(({ name, isGone }) => isGone && name === text + suffix))
      return undefined
    const isOther = meaning.is === 'declared' && meaning.all.some(({ bases = [] }) => bases.length > 0)
    return !isOther && IN_ATTRIBUTE_LIST.test(file.text.slice(Math.max(0, at - 200), at)) ? POSSIBLE : undefined
  }

  #toAll(all: readonly Declaration[], certain: boolean): Match | undefined {
    const [symbol, other] = new Set(all.flatMap((each) => this.#places.get(placeKey(each)) ?? []))
    if (symbol === undefined) return undefined
    return other === undefined && new Set(all.map(keyOf)).size === 1 ? { certain, symbol } : POSSIBLE
  }

  #mayBeMeant(file: FileNames, name: Name, meaning: Meaning, target: Declaration, followsTypes: boolean): boolean {
    if (name.isRequest && !mayBeFixture(target)) return false
    if (name.isShorthand && isMember(target)) return true
    switch (meaning.is) {
      case 'declared': {
        const [first] = meaning.all as [Declaration]
        const mayStandIn = this.#mayStandIn(file, first, target)
        if (name.role === 'declaration' && !name.isRequest) {
          const { types } = this.binder
          const mayOverride = file.isExact && isMember(target) && types.hasUnknownBase(types.ownersOf(first))
          // `value.name = () => {}` defines a function, and also sets a member of the value.
          if (name.of && !first.owner && isMember(target)) return true
          const mayImplement = mayOverride || (mayStandIn && isLiteralMember(first, this.binder))
          return mayImplement && !this.#implementations.areRelated(first, target)
        }
        const isRelated = (each: Declaration): boolean =>
          this.#related.has(keyOf(each)) ||
          this.#implementations.mayDispatch(each, target) ||
          this.#implementations.areSiblings(each, target)
        if ((!meaning.certain || meaning.isOpen) && canReach(file, name, target)) return true
        return mayStandIn || (followsTypes && isMember(target) && meaning.all.some(isRelated))
      }
      case 'lacking':
        // A value may be of a narrower type than it is declared with, so only a module is known by what it lacks.
        return !(meaning.module !== undefined && meaning.isProven && isMember(target)) && canReach(file, name, target)
      case 'outside':
        return this.#mayBeInside(file, name, meaning, target)
      case 'unknown':
        return canReach(file, name, target)
      default:
        return false
    }
  }

  /** An object may have an interface's members, or a module's functions, without saying so. */
  #mayStandIn(file: FileNames, other: Declaration, target: Declaration): boolean {
    if (!file.grammar?.isDuckTyped || !other.owner) return false
    if (!isMember(target))
      return isDistinct(target.name) && (other.ownerKey?.startsWith('@') || other.definition?.kind === 'field')
    const isShape = (member: Declaration): boolean => this.binder.types.ownersOf(member).some(isInterface)
    if (isLiteralMember(other, this.binder)) return true
    return target.definition?.kind === 'function' && (isShape(other) || isShape(target))
  }

  /** Whether a name that seems to be another package's may be the target all the same. */
  #mayBeInside(file: FileNames, name: Name, meaning: MeaningOf<'outside'>, target: Declaration): boolean {
    const receiver = this.binder.evaluate(file, name.of)
    const { specifier } = !meaning.specifier && receiver.is === 'outside' ? receiver : meaning
    const isStatic = file.grammar !== undefined && !file.grammar.isDuckTyped
    if (specifier && !isStatic && mayBeAliasFor(specifier, target.path)) return canReach(file, name, target)
    if (!name.of || !isMember(target)) return false
    if (this.#isLoose(target)) return true
    // A compiler has checked that the type from outside has the member, but a Rust type may lend those of another.
    if (isStatic) return file.grammar?.hasCrates === true && meaning.isOfValue === true && !meaning.isBuiltIn
    return !meaning.isBuiltIn && !isWholeModule(name.of)
  }

  /** A method of a trait, or an extension method, can be called on a type that does not declare it. */
  #isLoose(target: Declaration): boolean {
    const isForeign = (block: Declaration): boolean =>
      block.form === 'extension' && this.binder.evaluate(this.binder.fileAt(block.path), block.type).is !== 'declared'
    // Nothing says what a removed member of C# extended.
    const home = target.isGone && target.path.endsWith('.cs') ? this.binder.fileAt(target.path) : undefined
    const wasLoose = /\bstatic\s+(?:partial\s+)?class\b/.test(home?.text ?? '')
    return target.isLoose || wasLoose || this.binder.types.ownersOf(target).some(isForeign)
  }

  /** Whether `value.name` can be the top-level target only by way of a module that some other file passes around. */
  #isRemote(file: FileNames, name: Name, meaning: Meaning, target: Declaration): boolean {
    if (!name.of || isMember(target) || !file.grammar?.isDuckTyped || isDistinct(name.text)) return false
    if (meaning.is === 'outside' || (meaning.is === 'lacking' && meaning.module !== undefined)) return false
    const isProperty = this.binder.fileAt(target.path)?.text[target.at - 1] === '.'
    return !isProperty && !this.#mayHoldModule(file)(target.path)
  }
}

const isMember = ({ definition, isLocal, owner }: Declaration): boolean =>
  (definition?.parents.length ?? 0) > 0 && (!isLocal || owner !== undefined)

/** A TypeScript interface or object type, or a Python protocol. */
const isInterface = ({ form, bases = [] }: Declaration): boolean =>
  form === 'type' || bases.some((base) => base.is === 'name' && base.text === 'Protocol')

/** A member of an object literal, or of a type that has no name. */
const isLiteralMember = (member: Declaration, { types }: Binder): boolean =>
  types.ownersOf(member).some(({ definition }) => !isType(definition))

/** A syntax error can move the bounds of any scope in its file, and can make a call look like a declaration. */
function isObscured(file: FileNames, { at, role }: Name): boolean {
  const { faults } = file.reading
  return role === 'declaration' ? faults.some((lines) => holdsLine(lines, file.lineAt(at))) : faults.length > 0
}

/** Whether the rules of the language let a name in this position mean the target. */
function canReach(file: FileNames, { text, at, role, of, isVague, isRequest }: Name, target: Declaration): boolean {
  const { definition } = target
  const isStatic = file.grammar?.hasStaticModules === true
  const isData = definition !== undefined && (isMinor(definition) || definition.kind === 'value')
  if (isRequest) return true
  if (target.isLocal && !isMember(target)) return target.path === file.path && !of && role !== 'label'
  if (!file.isExact) return role !== 'label' || (isMember(target) && isData)
  // A keyword argument names a parameter or a field, but a key of an object may also stand for a method.
  if (role === 'label')
    return (isMember(target) && (isData || file.grammar?.hasExports === true)) || (isDistinct(text) && !isStatic)
  if (isMember(target))
    return of !== undefined || isVague || definition?.kind === 'enum_member' || (target.path === file.path && !isStatic)
  if (!of || !isStatic) return true
  // Only a module can stand before a top-level name, and a variable is none.
  return file.grammar?.hasCrates ? file.text.endsWith('::', at) : of.is === 'name' && !of.of && !of.declared
}

/** An import that leads to no file may be an alias from a bundler's settings, or rest on a changed search path. */
function mayBeAliasFor(specifier: string, path: string): boolean {
  if (/^(?:[.~#$]|@\/)/.test(specifier)) return true
  const segments = specifier.replace(/\.[cm]?[jt]sx?$/, '').split(/[/.@]/)
  return segments.at(-1) === subjectOf(path) || segments.at(-1) === fileNameOf(folderOf(path))
}

function isWholeModule(value: Value): boolean {
  const imported = value.is === 'name' && !value.of ? value.declared?.[0]?.type : value
  return imported?.is === 'import' && (imported.imported.names[0] ?? 'default') === 'default'
}

/** A constant outside any function that is given a plain name. */
export const isAlias = ({ definition, isLocal, type, isGiven, form }: Declaration): boolean =>
  definition?.kind === 'value' && !isLocal && type?.is === 'name' && (isGiven === true || form === 'alias')

/** A field is told from the method of its name. So is a TypeScript type from the value, unless it is gone. */
const placeKey = (declaration: Declaration): string =>
  `${keyOf(declaration)} ${declaration.form === 'type'} ${declaration.definition?.kind === 'field'}`
