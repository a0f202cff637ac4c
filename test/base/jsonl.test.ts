import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJson, readJsonl } from '../../src/base/jsonl.js'
import { LIMITS } from '../../src/base/limits.js'

const read = (text: string) =>
  [...readJsonl(text)].map((entry) => [entry.line, entry.value ?? entry.problem, entry.side].filter(Boolean))

test.each(['\n', '\r\n', '\r'])('a bad line costs that line only, with line ends %j', (end) => {
  expect(read(['\ufeff{"a":1}', '', '  ', '[1]', '{"é":2}', '{"a":'].join(end))).toEqual([
    [1, { a: 1 }],
    [4, 'is not a JSON object'],
    [5, { é: 2 }],
    [6, 'is not valid JSON (it seems to be cut short)'],
  ])
})

test('tells the side of a conflict that each record is on', () => {
  const lines = ['<<<<<<< HEAD', '{"a":1}', '||||||| base', '{"a":2}', '=======', '{"a":3}', '>>>>>>> topic', '{"a":4}']
  expect(read(lines.join('\n'))).toEqual([
    [1, 'is a merge-conflict marker'],
    [2, { a: 1 }, 'ours'],
    [4, { a: 2 }, 'base'],
    [6, { a: 3 }, 'theirs'],
    [8, { a: 4 }],
  ])
})

test('accepts a record at the limits, and none past them', () => {
  const nested = (depth: number) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`
  const sized = (bytes: number) => `{"a":"${'x'.repeat(bytes - 8)}"}`
  const lines = [
    nested(256),
    nested(257),
    nested(500_000),
    '['.repeat(2 ** 20),
    sized(LIMITS.recordBytes),
    sized(LIMITS.recordBytes + 1),
    '{}',
  ]
  expect([...readJsonl(lines.join('\n'))].map((entry) => entry.problem)).toEqual([
    undefined,
    'is nested more than 256 deep',
    'is nested more than 256 deep',
    'is not valid JSON (it seems to be cut short)',
    undefined,
    'is larger than 16 MiB',
    undefined,
  ])
})

test.each([
  ['{\n<<<<<<< HEAD\n}', 'merge-conflict'],
  ['```json', 'Markdown fence'],
  ['{\n  // why\n}', 'comment'],
  ['[', 'one record on each line'],
  ['{"a": NaN}', 'NaN'],
  ['{"a": 1,}', 'trailing comma'],
])('names the likely fault in %j', (text, cause) => expect(parseJson(text).problem).toContain(cause))

test('finds a good line after any bytes', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (noise) => {
      const last = [...readJsonl(Buffer.concat([noise, Buffer.from('\n{"ok":true}')]))].at(-1)
      expect(last).toMatchObject({ value: { ok: true }, line: noise.filter((byte) => byte === 10).length + 2 })
    }),
    { seed: 1 },
  )
})
