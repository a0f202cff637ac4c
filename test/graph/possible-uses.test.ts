// A line is left out only where it is known to lead to another definition.
import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { check } from '../support/uses.js'
import { folder, repository } from '../support/workspace.js'

const lines = (...all: string[]) => `${all.join('\n')}\n`

/** Checks the marked lines, then renames the definition in the first file and expects a warning that lists them. */
async function checkWithRename(name: string, files: Record<string, string>) {
  await check(name, files)
  const word = name.split(/\W/).at(-1)
  const [[path, text]] = Object.entries(files)
  const workspace = repository(files)
  workspace.write({ [path]: text.replace(new RegExp(`\\b${word}\\b`), 'renamed') })
  const preview = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
  const { uses } = preview.bundle.impact.find((each) => each.name === word)
  const marked = Object.entries(files).flatMap(([file, content]) =>
    content.split('\n').flatMap((line, at) => (/ (?:yes|maybe)(?: -->)?$/.test(line) ? `${file}:${at + 1}` : [])),
  )
  expect(uses.map(({ source_path, line }) => `${source_path}:${line}`)).toEqual(expect.arrayContaining(marked))
  expect(JSON.stringify(preview)).toContain('removed_name_still_used')
}

describe('a receiver whose type lacks the member', () => {
  test('Python', () =>
    checkWithRename('Money.cents', {
      'money.py': 'class Money:\n    def cents(self): pass\n',
      'a.py': lines(
        'from typing import Any, Iterable, TypeVar, cast',
        'from flask import g',
        'from money import Money',
        'T = TypeVar("T")',
        'class Empty:\n    pass',
        'def same(other: object):\n    return isinstance(other, Money) and other.cents() == 1  # maybe',
        'def caught():\n    try: pass\n    except Exception as e:\n        e.cents()  # maybe',
        'def loose(a: Any, b: T, c: Iterable[int], d: Empty, e: str):',
        '    a.cents()  # maybe\n    b.cents()  # maybe\n    c.cents()  # maybe\n    d.cents()  # maybe',
        '    cast(Any, a).cents()  # maybe\n    g.price.cents()  # maybe',
        '    if isinstance(e, Money):\n        e.cents()  # maybe',
        'class Query:\n    def clone(self):\n        obj = Empty()\n        obj.__class__ = Money\n        return obj',
        '    def run(self):\n        clone = self.clone()\n        clone.cents()  # maybe',
        'class Mixin:\n    def show(self):\n        self.cents()  # maybe',
      ),
    }))

  test('TypeScript', () =>
    checkWithRename('Money.cents', {
      'money.ts': 'export class Money {\n  cents() {}\n}\n',
      'a.ts': lines(
        "import type { Ref, Thing } from 'elsewhere'",
        "import { Money } from './money'",
        'class Base {}',
        'function f(a: Base, b: Thing, c: Ref<Money>, d: Error, e: string[], s: string) {',
        '  if (a instanceof Money) a.cents() // maybe',
        '  if (isMoney(b)) b.cents() // maybe',
        '  c.value.cents() // maybe',
        '  assertMoney(d), d.cents() // maybe',
        '  e.cents() // maybe',
        '  ;(b as Thing).cents() // maybe',
        '  ;(<Money>a).cents() // maybe',
        '  b.cents = () => 1 // maybe',
        '}',
        'function g(all: string[] | Money[]) {',
        '  for (const each of all) each.cents() // yes',
        '}',
      ),
    }))

  test.each([
    [
      'Money.cents',
      'Money.java',
      'class Money extends Base {\n  int cents() {}\n}\n',
      'import java.util.Map;\nclass Base {}\nclass A {\n  void f(Object o, Base b, Pair<Money> p) {\n    if (o instanceof Money m) m.cents(); // yes\n    ((Money) o).cents(); // yes\n    b.cents(); // maybe\n    p.first.cents(); // maybe\n  }\n}\n',
    ],
    [
      'Money.Cents',
      'Money.cs',
      'class Money {\n  public int Cents => 1;\n}\n',
      'class A {\n  void F(object o, Lazy<Money> l, dynamic d) {\n    Use((o as Money).Cents); // yes\n    Use(l.Value.Cents); // maybe\n    Use(d.Cents); // maybe\n    Use(o is Money { Cents: 1 }); // maybe\n  }\n}\n',
    ],
    [
      'Money.Cents',
      'money.go',
      'package a\ntype Money struct{}\nfunc (Money) Cents() {}\n',
      'package a\nimport "x.org/box"\nfunc f(o any, b box.Of[Money]) {\n\to.(Money).Cents() // yes\n\tb.Value.Cents() // maybe\n\tbox.Get[Money]().Cents() // maybe\n\tbox.First(all).Cents() // maybe\n}\n',
    ],
    [
      'Money::cents',
      'money.rs',
      'pub struct Money;\nimpl Money {\n    fn cents(&self) {}\n}\n',
      'use std::sync::MutexGuard;\nstruct Purse;\nfn f(g: MutexGuard<Money>, p: Purse) {\n    g.cents(); // maybe\n    p.cents(); // maybe\n}\n',
    ],
  ])('%s in %s', (name, path, home, user) => checkWithRename(name, { [path]: home, [path.replace(/\w+/, 'A')]: user }))
})

