import fc from 'fast-check'
import { expect, test } from 'vitest'
import { foldAccents, wordsOf } from '../../src/base/words.js'
import { countInKernel, countPlainly, kernel } from '../../src/search/counter.js'
import { TermCounts } from '../../src/search/term-counts.js'
import { Postings } from '../../src/search/term-index.js'
import { termsOf } from '../../src/search/terms.js'
import { Vocabulary } from '../../src/search/vocabulary.js'
import { queryOf } from '../../src/task/query.js'

/** A vocabulary of the terms that `define` adds, and a function that counts them in a text. */
function counting(define: (vocabulary: Vocabulary) => Array<number | undefined>) {
  const vocabulary = new Vocabulary()
  const terms = define(vocabulary)
  const countsIn = (text: string) => {
    const found = new Map(TermCounts.of(vocabulary, ['', 'é filler', text, 'filler']).termsOf(2))
    return terms.map((term) => found.get(term) ?? 0)
  }
  return { vocabulary, countsIn }
}

const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'abzABZ09__ @[`{/:\né価ÃßÆệ\u0303—й', 'queryset', 'QuerySet', 'query__set'),
    fc.string({ unit: 'binary-ascii', minLength: 1, maxLength: 1 }),
  ),
  maxLength: 150,
  size: 'max',
})

test('the kernel counts the same words, pairs and whole identifiers as the plain count, in any text', () => {
  const counted = (count: (take) => unknown) => {
    const all = []
    count((words, entries) => all.push({ words, entries: Array.from(entries.slice(1, 1 + entries[0])) }))
    return all
  }
  fc.assert(
    fc.property(anyText, (text) => {
      const words = wordsOf(text)
      const wholes = (foldAccents(text).match(/\w+/g) ?? []).map((name) => wordsOf(name).join('')).filter(Boolean)
      // Every third spelling is left out, so that some words are no terms.
      const spellings = [...new Set([...words, ...wholes])].filter((_, at) => at % 3 !== 2)
      const vocabulary = new Vocabulary()
      const termOf = new Map(spellings.map((word) => [word, vocabulary.identifier(word, word)]))
      words.slice(1).forEach((word, at) => {
        if (termOf.has(words[at]) && termOf.has(word)) vocabulary.pair(termOf.get(words[at]), termOf.get(word))
      })
      const [expected] = counted((take) => countPlainly(text, vocabulary, take))
      expect(expected.entries).toHaveLength(vocabulary.size)
      // Each copy is counted by itself, although nothing stands between them.
      const [bytes, length] = [Buffer.from(text + text), Buffer.byteLength(text)]
      const bounds = [0, length, length, 2 * length]
      expect(counted((take) => countInKernel(bytes, bounds, vocabulary, take))).toEqual([expected, expected])
    }),
    { seed: 9, numRuns: 1000 },
  )
})

test('the index gives the counts that reading each text gives', () => {
  const postings = new Postings(kernel())
  const repeated = fc.tuple(anyText, fc.constantFrom(1, 1, 300)).map(([text, times]) => `${text} `.repeat(times))
  const texts = fc.sample(repeated, { seed: 4, numRuns: 60 })
  const indexed = texts.map((text) => postings.add(Buffer.from(text)))
  for (const body of texts) {
    const vocabulary = new Vocabulary()
    termsOf(queryOf('short', { title: body.slice(0, 99), body: `${body.slice(0, 200)} querying sets` }), vocabulary)
    const rows = postings.lookUp(vocabulary)
    const read = []
    for (const text of texts) countPlainly(text, vocabulary, (words, entries) => read.push([words, entries]))
    expect(indexed.map(({ id, words }) => [words, rows[id] ?? [0]])).toEqual(read)
  }
})

test('the kernel holds the largest vocabulary', () => {
  const words = Array.from({ length: 7000 }, (_, at) => `zu${at.toString(26).replace(/\d/g, (d) => 'qrstuvwxyz'[d])}k`)
  const { countsIn } = counting((vocabulary) => words.map((word) => vocabulary.word(word)))
  expect(countsIn(words.join(' ')).filter((count) => count === 1)).toHaveLength(6000)
})

test('a text too large for the kernel is counted all the same, and a count stops at its limit', () => {
  const { countsIn } = counting((vocabulary) => [vocabulary.word('walrus'), vocabulary.word('tusk')])
  expect(countsIn(`${'tusk '.repeat(70_000)}walrus`)).toEqual([1, 0xffff])
  expect(countsIn(`${' '.repeat(9_000_000)}tusk walrus`)).toEqual([1, 1])
})

test('a word is found in each of its forms, and never inside another word', () => {
  const { countsIn } = counting((vocabulary) => [vocabulary.word('parsing')])
  expect(countsIn('parse(); new XmlParser; PARSED_ROWS; sparse')).toEqual([3])
  expect(countsIn('nothing here')).toEqual([0])
})

test('an identifier matches whole in any style, and a pair only in its order', () => {
  const { countsIn } = counting((vocabulary) => [
    vocabulary.identifier('queryset', 'QuerySet'),
    vocabulary.pair(vocabulary.word('query'), vocabulary.word('set')),
  ])
  expect(countsIn('QuerySet QUERY_SET')).toEqual([2, 2])
  expect(countsIn('emptyQuerySet')).toEqual([0, 1])
  expect(countsIn('set the query')).toEqual([0, 0])
})

test('accents and other scripts are found', () => {
  const { countsIn } = counting((vocabulary) => {
    vocabulary.noteLettersOf('café 消费')
    return [vocabulary.word('cafe'), vocabulary.foreignWord('消费')]
  })
  expect(countsIn('CAFÉ, cafe\u0301, cafe, 计算消费税')).toEqual([3, 1])
})

test('BM25 prefers a rare word to a common one, and a short text to a long one', () => {
  const { vocabulary } = counting((vocabulary) => [vocabulary.word('walrus'), vocabulary.word('total')])
  const counts = TermCounts.of(vocabulary, ['walrus', `walrus ${'x '.repeat(20)}`, 'total', 'total', 'total', 'other'])
  const [short, long, common, , , none] = counts.bm25(counts.rarity(), { k1: 1.2, b: 0.75 })
  expect([...counts.frequencies()]).toEqual([2, 3])
  expect([short > long, short > common, none]).toEqual([true, true, 0])
})
