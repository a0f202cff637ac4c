import { addTo } from '../base/collections.js'
import { foldAccents, wordsOf } from '../base/words.js'
import { countInKernel } from './kernel.js'
import { pairKey, type TermId, type Vocabulary } from './vocabulary.js'

/** A string, or UTF-8. */
export type Text = string | Buffer

export interface Count {
  /** The length of the text. */
  words: number
  /** Each has a term in its high half, and how often it occurs in its low half. The next count may overwrite them. */
  entries: ArrayLike<number>
}

const entryOf = (term: TermId, times: number): number => (term << 16) | Math.min(times, 0xffff)

/** Counts the terms of a vocabulary in a text of any script. */
export function countTerms(text: Text, vocabulary: Vocabulary): Count {
  if (!mayHoldForeignWords(text, vocabulary)) return countLatin(text, vocabulary)
  const folded = foldAccents(text.toString())
  const lower = folded.toLowerCase()
  const foreign = [...vocabulary.foreign].flatMap(([word, term]) =>
    lower.includes(word) ? entryOf(term, lower.split(word).length - 1) : [],
  )
  const { words, entries } = countLatin(folded, vocabulary)
  // Other scripts are not cut into words, so their extra bytes stand in for their length.
  const extraBytes = Buffer.byteLength(folded) - folded.length
  return { words: words + (extraBytes >> 2), entries: [...foreign, ...Array.from(entries)] }
}

function mayHoldForeignWords(text: Text, { leadBytes }: Vocabulary): boolean {
  if (leadBytes.size === 0) return false
  const bytes = typeof text === 'string' ? Buffer.from(text) : text
  return [...leadBytes].some((lead) => bytes.includes(lead))
}

const countLatin = (text: Text, vocabulary: Vocabulary): Count =>
  countInKernel(text, vocabulary) ?? countPlainly(text.toString(), vocabulary)

/** What a count means: the words, each two in a row, and whole identifiers. The kernel only does it faster. */
export function countPlainly(text: string, { spellings, pairs }: Vocabulary): Count {
  const times = new Map<TermId, number>()
  const note = (term: TermId | undefined): unknown => term !== undefined && addTo(times, term, 1)
  let words = 0
  let previous: TermId | undefined
  for (const [identifier] of foldAccents(text).matchAll(/\w+/g)) {
    const parts = wordsOf(identifier)
    for (const term of parts.map((word) => spellings.get(word))) {
      note(term)
      if (previous !== undefined && term !== undefined) note(pairs.get(pairKey(previous, term)))
      previous = term
    }
    if (parts.length > 1) note(spellings.get(parts.join('')))
    words += parts.length
  }
  return { words, entries: Array.from(times, (entry) => entryOf(...entry)) }
}
