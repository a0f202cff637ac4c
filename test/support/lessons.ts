/** One lesson in the format of `lessons.md`. */
export function lesson(text: string, scope?: object, { state = 'RULE:0.92', category = 'TESTING' } = {}) {
  return `[2026-02-01] [${state}] ${category}: ${text}\n${scope ? `  Scope: ${JSON.stringify(scope)}\n` : ''}\n`
}

export const LESSONS = '.ctx/lessons.md'

/** A rule in each of two domains. */
export const TWO_DOMAINS = {
  [LESSONS]: lesson('Round money last', { domain: 'code' }) + lesson('Greet by first name', { domain: 'sales' }),
}

export const OBSERVATIONS = '.ctx/observations.jsonl'

export const observations = (...rows: [session: string, text: string][]) =>
  rows.map(([session_id, observations]) => `${JSON.stringify({ session_id, observations })}\n`).join('')

export const textsOf = (rules: { text: string }[]) => rules.map(({ text }) => text)

/** One text as people and Windows save it. */
export const SAVED_AS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}
