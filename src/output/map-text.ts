import { plural } from '../base/phrases.js'
import type { MapReport } from '../schemas/map.js'
import { type LookUpFormat, lookUpPage, noteLines } from './lookup-page.js'
import { renderOutline } from './outline-lines.js'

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
  if (outline) return renderOutline('map', report.path, { outline, diagnostics }, format, budget.max_bytes)
  const titles = {
    ...TITLES,
    symbols: `${TITLES.symbols}, in a sample of ${plural(report.sampled_file_count, 'file')}`,
  }
  const page = lookUpPage(`ctx map: ${sizeOf(report)}, in ${report.path}`, titles, format, budget.max_bytes)
  const depthOf = (path: string): number => report.folders.filter((other) => path.startsWith(`${other.path}/`)).length
  const unlisted = report.folder_count - report.folders.filter(({ path }) => depthOf(path) === 0).length
  const lists: Record<keyof typeof TITLES, string[]> = {
    notes: noteLines(diagnostics),
    summary: report.summary ? [report.summary] : [],
    folders: [
      ...report.folders.map(
        (folder) =>
          `${'  '.repeat(depthOf(folder.path))}${folder.path}/  ${folder.role}, ${sizeOf(folder)}${folder.summary ? `: ${folder.summary}` : ''}`,
      ),
      ...(unlisted > 0 ? [`and ${plural(unlisted, 'more folder')}`] : []),
    ],
    commands: report.commands.map(({ purpose, command }) => `${purpose}: ${command}`),
    entries: withRest(
      report.entry_points.map(({ source_path, kind, name }) => `${source_path}  ${kind}${name ? ` ${name}` : ''}`),
      report.entry_point_count,
    ),
    symbols: report.key_symbols.map(
      ({ source_path, line_start, signature }) => `${source_path}:${line_start}  ${signature}`,
    ),
    rules: withRest(
      report.rules.map(({ source_path }) => source_path),
      report.rule_count,
    ),
    files: withRest(
      report.files.map(({ source_path, bytes }) => `${source_path}  ${bytesInWords(bytes)}`),
      report.source_file_count,
    ),
    beads: withRest(
      report.ready_beads.map(({ bead_id, priority, title }) => `${bead_id}  P${priority} ${title}`),
      report.ready_bead_count,
    ),
  }
  const names = Object.keys(lists) as Array<keyof typeof TITLES>
  for (const name of names) page.add(name, lists[name].slice(0, FIRST))
  for (const name of names) page.add(name, lists[name].slice(FIRST))
  return page.text()
}

const withRest = (lines: string[], count: number): string[] =>
  count > lines.length ? [...lines, `and ${count - lines.length} more`] : lines

const sizeOf = ({ file_count, bytes, languages }: Pick<MapReport, 'file_count' | 'bytes' | 'languages'>): string =>
  [plural(file_count, 'file'), bytesInWords(bytes), ...languages.slice(0, 3)].join(', ')

const bytesInWords = (bytes: number): string =>
  bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.ceil(bytes / 1000)} KB`
