import { memoizeUntilForgotten } from '../../base/collections.js'
import type { Definition } from '../../languages/definition.js'
import { isWordCharacter } from '../../languages/names/code.js'
import { calleeEnd, receiverEnd } from '../../languages/names/expressions.js'
import { type FileNames, isType } from '../../languages/names/file-names.js'
import { type Local, WHOLE_MODULE } from '../../languages/names/naming.js'
import { type Defined, type Meaning, meaningOf, OUTSIDE, qualifiedName, symbolKey, UNKNOWN } from './meaning.js'
import { Modules, type Sources } from './modules.js'

const SELF = /^(?:\$?this|self|Self|cls|static)$/
const SUPER = /^(?:super|base|parent)$/
const MAX_DEPTH = 60
const MAX_ANCESTORS = 30

/** Says what a name means where it stands: by scope, then by imports, and for a member by the type of its receiver. */
export class Binder {
  readonly modules: Modules
  readonly #known = memoizeUntilForgotten((_: FileNames) => new Map<number, Meaning>())
  readonly #bases = new WeakMap<Definition, Defined[]>()
  #depth = 0

  constructor(private readonly sources: Sources) {
    this.modules = new Modules(sources, (file, at) => this.meaningAt(file, at))
  }

  /** `at` is where a name starts in the file's code. */
  meaningAt(file: FileNames, at: number, name?: string): Meaning {
    const known = this.#known(file)
    const found = known.get(at)
    if (found || this.#depth > MAX_DEPTH) return found ?? UNKNOWN
    // A name that is given in terms of itself finds this, and stops.
    known.set(at, UNKNOWN)
    this.#depth++
    const meaning = this.#bind(file, at, name ?? file.code.wordAt(at))
    this.#depth--
    known.set(at, meaning)
    return meaning
  }

  /** As `meaningAt`, but a module that is one function or class stands for that. */
  valueAt(file: FileNames, at: number, name = file.code.wordAt(at)): Meaning {
    const meaning = this.meaningAt(file, at, name)
    const isWhole = meaning.is === 'module' && file.code.text[at + name.length] !== '.'
    return (isWhole && this.modules.offered(meaning.paths, WHOLE_MODULE)) || meaning
  }

  /** False if, with no receiver before it, `name` stands for no outlined definition anywhere in the file. */
  mayBeDefined(file: FileNames, name: string): boolean {
    return (
      !file.naming.isExact ||
      file.outlined(name).length > 0 ||
      SELF.test(name) ||
      SUPER.test(name) ||
      this.modules.bindingsOf(file).has(name) ||
      this.modules.seen(file, name, 0) !== undefined ||
      file.localsNamed(name).some((local) => this.#local(file, name, local).is !== 'local')
    )
  }

  /** Lets go of what was worked out about a file's own names. */
  forget(file: FileNames): void {
    this.#known.forget(file)
    this.modules.forget(file)
  }

  /** Whether a call of one member may run the other: it overrides it, or stands for it in an interface. */
  mayDispatch(a: Defined, b: Defined): boolean {
    const [ownersOfA, ownersOfB] = [this.#ownersOf(a), this.#ownersOf(b)]
    if (ownersOfA.length === 0 || ownersOfB.length === 0) return false
    if (this.#fileOf(a)?.naming.hasImplicitInterfaces) {
      const areMethods = a.definition.kind === 'function' && b.definition.kind === 'function'
      return areMethods && [...ownersOfA, ...ownersOfB].some(({ definition }) => definition.kind === 'container')
    }
    const inherits = (heirs: Defined[], owners: Defined[]): boolean =>
      this.#withAncestors(heirs)
        .slice(heirs.length)
        .some((ancestor) => owners.some((owner) => symbolKey(owner) === symbolKey(ancestor)))
    return inherits(ownersOfA, ownersOfB) || inherits(ownersOfB, ownersOfA)
  }

  #bind(file: FileNames, at: number, name: string): Meaning {
    const { code, naming, path } = file
    const own = file.definedAt(name, at)
    if (own) return { is: 'defined', all: [{ path, definition: own }], certain: true }
    const imported = this.#inImport(file, at, name)
    if (imported) return imported
    const receiver = receiverEnd(code, at)
    if (receiver !== undefined) return this.#member(this.#endingAt(file, receiver), name)
    const isCall = code.text[at + name.length] === '('
    const local = isCall && !naming.isExact ? undefined : file.localAt(name, at)
    const label = local?.at === at ? undefined : naming.labelAt?.(code, at, at + name.length)
    if (label === 'key') return { is: 'unknown', form: 'label' }
    if (label === 'field') {
      const field = this.#member(this.#endingAt(file, code.enclosing(at) ?? 0), name)
      const constant = field === UNKNOWN && !local ? this.modules.seen(file, name, at) : undefined
      if (constant?.is === 'defined' && constant.all[0]?.definition.kind === 'value') return constant
      return field === UNKNOWN ? { is: 'unknown', form: 'label' } : field
    }
    if (local) return this.modules.importedWithin(file, name, at) ?? this.#local(file, name, local)
    if (SELF.test(name) || SUPER.test(name)) {
      const types = this.#typesAround(file, at)
      return meaningOf(SELF.test(name) ? types : types.flatMap((type) => this.#basesOf(type))) ?? UNKNOWN
    }
    const meaning = (naming.isExact ? undefined : this.#inherited(file, at, name)) ?? this.modules.seen(file, name, at)
    // Where not all variables are known, a plain lower-case word may be one.
    const isSure = naming.isExact || isCall || /^[A-Z]/.test(name)
    return meaning?.is === 'defined' && !isSure
      ? { ...meaning, certain: false }
      : (meaning ?? { is: 'unknown', form: 'bare' })
  }

  #inImport(file: FileNames, at: number, name: string): Meaning | undefined {
    for (const statement of file.statementsAt(at)) {
      const { specifier, names, aliases, start } = statement
      const inSpecifier = file.code.source.indexOf(specifier, start + 'from'.length)
      if (file.naming.isExact && inSpecifier >= 0 && at >= inSpecifier && at < inSpecifier + specifier.length)
        return OUTSIDE
      const original = names.includes(name) ? name : aliases.get(name)
      if (original)
        return this.modules.bound(file, { statement, specifier, original: original === '*' ? undefined : original })
    }
    return undefined
  }

  #local(file: FileNames, name: string, local: Local): Meaning {
    const { code, path } = file
    const definition = file.definitionOf(name, local)
    if (definition) {
      const all = file.ownedBy(definition.parents.join('.'), name)
      return { is: 'defined', all: all.map((each) => ({ path, definition: each })), certain: true }
    }
    const variable: Meaning = { is: 'local', path, local }
    if (local.partOf !== undefined) {
      const key = /([\w$]+)\s*:\s*$/.exec(code.text.slice(Math.max(0, local.at - 80), local.at))?.[1] ?? name
      const part = this.#member(this.#endingAt(file, local.partOf), key)
      return part.is === 'unknown' ? variable : part
    }
    // A variable that is given a module, or one of its names, is an import.
    const next = code.after(/\s*=\s*(?:await\s+)?/y, local.at + name.length)
    const [statement] = next === undefined ? [] : file.statementsAt(next)
    const end = statement && code.after(/\s*\)(?:\.[\w$]+)*(?![\w$(.])/y, statement.end)
    return end === undefined ? variable : this.#endingAt(file, end)
  }

  /** What the expression that ends at `end` stands for. A call stands for what it calls. */
  #endingAt(file: FileNames, end: number, steps = 0): Meaning {
    const { code, naming } = file
    const last = code.text.charAt(end - 1)
    if (isWordCharacter(last)) {
      const meaning = this.meaningAt(file, code.wordStart(end))
      return naming.isExact && meaning.is === 'unknown' && meaning.form === 'bare' ? OUTSIDE : meaning
    }
    if (last === '"' || code.text.startsWith('[]', end - 2)) return OUTSIDE
    if (steps > MAX_DEPTH) return UNKNOWN
    if (last === '!' || last === '?') return this.#endingAt(file, end - 1, steps + 1)
    const open = last === ')' || last === '}' ? code.partner(end - 1) : undefined
    if (open === undefined) return UNKNOWN
    const [statement] = file.statementsAt(open)
    if (statement) return this.modules.bound(file, { statement, specifier: statement.specifier, original: undefined })
    const callee = calleeEnd(code, open)
    const word = code.text.slice(code.wordStart(callee), callee)
    if (word === '' || (word === 'new' && naming.isExact)) {
      const isGroup = last === ')' && !')]'.includes(code.text.charAt(callee - 1))
      return isGroup ? this.#endingAt(file, code.trimEnd(end - 1), steps + 1) : UNKNOWN
    }
    // A constructor that the type does not spell out, or that says nothing of its result.
    const maker = word === 'new' ? receiverEnd(code, callee - word.length) : undefined
    const meaning = this.#endingAt(file, maker ?? callee, steps + 1)
    if (meaning.is === 'module') return this.modules.offered(meaning.paths, WHOLE_MODULE) ?? UNKNOWN
    // A function from outside may hand back one of the workspace's own values.
    return meaning.is === 'outside' && (!/^[A-Z]/.test(word) || code.has(/\(func\b/y, open)) ? UNKNOWN : meaning
  }

  #member(receiver: Meaning, name: string): Meaning {
    let owner = receiver
    for (let steps = 0; steps < MAX_ANCESTORS; steps++) {
      if (owner.is === 'outside') return owner
      if (owner.is === 'unknown') break
      if (owner.is === 'module') {
        const offered = this.modules.offered(owner.paths, name)
        const whole = offered ? undefined : this.modules.offered(owner.paths, WHOLE_MODULE)
        if (!whole) return offered ?? UNKNOWN
        owner = whole
        continue
      }
      if (owner.is === 'defined') {
        const member = this.#memberOf(owner.all, name)
        if (member) return member.is === 'defined' ? { ...member, certain: owner.certain } : member
        if (owner.all.some(({ definition }) => isType(definition))) break
      }
      owner = this.#typeOf(owner)
    }
    return UNKNOWN
  }

  #memberOf(owners: Defined[], name: string): Meaning | undefined {
    if (owners.length === 0) return undefined
    const line = this.#withAncestors(owners)
    for (const owner of line) {
      const { path, definition } = owner
      const file = this.#fileOf(owner)
      if (!file) continue
      const own = file.named(name).length > 0 ? file.ownedBy(qualifiedName(definition), name) : []
      if (own.length > 0) return meaningOf(own.map((each) => ({ path, definition: each })))
      const beside = (isType(definition) ? this.modules.packages.named(file, name) : []).filter(
        (each) => each.definition.parents.join('.') === qualifiedName(definition),
      )
      if (beside.length > 0) return meaningOf(beside)
    }
    for (const owner of this.sources.gone ? line : []) {
      const file = this.#fileOf(owner)
      const gone = file && this.modules.gone(file, name, [...owner.definition.parents, owner.definition.name])
      if (gone) return gone
    }
    return undefined
  }

  /** The type of a variable, or of what a function returns. */
  #typeOf(meaning: Extract<Meaning, { is: 'local' | 'defined' }>): Meaning {
    const [defined] = meaning.is === 'defined' ? meaning.all : []
    const file = meaning.is === 'local' ? this.sources.facts(meaning.path).names() : defined && this.#fileOf(defined)
    if (!file || defined?.isGone) return UNKNOWN
    const local = meaning.is === 'local' ? meaning.local : undefined
    const at = local?.at ?? file.offsetOf(defined?.definition as Definition)
    const end = local?.type ?? file.naming.typeOf?.(file.code, at, at + file.code.wordAt(at).length)
    return end === undefined ? UNKNOWN : this.#endingAt(file, end)
  }

