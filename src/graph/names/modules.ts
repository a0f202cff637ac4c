import { append, groupBy, lazy, memoize, memoizeWeakly, unique } from '../../base/collections.js'
import { compareText, extensionOf, folderOf } from '../../base/paths.js'
import { detached } from '../../base/words.js'
import { type Definition, type Import, wordOf } from '../../languages/definition.js'
import { isSample, jsonIn, type Target } from '../../languages/imports/files.js'
import { IMPLICIT } from '../../languages/imports/resolver.js'
import { familyOf, languageOf } from '../../languages/index.js'
import type { Need } from '../../languages/names/bodies.js'
import type { FileNames } from '../../languages/names/file-names.js'
import { type Declaration, type Value, WHOLE_MODULE } from '../../languages/names/reading.js'
import { outlineOf } from '../../languages/outline/outline.js'
import type { Content } from '../../workspace/file-content.js'
import type { SourceFiles } from '../file-facts.js'
import type { Binder } from './binder.js'
import { declaredAs, either, type Meaning, qualifiedName, UNKNOWN } from './meaning.js'

/** The code that names are looked up in. */
export interface Sources extends SourceFiles {
  importedBy(path: string): ReadonlyMap<string, unknown>
  locate(fromPath: string, imported: Import): Target[]
  /** The function bodies that are parsed with the rest of their file. */
  isNeeded?: Need
  /** What a change has removed from each file. A name means one of these only when it means nothing else. */
  gone?: ReadonlyMap<string, readonly Definition[]>
}

