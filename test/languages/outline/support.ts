import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect } from 'vitest'
import { factsOf } from '../../../src/graph/file-facts.js'
import { importsOf } from '../../../src/languages/imports/resolver.js'
import { outlineOf } from '../../../src/languages/outline/outline.js'

export const FIXTURES = fileURLToPath(new URL('../fixtures/', import.meta.url))

/** Each language's sample, under a path that lets it hold tests. */
export const SAMPLES = readdirSync(FIXTURES)
  .filter((name) => !name.endsWith('.txt'))
  .map((name) => ({ name, path: name.replace('.', '_test.'), text: readFileSync(FIXTURES + name, 'utf8') }))

export const describeOutline = (outline) =>
  outline.map(
    ({ kind, parents, name, firstLine, lastLine }) =>
      `${kind} ${[...parents, name].join(' > ')} ${firstLine}-${lastLine}`,
  )

/** Every definition lies within the text, comes in order, and is inside or after each one before it. */
export function expectWellFormed(outline, text) {
  const open = [{ firstLine: 1, lastLine: text.split('\n').length }]
  for (const definition of outline) {
    while (open.length > 1 && open.at(-1).lastLine < definition.firstLine) open.pop()
    const lines = [open.at(-1).firstLine, definition.firstLine, definition.lastLine, open.at(-1).lastLine]
    expect(lines).toEqual(lines.toSorted((a, b) => a - b))
    open.push(definition)
  }
}

const HOSTILE_PIECES = [
  ' ',
  'a',
  'a ',
  '(',
  '{',
  '[',
  '<',
  '{}',
  ';',
  '\n',
  '"',
  "\\'",
  '`${',
  '/*',
  '=/[',
  '#',
  '@a(',
  '<<A ',
  '<<<A\n',
  'import ',
  'import {',
  'use a::{',
  'from a import (',
  '\n ',
  'else\n',
  '/**/',
  'A_B(',
  '#![',
  '(\n',
  'A',
  '# a\n',
  '"$(',
  '<script ',
]

/** A sample keeps its first definition and import when a run of any hostile piece follows it. */
export function expectToSurvive({ path, text }, lengthOf) {
  const firstOf = (source) => [
    outlineOf(path, source)[0],
    parsedOutlineOf(path, source)[0]?.name,
    importsOf(path, source)[0],
  ]
  const first = firstOf(text)
  for (const piece of HOSTILE_PIECES)
    expect(firstOf(text + piece.repeat(lengthOf(piece) / piece.length)), piece).toEqual(first)
}

export const parsedOutlineOf = (path, text) => factsOf(path, { bytes: Buffer.from(text) }).parsedOutline()