describe('a receiver that has a namesake, but may hold another value', () => {
  test('Python', () =>
    check('Cart.total', {
      'a.py': lines(
        'from typing import Protocol',
        'class Cart:\n    def total(self): pass',
        'class Bill:\n    def total(self): pass',
        'class Priced(Protocol):\n    def total(self): ...',
        'class Till:\n    def __init__(self):\n        self.open = Bill()\n        self.all = {}',
        '    def make(self):\n        return Bill()',
        '    def run(self, sure: Bill, narrowed: Bill, priced: Priced):',
        '        self.open.total()  # maybe\n        self.all.total()  # maybe\n        self.make().total()  # maybe',
        '        sure.total()\n        priced.total()  # maybe',
        '        if isinstance(narrowed, Cart):\n            narrowed.total()  # maybe',
        'current = Bill()',
        'def swap():\n    global current\n    current = Cart()',
        'current.total()  # maybe',
      ),
    }))

  test('JavaScript', () =>
    check('Cart.total', {
      'a.js': lines(
        'class Cart {\n  total() {}\n}\nclass Bill {\n  total() {}\n}',
        'let a = new Bill()\nlet b = new Bill()\na = new Cart()',
        'a.total() // maybe\nb.total()',
        'const f = (c = new Bill()) => c.total() // maybe',
      ),
    }))
})

test('Python: a field may be assigned in a pattern, and is reached through other fields', () =>
  check('Range.low', {
    'a.py': lines(
      'class Range:\n    def __init__(self):\n        self.high, self.low = 1, 0',
      'class Axis:\n    span: Range\n    low = 0',
      'class Plot:\n    axis: Axis\n    def draw(self):\n        self.axis.span.low  # yes\n        self.axis.low',
    ),
  }))

test('a function is used by way of an import that is not resolved, or of a module that is a value', async () => {
  await check('src/tax.ts:vat', {
    'src/tax.ts': 'export function vat() {}\n',
    'a.ts': "import { vat } from '@shop/tax' // maybe\nvat() // maybe\n",
    'b.ts': "import { vat } from '#all' // maybe\n",
    'c.ts': 'export const f = (module) => module.vat() // maybe\nJSON.vat()\n',
  })
  await checkWithRename('tax.vat', {
    'tax.py': 'def vat(): pass\n',
    'a.py': 'import importlib\nimportlib.import_module(NAME).vat()  # maybe\n',
  })
  await check('fast.vat', {
    'fast.py': 'def vat(): pass\n',
    'slow.py': 'def vat(): pass\n',
    'a.py': 'try:\n    from fast import vat  # yes\nexcept ImportError:\n    from slow import vat\nvat()  # maybe\n',
  })
})

test('a module that the build of a workspace package makes may offer any definition', async () => {
  const files = (type: string, member: string) => ({
    'package.json': '{"name": "shop", "exports": {"./api": "./dist/api.js"}}',
    'src/stores.ts': 'export interface Store {\n  load(): void\n}\n',
    'test/a.ts': `import { Store as Kept } from 'shop/api'${type}\nclass Disk implements Kept {${type}\n  load() {}${member}\n}\n`,
  })
  await check('Store', files(' // maybe', ''))
  await check('Store.load', files('', ' // maybe'))
})

test('removing a function with a plain name raises no warning for the members of unknown values', async () => {
  const workspace = repository({ 'tax.py': 'def get(): pass\ndef keep(): pass\n', 'a.py': 'def f(d):\n    d.get(1)\n' })
  workspace.write({ 'tax.py': 'def keep(): pass\n' })
  const preview = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
  expect(JSON.stringify(preview)).not.toContain('removed_name_still_used')
})

