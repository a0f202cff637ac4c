import { groupBy, lazy, memoize, unique } from '../../base/collections.js'
import { folderOf, joinPath } from '../../base/paths.js'
import { beadIdsIn } from '../../beads/ids.js'
import type { Bead } from '../../beads/ledger.js'
import { languageOf } from '../../languages/index.js'
import { roleOf } from '../../languages/roles.js'
import type { History } from '../co-change.js'
import { contentKindOf, isInputKind } from '../content-kind.js'
import { beadUnit, fileUnit, isBeadUnit, keyOf, type Link, type Progress, type Unit } from '../edges.js'
import type { WorkspaceGraph } from '../workspace-graph.js'

/** Two files belong together when they share some small commits, and those are a fair part of all that they have. */
const CO_CHANGE = { leastCommits: 2, leastStrength: 0.6, leastShare: 0.3 }

/** Finds the links that start at a file or a bead. */
export class Linker {
  /** Every file and bead. Evidence that is cited but absent is reached only through a link. */
  readonly units = lazy((): Unit[] => {
    const { files, ledger } = this.graph
    const present = files.paths.filter((path, at) => {
      this.progress('Reading', at, files.paths.length)
      return this.isFile(path)
    })
    return [
      ...unique([...present, ...this.#expectedEvidence]).map(fileUnit),
      ...ledger.beads.filter(isLive).map(({ id }) => beadUnit(id)),
    ]
  })

  readonly kindOf = memoize((path: string) => contentKindOf(path, this.graph.files.peek(path)))

  readonly isFile = (path: string): boolean => this.graph.files.has(path) && isInputKind(this.kindOf(path))

  readonly #expectedEvidence: string[]

  constructor(
    readonly graph: WorkspaceGraph,
    private readonly history: History,
    expectedInputs: readonly string[],
    readonly progress: Progress,
  ) {
    this.#expectedEvidence = expectedInputs
      .map((path) => joinPath(path.replaceAll('\\', '/')))
      .filter((path) => !/[*?{]/.test(path) && graph.evidence.isEvidence(path))
  }

  /** The links that follow from paths, history and dependencies, for which no text is read. */
  outerLinks(unit: Unit): Link[] {
    const key = keyOf(unit)
    return isBeadUnit(unit) ? this.#trackerLinks(key) : [...this.#twins(key), ...this.#partners(key)]
  }

  /** The links that its text makes. A withheld file makes none. */
  async innerLinks(unit: Unit): Promise<Link[]> {
    const key = keyOf(unit)
    return isBeadUnit(unit) ? this.#proseLinks(this.graph.ledger.get(key)?.text ?? '') : this.#fileLinks(key)
  }

  async #fileLinks(path: string): Promise<Link[]> {
    const { graph } = this
    if (graph.evidence.isEvidence(path)) {
      const [evidence] = graph.withholding(path) ? [] : await graph.evidence.assess([path])
      return (evidence?.namedPaths ?? [])
        .filter(this.isFile)
        .map((named) => ({ type: 'mentions', to: fileUnit(named) }))
    }
    if (roleOf(path) !== 'doc') return this.#codeLinks(path)
    const lines = graph.facts(path).text().split('\n')
    const links: Link[] = []
    lines.forEach((text, at) => {
      for (const { type, to } of this.#proseLinks(text, path)) links.push({ type, to, line: at + 1 })
    })
    return links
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
    return [
      ...imported.map((target): Link => ({ type: 'imports', to: fileUnit(target) })),
      ...references.map(
        ({ path: target, line, definition }): Link => ({
          type: 'references',
          to: unitOf(target),
          line,
          definition,
        }),
      ),
    ]
  }

  #proseLinks(text: string, fromPath?: string): Link[] {
    const { mentions, evidence, ledger, files } = this.graph
    const named = mentions.in(text).flatMap(({ path, written, certainty }) => {
      const relative = fromPath === undefined ? '' : joinPath(folderOf(fromPath), written)
      return files.has(relative) ? relative : certainty === 1 ? path : []
    })
    return [
      ...evidence.citedIn(text, fromPath).map(({ path }): Link => ({ type: 'cites', to: fileUnit(path) })),
      ...named
        .filter((path) => path !== fromPath && this.isFile(path) && !evidence.isEvidence(path))
        .map((path): Link => ({ type: 'mentions', to: fileUnit(path) })),
      ...beadIdsIn(text, ledger)
        .filter((id) => isLive(ledger.get(id)))
        .map((id): Link => ({ type: 'mentions', to: beadUnit(id) })),
    ]
  }

  #trackerLinks(id: string): Link[] {
    const { ledger } = this.graph
    const bead = ledger.get(id) as Bead
    // A dotted id implies a parent that no dependency need name.
    const implied = ledger.get(id.slice(0, Math.max(0, id.lastIndexOf('.'))))
    const hasImplied = implied && /\.\d+$/.test(id) && !bead.dependencies.some(({ type }) => type === 'parent-child')
    const dependencies = [
      ...bead.dependencies,
      ...(hasImplied ? [{ dependsOnId: implied.id, type: 'parent-child' }] : []),
    ]
    const commitsByPath = groupBy(
      this.history.commitsFor(id).flatMap(({ paths }) => paths),
      (path) => path,
    )
    return [
      ...dependencies
        .filter(({ dependsOnId }) => isLive(ledger.get(dependsOnId)))
        .map(({ dependsOnId, type }): Link => ({ type: 'depends_on', to: beadUnit(dependsOnId), dependency: type })),
      ...[...commitsByPath]
        .filter(([path]) => this.isFile(path))
        .map(([path, { length }]): Link => ({ type: 'changed_with', to: fileUnit(path), commits: length })),
    ]
  }

  #twins(path: string): Link[] {
    const sources = this.graph.namesakes.sourcesOf(path).filter(this.isFile)
    return sources.map((source) => ({ type: 'tests', to: fileUnit(source) }))
  }

  /** Each pair is linked once, from the path that sorts first. */
  #partners(path: string): Link[] {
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
