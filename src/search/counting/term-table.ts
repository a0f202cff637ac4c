import type { TermId, Vocabulary } from './vocabulary.js'

export const MULTIPLIER = 0x01000193
export const SPREAD = 0x9e3779b1 | 0

/** A vocabulary as the byte loops search it. wasm/count-terms.ts reads the same slots. */
export class TermTable {
  /** Open addressing: a key, then its term plus one. Words are keyed by hash, pairs by their two terms. */
  readonly slots: Int32Array
  readonly bits: number
  readonly terms: number
  /** Each with a space after it. */
  readonly spellings: string

  constructor({ spellings, pairs, size }: Vocabulary) {
    this.terms = size
    // A sparse table ends most look-ups at their first slot.
    this.bits = Math.max(10, Math.ceil(Math.log2(4 * (spellings.size + pairs.size + 1))))
    this.slots = new Int32Array(2 << this.bits)
    this.spellings = [...spellings.keys(), ''].join(' ')
    for (const [spelling, term] of spellings) this.#insert(hashOf(spelling), term)
    for (const [key, term] of pairs) this.#insert(~key, term)
  }

  /** -1 for a key that is no term's. */
  find(key: number): TermId {
    return (this.slots[this.#slotOf(key) + 1] as number) - 1
  }

  #insert(key: number, term: TermId): void {
    const slot = this.#slotOf(key)
    this.slots[slot] = key
    this.slots[slot + 1] = term + 1
  }

  /** The slot that holds `key`, or else the empty one where it would go. */
  #slotOf(key: number): number {
    const { slots } = this
    let slot = (Math.imul(key, SPREAD) >>> (32 - this.bits)) << 1
    while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & (slots.length - 1)
    return slot
  }
}

export function hashOf(spelling: string): number {
  let hash = 0
  for (let at = 0; at < spelling.length; at++) hash = (Math.imul(hash, MULTIPLIER) + spelling.charCodeAt(at)) | 0
  return hash
}
