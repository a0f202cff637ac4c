import { expect, test } from 'vitest'
import { foldAccents, foreignWordsOf, formsOf, squash, wordStem, wordsOf } from '../../src/base/words.js'

test.each([
  ['parseHTTPReply2', ['parse', 'http', 'reply', '2']],
  ['MAX_RETRY_COUNT', ['max', 'retry', 'count']],
  ['src/tax-rate.ts', ['src', 'tax', 'rate', 'ts']],
  ['', []],
])('the words of "%s"', (text, words) => {
  expect(wordsOf(text)).toEqual(words)
})

test.each([
  ['parse parser parsed parsing parses'],
  ['retry retries retried'],
  ['validate validation validator validated'],
  ['map mapping mapped'],
])('%s share a stem, which leads back to each', (text) => {
  const words = text.split(' ')
  expect(new Set(words.map(wordStem)).size).toBe(1)
  expect(formsOf(wordStem(words[0]))).toEqual(expect.arrayContaining(words))
})

test.each(['class', 'status', 'string', 'error', 'utf8s'])('%s keeps its ending', (word) => {
  expect(wordStem(word)).toBe(word)
})

test('casing styles and accents do not count', () => {
  expect(['QuerySet', 'query_set', 'query-set'].map(squash)).toEqual(Array(3).fill('queryset'))
  expect(['café', 'cafe\u0301', '한글'].map(foldAccents)).toEqual(['cafe', 'cafe', '한글'])
})

test('a script without spaces is searched by pairs of characters', () => {
  expect(foreignWordsOf('fix 消费税 now')).toEqual(['消费', '费税'])
})
