import { memoize } from '../collections.js'
import type { Role } from '../languages/roles.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Search } from '../search/facet-match.js'
import { FACET_KINDS } from '../task/facet.js'
import { lazyReason, type Reason, softmax } from './reasons.js'
import { NO_CONTEST, scaleOf, screenCandidates } from './screen.js'
import { FILE_SIGNALS, type FileSignalName } from './signals/index.js'
import { type Contest, type FileSignal, type Reading, Tally } from './signals/signal.js'
import { FILE_WEIGHTS } from './weights.js'

/** Which signals are read, and with what weight. The refit reads them all; a preview skips those of weight 0. */
export interface ScoringOptions {
  readUnweighted?: boolean
}

interface Column {
  name: FileSignalName
  signal: FileSignal
  weight: number
  reading: Reading
  scale: number
}

const LEADERS: Partial<Record<Role, number>> = { source: 4, test: 4, doc: 2 }
/** The edges of a less likely file carry too few points to be worth following. */
const LEAST_LEADER_CHANCE = 0.05
/** How many files each spread signal may bring into the second round. */
const NEWCOMERS_PER_SIGNAL = 2

/** The signals of one facet, read for one set of candidates. */
export class Scoreboard {
  constructor(readonly columns: readonly Column[]) {}

  /** The scaled value of each signal. */
  values(file: CorpusFile): number[] {
    return this.columns.map(({ reading, scale }) => reading.value(file) / scale)
  }

  /** The points from the signals of the given kinds. */
  points(file: CorpusFile, isCounted: (signal: FileSignal) => boolean = () => true): number {
    let points = 0
    for (const { signal, weight, reading, scale } of this.columns)
      if (isCounted(signal)) points += (weight * reading.value(file)) / scale
    return points
  }

  reasons(file: CorpusFile): Reason[] {
    return this.columns.flatMap(({ name, weight, reading, scale }) => {
      const points = (weight * reading.value(file)) / scale
      return points === 0 ? [] : lazyReason(name, points, () => reading.via(file))
    })
  }
}

/** Scores files for one facet, in two rounds: by the request alone, then also by their links to the leaders. */
export class FacetRanker {
  /** Every file that this facet wants in the second round. */
  readonly candidates: CorpusFile[]
  readonly #leaders: Contest['leaders']
  readonly #screenReading = memoize((signal: FileSignal) => signal.read(this.search, NO_CONTEST))

  constructor(
    readonly search: Search,
    private readonly options: ScoringOptions,
  ) {
    const screened = screenCandidates(search, this.#screenReading)
    const first = this.#board({ ...NO_CONTEST, candidates: screened }, ({ kind }) => kind !== 'spread')
    const leadersOf = (role: Role): Array<[string, number]> => {
      const files = screened.filter((file) => file.role === role)
      const chances = softmax(files.map((file) => first.points(file)))
      const ranked = files
        .map(({ path }, at): [string, number] => [path, chances[at] as number])
        .sort((a, b) => b[1] - a[1])
      return ranked.slice(0, LEADERS[role]).filter(([, chance], place) => place === 0 || chance >= LEAST_LEADER_CHANCE)
    }
    this.#leaders = {
      source: leadersOf('source'),
      test: leadersOf('test'),
      doc: leadersOf('doc'),
    }
    this.candidates = [...new Set([...screened, ...this.#newcomers(screened)])]
  }

  finalBoard(candidates: readonly CorpusFile[]): Scoreboard {
    return this.#board({ leaders: this.#leaders, candidates }, () => true)
  }

  #newcomers(screened: CorpusFile[]): CorpusFile[] {
    const { survey, facet } = this.search
    // With no candidates to look through, only the edges that lead out of the leaders are followed.
    const spread = this.#board({ leaders: this.#leaders, candidates: [] }, ({ kind }) => kind === 'spread')
    return spread.columns.flatMap(({ reading }) =>
      (reading instanceof Tally ? [...reading.entries] : [])
        .sort((a, b) => b[1].total - a[1].total)
        .flatMap(([path]) => survey.corpus.byPath.get(path) ?? [])
        .filter(({ role, path }) => role in LEADERS && !facet.anchors.includes(path))
        .slice(0, NEWCOMERS_PER_SIGNAL)
        .filter((file) => !screened.includes(file)),
    )
  }

  #board(contest: Contest, isRead: (signal: FileSignal) => boolean): Scoreboard {
    const { facet } = this.search
    const kind = FACET_KINDS.indexOf(facet.kind)
    const rivals = contest.candidates.filter(({ path }) => !facet.anchors.includes(path))
    return new Scoreboard(
      FILE_SIGNALS.flatMap(([name, signal]) => {
        const weight = FILE_WEIGHTS[name]?.[kind] ?? 0
        if (!isRead(signal) || (weight === 0 && !this.options.readUnweighted)) return []
        const reading = signal.screen
          ? this.#screenReading(signal)
          : signal.read(this.search, { ...contest, candidates: rivals })
        return {
          name,
          signal,
          weight,
          reading,
          scale: scaleOf(
            signal,
            rivals,
            rivals.map((file) => reading.value(file)),
          ),
        }
      }),
    )
  }
}