const MAX_DEPTH = 12
/** What lets a module offer names that are not written in it. */
const MADE_UP_NAMES =
  /\b(?:module\.exports|exports[.[,]|export\s*=|globals\(\)|__getattr__|sys\.modules|declare module)|^\w+! ?[({]/m

/** What imports bring into a file, and what a module offers: through re-exports, aliases and wildcards. */
export class Modules {
  readonly packages: Packages
  readonly #offers = new Map<string, Meaning | undefined>()
  readonly #gone = lazy(() => {
    const gone = [...(this.binder.sources.gone ?? [])].flatMap(([path, all]) => all.map((each) => asGone(path, each)))
    return groupBy(gone, ({ ownerKey, name }) => `${ownerKey} ${name}`)
  })
  /** A Go package may call itself otherwise than its folder. */
  readonly #byOwnName = memoizeWeakly((file: FileNames) => {
    const top = [...file.reading.top.values()].flat()
    const modules = top.flatMap(({ type }) => (type?.is === 'import' ? this.imported(file, type.imported) : []))
    const nameOf = (each: Meaning) => each.is === 'module' && this.packages.nameOf(each.targets[0]?.path ?? '')
    return new Map(modules.map((each) => [nameOf(each), each]))
  })
  readonly #packageNames = lazy(() => {
    const { files } = this.binder
    return new Set(files.named('package.json').flatMap((path) => (isSample(path) ? [] : [jsonIn(files, path).name])))
  })
  #depth = 0

  constructor(private readonly binder: Binder) {
    this.packages = new Packages(binder)
  }

  /** A name that no scope of a file declares. */
  seen(file: FileNames, name: string): Meaning | undefined {
    return (
      this.#own(file, name) ??
      this.#fromWildcards(file, name, file.reading.wildcards) ??
      (file.grammar?.hasImplicitInterfaces ? this.#byOwnName(file).get(name) : undefined) ??
      this.gone(file.path, '', name)
    )
  }

  imported(file: FileNames, imported: Import): Meaning {
    const targets = this.binder.sources.locate(file.path, imported)
    const [first] = targets
    const { specifier } = imported
    // The build of one of the workspace's packages may make a module from any of its sources.
    if (!first) return this.#isOfOwnPackage(file, specifier) ? UNKNOWN : { is: 'outside', specifier }
    const module: Meaning = { is: 'module', targets }
    const [name] = first.names
    if (name === undefined || (imported.names.length === 0 && !file.isExact)) return module
    const offered = this.offered(first.path, name)
    if (offered || name !== 'default') return offered ?? this.#nested(first.path, name) ?? this.lacking(first.path)
    return this.offered(first.path, WHOLE_MODULE) ?? module
  }

  /** What the module or package of this file offers under a name. */
  offered(path: string, name: string): Meaning | undefined {
    const key = `${path}\0${name}`
    if (this.#offers.has(key) || this.#depth > MAX_DEPTH) return this.#offers.get(key)
    // Modules that pass each other's names on find this, and stop.
    this.#offers.set(key, undefined)
    this.#depth++
    const meaning = this.#offer(path, name) ?? this.gone(path, '', name)
    this.#depth--
    this.#offers.set(key, meaning)
    return meaning
  }

  /** The meaning of a name that the module does not offer. */
  lacking(path: string): Meaning {
    const isProven = languageOf(path)?.grammar?.hasImplicitInterfaces || this.isClosed(this.binder.fileAt(path), true)
    return { is: 'lacking', types: [], module: path, isProven }
  }

  /** Whether every name that a file has, or offers, is written in the workspace. */
  isClosed(file: FileNames | undefined, isOffer: boolean, depth = 0): boolean {
    if (!file?.grammar || file.reading.isDamaged || depth > 3 || MADE_UP_NAMES.test(file.text)) return false
    return file.reading.wildcards.every(({ of, isOffered }) => {
      if (isOffer && !isOffered) return true
      const from = this.binder.evaluate(file, of)
      if (from.is !== 'module') return false
      return !file.isExact || this.isClosed(this.binder.fileAt(from.targets[0]?.path ?? ''), true, depth + 1)
    })
  }

  /** What a change took from the file or its package. */
  gone(path: string, ownerKey: string, name: string): Meaning | undefined {
    const isPackage = languageOf(path)?.folderIsPackage
    const all = this.#gone().get(`${ownerKey} ${name}`) ?? []
    return declaredAs(all.filter((each) => each.path === path || (isPackage && folderOf(each.path) === folderOf(path))))
  }

  goneMembersOf({ path, key }: Declaration): readonly Definition[] {
    return this.binder.sources.gone?.get(path)?.filter(({ parents }) => parents.join('.') === key) ?? []
  }

  #isOfOwnPackage({ path }: FileNames, specifier: string): boolean {
    return familyOf(path) === 'javascript' && this.#packageNames().has(/^(?:@[^/]*\/)?[^/]*/.exec(specifier)?.[0])
  }

  #offer(path: string, name: string): Meaning | undefined {
    // Any file stands for its Go package, and need not be parsed for that.
    if (languageOf(path)?.grammar?.hasImplicitInterfaces) return this.#inPackage(path, name)
    const file = this.binder.fileAt(path)
    if (!file) return undefined
    const listed = file.reading.exports.get(name)
    if (listed) return this.binder.evaluate(file, listed)
    const own = this.#own(file, name, file.language.hasReexports && !file.grammar?.hasExports)
    if (own && own.is !== 'unknown') return own
    const [inner] = file.grammar?.packageFile?.test(path)
      ? this.binder.sources.locate(path, { ...IMPLICIT, specifier: '.', names: [name] })
      : []
    const passed = file.reading.wildcards.filter(({ isOffered }) => isOffered)
    const fallback: Meaning | undefined = inner?.names.length === 0 ? { is: 'module', targets: [inner] } : own
    return this.#fromWildcards(file, name, passed) ?? fallback
  }

  #own(file: FileNames, name: string, withImports = true): Meaning | undefined {
    const own = (file.reading.top.get(name) ?? file.ownedBy('', name)).filter(
      ({ form }) => form !== 'extension' && form !== 'alias' && (withImports || form !== 'import'),
    )
    return own.length > 0 ? this.binder.chosen(file, own) : this.#inPackage(file.path, name)
  }

  #inPackage(path: string, name: string): Meaning | undefined {
    return declaredAs(this.packages.named(path, name).filter(({ ownerKey }) => ownerKey === ''))
  }

  /** Some languages import a member, or a name from inside a module block. */
  #nested(path: string, name: string): Meaning | undefined {
    const file = this.binder.fileAt(path)
    return file?.isExact ? undefined : declaredAs((file?.declared(name) ?? []).filter(({ isLocal }) => !isLocal))
  }

  #fromWildcards(file: FileNames, name: string, wildcards: ReadonlyArray<{ of: Value }>): Meaning | undefined {
    const found = wildcards.flatMap(({ of }) => {
      const from = this.binder.evaluate(file, of)
      if (from.is === 'declared') return [this.binder.types.member(from, name)].filter(({ is }) => is === 'declared')
      const targets = from.is !== 'module' ? [] : file.isExact ? from.targets.slice(0, 1) : from.targets
      return targets.flatMap(({ path, names }) => {
        const mayOffer = (file.isExact || names.length === 0 || names.includes(name)) && this.#mayOffer(path, name)
        return (mayOffer ? this.offered(path, name) : undefined) ?? []
      })
    })
    const present = found.filter((meaning) => meaning.is !== 'declared' || !meaning.all[0]?.isGone)
    return present.length < 2 ? (present[0] ?? found[0]) : either(present)
  }

  /** It spares parsing most of the files behind a wildcard. */
  #mayOffer(path: string, name: string): boolean {
    const { text, imports } = this.binder.facts(path).raw
    const passesAll = ({ names, aliases, reexport }: Import): boolean =>
      names.length + aliases.size === 0 && (reexport || path.endsWith('.rs'))
    const isUnread = this.binder.sources.gone?.has(path) || path.endsWith('.go')
    return isUnread || text().includes(name) || imports().some(passesAll)
  }
}

