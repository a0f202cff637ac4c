import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dot, fitWeights } from '../../bench/fit/softmax-fit.js'
import { writeWeights } from '../../bench/fit/weights-file.js'
import { softmax } from '../../src/rank/reasons.js'
import { folder } from '../support/workspace.js'

const row = fc.array(
  fc.integer({ min: 0, max: 100 }).map((value) => value / 100),
  { minLength: 3, maxLength: 3 },
)
const tables = fc.sample(fc.noBias(fc.array(row, { minLength: 6, maxLength: 6 })), { seed: 7, numRuns: 200 })

/** Choices whose right answers follow `truth` exactly. A fourth signal never varies. */
const choicesOf = (truth: number[]) =>
  tables.map((rows) => ({
    rows: rows.map((values) => [...values, 0]),
    wanted: softmax(rows.map((values) => dot(truth, values))),
  }))

const fitOf = (isFree: boolean) =>
  fitWeights({
    columns: [choicesOf([2, 0.5, -1])],
    least: Array(4).fill(isFree ? -Infinity : 0),
    pull: { together: 1e-6, zero: 1e-6 },
  })

test('the fit finds the weights that made the answers', () => {
  expect([...fitOf(true).weights[0]]).toEqual([2, 0.5, -1, 0].map((weight) => expect.closeTo(weight, 2)))
})

test('a match never gets a negative weight', () => {
  const [first, , third] = fitOf(false).weights[0]
  expect(first).toBeGreaterThan(1.5)
  expect(third).toBe(0)
})

test('writing keeps the rest of the file, and the row of a signal that no task exercised', () => {
  const workspace = folder({
    'weights.ts': '// Note\nconst OTHER = {\n  a: [9],\n}\nconst TABLE = {\n  a: [0],\n  d: [12],\n}\n',
  })
  writeWeights(workspace.path('weights.ts'), 'TABLE', ['a', 'b', 'c', 'd'], fitOf(true))
  expect(readFileSync(workspace.path('weights.ts'), 'utf8')).toBe(
    '// Note\nconst OTHER = {\n  a: [9],\n}\nconst TABLE = {\n  a: [2],\n  b: [0.5],\n  c: [-1],\n  d: [12],\n}\n',
  )
})
