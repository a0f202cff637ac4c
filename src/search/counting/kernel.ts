import { plainLetters } from './accents.js'
import { KERNEL_BYTES } from './kernel-bytes.js'
import { type ByteLoop, type PackedCounts, PlainLoop, type Ranges } from './plain-loop.js'
import type { TermTable } from './term-table.js'

type Address = 'LETTERS' | 'TABLE' | 'RANGES' | 'ENTRIES' | 'INPUT' | 'END'

/** What wasm/count-terms.ts exports. */
interface Exports extends Record<Address, { value: number }> {
  memory: { buffer: ArrayBuffer }
  useTable(bits: number, length: number): void
  countRanges(ranges: number): void
}

/** Node has this global, but only the types for browsers declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object) => { exports: Exports }
}

/** The byte loop in WebAssembly. It holds one table at a time, and its memory has a fixed size. */
export class Kernel implements ByteLoop {
  readonly #exports = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNEL_BYTES, 'base64'))).exports
  readonly #slots = this.#region('TABLE', 'RANGES')
  readonly #ranges = this.#region('RANGES', 'ENTRIES')
  readonly #entries = this.#region('ENTRIES', 'INPUT')
  readonly #input = Buffer.from(this.#exports.memory.buffer).subarray(
    this.#exports.INPUT.value,
    this.#exports.END.value,
  )
  #table: TermTable | undefined

  constructor() {
    new Uint16Array(this.#exports.memory.buffer).set(plainLetters(), this.#exports.LETTERS.value / 2)
  }

  hasRoomFor(table: TermTable, bytes: number, ranges: number): boolean {
    return (
      Math.max(bytes, table.spellings.length) <= this.#input.length &&
      table.slots.length <= this.#slots.length &&
      2 * ranges <= this.#ranges.length &&
      // A byte may be a word, end a pair and end an identifier. A range has at most one entry for each term.
      Math.min(3 * bytes, ranges * table.terms) < this.#entries.length
    )
  }

  count(table: TermTable, bytes: Buffer, { starts, ends }: Ranges): PackedCounts {
    if (table !== this.#table) this.#use(table)
    const count = starts.length
    this.#input.set(bytes)
    this.#ranges.set(starts)
    this.#ranges.set(ends, count)
    this.#exports.countRanges(count)
    return {
      lengths: this.#ranges.subarray(0, count),
      ends: this.#ranges.subarray(count, 2 * count),
      entries: this.#entries.subarray(0, this.#ranges[2 * count - 1] ?? 0),
    }
  }

  #use(table: TermTable): void {
    this.#slots.set(table.slots)
    this.#exports.useTable(table.bits, this.#input.write(table.spellings, 'latin1'))
    this.#table = table
  }

  #region(from: Address, to: Address): Uint32Array {
    const { memory, [from]: start, [to]: end } = this.#exports
    return new Uint32Array(memory.buffer, start.value, (end.value - start.value) / 4)
  }
}

let kernel: Kernel | null | undefined
const plainLoop = new PlainLoop()

/** The quickest loop that can count this many ranges, which do not overlap, of this many bytes. */
export function byteLoopFor(table: TermTable, bytes: number, ranges: number): ByteLoop {
  if (kernel === undefined) kernel = startKernel()
  return kernel?.hasRoomFor(table, bytes, ranges) ? kernel : plainLoop
}

function startKernel(): Kernel | null {
  try {
    return new Kernel()
  } catch {
    // WebAssembly reserves gigabytes of address space, which `ulimit -v` may refuse, and this needs vector instructions.
    return null
  }
}
