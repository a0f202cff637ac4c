import { once } from 'node:events'
import type { Snapshot } from '../workspace/snapshot.js'
import type { Vocabulary } from './counting/vocabulary.js'
import type { Batch, Helper } from './scan.js'
import type { ScanOrder } from './scan-thread.js'

/** With fewer files, the scan is over before a second thread has warmed up. */
const LEAST_FILES = 4000

/** A second thread for the scan of a big tree. A process that remembers files must read them itself. */
export async function scanHelper({ root, files }: Snapshot, vocabulary: Vocabulary): Promise<Helper | undefined> {
  if (files.paths.length < LEAST_FILES || files.options.memory) return undefined
  const { Worker } = await import('node:worker_threads')
  return (next) => {
    const sensitive = new Set(files.paths.filter((path) => files.isSensitive(path)))
    const workerData: ScanOrder = {
      root,
      paths: files.paths,
      sensitive,
      stdout: files.options.stdout,
      vocabulary,
      next,
    }
    // The build puts this file beside each bundle.
    const worker = new Worker(new URL('scan-thread.cjs', import.meta.url), { workerData })
    const batches = once(worker, 'message').then(([scanned]) => scanned as Map<number, Batch>)
    return { batches, dismiss: () => void worker.terminate() }
  }
}
