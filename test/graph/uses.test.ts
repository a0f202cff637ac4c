import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { folder } from '../support/workspace.js'

/** A line that ends in `yes` must be a certain use, one in `maybe` an uncertain one, and no other line a use in code. */
async function check(name: string, files: Record<string, string>) {
  const { uses, status } = await openWorkspace(folder(files).root).symbol({ name })
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text.split('\n').flatMap(
      (line, at) =>
        /(?:\/\/|#) (yes|maybe)$/
          .exec(line)
          ?.slice(1)
          .map((mark) => `${path}:${at + 1} ${mark}`) ?? [],
    ),
  )
  const found = uses.flatMap(({ source_path, line, kind, certain }) =>
    kind === 'text' ? [] : `${source_path}:${line} ${certain ? 'yes' : 'maybe'}`,
  )
  expect({ status, uses: found.sort() }).toEqual({ status: 'found', uses: marked.sort() })
}

test('TypeScript: through re-exports, aliases, namespaces and workspace packages, past namesakes', () =>
  check('packages/tax/src/vat.ts:vat', {
    'package.json': '{"workspaces": ["packages/*"]}',
    'packages/tax/package.json': '{"name": "@shop/tax", "main": "dist/index.js"}',
    'packages/tax/src/vat.ts': 'export function vat(n: number): number\nexport function vat(n) {\n  return n\n}\n',
    'packages/tax/src/index.ts': "export * from './vat.js'\nexport { vat as levy } from './vat.js' // yes\n",
    'app/a.ts': [
      "import { vat as tax } from '@shop/tax' // yes",
      "import * as all from '@shop/tax'",
      'tax(1) // yes',
      'all.vat(2) // yes',
      'const label = `due: $' + '{all.vat(3)}` // yes',
      'const f = (vat: number) => vat + 1',
      'const o = { vat: 1 }',
      'function g(all) {\n  return all.vat\n}',
    ].join('\n'),
    'app/b.ts': "import { levy } from '@shop/tax' // yes\nlevy(1) // yes\n",
    'app/c.ts': "import { vat } from 'elsewhere'\nvat(1)\n",
    'app/d.ts': 'function vat() {}\nvat()\n',
    'app/e.js': "const { vat } = require('@shop/tax') // yes\nvat(1) // yes\n",
  }))

test('JavaScript: a default export, or the whole of a module, under any name', async () => {
  await check('round', {
    'money.js': 'export default function round() {}\n',
    'a.js': "import tidy from './money.js' // yes\ntidy() // yes\n",
  })
  await check('round', {
    'money.js': 'function round() {}\nmodule.exports = round // yes\n',
    'a.js': "const tidy = require('./money') // yes\ntidy() // yes\n",
  })
})

test('TypeScript: a method, by the type of its receiver', () =>
  check('Cart.total', {
    'cart.ts':
      'export class Cart {\n  total() {}\n  show() {\n    this.total() // yes\n  }\n}\nexport const open = (): Cart => new Cart()\n',
    'a.ts': [
      "import { Cart, open } from './cart'",
      'class Bill {\n  total() {}\n}',
      'class Gift extends Cart {}',
      'function f(cart: Cart, bill: Bill, other) {',
      '  cart.total() // yes',
      '  bill.total()',
      '  other.total() // maybe',
      '  open().total() // yes',
      '  const gift = new Gift()',
      '  gift?.total() // yes',
      '}',
    ].join('\n'),
  }))

test('Python: modules, packages, scopes and keyword arguments', () =>
  check('tax.vat', {
    'shop/__init__.py': 'from .tax import vat  # yes\n',
    'shop/tax.py': 'def vat(n):\n    return n\n',
    'a.py': [
      'import shop.tax as t',
      'import shop',
      'from shop import vat as levy  # yes',
      't.vat(1)  # yes',
      'shop.tax.vat(1)  # yes',
      'print(f"{shop.vat(1)}")  # yes',
      'levy(1)  # yes',
    ].join('\n'),
    'b.py': 'from shop import *\ndef f(vat):\n    return vat\ndef g():\n    h(vat=1)\n    return vat(1)  # yes\n',
    'd.py': 'def g():\n    from shop.tax import vat as f  # yes\n    print(f"a")\n    f()  # yes\ndef h():\n    f()\n',
    'c.py': 'def vat(): pass\nvat()\n',
  }))

test('Python: a method through self, a field and an override', () =>
  check('Cart.total', {
    'a.py': [
      'class Cart:\n    def total(self): pass',
      'class Gift(Cart):\n    def total(self):  # maybe\n        super().total()  # yes',
      'class Till:\n    def __init__(self):\n        self.cart = Cart()',
      '    def total(self):\n        self.cart.total()  # yes\n        self.total()',
    ].join('\n'),
  }))

test('Go: packages, aliases, shadowing, fields and embedded types', async () => {
  const files = (a: string, b: string) => ({
    'go.mod': 'module example.com/shop\n',
    'tax/rate.go': 'package tax\n\ntype Rate struct{}\n\nfunc New() *Rate { return nil }\n',
    'tax/apply.go': `package tax\n\nfunc (r *Rate) Apply() {}\n\nfunc use() {\n\tNew()${a}\n}\n`,
    'main.go': [
      'package main\n\nimport (\n\t"errors"\n\tt "example.com/shop/tax"\n)',
      'type till struct {\n\t*t.Rate\n\tNew bool\n}',
      'func main() {',
      `\tr := t.New()${a}`,
      `\tr.Apply()${b}`,
      '\terrors.New("")',
      '\tx := till{New: true}',
      `\tx.Apply()${b}`,
      '}',
    ].join('\n'),
  })
  await check('tax.New', files(' // yes', ''))
  await check('Rate::Apply', files('', ' // yes'))
})

test('other languages answer too, and say where they cannot tell', async () => {
  await check('Tax.of', {
    'Tax.java': 'class Tax {\n  Tax of() {}\n}\n',
    'Fee.java': 'class Fee {\n  Fee of() {}\n}\n',
    'Till.java':
      'class Till {\n  void run(Tax tax, Fee fee) {\n    tax.of(); // yes\n    fee.of();\n    all[0].of(); // maybe\n  }\n}\n',
  })
  await check('vat', { 'tax.rb': 'def vat\nend\n', 'a.rb': 'order.vat # maybe\n' })
})
