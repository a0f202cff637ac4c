import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Mentions } from '../../src/graph/mentions.js'

const PATHS = [
  'README.md',
  'docs/README.md',
  'shop/tax.py',
  'old/shop/tax.py',
  'web/tax.py',
  'shop/pay/__init__.py',
  'src/main/java/com/shop/Cart.java',
  'src/plan/mod.rs',
  'tests/test_tax.py',
  'docs/größe.md',
]
const pathsIn = (text: string) => new Mentions(PATHS).in(text).map(({ path }) => path)

test.each([
  ['see shop/tax.py.', ['shop/tax.py']],
  ['(old\\shop\\tax.py)', ['old/shop/tax.py']],
  ['/home/ci/build/web/tax.py', ['web/tax.py']],
  ['`README.md`', ['README.md']],
  ['tests/test_tax.py::test_vat', ['tests/test_tax.py']],
  ['shop.tax.vat fails', ['shop/tax.py']],
  ['shop.pay.charge', ['shop/pay/__init__.py']],
  ['com.shop.Cart#total', ['src/main/java/com/shop/Cart.java']],
  ['docs/größe.md', ['docs/größe.md']],
  ['the tax, e.g. tax.rs or other.tax', []],
])('%s names %j', (text, paths) => {
  expect(pathsIn(text)).toEqual(paths)
})

test('a line number is kept, in either written', () => {
  expect(new Mentions(PATHS).in('shop/tax.py:12:3 and web/tax.py#L7-L9').map(({ line }) => line)).toEqual([12, 7])
})

test('a name that fits several files is that much less certain', () => {
  expect(new Mentions(PATHS).in('tax.py').map(({ certainty }) => certainty)).toEqual([1 / 3, 1 / 3, 1 / 3])
})

test('thousands of mentions among thousands of namesakes each find their own file', () => {
  const paths = Array.from({ length: 20_000 }, (_, at) => `packages/p${at}/index.ts`)
  const mentions = new Mentions(paths)
  expect(mentions.in(paths.join(' ')).map(({ path }) => path)).toEqual(paths)
  expect(mentions.in('index.ts')).toEqual([])
})

test('any text gives only known paths', () => {
  const text = fc.array(fc.oneof(fc.constantFrom(...PATHS, ...'./\\:# '), fc.string())).map((parts) => parts.join(''))
  fc.assert(
    fc.property(text, (each) => pathsIn(each).every((path) => PATHS.includes(path))),
    { seed: 3 },
  )
  for (const unit of ['a', 'a.', '/', ':1', ' ']) expect(pathsIn(unit.repeat(1_000_000))).toEqual([])
})
