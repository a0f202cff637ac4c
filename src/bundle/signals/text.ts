import type { Bm25Shape } from '../../graph/text/term-counts.js'
import type { Part, Search } from '../search.js'
import {
  BODY_SHAPE,
  bestIndex,
  bm25Reading,
  type FileSignal,
  PRESENCE,
  RARE_TERM_SHAPE,
  SPAN_SHAPE,
  tally,
} from './signal.js'

const inBody = (part: Part, shape: Bm25Shape, screen: number): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (search) => bm25Reading(search.survey.corpus.bodies, search.weights(part), shape, 'mentions'),
})

/** A file is often needed for one function, which the rest of its text would drown. */
const inBestSpan = (part: Part): FileSignal => ({
  kind: 'evidence',
  read: (search, { candidates }) =>
    tally((findings) => {
      for (const { path } of candidates) {
        const scores = search.survey.spanCounts(path).bm25(search.weights(part), SPAN_SHAPE)
        const best = bestIndex(scores)
        const span = search.survey.graph.facts(path).spans()[best]
        if (span)
          findings.add(
            path,
            scores[best] as number,
            `matches closely in ${span.definition?.name ?? `line ${span.firstLine}`}`,
          )
      }
    }),
})

/** What a file's text shares with the request. */
export const TEXT_SIGNALS = {
  title_words: inBody('title', BODY_SHAPE, 3),
  all_words: inBody('words', BODY_SHAPE, 3),
  code_words: inBody('codeWords', BODY_SHAPE, 0.5),
  context_words: inBody('context', BODY_SHAPE, 1),
  title_phrases: inBody('titlePhrases', RARE_TERM_SHAPE, 1),
  all_phrases: inBody('phrases', RARE_TERM_SHAPE, 1.5),
  identifiers: inBody('identifiers', RARE_TERM_SHAPE, 1.5),
  context_phrases: inBody('contextPhrases', RARE_TERM_SHAPE, 0.7),
  title_coverage: {
    kind: 'evidence',
    absolute: true,
    read: (search) => bm25Reading(search.survey.corpus.bodies, shareOfTitle(search), PRESENCE, 'mentions'),
  },
  span_title: inBestSpan('title'),
  span_words: inBestSpan('words'),
  span_phrases: inBestSpan('phrases'),
  span_context: inBestSpan('context'),
  quoted_text: {
    kind: 'evidence',
    absolute: true,
    read: ({ survey, terms, facet }, { candidates }) =>
      tally((findings) => {
        const others = candidates.filter(({ path }) => !facet.anchors.includes(path))
        for (const quote of terms.quotes) {
          const holders = others.filter(({ path }) => survey.graph.facts(path).text().includes(quote))
          const sources = holders.filter(({ role }) => role === 'source').length
          const amount = Math.min(1, quote.length / 30) / Math.max(1, sources, holders.length / 3)
          for (const { path } of holders) findings.raise(path, amount, 'holds text that the request quotes')
        }
      }),
  },
} satisfies Record<string, FileSignal>

export function shareOfTitle(search: Search): Float64Array {
  const full = search.fullWeight('title') || 1
  return search.weights('title').map((weight) => weight / full)
}
