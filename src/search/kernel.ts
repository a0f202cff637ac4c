// Runs wasm/count-terms.ts. It is about three times as fast as a tuned loop in JavaScript, and every byte passes through it.
import { lazy } from '../base/collections.js'
import { foldAccents } from '../base/words.js'
import type { TakeCount } from './counter.js'
import { KERNEL_BYTES } from './kernel-bytes.js'
import type { Vocabulary } from './vocabulary.js'

interface Exports extends Record<'LETTERS' | 'RESULT' | 'INPUT' | 'END', { value: number }> {
  memory: { buffer: ArrayBuffer }
  clearTerms(keys: number): void
  addSpelling(length: number, term: number): void
  addPair(key: number, term: number): void
  countTerms(start: number, end: number): number
}

/** Node has this global, but only the types for browsers declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object) => { exports: Exports }
}

class Kernel {
  readonly #wasm = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNEL_BYTES, 'base64'))).exports
  readonly #memory = this.#wasm.memory.buffer
  readonly #result = new Uint32Array(this.#memory, this.#wasm.RESULT.value)
  readonly #input = Buffer.from(this.#memory).subarray(this.#wasm.INPUT.value, this.#wasm.END.value)
  #vocabulary: Vocabulary | undefined

  constructor() {
    new Uint16Array(this.#memory, this.#wasm.LETTERS.value).set(plainLetters())
  }

  count(bytes: Buffer, bounds: readonly number[], vocabulary: Vocabulary, take: TakeCount): boolean {
    if (bytes.length > this.#input.length) return false
    if (vocabulary !== this.#vocabulary) this.#use(vocabulary)
    this.#input.set(bytes)
    const { countTerms } = this.#wasm
    for (let at = 0; at < bounds.length; at += 2)
      take(countTerms(bounds[at] as number, bounds[at + 1] as number), this.#result)
    return true
  }

  #use(vocabulary: Vocabulary): void {
    const { spellings, pairs } = vocabulary
    this.#wasm.clearTerms(spellings.size + pairs.size)
    for (const [spelling, term] of spellings) this.#wasm.addSpelling(this.#input.write(spelling), term)
    for (const [key, term] of pairs) this.#wasm.addPair(key, term)
    this.#vocabulary = vocabulary
  }
}

const FIRST_MARK = 0x300
const MARKS_END = 0x370
const DROPPED = 1

/**
 * For each accented letter its one or two ASCII letters, low byte first, and 0 for any other. It covers the code points
 * up to the end of the combining marks, and then the 256 from U+1E00.
 */
function plainLetters(): Uint16Array {
  const points = Array.from({ length: MARKS_END + 0x100 }, (_, at) => (at < MARKS_END ? at : at - MARKS_END + 0x1e00))
  const letters = points.map((point) => (point < 0xc0 ? '' : String.fromCharCode(point)))
  return Uint16Array.from(foldAccents(letters.join(' ')).split(' '), (plain, at) => {
    if (at >= FIRST_MARK && at < MARKS_END) return DROPPED
    return /^[a-z]{1,2}$/i.test(plain) ? plain.charCodeAt(0) | (plain.charCodeAt(1) << 8) : 0
  })
}

const kernel = lazy((): Kernel | undefined => {
  try {
    return new Kernel()
  } catch {
    // WebAssembly reserves gigabytes of address space, which `ulimit -v` may refuse, and this needs vector instructions.
    return undefined
  }
})

/** False for over 8 MiB, and where the kernel cannot run. The vocabulary must not grow afterwards. */
export const countInKernel: Kernel['count'] = (bytes, bounds, vocabulary, take) =>
  kernel()?.count(bytes, bounds, vocabulary, take) ?? false
