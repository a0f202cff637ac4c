import { expect, test } from 'vitest'
import { summaryIn } from '../../src/languages/summary.js'

test.each([
  ' * @module\n * Checks the seat plan.',
  ' * Checks the seat plan.\n * @module seats',
  ' * @fileoverview Checks the seat plan.',
])('the tag in %j is no part of the summary', (comment) => {
  expect(summaryIn('index.ts', `/**\n${comment}\n */\n\nimport x from 'x'\n`)).toBe('Checks the seat plan.')
})
