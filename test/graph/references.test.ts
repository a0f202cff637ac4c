import fc from 'fast-check'
import { expect, test } from 'vitest'
import { References } from '../../src/graph/references.js'
import { openGraph } from '../../src/graph/workspace-graph.js'
import { LANGUAGES } from '../../src/languages/index.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { type Files, folder } from '../support/workspace.js'

/** For each file, its uses of definitions in other files, as "line path#name". */
async function usesAcross(files: Files): Promise<string[][]> {
  const references = new References(openGraph(await takeSnapshot(folder(files).root), 0).binder)
  return Object.keys(files).map((from) =>
    references
      .in(from)
      .flatMap(({ line, path, definition }) => (path === from ? [] : `${line} ${path}#${definition.name}`)),
  )
}

test.each([
  [
    'a module',
    { 'a.py': 'import tax\ntax.vat()\nother.vat()\nvat\n', 'tax.py': 'def vat(): pass\n' },
    ['2 tax.py#vat'],
  ],
  [
    'comments and strings',
    { 'a.py': 'from tax import *\n# vat()\n"""\nvat()\n"""\nvat()\n', 'tax.py': 'def vat(): pass\n' },
    ['6 tax.py#vat'],
  ],
  [
    'a header',
    { 'a.c': '#include "tax.h"\nint main() { return vat(); }\n', 'tax.h': 'static int vat() { return 1; }\n' },
    ['2 tax.h#vat'],
  ],
  [
    'methods, by class or by a distinct name',
    {
      'Till.java': 'class Till {\n  void run() {\n    Tax.of();\n    it().of();\n    it().roundCents();\n  }\n}\n',
      'Tax.java': 'class Tax {\n  static void of() {}\n  void roundCents() {}\n}\n',
    },
    ['3 Tax.java#Tax', '3 Tax.java#of', '5 Tax.java#roundCents'],
  ],
  [
    'a name that two files define',
    {
      'a.go': 'package a\nfunc A() { open() }\n',
      'unix.go': 'package a\nfunc open() {}\n',
      'windows.go': 'package a\nfunc open() {}\n',
    },
    [],
  ],
])('%s', async (_, files, expected) => {
  expect((await usesAcross(files))[0]).toEqual(expected)
})

test('any text in any language is read to its end', async () => {
  const piece = fc.constantFrom(...'"\'`/*#\\{}$().:->\n <', 'def f', 'func f', 'class C', 'f', 'é', '<<A', 'r#')
  const texts = fc.sample(fc.array(piece, { maxLength: 60, size: 'max' }), { seed: 13, numRuns: 360 })
  const long = ['a', 'a.', '"', '/*', '`$', ' '].map((unit) => [`${unit.repeat(2000 / unit.length)}\n`.repeat(30)])
  const files = [...texts, ...long.flatMap((text) => LANGUAGES.map(() => text))].map((pieces, at) => [
    `${at}/a.${LANGUAGES[at % LANGUAGES.length].extensions[0]}`,
    pieces.join(''),
  ])
  // Kotlin and Scala files with no package are all in one.
  const uses = (await usesAcross(Object.fromEntries(files))).flat()
  expect(uses.filter((use) => !/\.(kt|scala)#/.test(use))).toEqual([])
})

test('a method that thousands of classes define is found by its class', async () => {
  const names = Array.from({ length: 10_000 }, (_, at) => `C${at}`)
  const [uses] = await usesAcross({
    'a.py': `from b import *\n${names.map((name) => `${name}.run()\n`).join('')}`,
    'b.py': names.map((name) => `class ${name}:\n  def run(): pass\n`).join(''),
  })
  expect(uses.filter((use) => use.endsWith('#run'))).toHaveLength(names.length)
})

test.each([
  [
    {
      'a.test.ts':
        "import { Cart, vat } from './cart'\nimport { x } from './new.js'\nimport { y } from 'outside'\nnew Cart().clear(vat)\nnew Cart().add(y.z, window.a)\n",
      'cart.ts': 'export class Cart {\n  add() {}\n}\n',
    },
    ['1 vat cart.ts', '2 x ./new.js', '4 clear Cart'],
  ],
  [
    {
      'test_a.py':
        'import os, cart\ndef test(tmp):\n    cart.vat(len(tmp.a), os.b)\n    cart.Cart().clear()\n    cart.Open().clear()\n    helper()\n',
      'cart.py': 'from lib import Base\nclass Cart: pass\nclass Open(Base): pass\n',
    },
    ['3 vat cart.py', '4 clear Cart', '6 helper'],
  ],
  [{ 'a.py': 'from outside import *\nhelper()\n' }, []],
  [
    {
      'test_a.py':
        'import shop\nclass Mixin:\n    def test(self, item: shop.Item):\n        self.assertEqual(shop.outbox, item.pages())\n        shop.Handler()().status\n',
      'shop.py':
        'class Item: pass\nclass Book(Item):\n    def pages(self): pass\nclass Handler:\n    def __call__(self): pass\n',
      'setup.py': 'import shop\nshop.outbox = []\n',
    },
    [],
  ],
  [
    {
      'a.test.ts': "import { load } from './cart'\nimport { vat as tax } from './built'\nload().catch(tax)\n",
      'cart.ts': 'class Cart {}\nexport async function load(): Promise<Cart> {}\n',
      'built.cjs': "throw new Error('Use import')\n",
      'tax.ts': 'export function vat() {}\n',
    },
    [],
  ],
  [
    {
      'a_test.go':
        'package a\nimport "testing"\nfunc TestA(t *testing.T) {\n\tc := Cart{Size: 1}\n\tc.Clear(vat(len(t.Name())))\n\tc.Add()\n}\n',
      'a.go': 'package a\ntype Cart struct{}\nfunc (c Cart) Add() {}\n',
    },
    ['4 Size Cart', '5 Clear Cart', '5 vat'],
  ],
  [
    {
      'CartTest.java':
        'class CartTest {\n  void t(Cart c) {\n    c.clear(new Coupon(), c.toString(), String.valueOf(1));\n  }\n}\n',
      'Cart.java': 'class Cart {}\n',
    },
    ['3 clear Cart', '3 Coupon'],
  ],
])('names that the workspace provably lacks: %#', async (files, expected) => {
  const { references } = openGraph(await takeSnapshot(folder(files).root), 0)
  const lacking = references.unresolvedIn(Object.keys(files)[0])
  expect(
    lacking.map(({ line, name, owner, module }) => `${line} ${name} ${owner?.definition.name ?? module ?? ''}`.trim()),
  ).toEqual(expected)
})
