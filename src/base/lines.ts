import { countBefore } from './collections.js'

/** An inclusive run of lines, counted from 1. */
export interface LineRange {
  firstLine: number
  lastLine: number
}

export const overlaps = (a: LineRange, b: LineRange): boolean => a.firstLine <= b.lastLine && b.firstLine <= a.lastLine

export const contains = (outer: LineRange, inner: LineRange): boolean =>
  outer.firstLine <= inner.firstLine && inner.lastLine <= outer.lastLine

export const oneLine = (line: number): LineRange => ({ firstLine: line, lastLine: line })

export const holdsLine = ({ firstLine, lastLine }: LineRange, line: number): boolean =>
  firstLine <= line && line <= lastLine

/** A filter that takes lines until `maxBytes` are spent. Each costs `margin` bytes more than its text. */
export function whileFitting(maxBytes: number, margin = 1): (line: string) => boolean {
  let room = maxBytes
  return (line) => {
    room -= Buffer.byteLength(line) + margin
    return room >= 0
  }
}

/** Turns offsets in a text into line numbers, and back. */
export class LineIndex {
  readonly starts = [0]
  readonly #end: number

  constructor(text: string) {
    this.#end = text.length
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1)
  }

  /** The line that holds `offset`. */
  at(offset: number): number {
    return countBefore(this.starts, (start) => start, offset + 1) || 1
  }

  /** The end of the text, for a line that it does not have. */
  start(line: number): number {
    return this.starts[line - 1] ?? this.#end
  }
}

/** A file's bytes, addressed by line. Its `starts` close with the end of the file. */
export class Lines extends LineIndex {
  constructor(readonly bytes: Buffer) {
    // Searching a string is several times faster than a call into Buffer for each line.
    super(bytes.toString('latin1'))
    if (this.starts.at(-1) !== bytes.length) this.starts.push(bytes.length)
  }

  get count(): number {
    return this.starts.length - 1
  }

  /** The real size of the lines, with their line ends. */
  size({ firstLine, lastLine }: LineRange): number {
    return this.start(lastLine + 1) - this.start(firstLine)
  }

  slice({ firstLine, lastLine }: LineRange): Buffer {
    return this.bytes.subarray(this.start(firstLine), this.start(lastLine + 1))
  }

  text(range: LineRange): string {
    const text = this.bytes.toString('utf8', this.start(range.firstLine), this.start(range.lastLine + 1))
    return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text
  }

  isBlank(line: number): boolean {
    for (let at = this.start(line), end = this.start(line + 1); at < end; at++) {
      if ((this.bytes[at] as number) > 32) return false
    }
    return true
  }
}

/** The first line of a commit's message. */
export const subjectLine = (message: string): string => message.split('\n', 1)[0] ?? ''
