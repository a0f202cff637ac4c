import { LineIndex } from '../base/lines.js'
import type { Language, Part } from './language.js'

/** A file's stretches of code, each with its offset. One that the file holds in an encoded form lies past its end. */
export function placedParts(text: string, language: Language): Array<Part & { offset: number }> {
  const parts = language.partsOf?.(text)
  if (!parts) return [{ code: text, firstLine: 1, offset: 0 }]
  const lines = new LineIndex(text)
  return parts.map((part) => {
    const [lineStart, lineEnd] = [lines.start(part.firstLine), lines.start(part.firstLine + 1)]
    const found = text.slice(lineStart, lineEnd + part.code.length).indexOf(part.code)
    return { ...part, offset: found < 0 ? text.length : lineStart + found }
  })
}

/** The text with all but its code blanked, at the same offsets and lines. */
export function codeOf(text: string, language: Language): string {
  if (!language.partsOf) return text
  let code = ''
  const blankTo = (end: number): string => text.slice(code.length, end).replace(/[^\n]/g, ' ')
  for (const part of placedParts(text, language))
    if (part.offset >= code.length && part.offset < text.length) code += blankTo(part.offset) + part.code
  return code + blankTo(text.length)
}
