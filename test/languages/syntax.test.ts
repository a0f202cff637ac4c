import { describe, expect, it } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { folder } from '../support/workspace.js'
import { describeOutline, parsedOutlineOf } from './outline/support.js'

const outline = (path, ...lines) => describeOutline(parsedOutlineOf(path, lines.join('\n')))

async function definitionsOf(name, path, text) {
  const { definitions } = await openWorkspace(folder({ [path]: text }).root).symbol({ name })
  return definitions.map(({ kind, owner, line_start }) => `${kind} ${owner ?? '-'} ${line_start}`)
}

describe('text that looks like code', () => {
  it.each(['src/*', 'https://example.com/a', "it's `", '"'])('JSX text that holds %s', (text) => {
    const lines = [
      'function Help() {',
      `  return <p>See ${text} {[1].map(() => {`,
      '    return 1',
      '  })}</p>',
      '}',
      'function later() {}',
    ]
    for (const path of ['a.jsx', 'a.js', 'a.tsx'])
      expect(outline(path, ...lines)).toEqual(['function Help 1-5', 'function later 6-6'])
  })

  it.each([
    ['a.ts', ['function a() {', '  if (x) /[}/*]/.test(y)', '}', 'function b() {}']],
    ['a.py', ['def a():', '    return f"{x["#"]}" + (', '1)', 'def b(): pass']],
    ['a.rs', ['fn a() {', '  /* /* } */ } */', '}', 'fn b() {}']],
  ])('in %s', (path, lines) => {
    expect(outline(path, ...lines)).toEqual(['function a 1-3', 'function b 4-4'])
  })
})

it.each([
  ['a.ts', 'let x\n/** Adds. */\n\nexport function add() {}'],
  ['a.rs', 'use x;\n/// Adds.\n\nfn add() {}'],
  ['A.java', 'class A {\n/** Adds. */\n\nvoid add() {}\n}'],
  ['A.cs', 'class A {\n/// <summary>Adds.</summary>\n\nvoid add() {}\n}'],
  ['a.php', '<?php\n/** Adds. */\n\nfunction add() {}'],
  ['a.kt', '\n/** Adds. */\n\nfun add() {}'],
])('a doc comment before a blank line belongs to its definition in %s', (path, text) => {
  expect(parsedOutlineOf(path, text).at(-1)).toMatchObject({ name: 'add', firstLine: 2, lastLine: 4 })
})

it('a licence, or a doc comment above another, belongs to none', () => {
  for (const path of ['a.ts', 'a.php']) {
    expect(outline(path, '/** @license MIT */', '', 'function a() {}')).toEqual(['function a 3-3'])
    expect(outline(path, '/** One. */', '', '/** Two. */', 'function a() {}')).toEqual(['function a 3-4'])
  }
})

it.each([
  ['a.cs', 'enum Size {\n  Small, Large = 2\n}'],
  ['A.java', 'enum Size {\n  Small(1), Large(2) { }\n}'],
  ['a.rs', 'enum Size {\n  Small, Large { by: u8 }\n}'],
  ['a.ts', 'export enum Size {\n  Small, Large = 2\n}'],
  ['a.py', 'class Size(Enum):\n  Large = 2\n'],
  ['a.c', 'enum Size {\n  Small, Large = 1 << 2, /* big */\n};'],
  ['a.h', 'typedef enum {\n  Small, Large\n} Size;'],
  ['a.cc', 'enum class Size : char {\n  Small, Large };'],
  ['a.php', '<?php enum Size: int {\n  case Large = 2;\n}'],
  ['a.kt', 'enum class Size {\n  Small, Large(2);\n}'],
  ['a.swift', 'enum Size {\n  case Small, Large(Int)\n}'],
  ['a.dart', 'enum Size {\n  Small, Large\n}'],
  ['a.proto', 'enum Size {\n  Large = 2;\n}'],
])("an enum's member in %s is a definition, and no part of the outline", async (path, text) => {
  expect(await definitionsOf('Large', path, text)).toEqual(['enum_member Size 2'])
  expect(parsedOutlineOf(path, text).map(({ name }) => name)).toEqual(['Size'])
})

it.each([
  ['shutGate', 'a.ts', 'export const { openGate, shutGate } = makeLatch()', 'value - 1'],
  ['shutGate', 'a.js', 'export const [\n  openGate, { shut: shutGate = 1 }] = makeLatch()', 'value - 1'],
  ['shutGate', 'a.js', 'export const openGate = 1, shutGate = () => 2', 'function - 1'],
  ['shut_gate', 'a.py', 'open_gate, shut_gate = make_latch()', 'value - 1'],
  ['shutGate', 'a.go', 'package a\nvar openGate, shutGate = makeLatch()', 'value - 2'],
  [
    'addItem',
    'a.ts',
    'export const useCart = create((set) => ({\n  addItem: (item) => set(item),\n}))',
    'function useCart 2',
  ],
  ['addItem', 'a.ts', 'const slice = createSlice({ reducers: {\n  addItem(state) {},\n} })', 'function slice 2'],
  ['addItem', 'a.js', 'export const cart = Object.freeze({\n  addItem() {},\n})', 'function cart 2'],
  ['addItem', 'a.js', 'function make() {\n  return store({ addItem() {} })\n}', 'function make 2'],
  ['total', 'a.go', 'package a\ntype Cart struct {\n\tsize, total int\n}', 'field Cart 3'],
  ['total', 'a.py', 'class Cart:\n  def __init__(self):\n    self.total = 0', 'field Cart 3'],
  ['total', 'a.ts', 'class Cart {\n  constructor(private total: number) {}\n}', 'field Cart 2'],
])('%s is defined in %s by %j', async (name, path, text, expected) => {
  expect(await definitionsOf(name, path, text)).toEqual([expected])
})

it.each([
  ['a.ts', ['function a() {', '  call(1,', '}', 'function b() {', '}']],
  ['a.go', ['func a() {', '\tif x {', '}', 'func b() {', '}']],
  ['a.rs', ['fn a() {', '    let = ;', '}', 'fn b() {', '}']],
])('a syntax error in %s hides no other definition', (path, lines) => {
  expect(outline(path, ...lines).at(-1)).toBe('function b 4-5')
})

it('a text that exhausts the parser is read by patterns, and the next is parsed again', () => {
  expect(outline('a.py', 'def a(): pass', ...Array(30).fill('/*'.repeat(1000)))).toEqual(['function a 1-1'])
  expect(outline('b.py', 'a, b = 1, 2')).toEqual(['value a 1-1'])
})
