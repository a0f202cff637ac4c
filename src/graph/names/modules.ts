import { memoize, memoizeUntilForgotten, unique } from '../../base/collections.js'
import { folderOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { IMPLICIT } from '../../languages/imports/resolver.js'
import type { FileNames } from '../../languages/names/file-names.js'
import { WHOLE_MODULE } from '../../languages/names/naming.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { FileFacts } from '../file-facts.js'
import { type Binding, type Locate, readBindings } from './bindings.js'
import { type Defined, type Meaning, meaningOf, UNKNOWN } from './meaning.js'
import { Packages } from './packages.js'

/** The code that names are looked up in. */
export interface Sources {
  files: FileSource
  facts(path: string): FileFacts
  locate: Locate
  /** What a change has removed from each file. A name means one of these only when it means nothing else. */
  gone?: ReadonlyMap<string, readonly Definition[]>
}

const MAX_HOPS = 12

/** What imports bring into a file, and what a module offers: through re-exports, aliases and wildcards. */
export class Modules {
  readonly packages: Packages
  readonly bindingsOf = memoizeUntilForgotten((file: FileNames) =>
    readBindings(file, this.sources.locate, this.packages),
  )
  readonly #offers = new Map<string, Meaning | undefined>()
  readonly #targetsOf = memoizeUntilForgotten((file: FileNames) =>
    memoize(({ statement, specifier, original }: Binding) =>
      this.sources.locate(file.path, { ...statement, specifier, names: original ? [original] : [] }),
    ),
  )
  readonly #wildcardsOf = memoizeUntilForgotten((file: FileNames) =>
    memoize((name: string) => this.#fromWildcards(file, name, false)),
  )
  #hops = 0

  constructor(
    private readonly sources: Sources,
    private readonly meaningAt: (file: FileNames, at: number) => Meaning,
  ) {
    this.packages = new Packages(sources.files, sources.facts)
  }

  forget(file: FileNames): void {
    for (const table of [this.bindingsOf, this.#targetsOf, this.#wildcardsOf]) table.forget(file)
  }

  /** A name at the top level of a file, as code at `at` sees it. */
  seen(file: FileNames, name: string, at: number): Meaning | undefined {
    const bindings = (this.bindingsOf(file).get(name) ?? []).filter(({ statement }) => {
      const holder = statement.end > 0 ? file.holderAt(statement.start) : undefined
      return holder?.kind !== 'function' || (file.startOf(holder.firstLine) <= at && at < file.endOf(holder))
    })
    const binding = bindings.findLast(({ statement }) => statement.start <= at) ?? bindings[0]
    return (
      this.importedWithin(file, name, at) ??
      this.#defined(file, name) ??
      (binding && this.bound(file, binding)) ??
      // While an offer is being worked out, the answer may be incomplete and is not kept.
      (this.#hops > 0 ? this.#fromWildcards(file, name, false) : this.#wildcardsOf(file)(name)) ??
      this.gone(file, name, [])
    )
  }

  /** An import inside a function hides what the file defines. */
  importedWithin(file: FileNames, name: string, at: number): Meaning | undefined {
    const bindings = this.bindingsOf(file).get(name)
    const holder = bindings && file.holderAt(at)
    if (holder?.kind !== 'function') return undefined
    const binding = bindings?.findLast(
      ({ statement }) => statement.start <= at && file.holderAt(statement.start) === holder,
    )
    return binding && this.bound(file, binding)
  }

  bound(file: FileNames, binding: Binding): Meaning {
    const targets = this.#targetsOf(file)(binding)
    const [first] = targets
    if (!first) return { is: 'outside', specifier: binding.specifier }
    const module: Meaning = { is: 'module', paths: targets.map(({ path }) => path) }
    const [name] = first.names
    if (name === undefined || binding.original === undefined) return module
    const offered = this.offered([first.path], name)
    if (offered || name !== 'default') return offered ?? this.#member(first.path, name) ?? UNKNOWN
    return this.offered([first.path], WHOLE_MODULE) ?? module
  }

  /** What the module or package of these files offers under a name. */
  offered(paths: readonly string[], name: string): Meaning | undefined {
    const [path = ''] = paths
    const key = `${path}\0${name}`
    if (this.#offers.has(key) || this.#hops > MAX_HOPS) return this.#offers.get(key)
    // Modules that pass each other's names on find this, and stop.
    this.#offers.set(key, undefined)
    this.#hops++
    const file = this.sources.facts(path).names()
    const meaning = file && this.#offer(file, name)
    this.#hops--
    this.#offers.set(key, meaning)
    return meaning
  }

  /** What a change took from the file or its package. */
  gone({ path, language }: FileNames, name: string, parents: readonly string[]): Meaning | undefined {
    if (!this.sources.gone) return undefined
    const all: Defined[] = []
    for (const [other, definitions] of this.sources.gone) {
      if (other !== path && !(language.folderIsPackage && folderOf(other) === folderOf(path))) continue
      for (const definition of definitions) {
        if (definition.name === name && definition.parents.join() === parents.join())
          all.push({ path: other, definition, isGone: true })
      }
    }
    return meaningOf(all)
  }

  #offer(file: FileNames, name: string): Meaning | undefined {
    const listed = file.exports().get(name)
    if (listed !== undefined) return this.meaningAt(file, listed)
    const bindings = this.bindingsOf(file).get(name) ?? []
    const passed = bindings.find(({ statement }) => statement.reexport)
    const own = this.#defined(file, name)
    // A package's own file may define a name as well as import it.
    if (passed && !(own && file.naming.submodule)) {
      const meaning = this.bound(file, passed)
      if (meaning !== UNKNOWN) return meaning
    }
    if (own) return own
    const submodule = file.naming.submodule?.(file.path, name)
    const [inner] = submodule ? this.sources.locate(file.path, { ...IMPLICIT, ...submodule }) : []
    return (
      (bindings[0] && !passed && file.language.hasReexports ? this.bound(file, bindings[0]) : undefined) ??
      this.#fromWildcards(file, name, true) ??
      (inner?.names.length === 0 ? { is: 'module', paths: [inner.path] } : this.gone(file, name, []))
    )
  }

  #defined(file: FileNames, name: string): Meaning | undefined {
    const { path } = file
    const own = file.ownedBy('', name)
    if (own.length > 0) return meaningOf(own.map((definition) => ({ path, definition })))
    return meaningOf(this.packages.named(file, name).filter(({ definition }) => definition.parents.length === 0))
  }

  /** Some languages import a member, or a name from inside a module block. */
  #member(path: string, name: string): Meaning | undefined {
    const file = this.sources.facts(path).names()
    return file?.naming.isExact
      ? undefined
      : meaningOf((file?.named(name) ?? []).map((definition) => ({ path, definition })))
  }

  #fromWildcards(file: FileNames, name: string, isOffer: boolean): Meaning | undefined {
    const wildcards = this.bindingsOf(file).get('*')
    if (!wildcards) return undefined
    const found = wildcards
      .filter(({ statement }) => !isOffer || statement.reexport)
      .flatMap((binding) => this.#targetsOf(file)(binding))
      .filter(({ names }) => file.naming.isExact || names.length === 0 || names.includes(name))
      .flatMap(({ path }) => (this.#mayOffer(path, name) ? (this.offered([path], name) ?? []) : []))
    const isPresent = (meaning: Meaning): boolean => meaning.is !== 'defined' || !meaning.all[0]?.isGone
    const best = found.find(isPresent) ?? found[0]
    if (file.naming.isExact || found.length < 2) return best
    return meaningOf(unique(found.flatMap((meaning) => (meaning.is === 'defined' ? meaning.all : []))))
  }

  /** It spares a close look at most of the files behind a wildcard. */
  #mayOffer(path: string, name: string): boolean {
    const facts = this.sources.facts(path)
    return (
      this.sources.gone?.has(path) || facts.text().includes(name) || facts.imports().some(({ reexport }) => reexport)
    )
  }
}
