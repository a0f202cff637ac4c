import { sum } from '../../base/collections.js'
import { holdsLine, type LineRange } from '../../base/lines.js'
import type { Hits } from '../../search/grep.js'
import type { SearchResult } from '../search-result.js'
import { type FileSignal, perCandidate, tally } from './signal.js'

const sourcesMatching = ({ lines }: Hits, { corpus }: SearchResult): number =>
  sum(lines.keys(), (path) => Number(corpus.byPath.get(path)?.role === 'source'))

/** How much a match says: a pattern that many source files match says little. */
export const rarityOf = (hits: Hits, found: SearchResult): number =>
  Math.log(1 + found.corpus.files.length / (sourcesMatching(hits, found) + 0.5))

export const hitsWithin = ({ lines }: Hits, path: string, range: LineRange): number[] =>
  (lines.get(path) ?? []).filter((line) => holdsLine(range, line))

const inFile = (
  amountOf: (count: number, hits: Hits, found: SearchResult) => number,
  absolute: boolean,
): FileSignal => ({
  kind: 'evidence',
  absolute,
  screen: 4,
  read: ({ found }) =>
    tally((findings) => {
      for (const hits of found.scan.hits) {
        const amounts = new Map<number, number>()
        for (const [path, { length }] of hits.lines) {
          if (!amounts.has(length)) amounts.set(length, amountOf(length, hits, found))
          findings.add(path, amounts.get(length) as number, `matches ${hits.pattern}`)
        }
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
          hitsWithin(hits, path, span).length > 0 ? (rarities[at] as number) : 0,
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
