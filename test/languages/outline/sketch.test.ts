import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { sketchOutline } from '../../../src/languages/outline/sketch.js'
import { describeOutline, expectWellFormed } from './support.js'

const outline = (path, ...lines) => describeOutline(sketchOutline(path, lines.join('\n')))

describe('code', () => {
  it('gives nothing for other files', () => {
    expect(outline('a.json', '# no', 'function a() {}')).toEqual([])
  })

  it('keeps an unclosed brace from swallowing the rest of the file', () => {
    expect(outline('a.ts', 'function a() {', '  if (x) {', '}', 'function b() {', '}')).toEqual([
      'function a 1-3',
      'function b 4-5',
    ])
  })

  it('leaves out a comment that a blank line sets apart, or that ends the line above', () => {
    expect(outline('a.go', '// License', '', 'var a = 1 // one', 'func b() {}')).toEqual([
      'value a 3-3',
      'function b 4-4',
    ])
  })

  it('looks into a factory that fills its file, but not into a short function', () => {
    const factory = (size) => [
      'function create() {',
      '  const local = 1',
      '  function add() {',
      `    // ${'x'.repeat(size)}`,
      '  }',
      '}',
    ]
    expect(outline('a.js', ...factory(3000))).toEqual(['function create 1-6', 'function create > add 3-5'])
    expect(outline('a.js', ...factory(10))).toEqual(['function create 1-6'])
  })

  it('takes a Go function for a test only in a test file', () => {
    expect(outline('a.go', 'func TestConnection() {}')).toEqual(['function TestConnection 1-1'])
  })

  it('reads names in any script', () => {
    expect(outline('a.py', 'def größe(): pass', 'class 购物车: pass')).toEqual([
      'function größe 1-1',
      'container 购物车 2-2',
    ])
  })
})

describe('documents', () => {
  it('cuts Markdown into flat sections that know their headings', () => {
    const lines = [
      '---',
      '# key: value',
      'title: x',
      '---',
      '# Shop #',
      'Text',
      '',
      'Install',
      '-------',
      '````sh',
      '```',
      '# comment',
      '````',
      '',
      '### C#',
      '<!--',
      '# hidden',
      '-->',
      '- item',
      '---',
      '## Use',
      '#hashtag',
      '',
    ]
    expect(outline('a.md', ...lines)).toEqual([
      'section Shop 5-6',
      'section Shop > Install 8-13',
      'section Shop > Install > C# 15-20',
      'section Shop > Use 21-22',
    ])
  })

  it.each(['a.rst', 'a.txt'])('ranks the headings of %s by the order of their styles', (path) => {
    const lines = [
      '====',
      'Shop',
      '====',
      '',
      'Install',
      '=======',
      '',
      '----',
      '',
      'Linux',
      '~~~~~',
      'Text',
      '',
      'Use',
      '===',
    ]
    expect(outline(path, ...lines)).toEqual([
      'section Shop 1-3',
      'section Shop > Install 5-8',
      'section Shop > Install > Linux 10-12',
      'section Shop > Use 14-15',
    ])
  })

  it.each(['a.md', 'a.rst'])('gives well-formed sections for any %s', (path) => {
    const line = fc.constantFrom('', ' ', 'Title', '# A', '## #', '===', '---', '~~~~', '```', '<!--', '-->', '- x')
    const property = fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) =>
      expectWellFormed(sketchOutline(path, lines.join('\n')), lines.join('\n')),
    )
    fc.assert(property, { seed: 7, numRuns: 300 })
  })

  it.each([' ', 'a', '#', '`', '=', '- ', '\n', '[', '1'])('survives a megabyte of %j', (piece) => {
    const run = piece.repeat(1024 * 1024)
    for (const path of ['a.md', 'a.rst']) {
      expect(sketchOutline(path, `Shop\n====\n\n${run}x\n# ${run}x`)[0].name).toBe('Shop')
    }
  })
})
