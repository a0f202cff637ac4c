import { expect, it } from 'vitest'
import { signatureOf } from '../../../src/languages/outline/signature.js'
import { sketchOf } from '../../../src/languages/outline/sketch.js'

it.each([
  ['a.ex', '@doc """\n    total([])\n"""\ndef total(lines) do\nend', 'def total(lines) do'],
  ['a.hs', '{- |\nThe total.\n-}\ntotal :: Int\ntotal = 1', 'total :: Int'],
])('an example in the documentation of %s is not the signature', (path, text, signature) => {
  expect(signatureOf(sketchOf(path, text)[0], text.split('\n'))).toEqual({ line: 4, text: signature })
})
