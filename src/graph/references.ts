import { groupBy, lazy, memoize } from '../collections.js'
import type { Definition } from '../languages/definition.js'
import { IDENTIFIERS } from '../languages/names/code.js'
import { isCalled } from '../languages/names/expressions.js'
import { isField, isNamed, occurrences } from '../languages/names/file-names.js'
import type { LineRange } from '../lines.js'
import { folderOf } from '../paths.js'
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
  readonly #membersIn = memoize((path: string) =>
    groupBy(
      this.graph
        .facts(path)
        .outline()
        .filter((definition) => isNamed(definition) && definition.parents.length > 0),
      ({ name }: Definition) => name,
    ),
  )

  constructor(private readonly graph: WorkspaceGraph) {}

  in(path: string, range?: LineRange): Reference[] {
    const file = this.graph.facts(path).names()
    if (!file) return []
    const { code } = file
    const guess = this.#guesser(path)
    const [from, to] = range ? [file.startOf(range.firstLine), file.startOf(range.lastLine + 1)] : []
    const references: Reference[] = []
    for (const { at, end } of code.matches(IDENTIFIERS, from, to)) {
      const name = code.text.slice(at, end)
      const meaning = this.graph.binder.valueAt(file, at)
      const isOpen = meaning.is === 'unknown' && meaning.form === 'member' && isDistinct(name)
      const all = meaning.is === 'defined' ? meaning.all : isOpen ? guess(name) : []
      const [target] = all
      if (!target || isField(target.definition) || file.isDeclaration(name, at)) continue
      if (all.some((other) => other.path !== target.path || symbolKey(other) !== symbolKey(target))) continue
      const certain = meaning.is === 'defined' && meaning.certain
      references.push({ ...target, line: file.lineAt(at), isCall: isCalled(code, at, end), certain })
    }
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
  #guesser(path: string): (name: string) => Defined[] {
    const { packages } = this.graph.binder.modules
    const visible = lazy(() => [...groupBy([path, ...this.graph.importedBy(path).keys()], folderOf).values()])
    return memoize((name: string) =>
      visible().flatMap((paths) => {
        const packaged = packages
          .named(paths[0] as string, name)
          .filter(({ definition }) => definition.parents.length > 0)
        if (this.graph.facts(path).names()?.language.folderIsPackage) return packaged
        return paths.flatMap((other) =>
          (this.#membersIn(other).get(name) ?? []).map((definition) => ({ path: other, definition })),
        )
      }),
    )
  }
}
