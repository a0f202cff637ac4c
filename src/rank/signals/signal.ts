import type { CorpusFile } from '../../search/corpus.js'
import type { Bm25Shape, TermCounts, TermWeights } from '../../search/term-counts.js'
import type { QueryMatch } from '../query-match.js'

/** The likeliest files of each role so far, with their probabilities. */
export type Leaders = Record<'source' | 'test', Array<[path: string, probability: number]>>

/** One round of ranking a query: the files in the running, and the import edges among them. */
export interface Round {
  /** Without the files that the query gives. */
  candidates: readonly CorpusFile[]
  leaders: Leaders
  /** What each given or leading file imports. */
  imports: Map<string, string[]>
  /** The candidates that import each given file. */
  importers: Map<string, string[]>
}

/** A large change is followed from its first files only. */
export const FOLLOWED_GIVEN_FILES = 12

/** What one signal says about each file. */
export interface Reading {
  value(file: CorpusFile): number
  /** Every file's value by its index, where they are at hand. */
  all?: Float64Array
  /** The fact behind the value, in words. */
  via(file: CorpusFile): string
}

export interface FileSignal {
  /**
   * `evidence` links a file to the request, and `spread` links it to a leading file.
   * A `prior`, such as size or recency, only orders the files that have one of those.
   */
  kind: 'evidence' | 'spread' | 'prior'
  /** The values already lie between 0 and 1. Otherwise they are divided by the request's best. */
  absolute?: boolean
  /** The refit never goes below this weight. It keeps an edge that users rely on, even where history adds little. */
  least?: number
  /** Its weight in the first pass, which picks the candidates. Such a signal opens no file and is the same in every round. */
  screen?: number
  read(match: QueryMatch, round: Round): Reading
}

export const NAME_SHAPE: Bm25Shape = { k1: 0.6, b: 0.6, usualLength: 2.5 }

/** BM25 over one of the corpus's tables. `phrase` leads into the matching words. */
export function bm25Reading(counts: TermCounts, weights: TermWeights, shape: Bm25Shape, phrase: string): Reading {
  const scores = counts.bm25(weights, shape)
  return {
    all: scores,
    value: (file) => scores[file.index] as number,
    via: (file) => counts.describe(phrase, file.index, weights),
  }
}

/** A reading that opens the file, and so is worked out once for each candidate. */
export const perCandidate = (value: Reading['value'], via: Reading['via']): Reading => {
  const known = new Map<number, number>()
  return {
    via,
    value: (file) => known.get(file.index) ?? (known.set(file.index, value(file)).get(file.index) as number),
  }
}

/** A reading that is built up from findings. It explains each file by its strongest one. */
export class Tally implements Reading {
  readonly entries = new Map<string, { total: number; strongest: number; via: string }>()

  add(path: string, amount: number, via: string): void {
    if (amount <= 0) return
    const entry = this.entries.get(path)
    if (!entry) this.entries.set(path, { total: amount, strongest: amount, via })
    else Object.assign(entry, { total: entry.total + amount }, amount > entry.strongest && { strongest: amount, via })
  }

  /** As `add`, but only the strongest finding counts. */
  raise(path: string, amount: number, via: string): void {
    if (amount > (this.entries.get(path)?.total ?? 0)) this.entries.set(path, { total: amount, strongest: amount, via })
  }

  value({ path }: CorpusFile): number {
    return this.entries.get(path)?.total ?? 0
  }

  via({ path }: CorpusFile): string {
    return this.entries.get(path)?.via ?? ''
  }
}

/** Reads a signal as the tally that `fill` fills. */
export const tallied =
  (fill: (findings: Tally, match: QueryMatch, round: Round) => void): FileSignal['read'] =>
  (match, round) => {
    const findings = new Tally()
    fill(findings, match, round)
    return findings
  }

/** Rises from 0 towards 1, and is 0.5 at `half`. */
export const saturated = (amount: number, half = 1): number => amount / (amount + half)

/** The place of the largest value, or -1 when none is above 0. */
export function bestIndex(values: ArrayLike<number>): number {
  let best = -1
  for (let index = 0, most = 0; index < values.length; index++) {
    if ((values[index] as number) > most) [best, most] = [index, values[index] as number]
  }
  return best
}

/** The places of the `most` largest values above 0, largest first, without sorting the rest. */
export function bestIndices(values: ArrayLike<number>, most: number): number[] {
  const best: number[] = []
  for (let index = 0, least = 0; index < values.length; index++) {
    const value = values[index] as number
    if (value <= least) continue
    let place = Math.min(best.length, most - 1)
    for (; place > 0 && (values[best[place - 1] as number] as number) < value; place--)
      best[place] = best[place - 1] as number
    best[place] = index
    if (best.length === most) least = values[best[most - 1] as number] as number
  }
  return best
}

/** How a reason starts that goes on to list words. */
export const SHARES_WORDS = 'shares words with the request:'
export const NAME_SHARES_WORDS = 'has words of the request in its name:'
