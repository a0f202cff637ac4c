// The scan counts texts as they are, since masking them all would be slow. A request that holds a secret would then
// learn where it stands, so the texts that hold the request's rarest words are counted again, masked.
import { append } from '../base/collections.js'
import type { TermCounts } from './counting/term-counts.js'
import type { TermId } from './counting/vocabulary.js'

/** A word that more texts hold is no secret. */
const MAX_HOLDERS = 200
/** Nor is one that this many texts show. */
const SHOWN_BY = 3
/** A long request has many rare words. The search ends after this many texts that hide none. */
const MAX_CLEAN_TEXTS = 32

/** Takes out the words that stand only under a mask. `maskedText` is undefined where nothing is masked. */
export function dropMaskedWords(counts: TermCounts, maskedText: (text: number) => string | undefined): void {
  const isRare = Float64Array.from(counts.frequencies(), (found) => Number(found <= MAX_HOLDERS))
  const holders = new Map<TermId, number[]>()
  for (let text = 0; text < counts.size; text++)
    counts.forEachWeighted(text, isRare, (term) => append(holders, term, text))

  const looked = new Set<number>()
  let clean = 0
  for (const [term, texts] of [...holders].sort(([a, ofA], [b, ofB]) => ofA.length - ofB.length || a - b)) {
    let shown = 0
    // Any text may show the word, and a short one is the quickest to mask.
    for (const text of texts.sort((a, b) => (counts.lengths[a] as number) - (counts.lengths[b] as number))) {
      if (shown === SHOWN_BY || clean === MAX_CLEAN_TEXTS) break
      if (!looked.has(text)) {
        looked.add(text)
        const masked = maskedText(text)
        if (masked === undefined) clean++
        else counts.recount(text, masked)
      }
      if (counts.termsOf(text).some(([own]) => own === term)) shown++
    }
  }
}
