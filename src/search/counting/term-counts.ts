import { lazy } from '../../base/collections.js'
import { type Counter, encoded, type Keep, type Texts } from './counter.js'
import type { PackedCounts } from './plain-loop.js'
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

/** Each term counts once, with its full weight. */
export const PRESENCE: Bm25Shape = { k1: 0, b: 0 }

/** The term counts of a list of texts: files, paths, commit messages or spans. It keeps counts, never text. */
export class TermCounts {
  /** In words, by text. */
  readonly lengths: number[] = []
  readonly #ends: number[] = []
  /** A term in the high half and its count in the low half. */
  #entries = new Uint32Array(16)
  #used = 0

  constructor(private readonly counter: Counter) {}

  static of(counter: Counter, texts: () => readonly string[], keep?: Keep): TermCounts {
    return new TermCounts(counter).add(() => encoded(texts()), keep)
  }

  get size(): number {
    return this.lengths.length
  }

  add(texts: () => Texts, keep?: Keep): this {
    this.counter.countAll(texts, keep, (counts) => this.append(counts))
    return this
  }

  pack(): PackedCounts {
    const entries = this.#entries.slice(0, this.#used)
    return { lengths: Uint32Array.from(this.lengths), ends: Uint32Array.from(this.#ends), entries }
  }

  append({ lengths, ends, entries }: PackedCounts): void {
    if (this.#used + entries.length > this.#entries.length) {
      const larger = new Uint32Array(2 * (this.#used + entries.length))
      larger.set(this.#entries)
      this.#entries = larger
    }
    this.#entries.set(entries, this.#used)
    for (let text = 0; text < ends.length; text++) {
      this.#ends.push(this.#used + (ends[text] as number))
      this.lengths.push(lengths[text] as number)
    }
    this.#used += entries.length
  }

  /** In how many texts each term occurs, once all are added. */
  readonly frequencies = lazy((): Uint32Array => {
    const frequencies = new Uint32Array(this.counter.vocabulary.size)
    const entries = this.#entries
    for (let entry = 0; entry < this.#used; entry++) (frequencies[(entries[entry] as number) >>> 16] as number)++
    return frequencies
  })

  /** BM25's inverse document frequency, by term. */
  readonly rarity = lazy(
    (): TermWeights =>
      Float64Array.from(this.frequencies(), (found) => Math.log(1 + (this.size - found + 0.5) / (found + 0.5))),
  )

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

  /** Visits the terms of one text that have a weight. */
  forEachWeighted(text: number, weights: TermWeights, visit: (term: TermId) => void): void {
    for (let entry = this.#ends[text - 1] ?? 0; entry < (this.#ends[text] as number); entry++) {
      const term = (this.#entries[entry] as number) >>> 16
      if (weights[term]) visit(term)
    }
  }

  /** `phrase` and the words that count most in one text, for an explanation; '' if none of them is telling. */
  describe(phrase: string, text: number, weights: TermWeights): string {
    const points = this.termsOf(text).map(([term, count]): [TermId, number] => [
      term,
      ((weights[term] as number) * count) / (count + 1),
    ])
    return this.counter.vocabulary.describe(phrase, points)
  }
}

export const times = (a: TermWeights, b: TermWeights): TermWeights =>
  a.map((value, term) => value * (b[term] as number))
