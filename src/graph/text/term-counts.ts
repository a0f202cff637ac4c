import type { Counter } from './counter.js'
import type { TermId } from './vocabulary.js'

/** How much each term of the vocabulary counts, by term. */
export type TermWeights = Float64Array

export interface Bm25Shape {
  /** How slowly repeats stop counting. At 0, only presence counts. */
  k1: number
  /** How much a long text is marked down, from 0 to 1. */
  b: number
  /** The length that counts as usual. The default is the mean of this collection. */
  usualLength?: number
}

/** The counts of a few texts as plain data. */
export interface PackedCounts {
  lengths: number[]
  ends: number[]
  entries: Uint32Array
}

/** Each term counts once, with its full weight. */
export const PRESENCE: Bm25Shape = { k1: 0, b: 0 }

/** The term counts of a list of texts: files, paths, commit messages or spans. It keeps counts, never text. */
export class TermCounts {
  /** In words, by text. */
  readonly lengths: number[] = []
  readonly #ends: number[] = []
  /** A term in the high half and its count in the low half. */
  #entries = new Uint32Array(256)
  #used = 0

  constructor(private readonly counter: Counter) {}

  static of(counter: Counter, texts: Iterable<string>): TermCounts {
    const counts = new TermCounts(counter)
    for (const text of texts) counts.addText(text)
    return counts
  }

  get size(): number {
    return this.lengths.length
  }

  addText(text: string): void {
    this.#keep(this.counter.countText(text))
  }

  addBytes(bytes: Buffer, start?: number, end?: number): void {
    this.#keep(this.counter.count(bytes, start, end))
  }

  pack(): PackedCounts {
    return { lengths: this.lengths, ends: this.#ends, entries: this.#entries.slice(0, this.#used) }
  }

  append({ lengths, ends, entries }: PackedCounts): void {
    this.#reserve(entries.length)
    this.#entries.set(entries, this.#used)
    this.#ends.push(...ends.map((end) => this.#used + end))
    this.lengths.push(...lengths)
    this.#used += entries.length
  }

  #reserve(count: number): void {
    if (this.#used + count <= this.#entries.length) return
    const larger = new Uint32Array(2 * (this.#used + count))
    larger.set(this.#entries)
    this.#entries = larger
  }

  #keep(length: number): void {
    const { hits, counts, hitCount } = this.counter
    this.#reserve(hitCount)
    for (let hit = 0; hit < hitCount; hit++) {
      const term = hits[hit] as number
      this.#entries[this.#used++] = (term << 16) | Math.min(counts[term] as number, 0xffff)
    }
    this.#ends.push(this.#used)
    this.lengths.push(length)
  }

  /** In how many texts each term occurs. */
  frequencies(): Uint32Array {
    const frequencies = new Uint32Array(this.counter.vocabulary.size)
    for (let entry = 0; entry < this.#used; entry++) (frequencies[(this.#entries[entry] as number) >>> 16] as number)++
    return frequencies
  }

  /** BM25's inverse document frequency, by term. */
  rarity(): TermWeights {
    return Float64Array.from(this.frequencies(), (found) => Math.log(1 + (this.size - found + 0.5) / (found + 0.5)))
  }

  /** The score of each text. `weights` already holds each term's rarity. */
  bm25(weights: TermWeights, { k1, b, usualLength }: Bm25Shape): Float64Array {
    const usual = usualLength ?? (this.lengths.reduce((total, length) => total + length, 0) / this.size || 1)
    const scores = new Float64Array(this.size)
    const entries = this.#entries
    for (let text = 0, entry = 0; text < scores.length; text++) {
      const damping = k1 * (1 - b + (b * (this.lengths[text] as number)) / usual)
      let score = 0
      for (const end = this.#ends[text] as number; entry < end; entry++) {
        const weight = weights[(entries[entry] as number) >>> 16] as number
        if (weight === 0) continue
        const count = (entries[entry] as number) & 0xffff
        score += (weight * count * (k1 + 1)) / (count + damping)
      }
      scores[text] = score
    }
    return scores
  }

  /** The terms of one text, each with its count. */
  termsOf(text: number): Array<[TermId, number]> {
    const entries = this.#entries.subarray(this.#ends[text - 1] ?? 0, this.#ends[text])
    return Array.from(entries, (entry) => [entry >>> 16, entry & 0xffff])
  }

  /** The terms of one text that have a weight. */
  weightedTerms(text: number, weights: TermWeights): TermId[] {
    const terms: TermId[] = []
    for (let entry = this.#ends[text - 1] ?? 0; entry < (this.#ends[text] as number); entry++) {
      const term = (this.#entries[entry] as number) >>> 16
      if (weights[term]) terms.push(term)
    }
    return terms
  }

  /** The words that count most in one text, for an explanation. */
  bestWords(text: number, weights: TermWeights, most = 3): string[] {
    return this.termsOf(text)
      .map(([term, count]) => ({ term, points: ((weights[term] as number) * count) / (count + 1) }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => b.points - a.points)
      .slice(0, most)
      .map(({ term }) => this.counter.vocabulary.labels[term] as string)
  }
}

export const times = (a: TermWeights, b: TermWeights): TermWeights =>
  a.map((value, term) => value * (b[term] as number))
