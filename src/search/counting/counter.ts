import { foldAccents } from '../../words.js'
import { byteLoopFor } from './kernel.js'
import { entryOf, type PackedCounts, type Ranges } from './plain-loop.js'
import { TermTable } from './term-table.js'
import type { Vocabulary } from './vocabulary.js'

/** Short texts are counted together, up to about this many characters at once. */
const BATCH_CHARACTERS = 256 * 1024

/** Counts a vocabulary's terms in text of any script. The next count may overwrite a result. */
export class Counter {
  readonly #table: TermTable

  constructor(readonly vocabulary: Vocabulary) {
    this.#table = new TermTable(vocabulary)
  }

  /** The counts of the texts in order, some at a time. */
  *countTexts(texts: readonly string[]): Generator<PackedCounts> {
    for (let first = 0; first < texts.length; ) {
      const ranges = { starts: [] as number[], ends: [] as number[] }
      let next = first
      for (let at = 0; next < texts.length && at < BATCH_CHARACTERS; next++) {
        ranges.starts.push(at)
        at += Buffer.byteLength(texts[next] as string)
        ranges.ends.push(at++)
      }
      yield this.count(Buffer.from(texts.slice(first, next).join('\n')), ranges)
      first = next
    }
  }

  /** Counts ranges of UTF-8. */
  count(bytes: Buffer, ranges: Ranges): PackedCounts {
    return this.#needsDecoding(bytes) ? this.#countEach(bytes, ranges) : this.#countLatin(bytes, ranges)
  }

  #needsDecoding(bytes: Buffer): boolean {
    const { leadBytes } = this.vocabulary
    return leadBytes.size > 0 && [...leadBytes].some((lead) => bytes.includes(lead))
  }

  #countEach(bytes: Buffer, ranges: Ranges): PackedCounts {
    const entries: number[] = []
    const ends = new Uint32Array(ranges.ends.length)
    const lengths = Uint32Array.from(ranges.starts, (start, at) => {
      const range = bytes.subarray(start, ranges.ends[at])
      const folded = this.#needsDecoding(range) ? foldAccents(range.toString()) : undefined
      const plain = folded === undefined ? range : Buffer.from(folded)
      const counts = this.#countLatin(plain, { starts: [0], ends: [plain.length] })
      ends[at] = entries.push(...this.#foreignEntries(folded?.toLowerCase() ?? ''), ...counts.entries)
      // The byte loop sees no words in other scripts, so their extra bytes stand in for their length.
      return (counts.lengths[0] as number) + ((plain.length - (folded ?? plain).length) >> 2)
    })
    return { lengths, ends, entries: Uint32Array.from(entries) }
  }

  #foreignEntries(text: string): number[] {
    return [...this.vocabulary.foreign].flatMap(([word, term]) => {
      let count = 0
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) count++
      return count > 0 ? entryOf(term, count) : []
    })
  }

  #countLatin(bytes: Buffer, ranges: Ranges): PackedCounts {
    return byteLoopFor(this.#table, bytes.length, ranges.starts.length).count(this.#table, bytes, ranges)
  }
}
