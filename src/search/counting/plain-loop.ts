import { isAscii } from 'node:buffer'
import { withoutAccents } from './accents.js'
import { MULTIPLIER, type TermTable } from './term-table.js'
import { MAX_TERMS, type TermId } from './vocabulary.js'

/** The counts of a few texts as plain data. An entry has a term in its high half and a count in its low half. */
export interface PackedCounts {
  /** In words, by text. */
  lengths: Uint32Array
  /** Where each text's entries end. */
  ends: Uint32Array
  entries: Uint32Array
}

/** Ranges of bytes, each of which is one text. */
export interface Ranges {
  starts: readonly number[]
  ends: readonly number[]
}

/** Counts the terms among Latin words, accents aside, at a cost that does not depend on how many terms there are. */
export interface ByteLoop {
  /** The next count may overwrite the result. */
  count(table: TermTable, bytes: Buffer, ranges: Ranges): PackedCounts
}

/** MULTIPLIER to the power of a word's length, which joins the hashes of words into that of their identifier. */
const POWERS = new Int32Array(64).fill(1)
for (let length = 1; length < POWERS.length; length++)
  POWERS[length] = Math.imul(POWERS[length - 1] as number, MULTIPLIER)

/** The loop that works anywhere. The kernel gives the same counts several times faster, where it can run. */
export class PlainLoop implements ByteLoop {
  readonly #counts = new Uint32Array(MAX_TERMS)
  readonly #hits: TermId[] = []

  count(table: TermTable, bytes: Buffer, ranges: Ranges): PackedCounts {
    const entries: number[] = []
    const ends = new Uint32Array(ranges.ends.length)
    const lengths = Uint32Array.from(ranges.starts, (start, at) => {
      const range = bytes.subarray(start, ranges.ends[at])
      const words = this.#countRange(table, isAscii(range) ? range : withoutAccents(range))
      for (const term of this.#hits.splice(0)) {
        entries.push(entryOf(term, this.#counts[term] as number))
        this.#counts[term] = 0
      }
      ends[at] = entries.length
      return words
    })
    return { lengths, ends, entries: Uint32Array.from(entries) }
  }

  #countRange(table: TermTable, bytes: Buffer): number {
    const end = bytes.length
    let words = 0
    let previous = -1
    let at = 0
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
        const term = table.find(hash)
        if (term >= 0) {
          this.#add(term)
          // The same key as pairKey, spelled out because a call here is slow until the loop is optimised.
          const pair = previous >= 0 ? table.find(~(((previous + 1) << 16) | term)) : -1
          if (pair >= 0) this.#add(pair)
        }
        previous = term
        while (byte === 95) byte = ++at < end ? (bytes[at] as number) : 0
      } while (((byte | 32) - 97) >>> 0 <= 25 || (byte - 48) >>> 0 <= 9)
      if (words - wordsBefore > 1) {
        const term = table.find(identifierHash)
        if (term >= 0) this.#add(term)
      }
    }
    return words
  }

  #add(term: TermId): void {
    if ((this.#counts[term] as number)++ === 0) this.#hits.push(term)
  }
}

export const entryOf = (term: TermId, count: number): number => (term << 16) | Math.min(count, 0xffff)
