import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineDiff } from '../../src/base/line-diff.js'

test('the replacements, applied in order, turn the old text into the new', () => {
  const text = fc.array(fc.constantFrom('', '}', ...'abcdefghijkl'), { maxLength: 30, size: 'max' })
  fc.assert(
    fc.property(text, text, (old, now) => {
      const rebuilt: string[] = []
      let next = 0
      for (const { afterLine, count, oldAfterLine, oldCount } of lineDiff(old, now)) {
        expect(oldAfterLine).toBeGreaterThanOrEqual(next)
        rebuilt.push(...old.slice(next, oldAfterLine))
        expect(afterLine).toBe(rebuilt.length)
        rebuilt.push(...now.slice(afterLine, afterLine + count))
        next = oldAfterLine + oldCount
      }
      expect([...rebuilt, ...old.slice(next)]).toEqual(now)
    }),
    { seed: 3, numRuns: 500 },
  )
})

test('a function that comes or goes is one block, with its own comment', () => {
  const file = (...names: string[]) => names.flatMap((name) => ['/**', ` * ${name}`, ' */', `${name}() {`, '}', ''])
  expect(lineDiff(file('a', 'c'), file('a', 'b', 'c'))).toEqual([
    { afterLine: 6, count: 6, oldAfterLine: 6, oldCount: 0 },
  ])
  expect(lineDiff(file('a', 'b', 'c', 'd', 'e'), file('a', 'c', 'e'))).toEqual([
    { afterLine: 6, count: 0, oldAfterLine: 6, oldCount: 6 },
    { afterLine: 12, count: 0, oldAfterLine: 18, oldCount: 6 },
  ])
})
