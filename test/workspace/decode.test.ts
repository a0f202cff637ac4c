import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, toUtf8 } from '../../src/workspace/file-content.js'
import { loadSettings } from '../../src/workspace/settings/settings.js'
import { folder } from '../support/workspace.js'

test('the scan reads the same text as everything else', () => {
  const marks = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf])
  const body = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  )
  fc.assert(
    fc.property(marks, body, (mark, rest) => {
      const bytes = Buffer.from([...mark, ...rest])
      expect(toUtf8(bytes)).toEqual(Buffer.from(decode(bytes)))
    }),
    { seed: 5 },
  )
})

test('settings in Latin-1 are refused only where a value would be misread', async () => {
  const load = (text: string) => loadSettings(folder({ '.ctx/config.json': Buffer.from(text, 'latin1') }).root)
  expect(await load('// Café\n{"maxItems": 3}')).toMatchObject({ maxItems: 3 })
  await expect(load('{"sensitivePaths": ["privé"]}')).rejects.toThrow('not UTF-8')
})
