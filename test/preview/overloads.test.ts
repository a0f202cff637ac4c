import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { repository } from '../support/workspace.js'

/** The warnings after one replacement in the first file, and the lines that `impact` lists for what was removed. */
async function after(files: Record<string, string>, from: string | RegExp, to = '') {
  const [[path, text]] = Object.entries(files)
  const workspace = repository(files)
  if (from === '') workspace.git('rm', '-q', path)
  else workspace.write({ [path]: text.replace(from, to) })
  const { diagnostics, bundle } = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
  return {
    warnings: diagnostics.flatMap(({ reason, message }) =>
      reason === 'removed_name_still_used' ? message.replace(/.* still /, '') : [],
    ),
    lines: bundle.impact.flatMap(({ change, uses }) => (change === 'removed' ? uses.map(({ line }) => line) : [])),
  }
}

const members = (...heads: string[]) => heads.map((head) => `  ${head} {\n  }\n`).join('')
const java = (heads: string[], ...calls: string[]) => ({
  'Cart.java': `class Cart {\n${members(...heads)}}\n`,
  'Item.java': 'class Item {}\n',
  'Book.java': 'class Book extends Item {}\n',
  'Shop.java': `class Shop { void buy(Cart cart, Item item, Book book, String name, Outside other) {\n${calls.join(';\n')};\n} }\n`,
})

test.each([
  ['Item a, int b', 'Item a', ['cart.add(item)', 'cart.add(item, size(1, 2))', 'cart.add(new Item(1, ","))'], [3]],
  ['String a', 'int a', ['cart.add(1)', 'cart.add("a, b")', 'cart.add(name)'], [3, 4]],
  ['Item a', 'String a', ['cart.add(name)', 'cart.add(book)'], [3]],
  ['Map<String, Item> a', '', ['cart.add()', 'cart.add(new HashMap<String, Item>())'], [3]],
  ['int... a', 'int a', ['cart.add(1)', 'cart.add(1, 2)', 'cart.add()'], [3, 4]],
])('Java loses add(%s) and keeps add(%s)', async (lost, kept, calls, lines) => {
  const files = java([`void add(${lost})`, `void add(${kept})`], ...calls)
  const expected = { warnings: [`used at Shop.java:${lines[0]}.`], lines }
  expect(await after(files, 'add', 'put')).toEqual(expected)
  expect(await after(files, /.*add.*\n.*\n/)).toEqual(expected)
})

test.each([
  ['Item a, int b', 'Item a', 'cart.add(item)'],
  ['String a', 'Object a', 'cart.add(other.any())'],
  ['int a', 'long a', 'cart.add(1)'],
  ['Book a', 'Item a', 'cart.add(book)'],
  ['String a', 'String... a', 'cart.add(name)'],
  ['Item a, int b', 'Item a', 'cart.add(item); new java.util.ArrayList<Item>().add(0, item)'],
])('no warning where add(%s) goes and add(%s) accepts %s', async (lost, kept, call) => {
  const files = java([`void add(${lost})`, `void add(${kept})`], call)
  expect(await after(files, 'add', 'put')).toEqual({ warnings: [], lines: [] })
})

test('a call whose argument has no known type is listed, without a warning', async () => {
  const files = java(['void add(String a)', 'void add(int a)'], 'cart.add(other.any())')
  expect(await after(files, 'add', 'put')).toEqual({ warnings: [], lines: [2] })
})

test('a constructor is an overload too', async () => {
  const files = java(['Cart(int size)', 'Cart()'], 'new Cart()', 'new Cart(3)')
  expect(await after(files, /.*size.*\n.*\n/)).toEqual({ warnings: ['used at Shop.java:3.'], lines: [3] })
})

test('the overloads of a base class count', async () => {
  const files = (base: string) => ({
    ...java([], 'cart.add(1, 2)'),
    'Cart.java': `class Cart extends Base {\n${members('void add(int a, int b)')}}\n`,
    'Base.java': `class Base {\n${members(`void add(${base})`)}}\n`,
  })
  expect((await after(files('int a'), 'add', 'put')).warnings).toEqual(['used at Shop.java:2.'])
  expect((await after(files('long a, long b'), 'add', 'put')).warnings).toEqual([])
})

