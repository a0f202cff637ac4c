import { memoizeUntilForgotten, unique } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { foldersAbove, joinPath } from '../../base/paths.js'
import { isType } from '../../languages/definition.js'
import type { Body, Need } from '../../languages/names/bodies.js'
import { containing, type FileNames } from '../../languages/names/file-names.js'
import { type Declaration, type Name, type Value, WHOLE_MODULE } from '../../languages/names/reading.js'
import type { ContentSource } from '../../workspace/disk-files.js'
import type { FactsOf } from '../file-facts.js'
import {
  BUILT_IN,
  type Defined,
  declarationsIn,
  declaredAs,
  either,
  type Meaning,
  OUTSIDE,
  opened,
  UNKNOWN,
} from './meaning.js'
import { asGone, Modules, type Sources } from './modules.js'
import { Types } from './types.js'

const MAX_DEPTH = 120

/** Says what a name means where it stands: by scope, then by imports, and for a member by the type of its receiver. */
export class Binder {
  readonly modules: Modules = new Modules(this)
  readonly types: Types = new Types(this)
  readonly files: ContentSource
  readonly facts: FactsOf
  readonly #known = memoizeUntilForgotten((_path: string) => new Map<Value, Meaning>())
  readonly #files = new Map<string, FileNames | undefined>()
  #depth = 0

  constructor(readonly sources: Sources) {
    this.files = sources.files
    this.facts = sources.facts
  }

  /** A binder for a question about these words, which parses each file once for all of them. */
  about(words: readonly string[], changes: Partial<Sources> = {}): Binder {
    const needs = unique(words).map(containing)
    return new Binder({ ...this.sources, ...changes, isNeeded: (body) => needs.some((need) => need(body)) })
  }