/** A removed definition, as if it were still declared. */
export function asGone(path: string, definition: Definition): Declaration {
  const { name, parents } = definition
  const owner = parents.reduce<Value | undefined>(
    (of, text) => ({ is: 'name', text, at: 0, role: 'reference', of }),
    undefined,
  )
  const place = { path, at: 0, from: 0, key: qualifiedName(definition), ownerKey: parents.join('.') }
  return { ...place, name: wordOf(name), definition, owner, isLocal: false, isGone: true }
}

/** After this many searches of a folder, outlining all of it is cheaper. */
const MAX_SEARCHES = 40
const HEAD_BYTES = 20_000
/** An outline has only the first name of `var a, b`. */
const LISTED_NAMES = /^(?:var |const |\t)\w+((?:, \w+)+)(?=[ \t]*(?:$|=| [\w*[]))/gm

/** A package has many files, so these names are kept without the text that they came from. */
function namesIn(path: string, { bytes }: Content): string[] {
  const text = bytes?.toString() ?? ''
  const listed = path.endsWith('.go') ? [...text.matchAll(LISTED_NAMES)] : []
  const names = outlineOf(path, text).map(({ name }) => name)
  return unique([...names, ...listed.flatMap(([, more = '']) => more.split(', ').map(detached))])
}

/** The definitions in the files that see each other without an import. Only a file that defines a name is parsed. */
class Packages {
  readonly nameOf = memoize((path: string) => {
    const head = this.binder.files.content(path).bytes?.toString('utf8', 0, HEAD_BYTES) ?? ''
    return languageOf(path)?.grammar?.packageClause?.exec(head)?.[1]
  })

  readonly #definersIn = memoize((folder: string) => {
    const { files } = this.binder
    const all = files.inFolder(folder).filter((path) => languageOf(path)?.folderIsPackage && !files.isSensitive(path))
    const byName = new Map<string, string[]>()
    const pending = new Set(all)
    let searches = 0
    return memoize((name: string): string[] => {
      const outlinesAll = ++searches > MAX_SEARCHES
      for (const path of pending) {
        if (!outlinesAll && !files.content(path).bytes?.includes(name)) continue
        pending.delete(path)
        for (const each of namesIn(path, files.content(path))) append(byName, each, path)
      }
      return (byName.get(name) ?? []).toSorted(compareText)
    })
  })

  constructor(private readonly binder: Binder) {}

  /** The declarations of `name` outside functions, members too, that a file sees. */
  named(path: string, name: string): Declaration[] {
    return this.definers(path, name)
      .flatMap((other) => this.binder.fileAt(other)?.declared(name) ?? [])
      .filter(({ definition, isLocal }) => definition && !isLocal)
  }

  /** The files that a file sees, and whose outline has the name. */
  definers(path: string, name: string): string[] {
    const language = languageOf(path)
    if (!language?.folderIsPackage) return []
    const own = this.nameOf(path)
    const isStrict = language.grammar?.hasStaticModules
    const isTest = (file: string): boolean => languageOf(file)?.testFiles.test(file) === true
    const beside = this.#definersIn(folderOf(path))(name)
      .filter((other) => familyOf(other) === familyOf(path) && (isTest(path) || !isTest(other)))
      .filter((other) => !isStrict || this.nameOf(other) === own)
    if (beside.length > 0 || isStrict || own === undefined) return beside
    // A package may be spread over several source roots, and a namespace sees those around it.
    const apart = this.binder.files.named(`${name}.${extensionOf(path)}`)
    return apart.filter((other) => `${own}.`.startsWith(`${this.nameOf(other)}.`))
  }
}
