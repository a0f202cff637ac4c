import { RE2JS } from 're2js'
import { expect, test, vi } from 'vitest'
import { regexMatcher } from '../../src/base/patterns.js'

test.each([
  ['^Test(Add|Drop)$', 'TestDrop', 'TestDropAll', false],
  ['cart.*total', 'cart has a total', 'total of a cart', false],
  [String.raw`^(?:.*/)?[^/]*\.test\.ts$`, 'a/b.test.ts', 'a/b.ts', false],
  [String.raw`a\*\+[*+]{2}`, 'a*++*', 'a*+', true],
  ['^(a+)+$', 'aaa', `${'a'.repeat(200)}!`, true],
  ['a.*a.*a.*a.*b', 'aaaab', 'a'.repeat(5000), true],
  [`${'a?'.repeat(40)}${'a'.repeat(40)}$`, 'a'.repeat(40), 'a'.repeat(39), true],
  [String.raw`(?<word>\u00e9t\u00e9)+`, 'un été', 'ete', true],
  ['cart(?!s)', 'cart', 'basket', true],
])('%s is matched, by re2js only if backtracking could be slow', (pattern, fitting, other, needsEngine) => {
  const compile = vi.spyOn(RE2JS, 'compile').mockClear()
  expect([fitting, other].map(regexMatcher(pattern))).toEqual([true, false])
  expect(compile.mock.calls.length > 0).toBe(needsEngine)
})
