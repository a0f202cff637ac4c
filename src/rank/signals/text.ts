import { memoize, sum } from '../../base/collections.js'
import { holdsLine, type LineRange } from '../../base/lines.js'
import { isNamed } from '../../languages/definition.js'
import type { Hits } from '../../search/grep.js'
import type { Bm25Shape } from '../../search/term-counts.js'
import { originOf } from '../../task/query.js'
import type { Part } from '../query-match.js'
import type { SearchResult } from '../search-result.js'
import { bestIndex, bestIndices, bm25Reading, type FileSignal, perCandidate, SHARES_WORDS, tallied } from './signal.js'

/** Repeats keep counting and length is marked down hard, so this measures how much of a file is about the words. */
const DENSITY: Bm25Shape = { k1: 4, b: 0.9 }
const RARE_TERM: Bm25Shape = { k1: 1.5, b: 0.5 }
const BEST_SPANS = 5

const inBody = (part: Part, shape: Bm25Shape, screen: number): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (match) => bm25Reading(match.found.corpus.bodies, match.weights(part), shape, SHARES_WORDS),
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
        return `matches the task best in ${span?.definition && isNamed(span.definition) ? span.definition.name : `line ${span?.firstLine}`}`
      },
    ),
})

/** What a file's text shares with the request. */
export const TEXT_SIGNALS = {
  title_words: inBody('title', DENSITY, 2.5),
  all_words: inBody('words', DENSITY, 1.5),
  all_breadth: inBody('words', RARE_TERM, 3),
  context_words: inBody('context', RARE_TERM, 1),
  all_phrases: inBody('phrases', RARE_TERM, 2.5),
  identifiers: inBody('identifiers', RARE_TERM, 1.5),
  span_title: inBestSpans('title'),
  span_words: inBestSpans('words'),
  span_identifiers: inBestSpans('identifiers'),
  span_context: inBestSpans('context'),
  quoted_text: {
    kind: 'evidence',
    absolute: true,
    read: tallied((findings, match, { candidates }) => {
      for (const quote of match.terms.quotes) {
        const holders = candidates.filter(({ path }) => match.quotesIn(path).includes(quote))
        const sources = holders.filter(({ role }) => role === 'source').length
        const amount = Math.min(1, quote.length / 30) / Math.max(1, sources, holders.length / 3)
        for (const { path } of holders) findings.raise(path, amount, `contains text from ${originOf(match.query)}`)
      }
    }),
  },
} satisfies Record<string, FileSignal>

const sourcesMatching = ({ lines }: Hits, { corpus }: SearchResult): number =>
  sum(lines.keys(), (path) => Number(corpus.byPath.get(path)?.role === 'source'))

/** How much a match says: a pattern that many source files match says little. */
export const rarityOf = (hits: Hits, found: SearchResult): number =>
  Math.log(1 + found.corpus.files.length / (sourcesMatching(hits, found) + 0.5))

type Amount = (count: number, hits: Hits, found: SearchResult) => number

const inFile = (amountOf: Amount, absolute: boolean): FileSignal => ({
  kind: 'evidence',
  absolute,
  screen: 4,
  read: tallied((findings, { found }) => {
    for (const hits of found.scan.hits) {
      const amountFor = memoize((count: number) => amountOf(count, hits, found))
      for (const [path, { length }] of hits.lines) findings.add(path, amountFor(length), `matches ${hits.pattern}`)
    }
  }),
})

/** Where the caller's patterns match. */
export const PATTERN_SIGNALS = {
  pattern_lines: inFile((count, hits, found) => (rarityOf(hits, found) * count) / (count + 1.5), false),
  pattern_breadth: inFile((_, __, { scan }) => 1 / scan.hits.filter(({ lines }) => lines.size > 0).length, true),
  pattern_share: inFile((_, hits, found) => 0.5 / Math.max(1, sourcesMatching(hits, found)), true),
  pattern_span: {
    kind: 'evidence',
    read: ({ found }) => {
      const rarities = found.scan.hits.map((hits) => rarityOf(hits, found))
      const pointsIn = (path: string, span: LineRange): number =>
        sum(found.scan.hits.entries(), ([at, hits]) =>
          hits.lines.get(path)?.some((line) => holdsLine(span, line)) ? (rarities[at] as number) : 0,
        )
      return perCandidate(
        ({ path }) => {
          const spans = found.scan.hits.some(({ lines }) => lines.has(path)) ? found.spans(path) : []
          const tests = new Set(spans.length > 0 ? found.inlineTestSpans(path) : [])
          return spans.reduce((most, span, at) => (tests.has(at) ? most : Math.max(most, pointsIn(path, span))), 0)
        },
        () => 'has matches of the patterns close together',
      )
    },
  },
} satisfies Record<string, FileSignal>
