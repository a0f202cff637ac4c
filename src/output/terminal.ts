import { Chalk, type ChalkInstance } from 'chalk'
import Table from 'cli-table3'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'

export const WIDTH = 80

export type Paint = ChalkInstance

/** Colour is for a terminal only, and `NO_COLOR` switches it off there too. */
export function paintFor(stream: { isTTY?: boolean }): Paint {
  const isWanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  return new Chalk({ level: isWanted ? 1 : 0 })
}

/** Control characters could move the cursor or retitle the window, and direction marks could disguise a line. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** Workspace text as one harmless line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => (/[\t\n\r]/.test(character) ? ' ' : '\ufffd'))

/** JSON that is safe on a terminal too: `JSON.stringify` leaves some control characters as they are. */
export const toJson = (value: unknown): string =>
  `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`

const ITEMS_PER_PIECE = 200

/** `toJson` of an object with long lists, in pieces, so that the whole text is never in memory. */
export function* jsonPieces(report: object): Generator<string> {
  let before = '{'
  for (const [key, value] of Object.entries(report)) {
    if (!Array.isArray(value) || value.length === 0) yield before + toJson({ [key]: value }).slice(1, -'\n}\n'.length)
    else {
      for (let at = 0; at < value.length; at += ITEMS_PER_PIECE) {
        const text = toJson({ [key]: value.slice(at, at + ITEMS_PER_PIECE) }).slice(1, -'\n  ]\n}\n'.length)
        yield at === 0 ? before + text : `,${text.slice(text.indexOf('\n', 1))}`
      }
      yield '\n  ]'
    }
    before = ','
  }
  yield '\n}\n'
}

export const widthOf = (text: string): number => stringWidth(text)

/** Breaks text into indented lines that fit the width. A word, such as a path, is never broken. */
export function wrap(text: string, indent: number, firstIndent = indent): string[] {
  const room = WIDTH - indent
  // Scripts with wide characters are written without spaces, and may break anywhere.
  const mayBreak = (word: string): boolean => !word.includes('/') && widthOf(word) > Math.max(room, word.length)
  const words = (printable(text).match(/[^ ]+/g) ?? []).flatMap((word) =>
    mayBreak(word) ? wrapAnsi(word, WIDTH - Math.max(indent, firstIndent), { hard: true }).split('\n') : word,
  )
  // The library composes accents, which would respell a path, so it only says how many words each line takes.
  const rows = (margin: number): string[] => wrapAnsi(words.join(' '), WIDTH - margin).split('\n')
  const take = (row: string, margin: number): string =>
    ' '.repeat(margin) + words.splice(0, row.split(' ').length).join(' ')
  const lines = words.length > 0 ? [take(rows(firstIndent)[0] ?? '', firstIndent)] : []
  while (words.length > 0) lines.push(...rows(indent).map((row) => take(row, indent)))
  return lines
}

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)

/** Rows in aligned columns, indented and without borders. The cells must already be printable. */
export function columns(rows: string[][]): string[] {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 }
  const table = new Table({ chars: { ...NO_BORDERS, left: '  ', middle: '  ' }, style })
  table.push(...rows)
  return rows.length === 0
    ? []
    : table
        .toString()
        .split('\n')
        .map((line) => line.trimEnd())
}

/** A heading with its lines and a blank line before it; nothing when there are no lines. */
export const section = (paint: Paint, heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ['', paint.bold(heading), ...lines]
