import fc from 'fast-check'
import { expect, test } from 'vitest'
import { makeBundle } from '../../src/bundle/bundle.js'

const LINE_BYTES = 40
const PIECE_LINES = 20
const CAPS = { maxItems: 24, maxBytes: 32768 }

/** A file of functions of equal size, each with its chance of being the one that matters. */
function file(path: string, share: number, chances: number[], more = {}) {
  const pieces = chances.map((chance, at) => {
    const range = { firstLine: at * PIECE_LINES + 1, lastLine: (at + 1) * PIECE_LINES }
    const definition = { ...range, name: `f${at}`, kind: 'function', parents: [] }
    return {
      ...range,
      definition,
      members: [definition],
      shape: 'whole',
      chance,
      coverage: 0,
      evidence: () => [],
      isMatched: true,
      focusLine: () => range.firstLine,
    }
  })
  const lineStarts = Array.from({ length: chances.length * PIECE_LINES + 1 }, (_, at) => at * LINE_BYTES)
  const reasons = [{ signal: 'title_words', points: share, via: () => 'mentions it' }]
  return {
    path,
    role: 'source',
    kind: 'text',
    share,
    chance: share,
    relevance: 1,
    score: share,
    reasons,
    lineStarts,
    pieces,
    ...more,
  }
}

const bundleOf = (files, caps = CAPS) => makeBundle({ files, notes: [], kinds: ['report'], isLookUp: false }, caps)
const flat = (count: number) => Array(count).fill(1 / count)
const bytesOf = ({ items }) => items.reduce((total, { bytes }) => total + bytes, 0)

test('it goes deep in one file when sure, and points to the others', () => {
  const { items, related } = bundleOf([file('a', 0.98, flat(12)), file('b', 0.01, flat(12)), file('c', 0.01, flat(12))])
  expect(new Set(items.map(({ path }) => path))).toEqual(new Set(['a']))
  expect(bytesOf({ items })).toBe(12 * PIECE_LINES * LINE_BYTES)
  expect(related.map(({ path }) => path)).toEqual(['b', 'c'])
})

test('it stops where the rest is not worth its bytes, and a larger budget lowers that bar', () => {
  const files = [file('a', 1, [0.96, ...flat(40).map((chance) => 0.04 * chance)])]
  expect(bundleOf(files).items.map(({ range }) => range)).toEqual([{ firstLine: 1, lastLine: PIECE_LINES }])
  expect(bytesOf(bundleOf(files, { ...CAPS, maxBytes: 200_000 }))).toBe(41 * PIECE_LINES * LINE_BYTES)
})

test('a budget below the best piece gets the lines around its focus', () => {
  const { items } = bundleOf([file('a', 1, [0.1, 0.9])], { ...CAPS, maxBytes: 5 * LINE_BYTES })
  expect(items.map(({ range }) => range)).toEqual([{ firstLine: 21, lastLine: 25 }])
})

test('for any ranking the caps hold, no line comes twice, and each file is shown or accounted for', () => {
  const share = fc.double({ min: 1e-4, max: 1, noNaN: true })
  const files = fc
    .array(fc.tuple(share, fc.array(share, { minLength: 1, maxLength: 15 })), { maxLength: 12 })
    .map((all) => all.sort((a, b) => b[0] - a[0]).map(([own, chances], at) => file(`file${at}`, own, chances)))
  const caps = fc.record({ maxItems: fc.integer({ min: 1, max: 30 }), maxBytes: fc.integer({ min: 1, max: 40_000 }) })
  fc.assert(
    fc.property(files, caps, (ranked, budget) => {
      const { items, related, exclusions } = bundleOf(ranked, budget)
      expect(items.length + related.length).toBeLessThanOrEqual(budget.maxItems)
      expect(bytesOf({ items })).toBeLessThanOrEqual(budget.maxBytes)
      const lines = items.flatMap(({ path, range }) =>
        Array.from({ length: range.lastLine - range.firstLine + 1 }, (_, at) => `${path}:${range.firstLine + at}`),
      )
      expect(new Set(lines).size).toBe(lines.length)
      const accounted = [...items, ...exclusions.map(({ item }) => item)].map(({ path }) => path)
      expect(new Set(accounted).size).toBe(ranked.length)
    }),
    { seed: 11, numRuns: 300 },
  )
})
