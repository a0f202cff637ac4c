import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { perVersion } from '../../src/workspace/file-content.js'
import { WorkspaceMemory } from '../../src/workspace/memory/memory.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { folder } from '../support/workspace.js'

// Only a file that is some seconds old is remembered.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 }))
afterEach(() => void vi.useRealTimers())

/** Each request studies some files, and says for which of them the work had to be done. */
function server(contents: Record<string, string>) {
  const workspace = folder(contents)
  const memory = new WorkspaceMemory(workspace.root, false)
  const worked: string[] = []
  const study = perVersion((path) => worked.push(path))
  const request = async (...paths: string[]) => {
    const { files } = await takeSnapshot(workspace.root, { memory })
    for (const path of paths) study(path, files.content(path))
    return worked.splice(0)
  }
  return { workspace, request }
}

test('work on a file is done again only once the file has changed', async () => {
  const { workspace, request } = server({ 'a.txt': 'one', 'b.txt': 'two' })
  expect(await request('a.txt', 'b.txt', 'a.txt')).toEqual(['a.txt', 'b.txt'])
  expect(await request('a.txt', 'b.txt')).toEqual([])
  workspace.write({ 'a.txt': 'three' })
  expect(await request('a.txt', 'b.txt')).toEqual(['a.txt'])
})

test('a file that is saved again as it was keeps the work on it', async () => {
  const { workspace, request } = server({ 'a.txt': 'one' })
  await request('a.txt')
  workspace.write({ 'a.txt': 'one' })
  expect(await request('a.txt')).toEqual([])
})

test('past the bound, the work on the file that was studied longest ago is let go', async () => {
  const paths = ['a.txt', 'b.txt', 'c.txt']
  const { request } = server(Object.fromEntries(paths.map((path) => [path, 'word\n'.repeat(1_000_000)])))
  await request(...paths)
  await request('a.txt', 'b.txt', 'c.txt', 'a.txt')
  expect(await request(...paths)).toEqual(['b.txt'])
})
