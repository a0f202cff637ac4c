import { groupBy, lazy, memoize, memoizeWeakly } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import { folderOf } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { isCalled, receiverEnd } from '../languages/names/expressions.js'
import { type FileNames, isField, isNamed, occurrences } from '../languages/names/file-names.js'
import { type Defined, isDistinct, symbolKey } from './names/meaning.js'
import type { WorkspaceGraph } from './workspace-graph.js'

/** A line that uses a definition. */
export interface Reference extends Defined {
  line: number
  isCall: boolean
  certain: boolean
}

/** The edges from code to the definitions that it uses. `UseFinder` follows the same edges the other way. */
export class References {
  readonly #membersIn = memoizeWeakly((outline: Definition[]) =>
    groupBy(
      outline.filter((definition) => isNamed(definition) && definition.parents.length > 0),
      ({ name }: Definition) => name,
    ),
  )

  constructor(private readonly graph: WorkspaceGraph) {}

  in(path: string, range?: LineRange): Reference[] {
    const file = this.graph.facts(path).names()
    if (!file) return []
    const { code } = file
    const guess = this.#guesser(file)
    const [from, to] = range ? [file.startOf(range.firstLine), file.startOf(range.lastLine + 1)] : []
    const { binder } = this.graph
    // Most names are keywords and variables. One that is imported under an alias is spelled in its statement alone.
    const imported = new Set(file.statements().flatMap(({ names }) => names))
    const mayBeDefined = memoize((name: string) => imported.has(name) || binder.mayBeDefined(file, name))
    const references: Reference[] = []
    const visit = (name: string, at: number): void => {
      if (receiverEnd(code, at) === undefined && !mayBeDefined(name)) return
      const meaning = binder.valueAt(file, at, name)
      const isOpen = meaning.is === 'unknown' && meaning.form === 'member' && isDistinct(name)
      if (meaning.is !== 'defined' && !isOpen) return
      const all = meaning.is === 'defined' ? meaning.all : guess(name)
      const target = all[0]
      if (!target || isField(target.definition) || file.isDeclaration(name, at)) return
      const isAnother = (other: Defined): boolean =>
        other.path !== target.path || symbolKey(other) !== symbolKey(target)
      if (all.length > 1 && all.some(isAnother)) return
      const certain = meaning.is === 'defined' && meaning.certain
      const { path: home, definition } = target
      references.push({
        path: home,
        definition,
        line: file.lineAt(at),
        isCall: isCalled(code, at, at + name.length),
        certain,
      })
    }
    code.forEachName(visit, from, to)
    return references
  }

  /** Whether `path` uses a top-level definition of `target`. Only those names are looked up. */
  reaches(path: string, target: string): boolean {
    const file = this.graph.facts(path).names()
    if (!file) return false
    const isOfTarget = (at: number): boolean => {
      const meaning = this.graph.binder.meaningAt(file, at)
      return meaning.is === 'defined' && meaning.all.some((defined) => defined.path === target)
    }
    return this.graph
      .facts(target)
      .outline()
      .some(({ name, parents }) => parents.length === 0 && [...occurrences(file.code.text, name)].some(isOfTarget))
  }

  /** Where a receiver's type is unknown, a name too long for chance means the one such member that the file can see. */
  #guesser({ path, language }: FileNames): (name: string) => Defined[] {
    const { packages } = this.graph.binder.modules
    const visible = lazy(() => [...groupBy([path, ...this.graph.importedBy(path).keys()], folderOf).values()])
    return memoize((name: string) =>
      visible().flatMap((paths) => {
        const [first = ''] = paths
        if (language.folderIsPackage)
          return packages
            .named({ path: first, language: languageOf(first) }, name)
            .filter(({ definition }) => definition.parents.length > 0)
        return paths.flatMap((other) =>
          (this.#membersIn(this.graph.facts(other).outline()).get(name) ?? []).map((definition) => ({
            path: other,
            definition,
          })),
        )
      }),
    )
  }
}