test('an overload that is renamed in an interface leaves only its own implementation behind', async () => {
  const files = {
    'Bag.java': 'interface Bag {\n  void add(int a, int b);\n  void add(int a);\n}\n',
    'Cart.java': `class Cart implements Bag {\n${members('@Override public void add(int a)', '@Override public void add(int a, int b)')}}\n`,
  }
  expect((await after(files, 'add', 'put')).lines).toEqual([4])
})

test('C# has optional, named and type arguments, extension methods and partial classes', async () => {
  const files = {
    'Db.cs': `public static partial class Db {\n${members(
      'public static void Query<T>(this Link link, string sql, int limit = 0)',
      'public static void Query(this Link link, string sql, bool buffered = true)',
    )}}\n`,
    'Db.More.cs': `public static partial class Db {\n${members('public static void Query<T>(this Link link, int id)')}}\n`,
    'Link.cs': 'public class Link {}\n',
    'Shop.cs':
      'class Shop { void Buy(Link link) {\nlink.Query("a");\nlink.Query<int>("a");\nlink.Query<int>(1);\nDb.Query(link, "a", buffered: false);\nlink.Query<int>("a", limit: 2);\n} }\n',
  }
  expect(await after(files, 'Query', 'Fetch')).toEqual({
    warnings: [expect.stringContaining('used at Shop.cs:3')],
    lines: [3, 6],
  })
})

test('Kotlin has default values and a function after the parentheses', async () => {
  const files = {
    'Cart.kt': members(
      'fun addItem(id: Int, count: Int, note: String)',
      'fun addItem(id: Int, count: Int = 1, done: () -> Unit = {})',
    ).replaceAll('  ', ''),
    'Shop.kt': 'fun buy() {\naddItem(1)\naddItem(1, 2, note = "a")\naddItem(1) { }\n}\n',
  }
  expect(await after(files, 'addItem', 'putItem')).toEqual({ warnings: ['used at Shop.kt:3.'], lines: [3] })
})

const SHARED = {
  java: {
    'Cart.java': 'class Cart {\n  int total;\n  int total() {\n    return 1;\n  }\n}\n',
    'Shop.java': 'class Shop { void buy(Cart cart) {\nint total = cart.total();\nuse(cart.total);\n} }\n',
  },
  rust: {
    'src/lib.rs':
      'mod shop;\npub struct Cart {\n    pub total: u32,\n}\nimpl Cart {\n    pub fn total(&self) -> u32 {\n        1\n    }\n}\n',
    'src/shop.rs': 'fn buy(cart: crate::Cart) {\nlet total = cart.total();\nshow(cart.total);\n}\n',
    'Cargo.toml': '[package]\nname = "shop"\n',
  },
}

test.each(Object.entries(SHARED))('in %s, a method and a field of one name are told apart', async (_, files) => {
  const user = Object.keys(files)[1]
  expect(await after(files, 'total(', 'sum(')).toEqual({ warnings: [`used at ${user}:2.`], lines: [2] })
  expect(await after(files, 'total', 'sum')).toEqual({ warnings: [`used at ${user}:3.`], lines: [3] })
})

test.each([
  ['Shop/Cart.cs', 'namespace Shop;\n[Audited]\nclass Cart {}\n'],
  ['Shop/Orders/Cart.cs', 'namespace Shop.Orders;\n[Serializable, Audited("a")]\nclass Cart {}\n'],
  ['App/Cart.cs', 'using Shop;\nnamespace App { class Cart { [return: Audited] int A() => 1; } }\n'],
  ['App/Cart.cs', 'namespace App;\n[Shop.Audited]\nclass Cart {}\n'],
])('a C# attribute is used without its suffix in %s: %j', async (path, text) => {
  const files = {
    'Shop/AuditedAttribute.cs': 'namespace Shop;\npublic class AuditedAttribute : System.Attribute {}\n',
    [path]: text,
  }
  const expected = { warnings: [expect.stringContaining(`used at ${path}:2.`)], lines: [2] }
  expect(await after(files, 'Audited', 'Logged')).toEqual(expected)
  expect(await after(files, '')).toEqual(expected)
})
