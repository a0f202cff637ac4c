import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Lines } from '../../../src/base/lines.js'
import { outlineOf } from '../../../src/languages/outline/outline.js'
import { spansOf } from '../../../src/languages/outline/pieces.js'

const spansIn = (text: string) => spansOf(new Lines(Buffer.from(text)), outlineOf('a.py', text))

test('each span belongs to its innermost definition', () => {
  const spans = spansIn(
    'import os\n\nclass Cart:\n    size = 1\n\n    def total(self):\n        pass\n\n    limit = 2\n',
  )
  expect(spans.map(({ firstLine, lastLine, definition }) => [firstLine, lastLine, definition?.name])).toEqual([
    [1, 1, undefined],
    [3, 4, 'Cart'],
    [6, 7, 'total'],
    [9, 9, 'Cart'],
  ])
})

test('a long definition is cut at its blank lines', () => {
  const text = `def long():\n${`${'    step()\n'.repeat(9)}\n`.repeat(30)}`
  const spans = spansIn(text)
  expect(spans.length).toBeGreaterThan(3)
  for (const { lastLine, definition } of spans)
    expect([text.split('\n')[lastLine], definition?.name]).toEqual(['', 'long'])
})

test('spans hold every line that is not blank exactly once, in order, and start and end on such a line', () => {
  const line = fc.constantFrom('', '  ', 'x()', '    y()', 'def f():', '    def g():', 'class C:', '@mark', '"""', '(')
  const runs = fc.array(fc.tuple(line, fc.constantFrom(1, 1, 1, 2, 50)), { maxLength: 30 })
  fc.assert(
    fc.property(runs, (pairs) => {
      const lines = pairs.flatMap(([text, count]) => Array(count).fill(text))
      const hasText = (number: number) => lines[number - 1].trim() !== ''
      const spans = spansIn(lines.join('\n'))
      const held = spans.flatMap(({ firstLine, lastLine }) =>
        Array.from({ length: lastLine - firstLine + 1 }, (_, at) => firstLine + at),
      )
      expect(held.filter(hasText)).toEqual(lines.map((_, at) => at + 1).filter(hasText))
      expect(spans.every(({ firstLine, lastLine }) => hasText(firstLine) && hasText(lastLine))).toBe(true)
    }),
    { seed: 5, numRuns: 300 },
  )
})
