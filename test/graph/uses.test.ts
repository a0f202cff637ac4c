import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { check } from '../support/uses.js'
import { folder } from '../support/workspace.js'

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
      'function g(all) {\n  return all.vat // maybe\n}',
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
      'class Gift(Cart):\n    def total(self):\n        super().total()  # yes',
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

test('a variable hides an import, however it is declared', async () => {
  const inFunction = (code) => `function f(list) {\n  ${code}\n}`
  await check('lib.ts:target', {
    'lib.ts': 'export function target() {}\n',
    'a.ts': [
      "import { target } from './lib' // yes",
      inFunction('const a = 1, target = 2\n  use(target)'),
      inFunction('use(target)\n  if (list) { var target = 1 }'),
      inFunction('for (const [, { target }] of list) // maybe\n    use(target)'),
      inFunction('try {} catch (target) { use(target) }'),
      inFunction('list.map(target => target)\n  return function target() { target() }'),
      inFunction('{ let target }\n  target() // yes'),
    ].join('\n'),
  })
  await check('lib.target', {
    'lib.py': 'def target(): pass\n',
    'a.py': [
      'from lib import target  # yes',
      'def a(x):\n    match x:\n        case target:\n            return target',
      'def b(x):\n    match x:\n        case [1, *target] | {"k": Box(y=target)}:\n            return target',
      'def c(x):\n    with x as (y, target):\n        return target',
      'def d(x):\n    [target for target in x]\n    return target  # yes',
      'def e(\n    target=target,  # yes\n):\n    return target',
      'class F:\n    target = 1\n    def g(self):\n        return target  # yes',
    ].join('\n'),
  })
  await check('a.go:target', {
    'a.go':
      'package a\nfunc target() {}\nfunc b(x any) {\n\tswitch target := x.(type) {\n\tcase int:\n\t\tuse(target)\n\t}\n\ttarget := target // yes\n\tuse(target)\n}\n',
  })
  await check('src/lib.rs:target', {
    'src/lib.rs':
      'fn target() {}\nfn b(x: X) {\n    if let Some(target) = x { target(); }\n    match x { X { target } => target() }\n    x.map(|target| target());\n    assert!(target()); // yes\n}\n',
  })
})

test('the callers of a constant that is given a function are listed, though a rename leaves them alone', () =>
  check('stripHusk', {
    'husk.ts': 'export function stripHusk() {}\nexport const peel = stripHusk // yes\n',
    'a.ts': "import { peel } from './husk' // maybe\npeel() // maybe\n",
    'b.ts': 'function peel() {}\npeel()\n',
  }))

test('a constructor is used by each construction, and by no other', async () => {
  await check('Trough.__init__', {
    'farm.py': [
      'class Trough:\n    def __init__(self, size): pass',
      'class Deep(Trough):\n    pass',
      'class Wide(Trough):\n    def __init__(self):\n        super().__init__(1)  # yes\n        super().fill()',
      'class Barn(Base):\n    def __init__(self):\n        super().__init__()',
    ].join('\n'),
    'a.py': 'from farm import Trough as T, Wide\nT(40)  # yes\nWide()\nisinstance(x, T)\n',
    'b.py': 'import farm\nfarm.Deep(40)  # yes\n',
  })
  await check('Trough.constructor', {
    'farm.ts':
      'export class Trough {\n  constructor(size) {}\n}\nclass Wide extends Trough {\n  constructor() {\n    super(1) // yes\n  }\n}\nnew Wide()\n',
    'a.ts': "import { Trough } from './farm'\nlet t: Trough\nnew Trough(40) // yes\nt.constructor.name // yes\n",
  })
  await check('Trough.Trough', {
    'Trough.java': 'class Trough {\n  Trough(int size) {}\n}\n',
    'Barn.java': 'class Barn {\n  Trough a;\n  Object b = new Trough(40); // yes\n}\n',
  })
  await check('Trough.__construct', {
    'Trough.php': '<?php\nclass Trough {\n  function __construct($size) {}\n}\nnew Trough(40); // yes\n',
  })
})

test('C#: an attribute without its ending, members by type, and extension methods', async () => {
  await check('SeasonalAttribute', {
    'Seasonal.cs': 'class SeasonalAttribute : Attribute {}\n',
    'Crop.cs': '[Seasonal] // yes\nclass Crop {\n  [Obsolete, Seasonal(1)] // yes\n  bool Seasonal;\n}\n',
  })
  await check('Size.Large', {
    'Size.cs': 'enum Size { Large }\nenum Font { Large }\n',
    'A.cs': 'class A {\n  void Run() {\n    Use(Size.Large); // yes\n    Use(Font.Large);\n  }\n}\n',
  })
  await check('Tax.Of', {
    'Tax.cs': 'class Tax {\n  public int Of() => this.Of(); // yes\n}\nclass Fee {\n  int Of() => Of();\n}\n',
    'A.cs':
      'class A {\n  Tax Rate { get; }\n  void Run(List<Tax> all, Fee fee) {\n    Rate?.Of(); // yes\n    fee.Of();\n    foreach (var t in all) t.Of(); // yes\n  }\n}\n',
  })
  await check('Shout', {
    'A.cs': 'static class A {\n  static void Shout(this string s) {}\n  void B() { "a".Shout(); } // maybe\n}\n',
  })
})

