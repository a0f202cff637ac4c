import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { describeOutline, expectWellFormed, parsedOutlineOf } from './support.js'

const outline = (path, ...lines) => describeOutline(parsedOutlineOf(path, lines.join('\n')))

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

  it.each([
    ['a.py', ['def a():', '    return [', '1,', '2', ']', 'x = 1'], ['function a 1-5', 'value x 6-6']],
    ['a.py', ['x = ("("', '"b"  # (', '+ c)', 'y = f(', 'z=1)'], ['value x 1-3', 'value y 4-5']],
    [
      'a.py',
      ['class A(', 'B,', '):', '    def a(self,', 'b):', '        pass', '    def c(self): pass'],
      ['container A 1-7', 'function A > a 4-6', 'function A > c 7-7'],
    ],
    [
      'a.rb',
      ['class A', '  def a', '    call(1,', '2)', '  end', '  def b; end', 'end'],
      ['container A 1-7', 'function A > a 2-5', 'function A > b 6-6'],
    ],
  ])('follows brackets that carry on at the left margin of %s: %j', (path, lines, expected) => {
    expect(outline(path, ...lines)).toEqual(expected)
  })

  it('keeps an unclosed bracket from swallowing the definitions below it', () => {
    expect(outline('a.py', 'x = f(', 'y = 1', 'def a():', '    b)')).toEqual([
      'value x 1-1',
      'value y 2-2',
      'function a 3-4',
    ])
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
      expectWellFormed(parsedOutlineOf(path, lines.join('\n')), lines.join('\n')),
    )
    fc.assert(property, { seed: 7, numRuns: 300 })
  })
})
