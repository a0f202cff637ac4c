// The program of the second scanning thread. See scan-helper.ts.
import { parentPort, workerData } from 'node:worker_threads'
import { DiskFiles, type DiskOptions } from '../workspace/disk-files.js'
import { Counter } from './counting/counter.js'
import { Vocabulary } from './counting/vocabulary.js'
import { takeBatches } from './scan.js'

export interface ScanOrder extends Pick<DiskOptions, 'stdout'> {
  root: string
  paths: readonly string[]
  sensitive: Set<string>
  /** It arrives as plain data, without its methods. */
  vocabulary: Vocabulary
  next: Int32Array
}

const { root, paths, sensitive, stdout, vocabulary, next }: ScanOrder = workerData
const counter = new Counter(Object.assign(new Vocabulary(), vocabulary))
const files = new DiskFiles(root, paths, { stdout, isSensitive: (path) => sensitive.has(path) })
void takeBatches(files, counter, next).then((batches) => parentPort?.postMessage(batches))
