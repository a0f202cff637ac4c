import { expect, test } from 'vitest'
import { roundReasons } from '../../src/preview/items.js'
import { rankFiles, weightOf } from '../../src/rank/files.js'

const files = ['a.py', 'b.py', 'c.py'].map((path, index) => ({ path, index, role: 'source', kind: 'text' }))

const query = (kind, values, anchors = []) => ({
  query: { kind, anchors, failingTests: new Map() },
  features: Object.entries(values).map(([name, each]) => ({
    name,
    value: ({ index }) => each[index],
    via: () => name,
  })),
})

test('a score is the weighted sum of the features, and the order and the probabilities follow it', () => {
  const ranked = rankFiles([query('short', { title_words: [0.2, 1, 0], path_named: [1, 0, 0] })], files).files
  expect(ranked.map(({ path }) => path)).toEqual(['a.py', 'b.py', 'c.py'])
  expect(ranked[0].score).toBeCloseTo(0.2 * weightOf('title_words', 'short') + weightOf('path_named', 'short'))
  expect(ranked[0].probability).toBeGreaterThan(2 * ranked[1].probability)
})

test('a prior orders a file, but does not tie it to the request', () => {
  const ranked = rankFiles([query('short', { just_changed: [0, 0, 1], title_words: [1, 0, 0] })], files).files
  expect(ranked.find(({ path }) => path === 'c.py')).toMatchObject({ relevance: 0 })
})

test('a given file leads whatever the others score', () => {
  const [first] = rankFiles([query('changed', { twin: [1, 1, 0] }, ['c.py'])], files).files
  expect(first).toMatchObject({ path: 'c.py', given: 'changed', probability: 1 })
})

test('the reasons that are shown keep their own points, and the rest are summed', () => {
  const all = [3, -2, 0.5, 0.25, 0.125].map((points, at) => ({ signal: `s${at}`, points, via: () => 'x' }))
  const { score, reasons } = roundReasons(all, 2)
  expect([score, reasons.map(({ points }) => points)]).toEqual([1.875, [3, -2, 0.875]])
})