test('Rust: paths, use lists, impl blocks in other files, and macros', () =>
  check('Cart::total', {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs':
      'mod cart;\nmod sums;\npub use cart::{Bill, Cart as Basket};\nfn a(b: &Basket, c: Bill) {\n    b.total(); // yes\n    c.total();\n}\n',
    'src/cart.rs':
      'pub struct Cart;\npub struct Bill;\nimpl Bill {\n    fn total(&self) {}\n}\nimpl Cart {\n    pub fn new() -> Self { Cart }\n}\n',
    'src/sums.rs':
      'impl crate::cart::Cart {\n    pub fn total(&self) {}\n}\n#[cfg(test)]\nmod tests {\n    use crate::cart::*;\n    fn t() {\n        assert!(Cart::new().total()); // yes\n    }\n}\n',
  }))

test('a receiver that is known to be of another type is no use', () =>
  check('Context.pop', {
    'a.py': [
      'class Context:\n    def pop(self): pass',
      'class Other:\n    def pop(self): pass',
      'def f(ctx: Context | None, d: dict[str, int], other: Other, unknown, **kwargs: Context):',
      '    kwargs.pop("a")\n    d.pop()\n    other.pop()\n    seen = []\n    seen.pop()',
      '    ctx.pop()  # yes\n    unknown.pop()  # maybe',
    ].join('\n'),
  }))

test('Java: a method is told from the field of its name', () =>
  check('A.java:3', {
    'A.java': 'class A {\n  int size;\n  int size() {\n    return size;\n  }\n  int a = size(); // yes\n}\n',
  }))

test('TypeScript: a type is told from the value of its name', () =>
  check('a.ts:1', { 'a.ts': 'interface Rate {}\nconst Rate = make()\nlet a: Rate // yes\nuse(Rate)\n' }))

test.each([
  [
    'Store.Load',
    {
      'go.mod': 'module shop\n',
      'store.go': 'package shop\ntype Store interface {\n\tLoad(id int)\n\tSave()\n}\n',
      'disk/a.go':
        'package disk\ntype Disk struct{ saver }\ntype saver struct{}\nfunc (saver) Save() {}\ntype Half struct{}\nfunc (Half) Load(id int) {}\n',
      'disk/b.go': 'package disk\nfunc (d *Disk) Load(id int) {}\ntype Odd struct{ saver }\nfunc (Odd) Load() {}\n',
    },
    { 'Store.Load': ['Disk.Load'], 'Disk.Load': ['Store.Load'], Store: ['Disk'], Disk: ['Store'], 'Half.Load': [] },
  ],
  [
    'TypeScript',
    {
      'a.ts':
        'export interface Store {\n  load(): void\n}\nexport class Disk implements Store {\n  load() {}\n}\nclass Other {\n  load() {}\n}\n',
      'b.ts': "import { Disk } from './a'\nclass Fast extends Disk {\n  load() {}\n}\n",
    },
    { 'Store.load': ['Disk.load', 'Fast.load'], 'Fast.load': ['Store.load', 'Disk.load'], Store: ['Disk', 'Fast'] },
  ],
  [
    'Rust',
    {
      'src/lib.rs':
        'trait Store {\n    fn load(&self);\n}\nstruct Disk;\nimpl Store for Disk {\n    fn load(&self) {}\n}\nstruct Other;\nimpl Other {\n    fn load(&self) {}\n}\n',
    },
    { 'Store::load': ['Disk.load'], 'Disk::load': ['Store.load'], Store: ['Disk'], Disk: ['Store'] },
  ],
  [
    'Java',
    {
      'Store.java': 'interface Store {\n  void load();\n}\n',
      'Disk.java':
        'class Disk implements Store {\n  public void load() {}\n  Store other = new Store() {\n    public void load() {}\n  };\n}\n',
    },
    { 'Store.load': ['Disk.load', 'Disk.other.load'] },
  ],
])('implementations are listed apart from uses: %s', async (_, files, expected) => {
  const workspace = openWorkspace(folder(files).root)
  for (const [name, listed] of Object.entries(expected)) {
    const { implementations, uses } = await workspace.symbol({ name })
    expect(
      implementations.map(({ owner, name: own }) => (owner ? `${owner}.${own}` : own)),
      name,
    ).toEqual(listed)
    if (/\W/.test(name)) expect(uses, name).toEqual([])
  }
})
