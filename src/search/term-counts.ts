import { lazy, memoizeWeakly } from '../base/collections.js'
import { countTerms, type TakeCount } from './counter.js'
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

type Joined = [bytes: Buffer, bounds: number[]]

/** Texts are counted as ranges of one buffer, since a call for each would cost more than the counting. */
function joined(texts: readonly string[]): Joined {
  const whole = texts.join(' ')
  const bytes = Buffer.from(whole)
  const bounds: number[] = []
  let start = 0
  for (const text of texts) {
    const end = start + (bytes.length === whole.length ? text.length : Buffer.byteLength(text))
    bounds.push(start, end)
    start = end + 1
  }
  return [bytes, bounds]
}

const joinedOf = memoizeWeakly((_: object) => new Map<unknown, Joined>())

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

  static of(vocabulary: Vocabulary, texts: readonly string[]): TermCounts {
    return new TermCounts(vocabulary).add(...joined(texts))
  }

  /** One text for each entry of a list that a server may keep. `textOf` must be a named function. */
  static ofKept<T>(vocabulary: Vocabulary, list: readonly T[], textOf: (entry: T) => string): TermCounts {
    const known = joinedOf(list)
    if (!known.has(textOf)) known.set(textOf, joined(list.map(textOf)))
    return new TermCounts(vocabulary).add(...(known.get(textOf) as Joined))
  }

  get size(): number {
    return this.lengths.length
  }

  /** Adds a text for each range of the bytes, given by its start and its end. The ranges must not overlap. */
  add(bytes: Buffer, bounds = [0, bytes.length]): this {
    countTerms(bytes, bounds, this.vocabulary, this.append)
    return this
  }

  /** Takes the terms of one text from another version of it. Its length stays. */
  recount(text: number, bytes: Buffer): void {
    countTerms(bytes, [0, bytes.length], this.vocabulary, (_, entries) => this.#put(text, entries))
  }

  /** Adds a text that is counted already. */
  readonly append: TakeCount = (words, entries) => this.#put(this.lengths.push(words) - 1, entries)

  #put(text: number, entries: ArrayLike<number>): void {
    const count = entries[0] as number
    if (this.#used + count > this.#entries.length) {
      const larger = new Uint32Array(2 * (this.#used + count))
      larger.set(this.#entries)
      this.#entries = larger
    }
    this.#starts[text] = this.#used
    for (let at = 1; at <= count; at++) this.#entries[this.#used++] = entries[at] as number
    this.#ends[text] = this.#used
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
