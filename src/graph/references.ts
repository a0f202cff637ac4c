import { groupBy, lazy, memoize, uniqueBy } from '../base/collections.js'
import { type LineRange, overlaps } from '../base/lines.js'
import { folderOf } from '../base/paths.js'
import { isDistinct } from '../base/words.js'
import { isNamed } from '../languages/definition.js'
import type { Need } from '../languages/names/bodies.js'
import type { FileNames } from '../languages/names/file-names.js'
import type { Declaration, Name } from '../languages/names/reading.js'
import { type Defined, keyOf, type Meaning } from './names/meaning.js'
import { isSurelyLacking } from './supplied-names.js'
import type { WorkspaceGraph } from './workspace-graph.js'

/** A line that uses a definition. */
export interface Reference extends Defined {
  line: number
  isCall: boolean
  certain: boolean
}

/** A name that code uses, and that the workspace does not have at that place. */
export interface Unresolved {
  name: string
  line: number
  /** The type that has no such member. */
  owner?: Defined
  /** The file that offers no such name, or as it is written the import that leads to no file. */
  module?: string
}

/** The edges from code to the definitions that it uses. `UseFinder` follows the same edges the other way. */
export class References {
  constructor(private readonly graph: Pick<WorkspaceGraph, 'binder' | 'files' | 'facts' | 'importedBy'>) {}

  /** Fields are left out, and an enum's member counts as a use of that member alone. */
  in(path: string, range?: LineRange): Reference[] {
    const file = this.graph.binder.fileAt(path, within(range))
    if (!file) return []
    const guess = this.#guesser(file)
    return file.namesIn(range).flatMap((name): Reference | [] => {
      // `this` is no use of its class.
      if (name.role === 'declaration' || (name.means && name.means.is !== 'import') || isVariable(name)) return []
      const meaning = this.graph.binder.meaningOf(file, name)
      const isOpen = meaning.is === 'unknown' && name.of && isDistinct(name.text)
      const all = meaning.is === 'declared' ? meaning.all : isOpen ? guess(name.text) : []
      const [target] = all
      const definition = target && !target.isLocal ? target.definition : undefined
      if (!target || !definition || definition.kind === 'field') return []
      if (all.some((other) => other !== target && (other.path !== target.path || keyOf(other) !== keyOf(target))))
        return []
      const certain = meaning.is === 'declared' && meaning.certain
      const shown = this.graph.facts(target.path).masked(definition)
      return { path: target.path, definition: shown, line: file.lineAt(name.at), isCall: name.role === 'call', certain }
    })
  }

  /**
   * The names and members that the lines use and that the workspace provably lacks there, each at its first line. A
   * name is left out wherever a wildcard, a base type from outside or code that makes names could supply it.
   */
  unresolvedIn(path: string, range?: LineRange): Unresolved[] {
    const file = this.graph.binder.fileAt(path, within(range))
    if (!file?.grammar) return []
    const { binder } = this.graph
    const { builtins } = file.grammar
    const isClosed = lazy(() => !file.reading.isDamaged && binder.modules.isClosed(file, false))
    // Each answer takes a pass over the files, and a test repeats its names.
    const answers = new Map<string, boolean>()
    const isLacking = (meaning: Extract<Meaning, { is: 'lacking' }>, name: Name): boolean => {
      const imported = name.declared?.[0]?.type
      const text = (imported?.is === 'import' && imported.imported.names[0]) || name.text
      const key = [text, meaning.module, ...meaning.types.map(keyOf)].join()
      if (!answers.has(key)) answers.set(key, isSurelyLacking(meaning, { ...name, text }, file, this.graph))
      return answers.get(key) === true
    }
    const found = file.namesIn(range).flatMap((name): Unresolved | [] => {
      if (name.role === 'declaration' || (name.role === 'label' && !name.of) || isVariable(name)) return []
      const meaning = binder.evaluate(file, name)
      const place = { name: name.text, line: file.lineAt(name.at) }
      if (meaning.is === 'lacking') {
        if (!isLacking(meaning, name)) return []
        const [{ path: home = '', definition = undefined } = {}] = meaning.types
        return definition
          ? { ...place, owner: { path: home, definition } }
          : meaning.module
            ? { ...place, module: meaning.module }
            : []
      }
      const specifier = meaning.is === 'outside' ? (meaning.specifier ?? '') : ''
      // An asset is not located, and a file that git ignores is not seen.
      if (
        /^\.(?:[\w.]*|\.?\/(?!.*\b(?:dist|build|generated|node_modules)\b)(?:[^?]*\.[cm]?[jt]sx?|(?:.*\/)?[^./]+))$/.test(
          specifier,
        )
      )
        return { ...place, module: specifier }
      const isBare = meaning.is === 'unknown' && !name.of && !name.declared && !name.means && !name.isVague
      return isBare && builtins && isClosed() && this.#isSurelyUndeclared(file, name) ? place : []
    })
    return uniqueBy(found, ({ name, owner, module }) => `${name} ${owner?.definition.name} ${module}`)
  }

  #isSurelyUndeclared(file: FileNames, name: Name): boolean {
    // A macro may declare any name.
    if (file.grammar?.hasCrates) return false
    // A package from outside may call itself anything.
    if (file.grammar?.hasStaticModules) return file.text[name.at + name.text.length] !== '.'
    if (file.isExact) return true
    // Java's `outer.new Inner()` looks for the class in the type of `outer`.
    if (file.text.endsWith('.new ', name.at)) return false
    const { binder } = this.graph
    const inherited = binder.types.member(binder.evaluate(file, name.within), name.text)
    return inherited.is === 'lacking' && inherited.isProven
  }

  /** Where a receiver's type is unknown, a name too long for chance means the one such member that the file can see. */
  #guesser({ path, language }: FileNames): (name: string) => Declaration[] {
    const { graph } = this
    const visible = lazy(() => [...groupBy([path, ...graph.importedBy(path).keys()], folderOf).values()])
    const declaredIn = (other: string, name: string): readonly Declaration[] => {
      const facts = graph.facts(other)
      return graph.files.text(other)?.includes(name) && facts.raw.outline().some((each) => each.name === name)
        ? (graph.binder.fileAt(other)?.declared(name) ?? [])
        : []
    }
    return memoize((name: string) =>
      visible()
        .flatMap((paths) =>
          language.folderIsPackage
            ? graph.binder.modules.packages.named(paths[0] ?? '', name)
            : paths.flatMap((other) => declaredIn(other, name)),
        )
        .filter(
          ({ definition, isLocal }) => definition && !isLocal && isNamed(definition) && definition.parents.length > 0,
        ),
    )
  }
}

const within =
  (range: LineRange | undefined): Need =>
  ({ definition }) =>
    !range || overlaps(definition, range)

const isVariable = ({ declared, means }: Name): boolean =>
  !means && declared?.every(({ isLocal, form }) => isLocal && form !== 'import') === true
