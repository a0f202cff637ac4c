import { expect, it } from 'vitest'
import { signatureOf } from '../../../src/languages/definition.js'
import { outlineOf } from '../../../src/languages/outline/outline.js'

it.each([
  ['a.ex', '@doc """\n    total([])\n"""\ndef total(lines) do\nend', 'def total(lines) do'],
  ['a.hs', '{- |\nThe total.\n-}\ntotal :: Int\ntotal = 1', 'total :: Int'],
])('an example in the documentation of %s is not the signature', (path, text, signature) => {
  expect(signatureOf(outlineOf(path, text)[0], text.split('\n'))).toEqual({ line: 4, text: signature })
})