  /** Nearest first. */
  #withAncestors(types: Defined[]): Defined[] {
    const line = [...types]
    for (const type of line) {
      for (const base of line.length < MAX_ANCESTORS ? this.#basesOf(type) : [])
        if (!line.some(({ definition }) => definition === base.definition)) line.push(base)
    }
    return line
  }

  #basesOf(type: Defined): Defined[] {
    const { definition } = type
    const known = this.#bases.get(definition)
    const file = known || type.isGone || !isType(definition) ? undefined : this.#fileOf(type)
    if (!file) return known ?? []
    this.#bases.set(definition, [])
    const ends = file.naming.bases?.(
      file.code,
      file.offsetOf(definition) + definition.name.length,
      file.endOf(definition),
    )
    const bases = (ends ?? [])
      .map((end) => this.#endingAt(file, end))
      .flatMap((meaning) => (meaning.is === 'defined' ? meaning.all.filter((each) => isType(each.definition)) : []))
    this.#bases.set(definition, bases)
    return bases
  }

  /** A member of the types around `at`, in a language that needs no `this` to reach it. */
  #inherited(file: FileNames, at: number, name: string): Meaning | undefined {
    const holder = file.holderAt(at)
    const names = holder ? [...holder.parents, holder.name] : []
    for (let depth = names.length; depth > 0; depth--) {
      // A constructor has the name of its class.
      if (names[depth - 1] === name) continue
      const owners = this.#typesNamed(file, names.slice(0, depth))
      const member = this.#memberOf(owners, name)
      const isConstructor = member?.is === 'defined' && member.all[0]?.definition.parents.at(-1) === name
      if (member && !isConstructor) return member
    }
    return undefined
  }

  #typesAround(file: FileNames, at: number): Defined[] {
    const holder = file.holderAt(at)
    return holder ? this.#typesNamed(file, isType(holder) ? [...holder.parents, holder.name] : holder.parents) : []
  }

  #ownersOf(member: Defined): Defined[] {
    const file = this.#fileOf(member)
    return file ? this.#typesNamed(file, member.definition.parents) : []
  }

  /** What a list of parents leads to. A method may stand in another file than its type. */
  #typesNamed(file: FileNames, names: readonly string[]): Defined[] {
    const name = names.at(-1)
    if (name === undefined) return []
    const outlined = file.outlined(name).filter(({ parents }) => parents.join() === names.slice(0, -1).join())
    const own = outlined.map((definition) => ({ path: file.path, definition }))
    const elsewhere = names.length === 1 && file.named(name).length === 0 ? this.modules.seen(file, name, 0) : undefined
    return elsewhere?.is === 'defined' ? [...own, ...elsewhere.all] : own
  }

  #fileOf({ path }: Defined): FileNames | undefined {
    return this.sources.facts(path).names()
  }
}
