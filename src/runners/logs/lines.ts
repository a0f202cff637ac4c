import { unpasted } from './pasted.js'
import { withoutPrefixes } from './prefixes.js'

/** Frames and test names are short, so nothing past this is read, and no pattern sees a long input. */
const LONGEST_LINE = 1000

/** A move to the first column starts the line anew, as a carriage return does. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are made of control characters.
const LINE_END = /[\r\n]+|\x1b\[1?G/

const TERMINAL_ESCAPE = new RegExp(
  [
    // A colour, a movement or a choice of character set, also as pagers, syslog and string literals spell the escape.
    String.raw`(?:\x1b|␛|\^\[|ESC|#033|\\(?:033|x1[bB]|u001[bB]|e))(?:\[[0-?]{0,40}[@-~]|[()][0B])`,
    // A link, a window title or a time stamp that only a terminal sees.
    String.raw`[\x1b␛][\]_P^][^\x07\x1b␛]{0,400}(?:\x07|[\x1b␛]\\)`,
    String.raw`\x1b[ -/]?[0-~]|[\x00-\x08\x0e\x0f\ufeff]`,
  ].join('|'),
  'g',
)

/** A CI system's mark on a single line. */
const ANNOTATION = /(?<!\S)(?:##\[\w{1,10}\]|::(?:group|error|warning)::)/

export const withoutEscapes = (text: string): string => text.replace(TERMINAL_ESCAPE, '')

/** The lines as their program wrote them, trimmed, without what terminals, CI systems and containers add. */
export function linesOfLog(text: string): string[] {
  const shown = unpasted(text)
    .split(LINE_END)
    .map((line) =>
      withoutEscapes(line.slice(0, 2 * LONGEST_LINE))
        .replace(ANNOTATION, '')
        .trim(),
    )
  return withoutPrefixes(shown.filter(Boolean))
    .filter(Boolean)
    .map((line) => line.slice(0, LONGEST_LINE))
}
