import { lazy } from '../base/collections.js'
import { type Count, countTerms, type Text } from './counter.js'
import type { TermId, Vocabulary } from './vocabulary.js'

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
  /** Where the entries of each text start and end. */
  readonly #starts: number[] = []
  readonly #ends: number[] = []
  #entries = new Uint32Array(16)
  #used = 0
  #frequencies: Uint32Array | undefined

  constructor(readonly vocabulary: Vocabulary) {}

  static of(vocabulary: Vocabulary, texts: readonly Text[]): TermCounts {
    const counts = new TermCounts(vocabulary)
    for (const text of texts) counts.add(text)
    return counts
  }

  get size(): number {
    return this.lengths.length
  }

  add(text: Text): void {
    const count = countTerms(text, this.vocabulary)
    this.#put(this.lengths.push(count.words) - 1, count)
  }

  /** Takes the terms of one text from another version of it. Its length stays. */
  recount(at: number, text: Text): void {
    this.#put(at, countTerms(text, this.vocabulary))
  }

  #put(text: number, { entries }: Count): void {
    const end = this.#used + entries.length
    if (end > this.#entries.length) {
      const larger = new Uint32Array(2 * end)
      larger.set(this.#entries)
      this.#entries = larger
    }
    this.#entries.set(entries, this.#used)
    this.#starts[text] = this.#used
    this.#ends[text] = this.#used = end
    this.#frequencies = undefined
  }

  /** In how many texts each term occurs. */
  frequencies(): Uint32Array {
    if (this.#frequencies) return this.#frequencies
    const frequencies = new Uint32Array(this.vocabulary.size)
    for (let text = 0; text < this.size; text++) {
      for (let entry = this.#starts[text] as number; entry < (this.#ends[text] as number); entry++)
        (frequencies[(this.#entries[entry] as number) >>> 16] as number)++
    }
    this.#frequencies = frequencies
    return frequencies
  }

  /** BM25's inverse document frequency, by term, once all texts are counted. */
  readonly rarity = lazy(
    (): TermWeights =>
      Float64Array.from(this.frequencies(), (found) => Math.log(1 + (this.size - found + 0.5) / (found + 0.5))),
  )

  /** The score of each text. `weights` already holds each term's rarity. */
  bm25(weights: TermWeights, { k1, b, usualLength }: Bm25Shape): Float64Array {
    const usual = usualLength ?? (this.lengths.reduce((total, length) => total + length, 0) / this.size || 1)
    const scores = new Float64Array(this.size)
    const entries = this.#entries
    for (let text = 0; text < scores.length; text++) {
      const damping = k1 * (1 - b + (b * (this.lengths[text] as number)) / usual)
      let score = 0
      for (let entry = this.#starts[text] as number, end = this.#ends[text] as number; entry < end; entry++) {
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
    const entries = this.#entries.subarray(this.#starts[text], this.#ends[text])
    return Array.from(entries, (entry) => [entry >>> 16, entry & 0xffff])
  }

  /** Visits the terms of one text that have a weight. */
  forEachWeighted(text: number, weights: TermWeights, visit: (term: TermId) => void): void {
    for (let entry = this.#starts[text] as number; entry < (this.#ends[text] as number); entry++) {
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
    return this.vocabulary.describe(phrase, points)
  }
}

export const times = (a: TermWeights, b: TermWeights): TermWeights =>
  a.map((value, term) => value * (b[term] as number))
