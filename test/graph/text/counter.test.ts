import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Counter } from '../../../src/graph/text/counter.js'
import { TermCounts } from '../../../src/graph/text/term-counts.js'
import { Vocabulary } from '../../../src/graph/text/vocabulary.js'
import { wordsOf } from '../../../src/graph/text/words.js'

/** A counter for the terms that `define` adds, and a function that counts them in a text. */
function counting(define: (vocabulary: Vocabulary) => Array<number | undefined>) {
  const vocabulary = new Vocabulary()
  const terms = define(vocabulary)
  const counter = new Counter(vocabulary)
  const countsIn = (text: string) => {
    counter.countText(text)
    return terms.map((term) => counter.counts[term])
  }
  return { counter, countsIn }
}

test('the byte loop cuts any text, and any range of it, into the same words as wordsOf', () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom(...'abzABZ09_ @[`{/:\né価'),
      fc.string({ unit: 'binary-ascii', minLength: 1, maxLength: 1 }),
    ),
    maxLength: 80,
    size: 'max',
  })
  fc.assert(
    fc.property(text, text, text, (before, inside, after) => {
      const words = wordsOf(inside)
      const distinct = [...new Set(words)]
      // A whole identifier of several words counts as well, when it is spelled like a term.
      const wholes = (inside.match(/\w+/g) ?? [])
        .map(wordsOf)
        .flatMap((parts) => (parts.length > 1 ? parts.join('') : []))
      const { counter } = counting((vocabulary) => distinct.map((word) => vocabulary.identifier(word, word)))
      const start = Buffer.byteLength(before)
      const length = counter.count(Buffer.from(before + inside + after), start, start + Buffer.byteLength(inside))
      expect(length).toBe(words.length)
      expect([...counter.counts]).toEqual(
        distinct.map((word) => [...words, ...wholes].filter((each) => each === word).length),
      )
    }),
    { seed: 9, numRuns: 1000 },
  )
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
  const counts = TermCounts.of(counter, ['walrus', `walrus ${'x '.repeat(20)}`, 'total', 'total', 'total', 'other'])
  const [short, long, common, , , none] = counts.bm25(counts.rarity(), { k1: 1.2, b: 0.75 })
  expect([...counts.frequencies()]).toEqual([2, 3])
  expect([short > long, short > common, none]).toEqual([true, true, 0])
})