describe('a pytest fixture', () => {
  const FIXTURE = 'import pytest\n@pytest.fixture\ndef db(): pass\n'

  test('is used by the tests and fixtures in its scope that ask for it', () =>
    checkWithRename('tests/conftest.py:db', {
      'tests/conftest.py': `${FIXTURE}@pytest.fixture(scope="session")\ndef user(db): pass  # yes\n`,
      'tests/unit/test_a.py': lines(
        'import pytest',
        'pytestmark = pytest.mark.usefixtures("db")  # yes',
        'async def test_a(\n    db: Database,  # yes\n):\n    db.save()',
        'class TestB:\n    def test_b(self, *, db): pass  # yes',
        '@pytest.mark.usefixtures("user", "db")  # yes\ndef test_c(request):\n    request.getfixturevalue("db")  # yes',
        '@pytest.mark.parametrize("db", [1])\ndef test_d(db): pass',
        'def helper(db): pass',
      ),
      'tests/test_own.py': 'import pytest\n@pytest.fixture\ndef db(db): pass  # yes\ndef test_a(db): pass\n',
      'other/conftest.py': FIXTURE,
      'other/test_a.py': 'def test_a(db): pass\n',
    }))

  test('may come from a plugin, a class or an import', async () => {
    await checkWithRename('db', { 'plugin.py': FIXTURE, 'test_a.py': 'def test_a(db): pass  # maybe\n' })
    await check('db', {
      'plugin.py': FIXTURE,
      'test_a.py': 'from plugin import db  # yes\ndef test_a(db): pass  # yes\n',
    })
    await checkWithRename('Base.db', {
      'base.py': 'class Base:\n    @fixture\n    def db(self): pass\n',
      'test_a.py': 'from base import Base\nclass TestA(Base):\n    def test_a(self, db): pass  # yes\n',
    })
    await check('db', { 'plain.py': 'def db(): pass\n', 'test_a.py': 'def test_a(db): pass\n' })
  })

  test('goes by the name that its decorator gives', async () => {
    const files = (mark: string) => ({
      'conftest.py': 'import pytest\n@pytest.fixture(name="db")\ndef make_db(): pass\n',
      'test_a.py': `def test_a(db): pass  # ${mark}\n`,
    })
    await checkWithRename('db', files('yes'))
    await check('make_db', files('maybe'))
  })
})

describe('the expressions of a template are code', () => {
  const COOP = 'export class Coop {\n  shut() {}\n}\n'
  const SCRIPT = "import { Coop } from './coop'\nconst coop = new Coop()\nconst other = new Coop()"

  test.each([
    [
      'a.svelte',
      `<script>\n${SCRIPT}\n</script>`,
      '<button onclick={() => coop.shut()}>shut</button> <!-- yes -->',
      '<p title="it\'s {f({ a: "}" }, coop.shut())}">it\'s</p> <!-- yes -->',
      '{#each all as other}{other.shut()}{/each} <!-- maybe -->',
      '<p use:coop.shut /> <!-- yes -->',
      '<p title="coop.shut()">{"coop.shut()"} coop.shut()</p><!-- {coop.shut()} -->',
      '<style>p { a: b.shut }</style>',
    ],
    [
      'a.vue',
      `<script setup>\n${SCRIPT}\n</script>\n<template>`,
      '<button @click.stop="coop.shut()">shut</button> <!-- yes -->',
      "<p v-if='coop.shut' /> <!-- yes -->",
      `<p>{{ \`at //\${coop.shut()}\` }}</p> <!-- yes -->`,
      '<p v-for="other in all" :key="other.shut()" /> <!-- maybe -->',
      '<p title="coop.shut()" :a="\'coop.shut()\'">{ coop.shut() }</p></template>',
    ],
    [
      'a.astro',
      `---\n${SCRIPT}\n---`,
      "{all.map((each) => <li>it's {coop.shut()} isn't it</li>)} <!-- yes -->",
      '{all.map((other) => other.shut())} <!-- maybe -->',
    ],
  ])('%s', (path, ...markup) => checkWithRename('Coop.shut', { 'coop.ts': COOP, [path]: lines(...markup) }))

  test('and so are the tags of components, and the methods of a Vue component', async () => {
    await check('Hatch', {
      'hatch.ts': 'export function Hatch() {}\n',
      'a.svelte': "<script>\nimport { Hatch } from './hatch' // yes\n</script>\n<Hatch /> <!-- yes -->\n",
    })
    await checkWithRename('shut', {
      'a.vue':
        '<script>\nexport default {\n  methods: {\n    shut() {},\n  },\n}\n</script>\n<a @click="shut" /> <!-- maybe -->\n',
    })
  })
})

test.each([
  ['test_a.py', 'def test_a():\n    def inner(): pass\n    inner()  # yes\ndef test_b(x):\n    x.inner()\n'],
  ['a.test.ts', "test('a', () => {\n  function inner() {}\n  inner() // yes\n})\n"],
  ['a.test.js', "it('a', () => {\n  const inner = () => {}\n  inner() // yes\n})\n"],
  ['tests/a.rs', '#[test]\nfn a() {\n    fn inner() {}\n    inner(); // yes\n}\n'],
  ['ATests.cs', 'class A {\n  [Fact] void B() {\n    void inner() {}\n    inner(); // yes\n  }\n}\n'],
  ['a_test.go', 'package a\nfunc TestA(t *testing.T) {\n\tinner := func() {}\n\tinner() // yes\n}\n'],
])('a function inside a test is a definition: %s', (path, text) => check('inner', { [path]: text }))

