import { groupBy, lazy, memoize, unique } from '../../base/collections.js'
import { folderOf, joinPath } from '../../base/paths.js'
import { beadIdsIn } from '../../beads/ids.js'
import { type Bead, parentById } from '../../beads/ledger.js'
import type { History } from '../../graph/co-change.js'
import { contentKindOf, isInputKind } from '../../graph/content-kind.js'
import type { EdgeType } from '../../graph/nodes.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import type { Definition } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { roleOf } from '../../languages/roles.js'

/** A file or a bead. Distance in the graph is counted in these, and a file's definitions come with it. */
export type Unit = `file:${string}` | `bead:${string}`

export const fileUnit = (path: string): Unit => `file:${path}`
export const beadUnit = (id: string): Unit => `bead:${id}`
export const isBeadUnit = (unit: Unit): boolean => unit.startsWith('bead:')
/** The path, or the bead's id. */
export const keyOf = (unit: Unit): string => unit.slice(unit.indexOf(':') + 1)

/** An edge that leads from a unit. */
export interface Link {
  type: EdgeType
  to: Unit
  /** The line that it starts from. Without one, it starts from the whole unit. */
  line?: number
  /** What it leads to. Without one, it leads to the whole unit. */
  definition?: Definition
  commits?: number
  /** The type of a dependency between beads. */
  dependency?: string
}

/** Told how far each long stage has come. */
export type Progress = (stage: string, done: number, total: number) => void

/** Two files belong together when they share some small commits, and those are a fair part of all that they have. */
const CO_CHANGE = { leastCommits: 2, leastStrength: 0.6, leastShare: 0.3 }

/** Finds the links that start at a file or a bead. */
export class Linker {
  /** Every file and bead. Evidence that is cited but absent is reached only through a link. */
  readonly units = lazy((): Unit[] => {
    const { files, ledger, evidence } = this.graph
    const present = files.paths.filter((path, at) => {
      this.progress('Reading', at, files.paths.length)
      return this.isFile(path)
    })
    const expected = this.expectedInputs
      .map((path) => joinPath(path.replaceAll('\\', '/')))
      .filter((path) => !/[*?{]/.test(path) && evidence.isEvidence(path))
    const beads = ledger.beads.filter(isLive).map(({ id }) => beadUnit(id))
    return [...unique([...present, ...expected]).map(fileUnit), ...beads]
  })

  readonly kindOf = memoize((path: string) => contentKindOf(path, this.graph.files.peek(path)))

  readonly isFile = (path: string): boolean => this.graph.files.has(path) && isInputKind(this.kindOf(path))

  constructor(
    readonly graph: WorkspaceGraph,
    private readonly history: History,
    private readonly expectedInputs: readonly string[],
    readonly progress: Progress,
  ) {}

  /** The links that follow from paths, history and dependencies, for which no text is read. */
  outerLinks(unit: Unit): Link[] {
    const key = keyOf(unit)
    if (isBeadUnit(unit)) return this.#trackerLinks(key)
    return [...toFiles('tests', this.graph.namesakes.sourcesOf(key).filter(this.isFile)), ...this.#changedWith(key)]
  }

  /** The links that its text makes. A withheld file makes none. */
  async innerLinks(unit: Unit): Promise<Link[]> {
    const { graph } = this
    const key = keyOf(unit)
    if (isBeadUnit(unit)) return this.#proseLinks(graph.ledger.get(key)?.text ?? '')
    if (graph.evidence.isEvidence(key)) {
      const [evidence] = graph.withholding(key) ? [] : await graph.evidence.assess([key])
      return toFiles('mentions', evidence?.namedPaths.filter(this.isFile) ?? [])
    }
    if (roleOf(key) !== 'doc') return this.#codeLinks(key)
    const lines = graph.facts(key).text().split('\n')
    return lines.flatMap((text, at) => this.#proseLinks(text, key).map((link) => ({ ...link, line: at + 1 })))
  }

  #codeLinks(path: string): Link[] {
    if (!languageOf(path)) return []
    const references = this.graph.references.in(path)
    const used = new Set(references.map((reference) => reference.path))
    const byFolder = groupBy(
      [...this.graph.importedBy(path)].filter(([target]) => this.isFile(target)),
      ([target]) => folderOf(target),
    )
    // An import of a package names all its files. It leads to those that are used, or else to the first.
    const imported = [...byFolder.values()].flatMap((group) => {
      const meant = group.filter(
        ([target, names]) => names.length > 0 || used.has(target) || !languageOf(target)?.folderIsPackage,
      )
      return (meant.length > 0 ? meant : group.slice(0, 1)).map(([target]) => target)
    })
    const unitOf = memoize(fileUnit)
    const uses = references.map(
      ({ path: target, line, definition }): Link => ({ type: 'references', to: unitOf(target), line, definition }),
    )
    return [...toFiles('imports', imported), ...uses]
  }

  #proseLinks(text: string, fromPath?: string): Link[] {
    const { mentions, evidence, ledger, files } = this.graph
    const named = mentions.in(text).flatMap(({ path, written, certainty }) => {
      const relative = fromPath === undefined ? '' : joinPath(folderOf(fromPath), written)
      return files.has(relative) ? relative : certainty === 1 ? path : []
    })
    const cited = evidence.citedIn(text, fromPath).map(({ path }) => path)
    const mentioned = named.filter((path) => path !== fromPath && this.isFile(path) && !evidence.isEvidence(path))
    const ids = beadIdsIn(text, ledger).filter((id) => isLive(ledger.get(id)))
    const toBeads = ids.map((id): Link => ({ type: 'mentions', to: beadUnit(id) }))
    return [...toFiles('cites', cited), ...toFiles('mentions', mentioned), ...toBeads]
  }

  #trackerLinks(id: string): Link[] {
    const { ledger } = this.graph
    const bead = ledger.get(id) as Bead
    // A dotted id implies a parent that no dependency need name.
    const dependencies = [...bead.dependencies, { dependsOnId: parentById(bead), type: 'parent-child' }]
    const changed = this.history.commitsFor(id).flatMap(({ paths }) => paths.filter(this.isFile))
    return [
      ...dependencies
        .filter(({ dependsOnId }) => isLive(ledger.get(dependsOnId)))
        .map(({ dependsOnId, type }): Link => ({ type: 'depends_on', to: beadUnit(dependsOnId), dependency: type })),
      ...[...groupBy(changed, fileUnit)].map(
        ([to, { length }]): Link => ({ type: 'changed_with', to, commits: length }),
      ),
    ]
  }

  /** Each pair is linked once, from the path that sorts first. */
  #changedWith(path: string): Link[] {
    const { history } = this
    return [...history.changedWith(path)]
      .filter(
        ([other, { together, strength }]) =>
          path < other &&
          together >= CO_CHANGE.leastCommits &&
          strength >= CO_CHANGE.leastStrength &&
          together >= CO_CHANGE.leastShare * Math.sqrt(history.agesOf(path).length * history.agesOf(other).length) &&
          this.isFile(other),
      )
      .map(([other, { together }]) => ({ type: 'changed_with', to: fileUnit(other), commits: together }))
  }
}

export const isLive = (bead: Bead | undefined): boolean => bead !== undefined && bead.status !== 'tombstone'

const toFiles = (type: EdgeType, paths: readonly string[]): Link[] =>
  paths.map((path) => ({ type, to: fileUnit(path) }))
