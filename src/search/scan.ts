import { setImmediate as nextTurn } from 'node:timers/promises'
import { type ContentKind, contentKindOf, isWithheld } from '../graph/content-kind.js'
import type { ContentSource } from '../workspace/file-content.js'
import { type Counter, wholeOf } from './counting/counter.js'
import type { PackedCounts } from './counting/plain-loop.js'
import { TermCounts } from './counting/term-counts.js'

/** The result for one run of files. It is plain data, so it can cross between threads. */
export interface Batch {
  kinds: ContentKind[]
  /** Of the files that are inputs. */
  counts: PackedCounts
}

/** Another thread that takes batches by the same `next` counter. It gives what it scanned, or its error. */
export type Helper = (next: Int32Array) => { batches: Promise<Map<number, Batch>>; dismiss(): void }

const NOT_INPUTS = new Set<ContentKind>(['missing', 'not_a_file', 'symlink', 'own_output'])
/** Git stalls once its pipe is full, so the event loop gets a turn to drain it after each batch. */
const BATCH_FILES = 32

const NO_TEXT: PackedCounts = { lengths: Uint32Array.of(0), ends: Uint32Array.of(0), entries: Uint32Array.of() }

export const isInputKind = (kind: ContentKind): boolean => !NOT_INPUTS.has(kind)

/** Counts the terms of every file. The batches come back in order, whichever thread took them. */
export async function scanFiles(source: ContentSource, counter: Counter, startHelper?: Helper): Promise<Batch[]> {
  const next = new Int32Array(new SharedArrayBuffer(4))
  const helper = startHelper?.(next)
  // An error is raised only where the helper's share is waited for.
  helper?.batches.catch(() => {})
  const own = await takeBatches(source, counter, next)
  const total = Math.ceil(source.paths.length / BATCH_FILES)
  const helped = own.size < total ? await helper?.batches : undefined
  helper?.dismiss()
  return Array.from({ length: total }, (_, at) => (own.get(at) ?? helped?.get(at)) as Batch)
}

/** Scans batches until none is left. */
export async function takeBatches(
  source: ContentSource,
  counter: Counter,
  next: Int32Array,
): Promise<Map<number, Batch>> {
  const batches = new Map<number, Batch>()
  for (let at = Atomics.add(next, 0, 1); at * BATCH_FILES < source.paths.length; at = Atomics.add(next, 0, 1)) {
    batches.set(at, scanBatch(source, counter, at))
    await nextTurn()
  }
  return batches
}

function scanBatch(source: ContentSource, counter: Counter, at: number): Batch {
  const counts = new TermCounts(counter)
  const kinds = source.paths.slice(at * BATCH_FILES, (at + 1) * BATCH_FILES).map((path) => {
    const content = source.glance(path)
    const kind = contentKindOf(path, content)
    const { bytes, isRemembered } = content
    if (kind === 'text' && bytes && !isWithheld(path, content, source))
      counts.add(() => wholeOf(bytes), isRemembered && [bytes, 'all'])
    else if (isInputKind(kind)) counts.append(NO_TEXT)
    return kind
  })
  return { kinds, counts: counts.pack() }
}
