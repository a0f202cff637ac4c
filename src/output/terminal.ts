import { Chalk, type ChalkInstance } from 'chalk'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import { groupBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'

/** A terminal's own width, within what is easy to read. Text that goes anywhere else has 80 columns. */
export const WIDTH = Math.max(40, Math.min(120, process.stdout.columns || 80))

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

const PLAIN_ASCII = /^[ -~]*$/

export const widthOf = (text: string): number => (PLAIN_ASCII.test(text) ? text.length : stringWidth(text))

/** Breaks text into indented lines that fit the width. A word, such as a path, is never broken. */
export function wrap(text: string, indent: number, firstIndent = indent): string[] {
  // Scripts with wide characters are written without spaces, and may break anywhere.
  const mayBreak = (word: string): boolean =>
    !word.includes('/') && widthOf(word) > Math.max(WIDTH - indent, word.length)
  const words = (printable(text).match(/[^ ]+/g) ?? []).flatMap((word) =>
    mayBreak(word) ? wrapAnsi(word, WIDTH - Math.max(indent, firstIndent), { hard: true }).split('\n') : word,
  )
  const lines: string[] = []
  for (const word of words) {
    const last = lines.at(-1)
    if (last && widthOf(`${last} ${word}`) <= WIDTH) lines[lines.length - 1] = `${last} ${word}`
    else lines.push(' '.repeat(last ? indent : firstIndent) + word)
  }
  return lines
}

/** A heading with its lines and a blank line before it; nothing when there are no lines. */
export const section = (paint: Paint, heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : ['', paint.bold(heading), ...lines]

export const joinLines = (lines: readonly string[]): string => `${lines.join('\n')}\n`

export const actionLines = (action: string, indent: number): string[] =>
  action === '' ? [] : wrap(`Do: ${action}`, indent + 4, indent)

/** What is wrong, and then what to do. An action that several problems share is given once. */
export const problemLines = (diagnostics: readonly Diagnostic[], indent = 2): string[] =>
  [...groupBy(diagnostics, ({ action }) => action)].flatMap(([action, alike]) => [
    ...alike.flatMap(({ message }) => wrap(message, indent + 2, indent)),
    ...actionLines(action, indent),
  ])
