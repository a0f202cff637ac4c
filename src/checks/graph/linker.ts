import { groupBy, lazy, memoize, unique } from '../../base/collections.js'
import { folderOf, joinPath, stemOf } from '../../base/paths.js'
import { beadIdsIn } from '../../beads/ids.js'
import { type Bead, parentById } from '../../beads/ledger.js'
import type { History } from '../../graph/co-change.js'
import { contentKindOf, isInputKind } from '../../graph/content-kind.js'
import type { EdgeType } from '../../graph/nodes.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import type { Definition } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'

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
    const targets = [...this.graph.importedBy(path)].filter(([target]) => this.isFile(target))
    const byFolder = groupBy(targets, ([target]) => folderOf(target))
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
    const links = dependencies
      .filter(({ dependsOnId }) => isLive(ledger.get(dependsOnId)))
      .map(({ dependsOnId, type }): Link => ({ type: 'depends_on', to: beadUnit(dependsOnId), dependency: type }))
    for (const [to, { length }] of groupBy(changed, fileUnit)) links.push({ type: 'changed_with', to, commits: length })
    return links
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

/** A part of the graph, as files and beads. */
export interface Reach {
  /** These are shown with all their definitions, and other units only where a link ends. It is whole once `links` ends. */
  opened: Set<Unit>
  /** Each opened unit, and each other that a link starts from, with its links. A unit may come more than once. */
  links: AsyncIterable<[Unit, Link[]]>
}

/** Past this many names, looking for them in a text costs more than reading its links. */
const MAX_SOUGHT_NAMES = 200
/** Linking a file can reopen any file before it, so all of those are released again this many times on the way. */
const SWEEPS = 50
const LEAST_UNITS_PER_SWEEP = 60

/** A file's links are found when they are asked for, and the file is let go before the next is read. */
export function reachAll(linker: Linker): Reach {
  const units = linker.units()
  const perSweep = Math.max(LEAST_UNITS_PER_SWEEP, Math.ceil(units.length / SWEEPS))
  async function* links(): AsyncGenerator<[Unit, Link[]]> {
    for (const [at, unit] of units.entries()) {
      linker.progress('Linking', at, units.length)
      yield [unit, linker.outerLinks(unit).concat(await linker.innerLinks(unit))]
      const done = (at + 1) % perSweep === 0 ? units.slice(0, at + 1) : [unit]
      for (const each of done) if (!isBeadUnit(each)) linker.graph.release(keyOf(each))
    }
  }
  return { opened: new Set(units), links: links() }
}

/** What lies within `depth` links of `start`, in either direction. */
export function reachAround(start: Unit[], depth: number, linker: Linker): Reach {
  const innerLinks = memoize((unit: Unit) => linker.innerLinks(unit))
  const opened = new Set(start)
  async function* links(): AsyncGenerator<[Unit, Link[]]> {
    for (const [at, unit] of start.entries()) {
      linker.progress('Linking', at, start.length)
      yield [unit, [...linker.outerLinks(unit), ...(await innerLinks(unit))].filter(({ to }) => opened.has(to))]
    }
    for (let [step, frontier] = [0, new Set(start)]; step < depth && frontier.size > 0; step++) {
      for (const unit of frontier) opened.add(unit)
      const mayLink = screenFor([...frontier], linker)
      const ends: Unit[] = []
      for (const [at, unit] of linker.units().entries()) {
        linker.progress('Linking', at, linker.units().length)
        const all = linker.outerLinks(unit).concat(frontier.has(unit) || mayLink(unit) ? await innerLinks(unit) : [])
        const touching = all.filter(({ to }) => frontier.has(unit) || frontier.has(to))
        for (const { to } of touching) ends.push(unit, to)
        if (touching.length > 0) yield [unit, touching]
      }
      frontier = new Set(ends.filter((end) => !opened.has(end)))
    }
  }
  return { opened, links: links() }
}

/** A quick test that rules out most of the units whose text cannot lead to one of `targets`. */
function screenFor(targets: Unit[], { graph }: Linker): (unit: Unit) => boolean {
  const paths = targets.filter((unit) => !isBeadUnit(unit)).map(keyOf)
  const files = new Set(paths)
  const folders = new Set(paths.map(folderOf))
  const families = new Set(paths.map(familyOf))
  const names = [...targets.filter(isBeadUnit).map(keyOf), ...paths.map(stemOf), ...paths.map(subjectOf)]
  const named = anyOf(names.map(longestWord), 'i')
  const definedIn = (path: string): Definition[] => graph.facts(path).parsedOutline()
  const defined = lazy(() => anyOf(paths.flatMap(definedIn).map(({ name }) => /^\w*/.exec(name)?.[0] ?? '')))
  return (unit) => {
    const key = keyOf(unit)
    if (isBeadUnit(unit)) return named.test(graph.ledger.get(key)?.text ?? '')
    if (roleOf(key) === 'doc' || graph.evidence.isEvidence(key)) {
      const { bytes, problem } = graph.files.peek(key)
      return problem === 'too_large' || named.test(bytes?.toString('latin1') ?? '')
    }
    const language = languageOf(key)
    if (!language || !families.has(familyOf(key))) return false
    if ([...graph.importedBy(key).keys()].some((imported) => files.has(imported))) return true
    const isSamePackage = language.folderIsPackage === true && folders.has(folderOf(key))
    return isSamePackage && defined().test(graph.facts(key).raw.text())
  }
}

/** `words` hold no special characters. */
function anyOf(words: string[], flags?: string): RegExp {
  const distinct = unique(words)
  return new RegExp(distinct.length > MAX_SOUGHT_NAMES ? '' : distinct.join('|'), flags)
}

/** Whatever the casing style of a mention, it contains each word of the name. */
const longestWord = (name: string): string =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []).reduce((best, word) => (word.length > best.length ? word : best), '')
