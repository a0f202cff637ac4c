import type { Definition } from '../definition.js'

const MAX_SIGNATURE_LINES = 12
const MAX_SIGNATURE_CHARACTERS = 200
const PREAMBLE = /^\s*(?:\/[/*]|\*|#[^#]|@|--|\[)/

/** The head of a definition on one line, and where it starts. `lines` are those of its file. */
export function signatureOf(definition: Definition, lines: readonly string[]): { line: number; text: string } {
  const firstLine = definition.firstLine + (definition.preambleLines ?? 0)
  const own = lines.slice(firstLine - 1, definition.lastLine)
  const first = Math.max(
    0,
    own.findIndex((line) => line.includes(definition.name) && !PREAMBLE.test(line)),
  )
  let text = ''
  for (const line of own.slice(first, first + MAX_SIGNATURE_LINES)) {
    text += text === '' ? line.trimEnd() : `${/[([]$/.test(text) || /^\s*\)/.test(line) ? '' : ' '}${line.trim()}`
    const opensCallback = /(?:=>|\bfunction\b[^{]*|\bfunc\([^{]*) ?\{$/.test(text)
    if (definition.kind === 'test' || opensCallback || text.split('(').length <= text.split(')').length) break
  }
  const shown = text.length > MAX_SIGNATURE_CHARACTERS ? `${text.slice(0, MAX_SIGNATURE_CHARACTERS)}…` : text
  return { line: firstLine + first, text: shown.replace(/,\)/g, ')') }
}
