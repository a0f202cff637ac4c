import { foldAccents } from '../../base/words.js'
import { byteLoopFor } from './kernel.js'
import type { Lexicon } from './lexicon.js'
import type { PackedCounts, Ranges } from './plain-loop.js'
import { TermTable } from './term-table.js'
import { countTokens, entryOf, tokensOf } from './tokens.js'
import type { Vocabulary } from './vocabulary.js'

/** Short texts are counted together, up to about this many characters at once. */
const BATCH_CHARACTERS = 256 * 1024

/** Texts as ranges of UTF-8, some at a time. */
export type Texts = Iterable<[bytes: Buffer, ranges: Ranges]>

/** An object that stands for the same texts as long as it lives, and which of its texts are meant. */
export type Keep = readonly [owner: object, label: string]

export const wholeOf = (bytes: Buffer): Texts => [[bytes, { starts: [0], ends: [bytes.length] }]]

export function* encoded(texts: readonly string[]): Texts {
  for (let first = 0; first < texts.length; ) {
    const ranges = { starts: [] as number[], ends: [] as number[] }
    let next = first
    for (let at = 0; next < texts.length && at < BATCH_CHARACTERS; next++) {
      ranges.starts.push(at)
      at += Buffer.byteLength(texts[next] as string)
      ranges.ends.push(at++)
    }
    yield [Buffer.from(texts.slice(first, next).join('\n')), ranges]
    first = next
  }
}

/** Counts a vocabulary's terms in text of any script. The next count may overwrite a result. */
export class Counter {
  readonly #table: TermTable
  #termOf = new Uint16Array(0)
  #lexiconSize = 0

  constructor(
    readonly vocabulary: Vocabulary,
    readonly lexicon?: Lexicon,
  ) {
    this.#table = new TermTable(vocabulary)
  }

  /** Gives `take` the counts of the texts in order. With `keep`, a server cuts them into words only once. */
  countAll(texts: () => Texts, keep: Keep | undefined, take: (counts: PackedCounts) => void): void {
    // Words of other scripts are found in the text itself.
    const lexicon = this.vocabulary.leadBytes.size === 0 ? this.lexicon : undefined
    const kept = keep && lexicon?.tokensOf(keep[0])
    if (keep && kept && lexicon && !kept.has(keep[1]) && !lexicon.isFull)
      kept.set(
        keep[1],
        Array.from(texts(), ([bytes, ranges]) => tokensOf(bytes, ranges, lexicon)),
      )
    const streams = keep && kept?.get(keep[1])
    if (streams && lexicon) for (const tokens of streams) take(countTokens(tokens, this.#termsIn(lexicon), this.#table))
    else for (const [bytes, ranges] of texts()) take(this.#count(bytes, ranges))
  }

  #termsIn(lexicon: Lexicon): Uint16Array {
    if (lexicon.size === this.#lexiconSize) return this.#termOf
    if (lexicon.size > this.#termOf.length) this.#termOf = new Uint16Array(Math.ceil(1.25 * lexicon.size))
    for (const [spelling, term] of this.vocabulary.spellings) this.#termOf[lexicon.find(spelling)] = term + 1
    this.#lexiconSize = lexicon.size
    return this.#termOf
  }

  #count(bytes: Buffer, ranges: Ranges): PackedCounts {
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
