import { expect, test } from 'vitest'
import { regexMatcher } from '../../src/base/patterns.js'

test.each([
  ['^Test(Add|Drop)$', 'TestDrop', 'TestDropAll'],
  ['cart.*total', 'cart has a total', 'total of a cart'],
  [String.raw`^(?:.*/)?[^/]*\.test\.ts$`, 'a/b.test.ts', 'a/b.ts'],
  [String.raw`a\*\+[*+]{2}`, 'a*++*', 'a*+'],
  ['^(a+)+$', 'aaa', `${'a'.repeat(200)}!`],
  ['a.*a.*a.*a.*b', 'aaaab', 'a'.repeat(5000)],
  [`${'a?'.repeat(40)}${'a'.repeat(40)}$`, 'a'.repeat(40), 'a'.repeat(39)],
  [String.raw`(?<word>\u00e9t\u00e9)+`, 'un été', 'ete'],
  ['cart(?!s)', 'cart', 'basket'],
])('%s is matched, even where backtracking would hang', (pattern, fitting, other) => {
  expect([fitting, other].map(regexMatcher(pattern))).toEqual([true, false])
})
