// Files are ranked on their raw text, since masking them all would be slow. A request that holds a secret would then
// learn where it stands, so the files that hold the request's rarest words are checked, and counted again if need be.
import { append } from '../base/collections.js'
import { escapeRegExp, wordStem, wordsOf } from '../base/words.js'
import type { FactsOf } from '../graph/file-facts.js'
import type { Corpus, CorpusFile } from './corpus.js'
import type { TermCounts } from './term-counts.js'
import type { TermId } from './vocabulary.js'

/** A word that more files hold is no secret. Two words in a row are one only if hardly any file holds them. */
const MAX_HOLDERS = { word: 200, phrase: 2 }
/** Nor is a word that this many files, or the messages of this many commits, show. */
const SHOWN_BY = 3
/** A long request has many rare words. The search ends after this many checks that find nothing hidden. */
const MAX_CLEAN_CHECKS = 32

/** Takes the words that stand only under a mask out of the counts. It returns the files that hide any. */
export function dropMaskedWords(corpus: Corpus, messages: TermCounts, factsOf: FactsOf): Set<string> {
  const { bodies, names, files, vocabulary } = corpus
  const { labels } = vocabulary
  const [inNames, inMessages] = [names.frequencies(), messages.frequencies()]
  const isKnown = (term: TermId): boolean => inNames[term] !== 0 || (inMessages[term] as number) >= SHOWN_BY
  const isRare = Float64Array.from(bodies.frequencies(), (found, term) =>
    Number(!isKnown(term) && found <= MAX_HOLDERS[labels[term]?.includes(' ') ? 'phrase' : 'word']),
  )
  const holders = new Map<TermId, number[]>()
  for (let text = 0; text < bodies.size; text++)
    bodies.forEachWeighted(text, isRare, (term) => append(holders, term, text))
  const hiding = new Set<string>()
  // Any file may show a word. A short one is the quickest to check, and data is slow, since it is masked whole.
  const costOf = (text: number): number => (bodies.lengths[text] as number) * (files[text]?.role === 'other' ? 10 : 1)
  let clean = 0
  for (const [term, texts] of [...holders].sort(([a, ofA], [b, ofB]) => ofA.length - ofB.length || a - b)) {
    const label = labels[term] as string
    const pattern = new RegExp(wordsOf(label).map(wordStem).join('.{0,8}') || escapeRegExp(label), 'i')
    let shown = 0
    for (const text of texts.sort((a, b) => costOf(a) - costOf(b))) {
      if (shown === SHOWN_BY || clean === MAX_CLEAN_CHECKS) break
      const { path } = files[text] as CorpusFile
      if (hiding.has(path) || factsOf(path).mayHide(pattern)) {
        if (!hiding.has(path)) bodies.recount(text, factsOf(path).lines().bytes)
        hiding.add(path)
      } else clean++
      if (bodies.termsOf(text).some(([own]) => own === term)) shown++
    }
  }
  return hiding
}
