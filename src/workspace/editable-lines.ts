import { isUtf8 } from 'node:buffer'

/** Replaces the line at `index`, or puts new lines after it. An index of -1 is the start of an empty file. */
export type LineEdit = { index: number; replace: string } | { index: number; insert: string[] }

const LINE = /([^\r\n]*)(\r\n|\r|\n|$)/g

/** A text file as lines. Edits keep its encoding, its line ends and every byte of the other lines. */
export class EditableLines {
  readonly lines: string[]
  readonly #encoding: 'latin1' | 'utf16le' | 'utf16be'
  readonly #mark: Buffer
  /** Half of a UTF-16 unit, at the end of a file that was cut short. */
  readonly #tail: Buffer
  /** Each line as it is stored: one character for a byte, or for a UTF-16 unit. */
  readonly #stored: Array<{ body: string; end: string }>

  constructor(bytes: Buffer) {
    const start = bytes.toString('hex', 0, 3)
    this.#encoding = start.startsWith('fffe') ? 'utf16le' : start.startsWith('feff') ? 'utf16be' : 'latin1'
    const isWide = this.#encoding !== 'latin1'
    this.#mark = bytes.subarray(0, isWide ? 2 : start === 'efbbbf' ? 3 : 0)
    this.#tail = bytes.subarray(bytes.length - (isWide ? bytes.length % 2 : 0))
    const body = Buffer.from(bytes.subarray(this.#mark.length, bytes.length - this.#tail.length))
    const text = (this.#encoding === 'utf16be' ? body.swap16() : body).toString(isWide ? 'utf16le' : 'latin1')
    this.#stored = Array.from(text.matchAll(LINE), ([, body = '', end = '']) => ({ body, end })).slice(0, -1)
    this.lines = this.#stored.map(({ body }) => (this.#isUtf8(body) ? Buffer.from(body, 'latin1').toString() : body))
  }

  edited(edits: readonly LineEdit[]): Buffer {
    const newline = this.#stored[0]?.end || '\n'
    const parts = ['', ...this.#stored.map(({ body, end }) => body + end)]
    for (const edit of edits) {
      const { body, end } = this.#stored[edit.index] ?? { body: '', end: newline }
      if ('replace' in edit) {
        const staysLatin1 = !this.#isUtf8(body) && !/[\u0100-\uffff]/.test(edit.replace)
        parts[edit.index + 1] = (staysLatin1 ? edit.replace : this.#store(edit.replace)) + end
      } else {
        const added = edit.insert.map((line) => this.#store(line)).join(end || newline)
        parts[edit.index + 1] += end ? added + end : newline + added + newline
      }
    }
    const body = Buffer.from(parts.join(''), this.#encoding === 'latin1' ? 'latin1' : 'utf16le')
    return Buffer.concat([this.#mark, this.#encoding === 'utf16be' ? body.swap16() : body, this.#tail])
  }

  #isUtf8(stored: string): boolean {
    return this.#encoding === 'latin1' && isUtf8(Buffer.from(stored, 'latin1'))
  }

  #store(line: string): string {
    return this.#encoding === 'latin1' ? Buffer.from(line).toString('latin1') : line
  }
}