describe('syntax that the grammar rejects', () => {
  test.each(['Shout', 'IsBlank'])('a C# extension block defines %s', (name) =>
    checkWithRename(name, {
      'Words.cs': lines(
        'static class Words {\n  extension(string s) {',
        '    public string Shout() => s;\n    public bool IsBlank => true;',
        '  }\n}',
      ),
      'A.cs': `class A {\n  void F(string s) {\n    Use(s.${name}${name === 'Shout' ? '()' : ''}); // maybe\n  }\n}\n`,
    }),
  )

  const java = (code) => `class A {\n${code}\n  int after() {}\n}`
  const cs = (code) => `class A {\n${code}\n  int after() => 1;\n}`
  const ts = (code) => `${code}\nexport function after() {}`
  const HOMES = {
    ts: 'export function used() {}',
    tsx: 'export function used() {}',
    py: 'def used(): pass',
    go: 'package a\nfunc used() {}',
    rs: 'pub fn used() {}',
    java: 'class Home {\n  static int used() {}\n}',
    cs: 'class Home {\n  static int used() => 1;\n}',
  }

  test.each([
    ['ts', ts("import defer * as home from './Home'\nconst made = () => home.used()")],
    ['ts', ts("export { used } from './Home' with { type: 'js' }\nconst made = 1")],
    ['ts', ts('class A {\n  static accessor made = used()\n}')],
    ['ts', ts('function made() {\n  for (using a of used()) {}\n}')],
    ['ts', ts("let made: import('./Home').used[]")],
    ['tsx', ts('const made = () => <p>a & b {used()}</p>')],
    ['py', 'def made[T = used](a: T): pass\ndef after(): pass'],
    ['py', 'class made[T = int]:\n    a = used()\ndef after(): pass'],
    ['go', 'package a\nvar made = new(used())\nfunc after() {}'],
    ['go', 'package a\nfunc (a A) made[T any](t T) { used() }\nfunc after() {}'],
    ['rs', 'unsafe extern "C" {\n    pub safe fn made(a: [u8; used()]);\n}\nfn after() {}'],
    ['rs', 'fn made(a: A) {\n    let A { #[cfg(x)] b, .. } = used();\n}\nfn after() {}'],
    ['java', java('  int made(Object o) { return switch (o) {\n    case Outer.Rec(int a) -> Home.used();\n  }; }')],
    ['java', `import module java.base;\n${java('  int made() { return Home.used(); }')}`],
    ['java', java('  A() {\n    Home.used();\n    super();\n  }\n  int made;')],
    ['cs', cs('  int[] made() => Home.used([]);')],
    ['cs', cs('  int made(params ReadOnlySpan<int> a) => Home.used();')],
    ['cs', cs('  void made(A a) { a?.B = Home.used(); }')],
    ['cs', cs('  void made() { Try((a, out b) => Home.used()); }')],
    ['cs', cs('#if X\n  int made(int a)\n#else\n  int made()\n#endif\n  { return Home.used(); }')],
    [
      'cs',
      'static class A {\n  extension<T>(List<T>) {\n    static int made => Home.used();\n  }\n  int after() => 1;\n}',
    ],
  ])('hides no use and no definition: %s %j', async (extension, text) => {
    const path = `A.${extension}`
    const workspace = openWorkspace(folder({ [`Home.${extension}`]: HOMES[extension], [path]: `${text}\n` }).root)
    const [used, made, after] = (await workspace.symbols({ names: ['used', 'made', 'after'] })).results
    const line = text.split('\n').findIndex((each) => each.includes('used')) + 1
    expect(used.uses.filter(({ kind }) => kind !== 'text')).toMatchObject([{ source_path: path, line }])
    for (const { name, status, diagnostics } of [made, after])
      if (status !== 'found')
        expect(diagnostics, name).toMatchObject([{ reason: 'answer_incomplete', source_path: path }])
  })

  test('leaves the definitions after generic call signatures certain', () =>
    check('Later', {
      'a.ts': lines(
        'interface Each {',
        '  <T extends any[] | [any]>(cases: ReadonlyArray<T>): Made<T>',
        '  <T extends ReadonlyArray<any>>(cases: ReadonlyArray<T>): Made<\n    Args<T>\n  >',
        '  <T>(cases: T[]): Made<T[]>\n}',
        'export interface Later {}',
      ),
      'b.ts': "import type { Later } from './a' // yes\n",
    }))

  test('is named where it may hide a definition', async () => {
    const workspace = openWorkspace(folder({ 'a.py': 'x = 1\n$ proc made(a) ?\n' }).root)
    const { diagnostics } = await workspace.symbol({ name: 'made' })
    expect(diagnostics).toMatchObject([{ reason: 'answer_incomplete', message: expect.stringContaining('a.py:2') }])
  })
})
