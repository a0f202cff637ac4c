import type { Diagnostic } from '../base/diagnostics.js'
import { plural } from '../base/phrases.js'
import type { OutlineEntry } from '../schemas/uses.js'
import { type LookUpFormat, lookUpPage, noteLines } from './lookup-page.js'

const TITLES = { notes: 'Notes', outline: 'Outline' }
/** Room for the headings, the fences and the note that says what was left out. */
const RESERVED_BYTES = 250

/** A file's outline. Where it does not fit, signatures give way to names, and then members to what holds them. */
export function renderOutline(
  command: string,
  path: string,
  { outline, diagnostics }: { outline: OutlineEntry[]; diagnostics: Diagnostic[] },
  format: LookUpFormat,
  maxBytes: number,
): string {
  const page = lookUpPage(
    `ctx ${command}: ${plural(outline.length, 'definition')}, in ${path}`,
    TITLES,
    format,
    maxBytes,
  )
  page.add('notes', noteLines(diagnostics))
  const ends: number[] = []
  const rows = outline.map(({ name, signature, line_start, line_end }, place) => {
    while ((ends.at(-1) ?? Infinity) < line_end) ends.pop()
    const depth = ends.push(line_end) - 1
    const start = `${'  '.repeat(depth)}${line_start}-${line_end}  `
    return { place, depth, brief: start + name, full: start + (signature.includes(name) ? signature : name) }
  })
  const fitting = (form: 'brief' | 'full'): typeof rows => {
    let room = page.freeBytes - RESERVED_BYTES
    return rows
      .toSorted((a, b) => a.depth - b.depth)
      .filter((row) => {
        room -= Buffer.byteLength(row[form]) + 1
        return room >= 0
      })
  }
  const form = fitting('full').length === rows.length ? 'full' : 'brief'
  const shown = fitting(form)
  const fit = shown.length < rows.length ? `Only ${shown.length} of them fit` : 'Their signatures do not fit'
  if (form === 'brief') page.add('notes', [`${fit}. Raise --max-bytes.`])
  for (const row of shown) page.put('outline', row, [row[form]], row.place)
  return page.text()
}
