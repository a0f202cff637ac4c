import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { CtxError } from '../../base/errors.js'
import { decode } from '../file-content.js'

/** Replaces the line at `index`, or puts new lines after it. An index of -1 is the start of an empty file. */
export type LineEdit = { index: number; replace: string } | { index: number; insert: string[] }

const splitLines = (bytes: Buffer): RegExpExecArray[] =>
  [...decode(bytes).matchAll(/([^\r\n]*)(\r\n|\r|\n|$)/g)].slice(0, -1)

export const linesOf = (bytes: Buffer): string[] => splitLines(bytes).map(([, body = '']) => body)

/** Splices edits, which are in the order of their lines, into a file. They take its encoding and its line ends. */
export function withEdits(bytes: Buffer, edits: readonly LineEdit[]): Buffer {
  const encoding = getBOMEncoding(bytes)
  const isWide = encoding === 'utf-16le' || encoding === 'utf-16be'
  const encode = (text: string): Buffer => {
    const encoded = Buffer.from(text, isWide ? 'utf16le' : 'utf8')
    return encoding === 'utf-16be' ? encoded.swap16() : encoded
  }
  // Half of a UTF-16 unit, in a file that was cut short, must stay last.
  const limit = bytes.length - (isWide ? bytes.length % 2 : 0)
  let next = encoding ? encode('\ufeff').length : 0
  const lines = splitLines(bytes).map(([, body = '', end = '']) => {
    const start = next
    const stop = end === '' ? limit : isWide ? start + 2 * body.length : bytes.indexOf(end, start)
    next = stop + (isWide ? 2 : 1) * end.length
    return { body, end, start, stop }
  })
  const newline = lines[0]?.end || '\n'
  const parts: Buffer[] = []
  let copied = 0
  for (const edit of edits) {
    const line = lines[edit.index]
    const { body = '', end = '', start = next, stop = next } = line ?? {}
    if ('replace' in edit) {
      if (!encode(body).equals(bytes.subarray(start, stop))) {
        const message = `Line ${edit.index + 1} would lose bytes that are not UTF-8. Save the file as UTF-8.`
        throw new CtxError('unreadable_input', message)
      }
      parts.push(bytes.subarray(copied, start), encode(edit.replace))
    } else {
      const added = [...(line ? [''] : []), ...edit.insert, ...(end ? [] : [''])]
      parts.push(bytes.subarray(copied, stop), encode(added.join(end || newline)))
    }
    copied = stop
  }
  return Buffer.concat([...parts, bytes.subarray(copied)])
}
