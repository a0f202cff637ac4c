import { expect, test } from 'vitest'
import { jsonPieces, toJson, WIDTH, widthOf, wrap } from '../../src/output/terminal.js'

test('width counts columns', () => {
  expect(['cart', '購物車', 'cafe\u0301', '👩‍💻'].map(widthOf)).toEqual([4, 6, 4, 2])
})

test.each([0, 1, 200, 201, 1000])('JSON with a list of %i is the same in pieces as whole', (length) => {
  const list = Array.from({ length }, (_, at) => ({ id: `a\n\u009b${at}`, inner: [at] }))
  const report = { schema: 'x', around: null, nodes: list, counts: { a: 1 }, edges: list }
  expect([...jsonPieces(report)].join('')).toBe(toJson(report))
})

test('lines are filled to the width, each under its indent', () => {
  const words = (count: number) => Array(count).fill('word').join(' ')
  expect(wrap(words(31), 10, 1)).toEqual([` ${words(16)}`, `          ${words(14)}`, '          word'])
  expect(wrap(' \n', 2)).toEqual([])
})

test('a path is neither broken nor respelled', () => {
  const path = `${'購物車/'.repeat(20)}cafe\u0301.ts`
  expect(wrap(`see ${path} next`, 2)).toEqual(['  see', `  ${path}`, '  next'])
})

test('a script without spaces is broken to fit', () => {
  const lines = wrap('購物車'.repeat(30), 2)
  expect(lines.map(widthOf)).toEqual([WIDTH, WIDTH, 26])
  expect(lines.join('').replaceAll(' ', '')).toBe('購物車'.repeat(30))
})
