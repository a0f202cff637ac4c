import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readJson, withMember, withoutMember } from '../../src/connect/json-edit.js'

const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // a, "b" }\n  ', '/* , */', '\n\n  /** c */\n  ')

/** Members between brackets, with any white space and comments, and perhaps a trailing comma. */
const wrapped = (open: string, members: fc.Arbitrary<string>[], close: string) =>
  fc
    .tuple(fc.tuple(...members.map((member) => fc.tuple(gap, member, gap))), fc.boolean(), gap)
    .map(([parts, hasComma, last]) => {
      const inside = parts.map((part) => part.join('')).join(',')
      return open + inside + (hasComma && inside ? ',' : '') + last + close
    })
const keyed = (key: string, value: fc.Arbitrary<string>) => value.map((text) => `"${key}": ${text}`)
const plain = fc.constantFrom('1.50', '"// }"', '[ 1,2 ]', '{}', '12345678901234567890')
const list = fc.oneof(wrapped('[', [], ']'), wrapped('[', [plain, plain], ']'))
const objectWith = (key: string, value: fc.Arbitrary<string>) =>
  fc
    .shuffledSubarray([keyed('x', plain), keyed('y', plain), keyed(key, value)])
    .chain((members) => wrapped('{', members, '}'))
const file = fc.tuple(gap, objectWith('hooks', objectWith('Start', list)), gap).map((parts) => parts.join(''))

test('adding a member changes no other value, and removing it gives the same bytes back', () => {
  const added = { command: 'ctx', args: ['hook'] }
  fc.assert(
    fc.property(file, (text) => {
      const old = readJson(text)
      const entries = old.hooks?.Start ?? []
      const edited = withMember(text, ['hooks', 'Start', -1], added)
      expect(readJson(edited)).toEqual({ ...old, hooks: { ...old.hooks, Start: [...entries, added] } })
      expect(withoutMember(edited, ['hooks', 'Start', entries.length])).toBe(text)
    }),
    { seed: 1, numRuns: 1500 },
  )
})

test('removing a member from any place keeps the other values and every comment', () => {
  const comments = (text: string) => text.match(/\/\/ a|\/\*.*?\*\//g)
  const anywhere = fc
    .shuffledSubarray([keyed('x', plain), keyed('y', plain), keyed('ctx', plain)], { minLength: 3 })
    .chain((members) => wrapped('{', members, '}'))
  fc.assert(
    fc.property(anywhere, (text) => {
      const { ctx: _, ...others } = readJson(text)
      const rest = withoutMember(text, ['ctx'])
      expect([readJson(rest), comments(rest)]).toEqual([others, comments(text)])
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a new member is laid out like its neighbours', () => {
  expect(withMember('{\r\n\t"a": 1 // one\r\n}', ['b', 'c'], 2)).toBe(
    '{\r\n\t"a": 1, // one\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}',
  )
  expect(withMember('{"a": 1}', ['b', 'c'], 2)).toBe('{"a": 1, "b": { "c": 2 }}')
})
