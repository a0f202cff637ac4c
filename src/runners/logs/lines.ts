import { withoutPrefixes } from './prefixes.js'

/** Frames and test names are short, so nothing past this is read, and no pattern sees a long input. */
const LONGEST_LINE = 1000

/** A move to the first column starts the line anew, as a carriage return does. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are made of control characters.
const LINE_END = /[\r\n]+|\x1b\[1?G/

const TERMINAL_ESCAPE = new RegExp(
  [
    // A colour, a movement or a choice of character set, also as pagers, syslog and string literals write the escape.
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
  const shown = (line: string): string => withoutEscapes(line.slice(0, 2 * LONGEST_LINE)).replace(ANNOTATION, '')
  const lines = unpasted(text).split(LINE_END)
  const bare = withoutPrefixes(lines.flatMap((line) => shown(line).trim() || []))
  return bare.flatMap((line) => line.slice(0, LONGEST_LINE) || [])
}

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' }
const ESCAPED: Record<string, string> = { n: '\n', r: '\n', t: '\t' }
const SPACE_BEFORE_FRAME =
  / (?=File "[^"\n]{1,500}", line \d|at (?:[^\s()]{1,200} ){0,2}[^\s()]{0,200}\([^()\n]{1,500}:\d+\))/g
const FRAME_END = /(?:, line \d.*|call last\):|:\d+\)) *$/

/** The text with plain spaces, and without the marks that cannot be seen. */
export const withPlainSpaces = (text: string): string =>
  text
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]/g, '')

export const withPlainQuotes = (text: string): string => text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'")

/** A log as it was before it was copied through a browser, chat, mail or JSON. */
export function unpasted(log: string): string {
  const text = withPlainSpaces(withoutHtml(log.replace(/.+/g, withoutJsonEscapes)))
    .replace(/[\u0085\u2028\u2029]/g, '\n')
    // Elsewhere a curly quote may be part of a test's title.
    .replace(/\b(?:File|thread) [“”„‘][^“”‘’\n]{1,500}[“”‘’]/g, withPlainQuotes)
  // Pasting into a field of one line joins the frames of a trace, so they are split again.
  return text.replace(SPACE_BEFORE_FRAME, (space, at) =>
    FRAME_END.test(text.slice(Math.max(0, at - 300), at)) ? '\n' : space,
  )
}

/** Decodes entities only in a log that is escaped as a whole, since a test may print HTML of its own. */
function withoutHtml(log: string): string {
  const text = log.replace(/<br ?\/?>/g, '\n')
  const isEscaped = /&(?:nbsp|#160);/.test(text) || (/&(?:quot|#34|#x22|[lg]t);/.test(text) && !/[<>]/.test(text))
  if (!isEscaped) return log
  return text.replace(/&(?:#(x[\da-f]{1,4}|\d{1,4})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
    code ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[name] ?? entity),
  )
}

/** Decodes a trace inside a JSON string, as structured logs and the replies of tools hold it. */
function withoutJsonEscapes(line: string): string {
  if (!/\\n(?: |\\t){0,20}(?:File \\"|at \S.{0,300}:\d|FAIL|--- FAIL|\/\S{1,300}\.go:\d)/.test(line)) return line
  // An assertion may quote such a string, but then the line is no JSON.
  if (!/^[^"']{0,100}[{[]\s?"|^\s*"|^[^"]*(?:\\"|$)/.test(line)) return line
  return line.replace(/\\(u[\da-f]{4}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  )
}
