import { describe, expect, it } from 'vitest'
import { LANGUAGES } from '../../../src/languages/index.js'
import { parseOutline } from '../../../src/languages/outline/parse.js'
import { sketchOutline } from '../../../src/languages/outline/sketch.js'
import { loadParser } from '../../../src/languages/outline/tree-sitter.js'
import { describeOutline, SAMPLES } from './support.js'

/** The sketch ends this method at its second line, which is at the margin. The parser reads all three. */
const method = (name) => `    def ${name}(self):\n        return (1\n+ 2)\n`
const outline = async (text, focus?) => describeOutline(await parseOutline('a.py', text, focus))

it.each(LANGUAGES)('loads the grammar of $id', async ({ grammar }) => {
  const withTree = await loadParser(grammar.name)
  expect(withTree('', (root) => root.hasError)).toBe(false)
})

it('finds the end that the sketch misses', async () => {
  const text = `class A:\n${method('a')}`
  expect(describeOutline(sketchOutline('a.py', text))).toEqual(['container A 1-3', 'function A > a 2-3'])
  expect(await outline(text)).toEqual(['container A 1-4', 'function A > a 2-4'])
})

it('uses the sketch for a document, a minified file and a broken one', async () => {
  expect(describeOutline(await parseOutline('a.md', '# A'))).toEqual(['section A 1-1'])
  expect(await outline(`def a(): return ${'1+'.repeat(20_000)}1`)).toEqual(['function a 1-1'])
  expect(await outline('def a(:\n    ] ?\n\ndef b():\n    pass')).toEqual(['function a 1-2', 'function b 4-5'])
})

it('has no parser for an unknown grammar', async () => {
  expect(await loadParser('unknown')).toBeUndefined()
})

it('gives up a parse that runs away, and starts the next one afresh', async () => {
  const withTree = await loadParser('cpp')
  expect(withTree('(a)\n'.repeat(5000), () => 'parsed')).toBeUndefined()
  expect(withTree('int a;', (root) => root.text)).toBe('int a;')
})

describe('with a focus', () => {
  const definition = (name) => `def ${name}():\n    return (1\n+ 2)\n`
  const text = ['a', 'b', 'c'].map(definition).join('')

  it('parses blocks in the order of the lines until the bytes are spent', async () => {
    const maxBytes = definition('a').length
    expect(await outline(text, { lines: [8, 1], maxBytes })).toEqual([
      'function a 1-2',
      'function b 4-5',
      'function c 7-9',
    ])
    expect(await outline(text, { lines: [8, 1], maxBytes: maxBytes * 2 })).toEqual([
      'function a 1-3',
      'function b 4-5',
      'function c 7-9',
    ])
  })

  it('parses all of a text that fits', async () => {
    expect(await outline(text, { lines: [], maxBytes: text.length })).toEqual(await outline(text))
  })

  it('parses one member of a class that does not fit', async () => {
    // The sketch takes the trailing `++` for an unfinished line, and so runs into the next member.
    const member = (name) => `  ${name} = () => count++\n  after${name}() {}\n`
    const source = `class A {\n${['a', 'b', 'c'].map(member).join('')}}\n`
    expect(describeOutline(await parseOutline('a.ts', source, { lines: [4], maxBytes: 60 }))).toEqual([
      'container A 1-8',
      'function A > a 2-3',
      'function A > b 4-4',
      'function A > afterb 5-5',
      'function A > c 6-7',
    ])
  })

  it.each(SAMPLES)('loses nothing of $name, wherever it is', async ({ path, text }) => {
    const whole = describeOutline(await parseOutline(path, text))
    for (let line = 0; line <= text.split('\n').length + 1; line++) {
      const focused = await parseOutline(path, text, { lines: [line], maxBytes: text.length / 2 })
      expect(describeOutline(focused), `line ${line}`).toEqual(whole)
    }
  })
})
