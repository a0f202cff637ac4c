// Text as a stream of numbers, one for each word and each identifier of several words, and how terms are counted in it.
import { isAscii } from 'node:buffer'
import { withoutAccents } from './accents.js'
import type { PackedCounts, Ranges } from './plain-loop.js'
import { MULTIPLIER, type TermTable } from './term-table.js'
import { MAX_TERMS, type TermId } from './vocabulary.js'

export interface Tokens {
  /** Twice a spelling's number, plus one for a whole identifier, which follows its last word. */
  stream: Uint32Array
  /** Where each text ends in the stream. */
  ends: Uint32Array
  /** In words, by text. */
  lengths: Uint32Array
}

export interface Numbering {
  /** `check` is the spelling's `checkOf`. */
  numberOf(hash: number, check: number): number
}

/** Tells apart nearly all spellings that have the same hash. */
export const checkOf = (length: number, first: number, last: number): number =>
  (length << 16) | ((first | 32) << 8) | last | 32

/** MULTIPLIER to the power of a word's length, which joins the hashes of words into that of their identifier. */
const POWERS = new Int32Array(64).fill(1)
for (let length = 1; length < POWERS.length; length++)
  POWERS[length] = Math.imul(POWERS[length - 1] as number, MULTIPLIER)

const USUAL_STREAM = 1 << 18
let scratch: Uint32Array | undefined

export function tokensOf(bytes: Buffer, ranges: Ranges, numbering: Numbering): Tokens {
  // A byte may be a word, and two may make an identifier.
  const most = 1.5 * bytes.length + 2
  scratch ??= new Uint32Array(USUAL_STREAM)
  const stream = most <= USUAL_STREAM ? scratch : new Uint32Array(most)
  const [ends, lengths] = [new Uint32Array(ranges.ends.length), new Uint32Array(ranges.ends.length)]
  const isPlain = isAscii(bytes)
  ranges.starts.forEach((start, text) => {
    const range = bytes.subarray(start, ranges.ends[text])
    const [end, words] = cut(
      isPlain || isAscii(range) ? range : withoutAccents(range),
      stream,
      ends[text - 1] ?? 0,
      numbering,
    )
    ends[text] = end
    lengths[text] = words
  })
  return { stream: stream.slice(0, ends.at(-1) ?? 0), ends, lengths }
}

function cut(bytes: Buffer, stream: Uint32Array, from: number, numbering: Numbering): [end: number, words: number] {
  const end = bytes.length
  let next = from
  let words = 0
  let at = 0
  while (at < end) {
    let byte = bytes[at] as number
    if (((byte | 32) - 97) >>> 0 > 25 && (byte - 48) >>> 0 > 9) {
      at++
      continue
    }
    const [wordsBefore, first] = [words, byte]
    let wholeHash = 0
    let wholeLength = 0
    let last = 0
    // One word of the identifier per turn.
    do {
      const start = at
      let hash = 0
      if (byte <= 57) {
        do {
          hash = (Math.imul(hash, MULTIPLIER) + byte) | 0
          byte = ++at < end ? (bytes[at] as number) : 0
        } while ((byte - 48) >>> 0 <= 9)
      } else {
        let capitals = 0
        while ((byte - 65) >>> 0 <= 25) {
          const following = at + 1 < end ? (bytes[at + 1] as number) : 0
          // In HTTPReply, the R belongs to the next word.
          if (capitals++ > 0 && (following - 97) >>> 0 <= 25) break
          hash = (Math.imul(hash, MULTIPLIER) + byte + 32) | 0
          byte = following
          at++
        }
        while ((byte - 97) >>> 0 <= 25) {
          hash = (Math.imul(hash, MULTIPLIER) + byte) | 0
          byte = ++at < end ? (bytes[at] as number) : 0
        }
      }
      words++
      last = bytes[at - 1] as number
      wholeHash = (Math.imul(wholeHash, POWERS[(at - start) & 63] as number) + hash) | 0
      wholeLength += at - start
      stream[next++] = 2 * numbering.numberOf(hash, checkOf(at - start, bytes[start] as number, last))
      while (byte === 95) byte = ++at < end ? (bytes[at] as number) : 0
    } while (((byte | 32) - 97) >>> 0 <= 25 || (byte - 48) >>> 0 <= 9)
    if (words - wordsBefore > 1)
      stream[next++] = 2 * numbering.numberOf(wholeHash, checkOf(wholeLength, first, last)) + 1
  }
  return [next, words]
}

const counts = new Uint32Array(MAX_TERMS)
let entries = new Uint32Array(2 * MAX_TERMS)

/** `termOf` gives each spelling's term plus one. The next count overwrites the result. */
export function countTokens({ stream, ends, lengths }: Tokens, termOf: Uint16Array, table: TermTable): PackedCounts {
  const entryEnds = new Uint32Array(ends.length)
  let used = 0
  for (let text = 0, start = 0; text < ends.length; start = ends[text++] as number) {
    if (used + MAX_TERMS > entries.length) {
      const larger = new Uint32Array(2 * entries.length)
      larger.set(entries)
      entries = larger
    }
    const found = entries
    const firstEntry = used
    for (let at = start, end = ends[text] as number; at < end; at++) {
      const token = stream[at] as number
      const term = (termOf[token >>> 1] as number) - 1
      if (term < 0) continue
      if ((counts[term] as number)++ === 0) found[used++] = term
      if (token & 1 || at === start) continue
      const before = at - 1 - ((stream[at - 1] as number) & 1)
      const previous = termOf[(stream[before] as number) >>> 1] as number
      const pair = previous === 0 ? -1 : table.find(~((previous << 16) | term))
      if (pair >= 0 && (counts[pair] as number)++ === 0) found[used++] = pair
    }
    for (let entry = firstEntry; entry < used; entry++) {
      const term = found[entry] as number
      found[entry] = entryOf(term, counts[term] as number)
      counts[term] = 0
    }
    entryEnds[text] = used
  }
  return { lengths, ends: entryEnds, entries: entries.subarray(0, used) }
}

export const entryOf = (term: TermId, count: number): number => (term << 16) | Math.min(count, 0xffff)
