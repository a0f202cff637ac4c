import fc from 'fast-check'
import { expect, test } from 'vitest'
import { foldAccents, wordsOf } from '../../src/base/words.js'
import { Counter } from '../../src/search/counting/counter.js'
import { Kernel } from '../../src/search/counting/kernel.js'
import { Lexicon } from '../../src/search/counting/lexicon.js'
import { PlainLoop } from '../../src/search/counting/plain-loop.js'
import { TermCounts } from '../../src/search/counting/term-counts.js'
import { hashOf, TermTable } from '../../src/search/counting/term-table.js'
import { countTokens, tokensOf } from '../../src/search/counting/tokens.js'
import { Vocabulary } from '../../src/search/counting/vocabulary.js'

/** A counter for the terms that `define` adds, and a function that counts them in a text. */
function counting(define: (vocabulary: Vocabulary) => Array<number | undefined>) {
  const vocabulary = new Vocabulary()
  const terms = define(vocabulary)
  const counter = new Counter(vocabulary)
  const countsIn = (text: string) => {
    const found = new Map(TermCounts.of(counter, () => ['', 'é filler', text, 'filler']).termsOf(2))
    return terms.map((term) => found.get(term) ?? 0)
  }
  return { counter, countsIn }
}

/** A server's way: the text is cut into numbered words first, and the terms are looked up among those. */
function throughLexicon() {
  const lexicon = new Lexicon()
  return {
    count(table: TermTable, bytes: Buffer, ranges) {
      const tokens = tokensOf(bytes, ranges, lexicon)
      const termOf = new Uint16Array(lexicon.size)
      for (const word of table.spellings.split(' ').slice(0, -1))
        termOf[lexicon.find(word)] = table.find(hashOf(word)) + 1
      return countTokens(tokens, termOf, table)
    },
  }
}

const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'abzABZ09__ @[`{/:\né価ÃßÆệ\u0303—й', 'queryset', 'QuerySet', 'query__set'),
    fc.string({ unit: 'binary-ascii', minLength: 1, maxLength: 1 }),
  ),
  maxLength: 150,
  size: 'max',
})

test.each([
  ['the plain loop', new PlainLoop()],
  ['the kernel', new Kernel()],
  ['a lexicon', throughLexicon()],
])('%s finds the words of wordsOf, their pairs and whole identifiers, in any range of any text', (_, loop) => {
  fc.assert(
    fc.property(anyText, anyText, anyText, (before, inside, after) => {
      const words = wordsOf(inside)
      const wholes = (foldAccents(inside).match(/\w+/g) ?? [])
        .map(wordsOf)
        .flatMap((parts) => (parts.length > 1 ? parts.join('') : []))
      // Every third spelling is left out, so that some words are no terms.
      const spellings = [...new Set([...words, ...wholes])].filter((_, at) => at % 3 !== 2)
      const vocabulary = new Vocabulary()
      const termOf = new Map(spellings.map((word) => [word, vocabulary.identifier(word, word)]))
      const pairs = words.slice(1).flatMap((word, at) => {
        const [first, second] = [termOf.get(words[at]), termOf.get(word)]
        return first === undefined || second === undefined ? [] : vocabulary.pair(first, second)
      })
      const expected = new Map()
      for (const term of [...[...words, ...wholes].flatMap((word) => termOf.get(word) ?? []), ...pairs])
        expected.set(term, (expected.get(term) ?? 0) + 1)

      const start = Buffer.byteLength(before)
      const ranges = { starts: [0, start], ends: [start, start + Buffer.byteLength(inside)] }
      const found = loop.count(new TermTable(vocabulary), Buffer.from(before + inside + after), ranges)
      expect([...found.lengths]).toEqual([wordsOf(before).length, words.length])
      const entries = [...found.entries.subarray(found.ends[0], found.ends[1])]
      expect(new Map(entries.map((entry) => [entry >>> 16, entry & 0xffff]))).toEqual(expected)
    }),
    { seed: 9, numRuns: 1000 },
  )
})

test('a text too large for the kernel is counted all the same, and a count stops at its limit', () => {
  const { countsIn } = counting((vocabulary) => [vocabulary.word('walrus'), vocabulary.word('tusk')])
  expect(countsIn(`${'tusk '.repeat(70_000)}walrus`)).toEqual([1, 0xffff])
  expect(countsIn(`${'tusk '.repeat(2_000_000)}walrus`)).toEqual([1, 0xffff])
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
  const { counter } = counting((vocabulary) => [vocabulary.word('walrus'), vocabulary.word('total')])
  const counts = TermCounts.of(counter, () => [
    'walrus',
    `walrus ${'x '.repeat(20)}`,
    'total',
    'total',
    'total',
    'other',
  ])
  const [short, long, common, , , none] = counts.bm25(counts.rarity(), { k1: 1.2, b: 0.75 })
  expect([...counts.frequencies()]).toEqual([2, 3])
  expect([short > long, short > common, none]).toEqual([true, true, 0])
})
