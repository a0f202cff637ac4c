// Edits that can be undone byte for byte. A file's text is undefined when there is no such file.

export type FileText = string | undefined

/** A file's text has one character for each byte. A name in it must be read as the agent reads it, as UTF-8. */
export const decoded = (text: FileText = ''): string => Buffer.from(text, 'latin1').toString()

export const splice = (text: string, start: number, end: number, added = ''): string =>
  text.slice(0, start) + added + text.slice(end)

/** The line end that the file used last. */
export const newlineOf = (text: string): string => text.match(/\r\n|\r|\n/g)?.at(-1) ?? '\n'

/** Adds lines at the end, after a blank one. A file that had no final newline still has none. */
export function withParagraph(text: FileText, paragraph: string): string {
  if (text === undefined) return `${paragraph}\n`
  const newline = newlineOf(text)
  const end = text.endsWith(newline) ? text.length - newline.length : text.length
  return splice(text, end, end, `\n\n${paragraph}`.replaceAll('\n', newline))
}

/** Undoes `withParagraph`, wherever the lines stand by now. */
export function withoutParagraph(text: string, start: number, end: number): FileText {
  if (start === 0) return text.slice(end).replace(/^(?:\r\n|\r|\n){1,2}/, '') || undefined
  const gap = /(?:\r\n|\r|\n){0,2}$/.exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? ''
  return splice(text, start - gap.length, end)
}