  /** All that a file declares outside its functions, and the names in those bodies that are needed. */
  fileAt(path: string, isNeeded?: Need): FileNames | undefined {
    const isParsed = (body: Body): boolean => Boolean(this.sources.isNeeded?.(body) || isNeeded?.(body))
    if (!this.#files.has(path)) this.#files.set(path, this.facts(path).names(isParsed))
    const first = this.#files.get(path)
    // A file that is parsed a second time is parsed whole, so that there is no third.
    return isNeeded && first?.skipped.some(isNeeded) ? this.facts(path).names() : first
  }

  /** The same, with the names of the body that holds a line. */
  fileAround(path: string, line: number): FileNames | undefined {
    return this.fileAt(path, ({ definition }) => holdsLine(definition, line))
  }

  parsedFileAt(path: string): FileNames | undefined {
    return this.#files.get(path)
  }

  declarationOf({ path, definition, isGone }: Defined): Declaration {
    if (isGone) return asGone(path, definition)
    return this.fileAt(path)?.declarationOf(definition) ?? { ...asGone(path, definition), isGone: false }
  }

  /** As `evaluate`, but a module that is one function or class stands for that, and a test's parameter for a fixture. */
  meaningOf(file: FileNames, name: Name): Meaning {
    if (name.isRequest) return requestedFixture(this, file, name)
    const meaning = this.evaluate(file, name)
    return file.text[name.at + name.text.length] === '.' ? meaning : this.#whole(meaning)
  }

  evaluate(file: FileNames | undefined, value: Value | undefined): Meaning {
    if (!file || !value) return UNKNOWN
    const known = this.#known(file.path)
    const found = known.get(value)
    if (found || this.#depth > MAX_DEPTH) return found ?? UNKNOWN
    // A value that is given in terms of itself finds this, and stops.
    known.set(value, UNKNOWN)
    this.#depth++
    const meaning = this.#evaluate(file, value)
    this.#depth--
    known.set(value, meaning)
    return meaning
  }

  /** What the declarations of one name in one scope mean. A definition goes before an import, as a fallback does. */
  chosen(file: FileNames, all: readonly Declaration[], wantsModule = false): Meaning {
    const module = wantsModule ? all.find(({ form, type }) => form === 'import' && type?.is === 'import') : undefined
    if (module) return this.evaluate(file, module.type)
    const own = all.filter(({ form }) => form !== 'import')
    const defined = own.filter(({ definition, type }) => definition && (type || definition.kind !== 'value'))
    const imports = defined.length === 0 ? all.filter(({ form }) => form === 'import') : []
    const imported = imports.map(({ type }) => this.evaluate(file, type))
    const meaning =
      imported.findLast(({ is }) => is === 'declared') ??
      imported.findLast(({ is }) => is !== 'unknown') ??
      declaredAs(own) ??
      UNKNOWN
    // Which of an import and its rivals holds is settled only when the code runs.
    return all.length > 1 && own.length < all.length && meaning.is === 'declared' ? opened(meaning) : meaning
  }

  /** Lets go of what was worked out about a file's own names. */
  forget(path: string): void {
    this.#known.forget(path)
    this.#files.delete(path)
  }

  #evaluate(file: FileNames, value: Value): Meaning {
    switch (value.is) {
      case 'name':
        return narrowed(this.#bind(file, value), value)
      case 'import':
        return this.modules.imported(file, value.imported)
      case 'declared':
        return declaredAs([value.declaration]) ?? UNKNOWN
      case 'either':
        return either(value.of.map((each) => this.evaluate(file, each)))
      case 'list':
        return { is: 'list', of: this.evaluate(file, value.of) }
      case 'item':
        return this.types.itemOf(this.evaluate(file, value.of))
      case 'bases':
        return this.types.above(this.evaluate(file, value.of))
      case 'result':
      case 'instance': {
        const callee = this.#whole(this.evaluate(file, value.of))
        // A function from outside may hand back one of the workspace's own values.
        return callee.is === 'outside' && value.is === 'result' ? UNKNOWN : this.types.resultOf(callee)
      }
      default:
        return value.is === 'literal' ? BUILT_IN : UNKNOWN
    }
  }

  #bind(file: FileNames, name: Name): Meaning {
    const { text, role, declared } = name
    if (role === 'declaration') return declaredAs(declared ?? []) ?? UNKNOWN
    const isPath = file.grammar?.hasCrates === true && file.text.startsWith('::', name.at + text.length)
    if (name.means && !isPath) return this.evaluate(file, name.means)
    if (name.of) {
      const receiver = this.evaluate(file, name.of)
      const found = this.types.member(receiver, text, role === 'call')
      const isInPackage = receiver.is === 'outside' && (name.of.is === 'name' || name.of.is === 'import')
      const member =
        found.is === 'outside' && receiver.is !== 'module' && !isInPackage ? { ...found, isOfValue: true } : found
      // The key of a literal may be a constant, if its type is a map.
      const constant = role === 'label' && member.is !== 'declared' ? this.modules.seen(file, text) : undefined
      const isConstant = constant?.is === 'declared' && constant.all[0]?.definition?.kind === 'value'
      return isConstant ? { ...constant, certain: false } : member
    }
    if (role === 'label') return UNKNOWN
    const scoped = isPath ? declared?.filter(({ definition, form }) => form || isType(definition)) : declared
    const isInner = scoped?.some(({ isLocal, form }) => isLocal && form !== 'import')
    const suffix = role === 'call' && file.grammar?.attributeSuffix
    const meaning =
      (suffix && /[[,:]\s*$/.test(file.text.slice(Math.max(0, name.at - 20), name.at))
        ? this.modules.seen(file, text + suffix)
        : undefined) ??
      (file.isExact || isInner ? undefined : this.#inherited(file, name)) ??
      (scoped?.length ? this.chosen(file, scoped, isPath) : undefined) ??
      (name.means && this.evaluate(file, name.means).is !== 'outside' ? this.evaluate(file, name.means) : undefined) ??
      this.modules.seen(file, text)
    if (meaning?.is === 'declared' && name.isVague && !isInner) return { ...meaning, certain: false }
    if (!meaning && file.grammar?.builtinValues?.test(text)) return BUILT_IN
    return meaning ?? (name.means || file.grammar?.builtins?.test(text) ? OUTSIDE : UNKNOWN)
  }

  /** A member of the types around a name, in a language that needs no `this` to reach it. */
  #inherited(file: FileNames, { within, text, role }: Name): Meaning | undefined {
    for (let [type, depth] = [this.evaluate(file, within), 0]; type.is === 'declared' && depth < 10; depth++) {
      const member = this.types.member(type, text, role === 'call')
      if (member.is === 'declared') return member
      const [{ path, owner, within: around }] = type.all as [Declaration]
      type = this.evaluate(this.fileAt(path), owner ?? around)
    }
    return undefined
  }

  #whole(meaning: Meaning): Meaning {
    const path = meaning.is === 'module' ? meaning.targets[0]?.path : undefined
    return (path && /\.[cm]?[jt]sx?$/.test(path) && this.modules.offered(path, WHOLE_MODULE)) || meaning
  }
}

/** TypeScript lets a type and a value share a name. An import takes both, and other code one of them. */
function narrowed(meaning: Meaning, { role, isType: wantsType = false }: Name): Meaning {
  if (meaning.is !== 'declared' || meaning.all.length < 2 || role === 'import') return meaning
  const all = meaning.all.filter(({ form, definition }) => (wantsType ? isType(definition) : form !== 'type'))
  return all.length > 0 ? { ...meaning, all } : meaning
}

/** The decorators of a removed function are not known, so it may have been one. */
export const mayBeFixture = ({ isFixture, isGone, definition }: Declaration): boolean =>
  isFixture === true || (isGone === true && /^(?:function|value)$/.test(definition?.kind ?? ''))

/** pytest hands a test the fixtures that it names. It looks in the class, in the module, then in each `conftest.py` from the nearest upwards. */
function requestedFixture(binder: Binder, file: FileNames, { text, at, within }: Name): Meaning {
  const line = file.lineAt(at)
  // A fixture that asks for its own name gets the one that it overrides.
  const isAsking = ({ path, definition }: Declaration): boolean =>
    path === file.path && definition !== undefined && holdsLine(definition, line)
  const inModule = (path: string): Array<Meaning | undefined> => [
    declaredAs(binder.fileAt(path)?.ownedBy('', text) ?? []),
    binder.modules.offered(path, text),
    binder.modules.gone(path, '', text),
  ]
  const conftests = foldersAbove(file.path)
    .map((folder) => joinPath(folder, 'conftest.py'))
    .filter((path) => binder.files.has(path) || binder.sources.gone?.has(path))
  const inClass = binder.types.member(binder.evaluate(file, within), text)
  const fixtures = [inClass, ...[file.path, ...conftests].flatMap(inModule)].flatMap(
    (each) => declaredAs(declarationsIn(each).filter((one) => mayBeFixture(one) && !isAsking(one))) ?? [],
  )
  const found = fixtures.find((each) => each.is === 'declared' && !each.all[0]?.isGone) ?? fixtures[0] ?? UNKNOWN
  // Outside a test's own module, the answer depends on which test is running.
  return file.language.testFiles.test(file.path) && !conftests.includes(file.path) ? found : opened(found)
}
