import { USUAL_BUDGET } from '../base/limits.js'
import { type Candidate, hasLines, LEAST_RELEVANCE, whyBarred } from '../bundle/candidate.js'
import type { RankedFile } from '../rank/files.js'
import type { SearchResult } from '../rank/search-result.js'
import { asksForLogic, asksForProse } from '../task/intent.js'
import type { Query } from '../task/query.js'
import type { Scope } from '../task/scope.js'
import { FACTORS, TASK_KINDS } from './needs.js'

/**
 * A doc or a setting that outscores all source by this much is itself what the task is about, at about this
 * probability. Where no source matches, so are the first few.
 */
const STANDS_OUT = { points: 1.5, probability: 0.4, withoutSource: 3 }
/** Pieces are ranked in this many of the files that the work may edit, and in this many others. */
const FILES_WITH_PIECES = { targets: 5, others: 1 }

/** The ranked files that a bundle may draw on. Each list is best first. */
export class Shortlist {
  /** Close enough to the request, wherever they lie. */
  readonly eligible: Candidate[]
  /** Those of them that `--within` and `--skip` leave. */
  readonly offered: Candidate[]
  /** Those of them that the work may edit. The others only support it. */
  readonly targets: Candidate[]
  readonly bestSource: string | undefined
  /** The request gives nothing but a change. */
  readonly isReview: boolean
  /** The request is nothing but a name or a message, and has an exact answer. */
  readonly isLookUp: boolean
  readonly queries: Query[]
  readonly #standouts: Set<RankedFile>
  readonly #files = new Map<string, Candidate>()

  constructor(
    ranked: readonly RankedFile[],
    readonly found: SearchResult,
    readonly scope: Scope,
  ) {
    this.queries = found.matches.map(({ query }) => query)
    this.isReview = this.queries.every(({ kind }) => kind === 'changed')
    this.isLookUp = found.matches.every(({ answers }) => answers.size > 0)
    const source = ranked.find(({ role, given }) => role === 'source' && given !== 'changed')
    const isAlone = !ranked.some(({ role, relevance }) => role === 'source' && relevance >= LEAST_RELEVANCE)
    this.#standouts = new Set(
      ranked
        .filter(({ role, isWithheld }) => (role === 'doc' || role === 'other') && !isWithheld)
        .slice(0, isAlone ? STANDS_OUT.withoutSource : 1)
        .filter((file) => !file.given && this.#roleNeed(file) === 0)
        .filter(({ score }) => isAlone || score >= (source?.score ?? 0) + STANDS_OUT.points),
    )
    for (const file of ranked) this.add(file)
    this.eligible = this.all.filter((file) => !whyBarred(file))
    this.offered = this.eligible.filter(({ path }) => scope.offers(path))
    // A test that stands in a source file is most likely about that file.
    this.targets = this.offered.filter(
      (file) => file.editNeed > 0 && (!file.given || (file.given === 'failing' && file.role === 'source')),
    )
    this.bestSource = this.targets.find(({ role }) => role === 'source')?.path
  }

  get isForProse(): boolean {
    return this.queries.some(asksForProse)
  }

  /** The task is to change logic, and is neither a review nor a look-up. */
  get isWork(): boolean {
    return !this.isReview && !this.isLookUp && this.queries.every(asksForLogic)
  }

  get all(): Candidate[] {
    return [...this.#files.values()]
  }

  /** The file, if it was ranked and is on offer. */
  at(path: string): Candidate | undefined {
    return this.scope.offers(path) ? this.#files.get(path) : undefined
  }

  has(path: string): boolean {
    return this.#files.has(path)
  }

  /** Adds a file that the first pass overlooked. It joins `all`, and none of the other lists. */
  add(file: RankedFile): void {
    if (file.role !== 'evidence') this.#files.set(file.path, this.candidateOf(file))
  }

  candidateOf(file: RankedFile): Candidate {
    const { withholding, lines } = this.found.file(file.path)
    const standsOut = this.#standouts.has(file)
    const editNeed = standsOut ? 1 : this.#roleNeed(file)
    const isNamed = this.found.matches.some((match) => match.namedPaths().has(file.path))
    const support = { signal: 'only_supports', points: Math.log(FACTORS.support), via: () => 'only supports the work' }
    const isSupport = !file.given && editNeed === 0 && !isNamed
    return {
      ...file,
      ...(isSupport && { reasons: [...file.reasons, support], score: file.score + support.points }),
      probability: Math.max(file.probability, standsOut ? STANDS_OUT.probability : 0),
      diff: this.queries.map(({ diffs }) => diffs.get(file.path)).find(Boolean),
      editNeed,
      isNamed,
      withholding,
      lines,
    }
  }

  /** The files whose pieces are worth ranking. Any other is offered by its path alone. A larger budget asks for more. */
  withPieces(maxItems: number): Candidate[] {
    const { offered, targets } = this
    const more = Math.max(0, Math.ceil((maxItems - USUAL_BUDGET.maxItems) / 2))
    const files = new Set([
      ...targets.slice(0, FILES_WITH_PIECES.targets + more),
      ...offered.filter((file) => !file.given && !targets.includes(file)).slice(0, FILES_WITH_PIECES.others + more),
      ...offered.filter(({ isNamed }) => isNamed).slice(0, FILES_WITH_PIECES.targets),
      ...offered.filter((file) => this.isSuspect(file)).slice(0, FILES_WITH_PIECES.targets),
    ])
    return [...files].filter(hasLines)
  }

  /** Beside words or a failure, a changed file is a likely place for more work. */
  isSuspect({ given }: Candidate): boolean {
    return given === 'changed' && !this.isReview
  }

  #roleNeed({ role }: RankedFile): number {
    return Math.max(...this.queries.map(({ kind }) => TASK_KINDS[kind].edits[role] ?? 0))
  }
}
