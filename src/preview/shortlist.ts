import { type Candidate, LEAST_RELEVANCE, whyBarred } from '../bundle/candidate.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Role } from '../languages/roles.js'
import type { RankedFile, Ranking } from '../rank/files.js'
import { openFiles } from '../search/close-look.js'
import type { Search } from '../search/search.js'
import type { QueryKind } from '../task/query.js'
import type { Scope } from '../task/scope.js'

/** The roles of the files in which the work may lie. */
const ROLE_NEED: Record<QueryKind, Partial<Record<Role, number>>> = {
  query: { source: 1 },
  guided: { source: 1 },
  report: { source: 1 },
  failing: { source: 1 },
  bead: { source: 1, test: 0.5 },
  changed: { source: 1, test: 1, doc: 1 },
}

/**
 * A doc or a setting that outscores all source by this much is itself what the task is about, at about this chance.
 * Where no source matches, so are the first few.
 */
const STANDS_OUT = { points: 1.5, chance: 0.4, withoutSource: 3 }
/** How much less likely the reader is to need lines of a file that only supports the work. */
export const SUPPORT_NEED = 0.15

const CR = 0x0d

export function candidateOf(file: RankedFile, search: Search, graph: WorkspaceGraph): Candidate {
  openFiles([file.path], search.found, graph)
  const { withholding, lines } = search.found.file(file.path)
  const diff = search.matches.map(({ query }) => query.diffs.get(file.path)).find(Boolean)
  return { ...file, withholding, lineStarts: lines().starts, hasCr: lines().bytes[lines().start(2) - 2] === CR, diff }
}

/** The ranked files that a bundle may draw on. Each list is best first. */
export class Shortlist {
  /** Tied closely enough to the request, wherever they lie. */
  readonly eligible: Candidate[]
  /** Those of them that `--within` and `--skip` leave. */
  readonly offered: Candidate[]
  /** Those of them in which the work may lie. */
  readonly rivals: Candidate[]
  readonly bestSource: string | undefined
  readonly #standouts = new Set<string>()
  readonly #files = new Map<string, Candidate>()

  constructor(
    private readonly ranking: Ranking,
    private readonly search: Search,
    private readonly scope: Scope,
    private readonly graph: WorkspaceGraph,
  ) {
    const { files } = ranking
    const source = files.find(({ role, given }) => role === 'source' && given !== 'changed')
    const isAlone = !files.some(({ role, relevance }) => role === 'source' && relevance >= LEAST_RELEVANCE)
    const standouts = files
      .filter(({ role, path }) => (role === 'doc' || role === 'other') && !graph.withholding(path))
      .slice(0, isAlone ? STANDS_OUT.withoutSource : 1)
      .filter((file) => !file.given && this.roleNeed(file) === 0)
      .filter(({ score }) => isAlone || score >= (source?.score ?? 0) + STANDS_OUT.points)
    for (const { path } of standouts) this.#standouts.add(path)
    for (const file of files) if (file.role !== 'evidence') this.#add(file)
    this.eligible = this.all.filter((file) => !whyBarred(file))
    this.offered = this.eligible.filter(({ path }) => scope.offers(path))
    // A test that stands in a source file is most likely about that file.
    this.rivals = this.offered.filter(
      (file) => this.roleNeed(file) > 0 && (!file.given || (file.given === 'failing' && file.role === 'source')),
    )
    this.bestSource = this.rivals.find(({ role }) => role === 'source')?.path
  }

  get all(): Candidate[] {
    return [...this.#files.values()]
  }

  /** How likely the reader is to need lines of the file, if the work edits it. It is 0 for one that only supports. */
  roleNeed({ role, path }: RankedFile): number {
    const needs = this.search.matches.map(({ query }) => ROLE_NEED[query.kind][role] ?? 0)
    return this.#standouts.has(path) ? 1 : Math.max(...needs)
  }

  isNamed({ path }: RankedFile): boolean {
    return this.search.matches.some((match) => match.namedPaths().has(path))
  }

  chanceOf(path: string): number {
    return this.#files.get(path)?.chance ?? 0
  }

  /** Any file that is on offer. One that the first pass overlooked is scored now, and joins `all`. */
  at(path: string): Candidate | undefined {
    const { search, graph } = this
    const listed = search.found.corpus.byPath.get(path)
    if (listed && listed.role !== 'evidence' && !this.#files.has(path)) {
      openFiles([path], search.found, graph)
      this.#add(this.ranking.rank(listed))
    }
    return this.scope.offers(path) ? this.#files.get(path) : undefined
  }

  #add(file: RankedFile): void {
    const candidate = candidateOf(file, this.search, this.graph)
    if (this.#standouts.has(file.path)) candidate.chance = Math.max(file.chance, STANDS_OUT.chance)
    if (!file.given && this.roleNeed(file) === 0 && !this.isNamed(file)) {
      const support = { signal: 'only_supports', points: Math.log(SUPPORT_NEED), via: () => 'only supports the work' }
      Object.assign(candidate, { reasons: [...file.reasons, support], score: file.score + support.points })
    }
    this.#files.set(file.path, candidate)
  }
}
