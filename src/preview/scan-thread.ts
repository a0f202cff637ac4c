// The program of the second scanning thread. See scan-helper.ts.
import { parentPort, workerData } from 'node:worker_threads'
import { takeBatches } from '../graph/scan.js'
import { Counter } from '../graph/text/counter.js'
import { Vocabulary } from '../graph/text/vocabulary.js'
import { DiskFiles, type DiskOptions } from '../workspace/disk-files.js'

export interface ScanOrder extends Pick<DiskOptions, 'stdout'> {
  root: string
  paths: readonly string[]
  /** It arrives as plain data, without its methods. */
  vocabulary: Vocabulary
  next: Int32Array
}

const { root, paths, stdout, vocabulary, next }: ScanOrder = workerData
const counter = new Counter(Object.assign(new Vocabulary(), vocabulary))
void takeBatches(new DiskFiles(root, paths, { stdout }), counter, next).then((batches) =>
  parentPort?.postMessage(batches),
)
