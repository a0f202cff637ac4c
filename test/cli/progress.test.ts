import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ProgressBar } from '../../src/commands/graph.js'

beforeEach(() => {
  vi.useFakeTimers().stubEnv('TERM', 'xterm')
})
afterEach(() => {
  vi.useRealTimers().unstubAllEnvs()
})

/** What a bar writes over ten steps that each take `stepMs`. */
function writtenBy(screen: { isTTY?: boolean; columns?: number }, stepMs: number) {
  const written: string[] = []
  const bar = new ProgressBar({ ...screen, write: (text) => written.push(text) })
  for (let step = 0; step < 10; step++) {
    bar.update('Parsing', step, 10)
    vi.advanceTimersByTime(stepMs)
  }
  bar.clear()
  return written
}

test('long work on a terminal gets a bar, which is erased at the end', () => {
  const written = writtenBy({ isTTY: true }, 200)
  expect(written[0]).toBe('\r\x1b[K[############------------] Parsing 5/10')
  expect(written.at(-1)).toBe('\r\x1b[K')
})

test('quick work, a pipe and a dumb terminal get none', () => {
  expect(writtenBy({ isTTY: true }, 50)).toEqual([])
  expect(writtenBy({}, 5000)).toEqual([])
  vi.stubEnv('TERM', 'dumb')
  expect(writtenBy({ isTTY: true }, 5000)).toEqual([])
})

test('the bar fits a narrow terminal', () => {
  expect(writtenBy({ isTTY: true, columns: 10 }, 200)[0]).toBe('\r\x1b[K[########')
})
