import { memoizeWeakly } from '../../base/collections.js'
import { hashOf, SPREAD } from './term-table.js'
import { checkOf, type Numbering, type Tokens } from './tokens.js'

/** A hash, a check and a number. */
const SLOT = 3
const MAX_SPELLINGS = 1 << 21

/** A server's memory of words: a number for each spelling that it has met, and texts as streams of those numbers. */
export class Lexicon implements Numbering {
  /** Spellings are numbered from 1. */
  size = 1
  #bits = 14
  #slots = new Int32Array(SLOT << this.#bits)
  /** The tokens of the texts that an object stands for, by label. They last as long as it does. */
  readonly tokensOf = memoizeWeakly((_owner: object) => new Map<string, Tokens[]>())

  /** It takes no more texts, which are then scanned as bytes. */
  get isFull(): boolean {
    return this.size > MAX_SPELLINGS
  }

  numberOf(hash: number, check: number): number {
    const slot = this.#slotOf(hash, check)
    const known = this.#slots[slot + 2] as number
    if (known !== 0) return known
    this.#put(slot, hash, check, this.size)
    if (2 * this.size > 1 << this.#bits) this.#grow()
    return this.size++
  }

  /** 0 for a spelling that no text holds. */
  find(spelling: string): number {
    const check = checkOf(spelling.length, spelling.charCodeAt(0), spelling.charCodeAt(spelling.length - 1))
    return this.#slots[this.#slotOf(hashOf(spelling), check) + 2] as number
  }

  #slotOf(hash: number, check: number): number {
    const slots = this.#slots
    let slot = SLOT * (Math.imul(hash, SPREAD) >>> (32 - this.#bits))
    while (slots[slot + 2] !== 0 && (slots[slot] !== hash || slots[slot + 1] !== check))
      slot = (slot + SLOT) % slots.length
    return slot
  }

  #put(slot: number, hash: number, check: number, number: number): void {
    this.#slots[slot] = hash
    this.#slots[slot + 1] = check
    this.#slots[slot + 2] = number
  }

  #grow(): void {
    const old = this.#slots
    this.#slots = new Int32Array(SLOT << ++this.#bits)
    for (let slot = 0; slot < old.length; slot += SLOT) {
      const [hash, check, number] = [old[slot] as number, old[slot + 1] as number, old[slot + 2] as number]
      if (number !== 0) this.#put(this.#slotOf(hash, check), hash, check, number)
    }
  }
}
