// On a machine with much memory, V8 lets the heap grow to four times what is in use before it collects. A server must
// share that machine with many others, so it asks for a collection between requests.
import type { WorkspaceMemory } from './memory.js'

const MIB = 1024 * 1024
const MAX_GROWTH = 70 * MIB
/** Syntax trees take many times the size of their files. With more than this in use, most are let go. */
const MAX_IN_USE = 125 * MIB
const KEPT_OPENED_BYTES = 2 * MIB

let inUse = 0

/** Only for a process that is ctx's own. */
export async function trimHeap(memory: WorkspaceMemory): Promise<void> {
  await memory.idle.repeat(() => false)
  if (process.memoryUsage().heapUsed < Math.max(MAX_IN_USE, inUse + MAX_GROWTH)) return
  await collect()
  if (inUse <= MAX_IN_USE) return
  memory.versions.keepOpened(KEPT_OPENED_BYTES)
  await collect()
}

/** A session within the process opens no port. */
async function collect(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session()
  session.connect()
  await session.post('HeapProfiler.collectGarbage').finally(() => setImmediate(() => session.disconnect()))
  inUse = process.memoryUsage().heapUsed
}
