// What browsers, chats, mail and JSON do to text that is copied through them.

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' }
const ESCAPED: Record<string, string> = { n: '\n', r: '\n', t: '\t' }

/** The text with plain spaces, and without the marks that cannot be seen. */
export const withPlainSpaces = (text: string): string =>
  text
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]/g, '')

export const withPlainQuotes = (text: string): string => text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'")

/** A log as its program wrote it. */
export function unpasted(log: string): string {
  return (
    withPlainSpaces(withoutHtml(log.replace(/.+/g, withoutJsonEscapes)))
      .replace(/[\u0085\u2028\u2029]/g, '\n')
      // Elsewhere a curly quote may be part of a test's title.
      .replace(/\b(?:File|thread) [“”„‘][^“”‘’\n]{1,500}[“”‘’]/g, withPlainQuotes)
      // A field of one line joins the frames of a trace.
      .replace(
        / (?=File "[^"\n]{1,500}", line \d|at (?:[^\s()]{1,200} ){0,2}[^\s()]{0,200}\([^()\n]{1,500}:\d+\))/g,
        (space, at, text) =>
          /(?:, line \d.*|call last\):|:\d+\)) *$/.test(text.slice(Math.max(0, at - 300), at)) ? '\n' : space,
      )
  )
}

/** Only in a log that has lost all its own quotes and angle brackets, since a test may print HTML. */
function withoutHtml(log: string): string {
  const text = log.replace(/<br ?\/?>/g, '\n')
  const isEscaped = /&(?:nbsp|#160);/.test(text) || (/&(?:quot|#34|#x22|[lg]t);/.test(text) && !/[<>]/.test(text))
  if (!isEscaped) return log
  return text.replace(/&(?:#(x[\da-f]{1,4}|\d{1,4})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
    code ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[name] ?? entity),
  )
}

/** A trace inside a JSON string, as structured logs and tools' replies hold it. */
function withoutJsonEscapes(line: string): string {
  if (!/\\n(?: |\\t){0,20}(?:File \\"|at \S.{0,300}:\d|FAIL|--- FAIL|\/\S{1,300}\.go:\d)/.test(line)) return line
  // An assertion may quote such a string, but then the line is no JSON.
  if (!/^[^"']{0,100}[{[]\s?"|^\s*"|^[^"]*(?:\\"|$)/.test(line)) return line
  return line.replace(/\\(u[\da-f]{4}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  )
}
