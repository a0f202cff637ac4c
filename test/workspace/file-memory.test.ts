import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { DiskFiles } from '../../src/workspace/disk-files.js'
import { FileMemory } from '../../src/workspace/file-memory.js'
import { folder } from '../support/workspace.js'

// Only a file that is some seconds old is remembered.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 }))
afterEach(() => void vi.useRealTimers())

const PATHS = ['a.txt', 'b.txt', 'c.txt', 'd.txt']

function server() {
  const { root } = folder(Object.fromEntries(PATHS.map((path) => [path, `${path}\n`.repeat(500_000)])))
  const memory = new FileMemory()
  return { root, memory, request: (paths = PATHS) => new DiskFiles(root, paths, { memory }) }
}

test('the files studied last keep their facts, and the others only their bytes', () => {
  const { request } = server()
  const first = request()
  const [a, b, c] = PATHS.map((path) => first.content(path))

  const later = request()
  expect(later.glance('b.txt')).toBe(b)
  expect(later.glance('c.txt')).toBe(c)
  expect(later.glance('a.txt')).not.toBe(a)
  expect(later.glance('a.txt').bytes).toBe(a.bytes)
})

test('an edited file is read again, and one that is no longer listed is forgotten', () => {
  const { root, memory, request } = server()
  const first = request()
  for (const path of PATHS) first.content(path)
  writeFileSync(join(root, 'a.txt'), 'edited\n')

  expect(request(['a.txt', 'b.txt']).text('a.txt')).toBe('edited\n')
  expect(memory.get('b.txt')).toBeDefined()
  expect(memory.get('c.txt')).toBeUndefined()
})
