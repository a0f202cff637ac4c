import { lazy } from '../../base/collections.js'
import type { TermTable } from './term-table.js'
import { countTokens, tokensOf } from './tokens.js'
import { MAX_TERMS } from './vocabulary.js'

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

const ownNumbers = lazy(() => Uint16Array.from({ length: MAX_TERMS + 1 }, (_, at) => at))

/** The loop that works anywhere. The kernel gives the same counts several times faster, where it can run. */
export class PlainLoop implements ByteLoop {
  count(table: TermTable, bytes: Buffer, ranges: Ranges): PackedCounts {
    const tokens = tokensOf(bytes, ranges, { numberOf: (hash) => table.find(hash) + 1 })
    return countTokens(tokens, ownNumbers(), table)
  }
}
