import type { TermId, Vocabulary } from './vocabulary.js'
import { foldAccents } from './words.js'

const MULTIPLIER = 0x01000193
const SPREAD = 0x9e3779b1 | 0

/** MULTIPLIER to the power of a word's length, which joins the hashes of words into that of their identifier. */
const POWERS = new Int32Array(64).fill(1)
for (let length = 1; length < POWERS.length; length++)
  POWERS[length] = Math.imul(POWERS[length - 1] as number, MULTIPLIER)

/** Counts a vocabulary's terms in bytes. Its cost does not depend on how many terms there are. */
export class Counter {
  /** After `count`: the first `hitCount` entries are the terms that occurred, and `counts` says how often. */
  readonly hits: Uint16Array
  readonly counts: Uint32Array
  hitCount = 0
  /** Open addressing: a key, then its term plus one. Words are keyed by hash, pairs by their two terms. */
  readonly #table: Int32Array
  readonly #shift: number
  #scratch = Buffer.allocUnsafeSlow(4096)

  constructor(readonly vocabulary: Vocabulary) {
    this.hits = new Uint16Array(vocabulary.size)
    this.counts = new Uint32Array(vocabulary.size)
    // A sparse table ends most look-ups at their first slot.
    const bits = Math.max(10, Math.ceil(Math.log2(8 * (vocabulary.spellings.size + vocabulary.pairs.size + 1))))
    this.#table = new Int32Array(2 << bits)
    this.#shift = 32 - bits
    for (const [spelling, term] of vocabulary.spellings) this.#insert(hashOf(spelling), term)
    for (const [key, term] of vocabulary.pairs) this.#insert(~key, term)
  }

  countText(text: string): number {
    if (3 * text.length > this.#scratch.length) this.#scratch = Buffer.allocUnsafeSlow(6 * text.length)
    return this.count(this.#scratch, 0, this.#scratch.write(text))
  }

  /** Counts the terms of a range of UTF-8, and returns its length in words. */
  count(bytes: Buffer, start = 0, end = bytes.length): number {
    for (let hit = 0; hit < this.hitCount; hit++) this.counts[this.hits[hit] as number] = 0
    this.hitCount = 0
    if (this.vocabulary.leadBytes.size > 0) {
      const range = bytes.subarray(start, end)
      for (const lead of this.vocabulary.leadBytes)
        if (range.includes(lead)) return this.#countDecoded(range.toString())
    }
    return this.#countAscii(bytes, start, end)
  }

  #countDecoded(text: string): number {
    const folded = foldAccents(text)
    const lower = folded.toLowerCase()
    for (const [word, term] of this.vocabulary.foreign) {
      for (let at = lower.indexOf(word); at >= 0; at = lower.indexOf(word, at + word.length)) this.#add(term)
    }
    const bytes = Buffer.from(folded)
    // The byte loop sees no words in other scripts, so their extra bytes stand in for their length.
    return this.#countAscii(bytes, 0, bytes.length) + ((bytes.length - folded.length) >> 2)
  }

  /** The hot loop: every byte of the workspace passes through here once. */
  #countAscii(bytes: Uint8Array, start: number, end: number): number {
    let words = 0
    let previous = -1
    let at = start
    while (at < end) {
      let byte = bytes[at] as number
      if (((byte | 32) - 97) >>> 0 > 25 && (byte - 48) >>> 0 > 9) {
        at++
        continue
      }
      let identifierHash = 0
      const wordsBefore = words
      // One word of the identifier per turn.
      do {
        const wordStart = at
        let hash = 0
        if (byte <= 57) {
          do {
            hash = (Math.imul(hash, MULTIPLIER) + byte) | 0
            byte = ++at < end ? (bytes[at] as number) : 0
          } while ((byte - 48) >>> 0 <= 9)
        } else {
          let capitals = 0
          while ((byte - 65) >>> 0 <= 25) {
            const next = at + 1 < end ? (bytes[at + 1] as number) : 0
            // In HTTPReply, the R belongs to the next word.
            if (capitals++ > 0 && (next - 97) >>> 0 <= 25) break
            hash = (Math.imul(hash, MULTIPLIER) + byte + 32) | 0
            byte = next
            at++
          }
          while ((byte - 97) >>> 0 <= 25) {
            hash = (Math.imul(hash, MULTIPLIER) + byte) | 0
            byte = ++at < end ? (bytes[at] as number) : 0
          }
        }
        words++
        identifierHash = (Math.imul(identifierHash, POWERS[(at - wordStart) & 63] as number) + hash) | 0
        const term = this.#find(hash)
        if (term >= 0) {
          this.#add(term)
          // The same key as pairKey, spelled out because a call here is slow until the loop is optimised.
          const pair = previous >= 0 ? this.#find(~(((previous + 1) << 16) | term)) : -1
          if (pair >= 0) this.#add(pair)
        }
        previous = term
        while (byte === 95) byte = ++at < end ? (bytes[at] as number) : 0
      } while (((byte | 32) - 97) >>> 0 <= 25 || (byte - 48) >>> 0 <= 9)
      if (words - wordsBefore > 1) {
        const term = this.#find(identifierHash)
        if (term >= 0) this.#add(term)
      }
    }
    return words
  }

  #add(term: TermId): void {
    if ((this.counts[term] as number)++ === 0) this.hits[this.hitCount++] = term
  }

  #find(key: number): TermId {
    return (this.#table[this.#slotOf(key) + 1] as number) - 1
  }

  #insert(key: number, term: TermId): void {
    this.#table.set([key, term + 1], this.#slotOf(key))
  }

  /** The slot that holds `key`, or else the empty one where it would go. */
  #slotOf(key: number): number {
    const table = this.#table
    let slot = (Math.imul(key, SPREAD) >>> this.#shift) << 1
    while (table[slot + 1] !== 0 && table[slot] !== key) slot = (slot + 2) & (table.length - 1)
    return slot
  }
}

function hashOf(spelling: string): number {
  let hash = 0
  for (let at = 0; at < spelling.length; at++) hash = (Math.imul(hash, MULTIPLIER) + spelling.charCodeAt(at)) | 0
  return hash
}
