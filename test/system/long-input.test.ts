import { describe, expect, it } from 'vitest'
import { outlineOf } from '../../src/languages/outline/outline.js'
import { expectToSurvive as expectSampleToSurvive, SAMPLES } from '../languages/outline/support.js'
import { expectToSurvive, HOSTILE_UNITS } from '../runners/hostile.js'

// At these sizes a quadratic pattern hangs. The first tier checks the results on short runs.
const MEGABYTE = 2 ** 20

describe('code', () => {
  it.each(SAMPLES)('keeps what comes before a long hostile run in $name', (sample) =>
    expectSampleToSurvive(sample, (piece) => ([' ', 'a', '(', '<'].includes(piece) ? MEGABYTE : MEGABYTE / 16)),
  )
})

describe('documents', () => {
  it.each([' ', 'a', '#', '`', '=', '- ', '\n', '[', '1'])('survives a megabyte of %j', (piece) => {
    const run = piece.repeat(MEGABYTE)
    for (const path of ['a.md', 'a.rst']) {
      expect(outlineOf(path, `Shop\n====\n\n${run}x\n# ${run}x`)[0].name).toBe('Shop')
    }
  })
})

describe('commands', () => {
  it.each(HOSTILE_UNITS)('survives a megabyte of %j in a command or a project file', (unit) =>
    expectToSurvive(unit, MEGABYTE),
  )
})
