import { plural } from '../base/phrases.js'
import type { MapReport } from '../schemas/map.js'
import { type LookUpFormat, lookUpPage } from './lookup-page.js'

const TITLES = {
  summary: 'About',
  folders: 'Folders',
  files: 'Source files here, largest first',
  entries: 'Entry points',
  symbols: 'Most used',
  commands: 'Commands',
  rules: 'Rule files',
  beads: 'Ready beads',
}

/** This many of a long list get room before the rest of any list. */
const FIRST = 6

export function renderMap(report: MapReport, format: LookUpFormat): string {
  const page = lookUpPage(`ctx map: ${sizeOf(report)}, in ${report.path}`, TITLES, format, report.budget.max_bytes)
  const depthOf = (path: string): number => report.folders.filter((other) => path.startsWith(`${other.path}/`)).length
  const unlisted = report.folder_count - report.folders.filter(({ path }) => depthOf(path) === 0).length
  const moreBeads = report.ready_bead_count - report.ready_beads.length
  const lists: Record<keyof typeof TITLES, string[]> = {
    summary: report.summary ? [report.summary] : [],
    folders: [
      ...report.folders.map(
        (folder) =>
          `${'  '.repeat(depthOf(folder.path))}${folder.path}/  ${folder.role}, ${sizeOf(folder)}${folder.summary ? `: ${folder.summary}` : ''}`,
      ),
      ...(unlisted > 0 ? [`and ${plural(unlisted, 'more folder')}`] : []),
    ],
    commands: report.commands.map(({ purpose, command }) => `${purpose}: ${command}`),
    entries: report.entry_points.map(
      ({ source_path, kind, name }) => `${source_path}  ${kind}${name ? ` ${name}` : ''}`,
    ),
    symbols: report.key_symbols.map(
      ({ source_path, line_start, signature }) => `${source_path}:${line_start}  ${signature}`,
    ),
    rules: report.rules.map(({ source_path }) => source_path),
    files: report.files.map(({ source_path, bytes }) => `${source_path}  ${bytesInWords(bytes)}`),
    beads: [
      ...report.ready_beads.map(({ bead_id, priority, title }) => `${bead_id}  P${priority} ${title}`),
      ...(moreBeads > 0 ? [`and ${moreBeads} more`] : []),
    ],
  }
  const names = Object.keys(lists) as Array<keyof typeof TITLES>
  for (const name of names) page.add(name, lists[name].slice(0, FIRST))
  for (const name of names) page.add(name, lists[name].slice(FIRST))
  return page.text()
}

const sizeOf = ({ file_count, bytes, languages }: Pick<MapReport, 'file_count' | 'bytes' | 'languages'>): string =>
  [plural(file_count, 'file'), bytesInWords(bytes), ...languages.slice(0, 3)].join(', ')

const bytesInWords = (bytes: number): string =>
  bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.ceil(bytes / 1000)} KB`
