import { addTo, lazy } from '../base/collections.js'
import { attempt } from '../base/errors.js'
import { foldAccents, wordsOf } from '../base/words.js'
import { KERNEL_BYTES, PLAIN_LETTERS } from './kernel-bytes.js'
import { pairKey, type TermId, type Vocabulary } from './vocabulary.js'

/**
 * Takes the count of one text: its length in words, and its entries after their number. An entry has a term in its high
 * half, and how often it occurs in its low half. They are sorted, and the next count may overwrite them.
 */
export type TakeCount = (words: number, entries: ArrayLike<number>) => void

const inOrder = (entries: number[]): number[] => [entries.length, ...entries.sort((a, b) => a - b)]

export const entryOf = (term: TermId, times: number): number => (term << 16) | Math.min(times, 0xffff)

/** Counts the terms of a vocabulary in ranges of UTF-8 in any script. `bounds` has the start and the end of each. */
export function countTerms(bytes: Buffer, bounds: readonly number[], vocabulary: Vocabulary, take: TakeCount): void {
  if (!mayHoldForeignWords(bytes, vocabulary) && countInKernel(bytes, bounds, vocabulary, take)) return
  for (let at = 0; at < bounds.length; at += 2) {
    const text = foldAccents(bytes.toString('utf8', bounds[at], bounds[at + 1]))
    const [folded, lower] = [Buffer.from(text), text.toLowerCase()]
    const foreign = [...vocabulary.foreign].flatMap(([word, term]) =>
      lower.includes(word) ? entryOf(term, lower.split(word).length - 1) : [],
    )
    // Other scripts are not cut into words, so their extra bytes stand in for their length.
    const extraWords = mayHoldForeignWords(folded, vocabulary) ? (folded.length - text.length) >> 2 : 0
    const takeAll: TakeCount = (words, entries) => {
      const latin = Array.prototype.slice.call(entries, 1, 1 + (entries[0] as number))
      take(words + extraWords, inOrder([...foreign, ...latin]))
    }
    if (!countInKernel(folded, [0, folded.length], vocabulary, takeAll)) countPlainly(text, vocabulary, takeAll)
  }
}

const mayHoldForeignWords = (bytes: Buffer, { leadBytes }: Vocabulary): boolean =>
  leadBytes.size > 0 && [...leadBytes].some((lead) => bytes.includes(lead))

/** What a count means: the words, each two in a row, and whole identifiers. The kernel only does it faster. */
export function countPlainly(text: string, { forms, pairs }: Vocabulary, take: TakeCount): void {
  const times = new Map<TermId, number>()
  const note = (term: TermId | undefined): unknown => term !== undefined && addTo(times, term, 1)
  let words = 0
  let previous: TermId | undefined
  for (const [identifier] of foldAccents(text).matchAll(/\w+/g)) {
    const parts = wordsOf(identifier)
    for (const term of parts.map((word) => forms.get(word))) {
      note(term)
      if (previous !== undefined && term !== undefined) note(pairs.get(pairKey(previous, term)))
      previous = term
    }
    if (parts.length > 1) note(forms.get(parts.join('')))
    words += parts.length
  }
  take(words, inOrder(Array.from(times, (entry) => entryOf(...entry))))
}

interface Exports extends Record<'LETTERS' | 'RESULT' | 'INPUT' | 'END', { value: number }> {
  memory: { buffer: ArrayBuffer }
  clearTerms(keys: number): void
  addForm(length: number, term: number): void
  addPair(key: number, term: number): void
  countTerms(start: number, end: number): number
  listWords(end: number, to: number): number
  hashForm(length: number): void
}

/** Node has this global, but only the types for browsers declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object) => { exports: Exports }
}

export class Kernel {
  readonly #wasm = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(KERNEL_BYTES, 'base64'))).exports
  readonly #memory = this.#wasm.memory.buffer
  readonly #result = new Uint32Array(this.#memory, this.#wasm.RESULT.value)
  readonly #input = Buffer.from(this.#memory).subarray(this.#wasm.INPUT.value, this.#wasm.END.value)
  readonly #halves = new Uint32Array(this.#memory, this.#input.byteOffset, this.#input.length / 4)
  #vocabulary: Vocabulary | undefined

  constructor() {
    new Uint16Array(this.#memory, this.#wasm.LETTERS.value).set(PLAIN_LETTERS)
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

  /**
   * The hashes of a text's words, each as its low and its high half. An odd one is that of an identifier of several
   * words. They are valid until the next call, and undefined if there are too many.
   */
  listWords(bytes: Buffer): Uint32Array | undefined {
    const start = 8 * Math.ceil(bytes.length / 8)
    if (start >= this.#input.length) return undefined
    this.#input.set(bytes)
    this.#vocabulary = undefined
    const end = this.#wasm.listWords(bytes.length, start)
    return end > this.#input.length ? undefined : this.#halves.subarray(start / 4, end / 4)
  }

  /** The two halves of a form's hash, valid until the next call. */
  hashOf(form: string): Uint32Array {
    this.#wasm.hashForm(this.#input.write(form))
    return this.#halves
  }

  #use(vocabulary: Vocabulary): void {
    const { forms, pairs } = vocabulary
    this.#wasm.clearTerms(forms.size + pairs.size)
    for (const [form, term] of forms) this.#wasm.addForm(this.#input.write(form), term)
    for (const [key, term] of pairs) this.#wasm.addPair(key, term)
    this.#vocabulary = vocabulary
  }
}

/** WebAssembly reserves gigabytes of address space, which `ulimit -v` may refuse, and this needs vector instructions. */
export const kernel = lazy((): Kernel | undefined => attempt(() => new Kernel()))

/** False for over 8 MiB, and where the kernel cannot run. The vocabulary must not grow afterwards. */
export const countInKernel: Kernel['count'] = (bytes, bounds, vocabulary, take) =>
  kernel()?.count(bytes, bounds, vocabulary, take) ?? false
