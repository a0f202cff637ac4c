import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { expect, test } from 'vitest'
import { Counter } from '../../src/search/counting/counter.js'
import { Vocabulary } from '../../src/search/counting/vocabulary.js'
import { scanFiles } from '../../src/search/scan.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { PROJECT } from '../support/ctx.js'
import { folder } from '../support/workspace.js'

async function setUp() {
  const { root } = folder({
    '.ctx/config.json': '{"sensitivePaths": ["7.py"]}',
    ...Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`${at}.py`, 'tusk '.repeat(at)])),
  })
  const vocabulary = new Vocabulary()
  vocabulary.word('tusk')
  return { root, files: (await takeSnapshot(root)).files, vocabulary, counter: new Counter(vocabulary) }
}

test('the built second thread, left to scan alone, counts what the first one does', async () => {
  const { root, files, vocabulary, counter } = await setUp()
  const workerData = {
    root,
    paths: files.paths,
    sensitive: new Set(['7.py']),
    vocabulary,
    next: new Int32Array(new SharedArrayBuffer(4)),
  }
  const [batches] = await once(new Worker(`${PROJECT}dist/scan-thread.cjs`, { workerData }), 'message')
  expect([...batches.values()]).toEqual(await scanFiles(files, counter))
})

test('a thread that dies with a batch in hand is an error, not a gap in the counts', async () => {
  const { files, counter } = await setUp()
  const dying = (next: Int32Array) => {
    Atomics.add(next, 0, 1)
    return { batches: Promise.reject(new Error('out of memory')), dismiss() {} }
  }
  await expect(scanFiles(files, counter, dying)).rejects.toThrow('out of memory')
})
