// The scan counts texts as they are, since masking them all would be slow. A request that holds a secret would then
// learn where it stands, so the texts that hold the request's rarest words are counted again, masked.
import { append } from '../base/collections.js'
import type { Counter } from './counting/counter.js'
import { TermCounts } from './counting/term-counts.js'
import { entryOf } from './counting/tokens.js'
import type { TermId } from './counting/vocabulary.js'

/** A word that more texts hold is no secret. */
const MAX_HOLDERS = 200
/** Nor is one that this many texts show. */
const SHOWN_BY = 3
/** A long request has many rare words. The search ends after this many texts that hide none. */
const MAX_CLEAN_TEXTS = 32

/** The counts without the words that stand only under a mask. `maskedText` is undefined where nothing is masked. */
export function withoutMaskedWords(
  counts: TermCounts,
  counter: Counter,
  maskedText: (text: number) => string | undefined,
): TermCounts {
  const isRare = Float64Array.from(counts.frequencies(), (found) => Number(found <= MAX_HOLDERS))
  const holders = new Map<TermId, number[]>()
  for (let text = 0; text < counts.size; text++)
    counts.forEachWeighted(text, isRare, (term) => append(holders, term, text))

  const clean = new Set<number>()
  const recounted = new Map<number, Map<TermId, number>>()
  for (const [term, texts] of [...holders].sort(([a, ofA], [b, ofB]) => ofA.length - ofB.length || a - b)) {
    let shown = 0
    for (const text of texts) {
      if (shown === SHOWN_BY || clean.size === MAX_CLEAN_TEXTS) break
      if (!clean.has(text) && !recounted.has(text)) {
        const masked = maskedText(text)
        if (masked === undefined) clean.add(text)
        else recounted.set(text, new Map(TermCounts.of(counter, () => [masked]).termsOf(0)))
      }
      if (recounted.get(text)?.has(term) ?? true) shown++
    }
  }
  if (recounted.size === 0) return counts

  const corrected = new TermCounts(counter)
  counts.lengths.forEach((length, text) => {
    const entries = Uint32Array.from(recounted.get(text) ?? counts.termsOf(text), (entry) => entryOf(...entry))
    corrected.append({ lengths: Uint32Array.of(length), ends: Uint32Array.of(entries.length), entries })
  })
  return corrected
}
