import { isNamed } from '../../languages/definition.js'
import type { Bm25Shape } from '../../search/term-counts.js'
import { originOf } from '../../task/query.js'
import type { Part } from '../query-match.js'
import { bestIndex, bestIndices, bm25Reading, type FileSignal, perCandidate, tally } from './signal.js'

/** Repeats keep counting and length is marked down hard, so this measures how much of a file is about the words. */
const DENSITY: Bm25Shape = { k1: 4, b: 0.9 }
const RARE_TERM: Bm25Shape = { k1: 1.5, b: 0.5 }
const BEST_SPANS = 5

const inBody = (part: Part, shape: Bm25Shape, screen: number): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (match) => bm25Reading(match.found.corpus.bodies, match.weights(part), shape, 'mentions'),
})

/** A file is often needed for a function or two, which the rest of its text would drown. */
const inBestSpans = (part: Part): FileSignal => ({
  kind: 'evidence',
  read: (match) =>
    perCandidate(
      ({ path }) => {
        const scores = match.spanScores(part)(path)
        const best = bestIndices(scores, BEST_SPANS)
        return Math.sqrt(best.reduce((total, at, place) => total + (scores[at] as number) ** 2 / (1 + place), 0))
      },
      ({ path }) => {
        const span = match.found.spans(path)[bestIndex(match.spanScores(part)(path))]
        return `matches closely in ${span?.definition && isNamed(span.definition) ? span.definition.name : `line ${span?.firstLine}`}`
      },
    ),
})

/** What a file's text shares with the request. */
export const TEXT_SIGNALS = {
  title_words: inBody('title', DENSITY, 1.5),
  all_words: inBody('words', DENSITY, 1.5),
  title_breadth: inBody('title', RARE_TERM, 2),
  all_breadth: inBody('words', RARE_TERM, 2),
  context_words: inBody('context', RARE_TERM, 1),
  title_phrases: inBody('titlePhrases', RARE_TERM, 1),
  all_phrases: inBody('phrases', RARE_TERM, 1.5),
  identifiers: inBody('identifiers', RARE_TERM, 1.5),
  span_title: inBestSpans('title'),
  span_words: inBestSpans('words'),
  span_phrases: inBestSpans('phrases'),
  span_identifiers: inBestSpans('identifiers'),
  span_context: inBestSpans('context'),
  quoted_text: {
    kind: 'evidence',
    absolute: true,
    read: (match, { candidates }) =>
      tally((findings) => {
        for (const quote of match.terms.quotes) {
          const holders = candidates.filter(({ path }) => match.quotesIn(path).includes(quote))
          const sources = holders.filter(({ role }) => role === 'source').length
          const amount = Math.min(1, quote.length / 30) / Math.max(1, sources, holders.length / 3)
          for (const { path } of holders) findings.raise(path, amount, `holds text from ${originOf(match.query)}`)
        }
      }),
  },
} satisfies Record<string, FileSignal>
