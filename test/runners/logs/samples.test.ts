import { expect, test } from 'vitest'
import { parseFailureOutput } from '../../../src/runners/logs/log.js'
import { withoutStockWords } from '../../../src/runners/logs/stock-words.js'
import { memoryFiles } from '../../support/file-source.js'
import { CONTENTS, SAMPLES } from './samples.js'

const files = memoryFiles(CONTENTS)

test.each(SAMPLES)('reads the log of $runner', ({ log, tests, frames }) => {
  const read = parseFailureOutput(log, files, '/home/me/repo')
  expect(read.tests.map(({ name, path }) => (path ? `${path} ${name}` : name))).toEqual(tests)
  expect(read.frames.map(({ path, line }) => `${path}:${line}`)).toEqual(frames)
  expect(read.messages).not.toEqual([])
})

test.each([
  ['AssertionError: expected [Function] to throw an error', ''],
  ["AssertionError: expected { route: 'not found' } to deeply equal [Object] // Object.is equality", 'route not found'],
  ['expect(received).toMatchObject(expected)', ''],
  ['org.opentest4j.AssertionFailedError: expected: <EUR> but was: <null>', 'EUR'],
  ["TypeError: Cannot read properties of undefined (reading 'handlers')", 'handlers'],
  ['Error: the rate is not a number', 'the rate is not a number'],
])("keeps only the project's words of %j", (message, words) => {
  expect(withoutStockWords(message).match(/\w+/g)?.join(' ') ?? '').toBe(words)
})
