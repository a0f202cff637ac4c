import type { Language, Part } from './language.js'

/** A file's stretches of code, each with its offset. One that the file holds in an encoded form lies past its end. */
export function placedParts(text: string, language: Language): Array<Part & { offset: number }> {
  let [line, lineStart] = [1, 0]
  return (language.partsOf?.(text) ?? [{ code: text, firstLine: 1 }]).map((part) => {
    for (; line < part.firstLine; line++) lineStart = text.indexOf('\n', lineStart) + 1 || text.length
    const lineEnd = text.indexOf('\n', lineStart) + 1 || text.length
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
