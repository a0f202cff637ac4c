import { whileFitting } from '../base/lines.js'
import { plural } from '../base/phrases.js'
import type { MapReport } from '../schemas/lookups.js'
import { type LookUpFormat, lookUpPage, noteLines } from './page.js'

const TITLES = {
  notes: 'Notes',
  summary: 'About',
  folders: 'Folders',
  files: 'Main source files here',
  entries: 'Entry points',
  symbols: 'Most used',
  commands: 'Commands',
  rules: 'Rule files',
  beads: 'Ready beads',
}

/** This many of a long list get room before the rest of any list. */
const FIRST = 6

export function renderMap(report: MapReport, format: LookUpFormat): string {
  const { outline, diagnostics, budget } = report
  if (outline) return renderOutline('map', report.path, report, format, budget.max_bytes)
  const symbols = `${TITLES.symbols}, in a sample of ${plural(report.sampled_file_count, 'file')}`
  const verdict = `ctx map: ${sizeOf(report)}, in ${report.path}`
  const page = lookUpPage(verdict, { ...TITLES, symbols }, format, budget.max_bytes)
  const depthOf = (path: string): number => report.folders.filter((other) => path.startsWith(`${other.path}/`)).length
  const unlisted = report.folder_count - report.folders.filter(({ path }) => depthOf(path) === 0).length
  const folders = report.folders.map(
    (each) =>
      `${'  '.repeat(depthOf(each.path))}${each.path}/  ${each.role}, ${sizeOf(each)}${each.summary ? `: ${each.summary}` : ''}`,
  )
  const entries = report.entry_points.map(
    (each) => `${each.source_path}  ${each.kind}${each.name ? ` ${each.name}` : ''}`,
  )
  const rules = report.rules.map(({ source_path }) => source_path)
  const files = report.files.map(({ source_path, bytes }) => `${source_path}  ${bytesInWords(bytes)}`)
  const beads = report.ready_beads.map(({ bead_id, priority, title }) => `${bead_id}  P${priority} ${title}`)
  // In the order in which they get room.
  const lists: Record<keyof typeof TITLES, string[]> = {
    notes: noteLines(diagnostics),
    summary: report.summary ? [report.summary] : [],
    folders: unlisted > 0 ? [...folders, `and ${plural(unlisted, 'more folder')}`] : folders,
    commands: report.commands.map(({ purpose, command }) => `${purpose}: ${command}`),
    entries: withRest(entries, report.entry_point_count),
    symbols: report.key_symbols.map((each) => `${each.source_path}:${each.line_start}  ${each.signature}`),
    rules: withRest(rules, report.rule_count),
    files: withRest(files, report.source_file_count),
    beads: withRest(beads, report.ready_bead_count),
  }
  const names = Object.keys(lists) as Array<keyof typeof TITLES>
  for (const name of names) page.add(name, lists[name].slice(0, FIRST))
  for (const name of names) page.add(name, lists[name].slice(FIRST))
  return page.text()
}

export const withRest = (lines: string[], count: number): string[] =>
  count > lines.length ? [...lines, `and ${count - lines.length} more`] : lines

const sizeOf = ({ file_count, bytes, languages }: Pick<MapReport, 'file_count' | 'bytes' | 'languages'>): string =>
  [plural(file_count, 'file'), bytesInWords(bytes), ...languages.slice(0, 3)].join(', ')

const bytesInWords = (bytes: number): string =>
  bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.ceil(bytes / 1000)} KB`

/** Room for the headings, the fences and the note that says what was left out. */
const RESERVED_BYTES = 250

/** A file's outline. Where it does not fit, signatures give way to names, and then members to what holds them. */
export function renderOutline(
  command: string,
  path: string,
  { outline = [], diagnostics }: Pick<MapReport, 'outline' | 'diagnostics'>,
  format: LookUpFormat,
  maxBytes: number,
): string {
  const verdict = `ctx ${command}: ${plural(outline.length, 'definition')}, in ${path}`
  const page = lookUpPage(verdict, { notes: 'Notes', outline: 'Outline' }, format, maxBytes)
  page.add('notes', noteLines(diagnostics))
  const ends: number[] = []
  const rows = outline.map(({ name, signature, line_start, line_end }, place) => {
    while ((ends.at(-1) ?? Infinity) < line_end) ends.pop()
    const depth = ends.push(line_end) - 1
    const start = `${'  '.repeat(depth)}${line_start}-${line_end}  `
    return { place, depth, brief: start + name, full: start + (signature.includes(name) ? signature : name) }
  })
  const fitting = (form: 'brief' | 'full'): typeof rows => {
    const fits = whileFitting(page.freeBytes - RESERVED_BYTES)
    return rows.toSorted((a, b) => a.depth - b.depth).filter((row) => fits(row[form]))
  }
  const form = fitting('full').length === rows.length ? 'full' : 'brief'
  const shown = fitting(form)
  const fit = shown.length < rows.length ? `Only ${shown.length} of them fit` : 'Their signatures do not fit'
  if (form === 'brief') page.add('notes', [`${fit}. Raise --max-bytes.`])
  for (const row of shown) page.put('outline', row, [row[form]], row.place)
  return page.text()
}
