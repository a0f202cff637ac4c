import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Lines } from '../../src/base/lines.js'
import { packBundle } from '../../src/bundle/bundle.js'

const LINE_BYTES = 40
const PIECE_LINES = 20
const CAPS = { maxItems: 24, maxBytes: 32768 }

/** The offers of a file of functions of equal size, each with the probability that it is needed. */
function file(path: string, score: number, needs: number[], more = {}) {
  const lines = new Lines(Buffer.from(`${'x'.repeat(LINE_BYTES - 1)}\n`.repeat(needs.length * PIECE_LINES)))
  const reasons = [{ signal: 'title_words', points: score, via: () => 'mentions it' }]
  const file = { path, role: 'source', kind: 'text', probability: 0.5, relevance: 1, score, reasons, lines }
  return needs.map((need, at) => {
    const range = { firstLine: at * PIECE_LINES + 1, lastLine: (at + 1) * PIECE_LINES }
    const definitions = [{ ...range, name: `f${at}`, kind: 'function', parents: [] }]
    return {
      file,
      range,
      need,
      origin: 'ranking',
      definitions,
      explain: () => 'matches',
      focusLine: () => range.firstLine,
      ...more,
    }
  })
}

function bundleOf(offered, caps = CAPS) {
  const files = offered.map(([first]) => first.file)
  return packBundle({ reader: 'short', files, targets: files, offers: offered.flat(), notes: [] }, caps).finish()
}

const times = (count: number, need: number) => Array(count).fill(need)
const bytesOf = ({ items }) => items.reduce((total, { bytes }) => total + bytes, 0)
const titles = (items) => items.map(({ path, definitions: [{ name }] }) => `${path} ${name}`)

test('it quotes what is likely to be needed, and points to the best lines of the next files', () => {
  const { items, related } = bundleOf([
    file('a', 3, [0.001, 0.6, 0.001]),
    file('b', 2, [0.001, 0.008]),
    file('c', 1, [0.002]),
  ])
  expect([titles(items), titles(related)]).toEqual([['a f1'], ['b f1', 'c f0']])
})

test('the less sure it is, the less it quotes, but its best guess is always shown', () => {
  const sizes = [0.2, 0.04, 0.001].map((need) => bytesOf(bundleOf([file('a', 1, times(30, need))])))
  expect(sizes).toEqual(sizes.toSorted((a, b) => b - a))
  expect([sizes[0] < CAPS.maxBytes / 2, sizes[2]]).toEqual([true, PIECE_LINES * LINE_BYTES])
})

test('a larger budget lowers the bar', () => {
  const files = [file('a', 1, [0.9, ...times(40, 0.005)])]
  expect(titles(bundleOf(files).items)).toEqual(['a f0'])
  expect(bytesOf(bundleOf(files, { maxItems: 100, maxBytes: 200_000 }))).toBe(41 * PIECE_LINES * LINE_BYTES)
})

test('lines that do not match the task themselves must be far likelier to be quoted', () => {
  const quoted = (more) => bundleOf([file('a', 2, [0.9]), file('b', 1, [0.06], more)]).items.length
  expect([quoted({}), quoted({ isIndirect: true })]).toEqual([2, 1])
})

test('a budget below the best piece gets the lines around its focus', () => {
  const { items } = bundleOf([file('a', 1, [0.1, 0.9])], { ...CAPS, maxBytes: 5 * LINE_BYTES })
  expect(items.map(({ range }) => range)).toEqual([{ firstLine: 21, lastLine: 25 }])
})

test('no other function is cut to fill the rest of a budget', () => {
  const caps = { ...CAPS, maxBytes: 1.5 * PIECE_LINES * LINE_BYTES }
  const { items, related } = bundleOf([file('a', 2, [0.9]), file('b', 1, [0.8])], caps)
  expect([titles(items), titles(related)]).toEqual([['a f0'], ['b f0']])
})

test('for any ranking the caps hold, no line comes twice, and each file is shown or accounted for', () => {
  const need = fc.oneof(fc.double({ min: 1e-4, max: 1, noNaN: true }), fc.constant(1))
  const files = fc
    .array(fc.array(need, { minLength: 1, maxLength: 15 }), { maxLength: 12 })
    .map((all) =>
      all.map((needs, at) => file(`file${at}`, 20 - at, needs, { origin: at % 3 === 0 ? 'request' : 'ranking' })),
    )
  const caps = fc.record({ maxItems: fc.integer({ min: 1, max: 30 }), maxBytes: fc.integer({ min: 1, max: 40_000 }) })
  fc.assert(
    fc.property(files, caps, (ranked, budget) => {
      const { items, related, exclusions } = bundleOf(ranked, budget)
      expect(items.length + related.length).toBeLessThanOrEqual(budget.maxItems)
      expect(bytesOf({ items })).toBeLessThanOrEqual(budget.maxBytes)
      const lines = [...items, ...related].flatMap(({ path, range }) =>
        Array.from({ length: range.lastLine - range.firstLine + 1 }, (_, at) => `${path}:${range.firstLine + at}`),
      )
      expect(new Set(lines).size).toBe(lines.length)
      const accounted = [...items, ...exclusions.map(({ item }) => item)].map(({ path }) => path)
      expect(new Set(accounted).size).toBe(ranked.length)
    }),
    { seed: 11, numRuns: 300 },
  )
})
