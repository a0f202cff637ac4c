import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { isUrgent, SECTIONS, type SectionName } from './preview-sections.js'
import {
  type Entry,
  entriesOf,
  keyOf,
  labelOf,
  MOST_POINTERS,
  numberedLines,
  outlineLines,
  placeOf,
  rangeOf,
} from './reading.js'
import { joinLines, type Paint, printable, problemLines, section, WIDTH, widthOf, wrap } from './terminal.js'

const EXCLUSIONS_SHOWN = 3
const INDENT = 6

/** A preview for a person at 80 columns. */
export function renderPreviewText(preview: Preview, paint: Paint): string {
  const { status, bundle } = preview
  const entries = entriesOf(bundle.selected_items)
  const linesOf = (name: SectionName): string[] => SECTIONS[name].entries?.(preview, bundle.selected_items).flat() ?? []
  // A line that starts with a space belongs to the one above.
  const listed = (name: SectionName, title = SECTIONS[name].title): string[] => {
    const lines = linesOf(name).flatMap((line) => wrap(line, INDENT, line.startsWith(' ') ? 4 : 2))
    return section(paint, title, lines)
  }
  const items = entries.flatMap((entry, at) => entryLines(entry, at + 1, paint))
  // A command is never wrapped, so that it can be copied.
  const commands = linesOf('commands').map((command) => `  ${paint.green(printable(command))}`)
  const verdict = paint[status === 'ready' ? 'green' : 'yellow'].bold(status)
  const looseEnds = bundle.loose_end_count ? `${plural(bundle.loose_end_count, 'loose end')}, ` : ''
  return joinLines([
    `ctx context-preview: ${verdict}, ${looseEnds}${entries.length} to read, ${plural(commands.length, 'command')}`,
    ...listed('looseEnds'),
    ...(bundle.loose_end_count && linesOf('urgent').length > 0 ? [''] : []),
    ...linesOf('confidence').flatMap((line) => wrap(line, 2)),
    ...linesOf('urgent').flatMap((note) => wrap(note, 4, 2).map((line) => paint.yellow(line))),
    ...listed('undefined'),
    ...section(paint, SECTIONS.items.title, items),
    ...listed('impact'),
    ...listed('matches'),
    ...listed('callers'),
    ...listed('pointers'),
    ...section(paint, SECTIONS.commands.title, commands),
    ...listed('rules'),
    ...listed('patterns'),
    ...listed('withheld', `${SECTIONS.withheld.title} (${bundle.stale_evidence_suppression_count})`),
    ...section(paint, 'Left out', exclusionLines(bundle)),
    ...section(paint, 'Degraded', diagnosticLines(preview, true, paint)),
    ...section(paint, 'Notes', diagnosticLines(preview, false, paint)),
    ...whyLines(preview, paint),
    '',
    ...wrap(footer(preview), 0).map((line) => paint.dim(line)),
  ])
}

function entryLines({ best, pieces }: Entry, rank: number, paint: Paint): string[] {
  const lines = numberedLines(pieces)
  const width = String(pieces.at(-1)?.line_end).length
  const code = (text: string): string => printable(text.replaceAll('\t', '    '))
  const excerpt = best.bead_id
    ? (best.excerpt?.split('\n').map((line) => `| ${code(line)}`) ?? [])
    : lines.map(
        ([number, text, mark = '|']) => `${paint.dim(`${String(number ?? '').padStart(width)} ${mark}`)} ${code(text)}`,
      )
  return [
    ...pieces.flatMap((piece, at) =>
      at === 0
        ? placeLines(`${String(rank).padStart(4)}. `, placeOf(piece), piece, paint)
        : placeLines(' '.repeat(INDENT), `:${rangeOf(piece)}`, piece, paint),
    ),
    ...wrap(best.reason, INDENT).map((line) => paint.dim(line)),
    ...outlineLines(best).flatMap((line) => wrap(line, INDENT)),
    ...excerpt.map((line) => `${' '.repeat(INDENT)}${line}`.trimEnd()),
  ]
}

function placeLines(margin: string, place: string, item: PreviewItem, paint: Paint): string[] {
  const head = margin + paint.cyan(printable(place))
  const label = printable(`${labelOf(item)}${item.redaction_status === 'redacted' ? ' (redacted)' : ''}`.trim())
  if (label === '') return [head]
  return widthOf(`${margin}${place}  ${label}`) <= WIDTH ? [`${head}  ${label}`] : [head, ...wrap(label, INDENT + 2)]
}

/** What was worth reading and is not there. A file that has a pointer need not be named again. */
function exclusionLines({ excluded_items, related_items }: Preview['bundle']): string[] {
  const pointed = new Set(related_items.slice(0, MOST_POINTERS).map(keyOf))
  const missed = excluded_items.filter(
    (item) => item.reason !== 'low_relevance' && !(item.reason === 'budget_exceeded' && pointed.has(keyOf(item))),
  )
  return [...groupBy(missed, ({ reason }) => reason)].flatMap(([reason, group]) => {
    const names = group
      .slice(0, EXCLUSIONS_SHOWN)
      .map((item) => (reason === 'budget_exceeded' ? placeOf(item) : `${keyOf(item)} (${item.detail})`))
    return wrap(`${reason}: ${names.join(', ')}${group.length > names.length ? ' and more' : ''}`, INDENT, 2)
  })
}

function diagnosticLines({ diagnostics, degraded_reasons }: Preview, degrading: boolean, paint: Paint): string[] {
  const wanted = diagnostics
    .filter((diagnostic) => !isUrgent(diagnostic))
    .filter(({ reason }) => degraded_reasons.some((each) => each === reason) === degrading)
  return [...groupBy(wanted, ({ reason }) => reason)].flatMap(([reason, group]) => [
    `  ${degrading ? paint.yellow(reason) : reason}`,
    ...problemLines(group, INDENT),
  ])
}

function whyLines({ why }: Preview, paint: Paint): string[] {
  if (!why) return []
  const rank = why.rank === null ? '' : ` (file ${why.rank} in the ranking)`
  const standing = why.score === null ? '' : `, with a score of ${why.score}${rank}`
  return section(paint, `Why ${printable(why.source_path)}`, [
    ...wrap(`${why.selected ? 'In' : 'Not in'} the bundle${standing}: ${why.reason}.`, 2),
    ...why.reasons.flatMap(({ signal, points, via }) => {
      const [first = '', ...rest] = wrap(via, 34)
      return [`${points.toFixed(2).padStart(8)}  ${signal.padEnd(23)} ${first.trimStart()}`.trimEnd(), ...rest]
    }),
  ])
}

function footer({ bundle }: Preview): string {
  const { budget, invalidation_policy: cache, redaction_summary: redaction } = bundle
  const isQuoted = bundle.selected_items.some(({ excerpt, line_start }) => excerpt !== undefined && line_start !== null)
  const bytes = bundle.estimated_bytes
  const size = isQuoted ? `Budget ${bytes} of ${budget.max_bytes} bytes` : `${bytes} bytes to read`
  const reuse = cache.cacheable ? `Cache TTL ${cache.cache_ttl_seconds} s` : 'Cache: not cacheable'
  return `${size}. Redaction ${redaction.overall_status}. ${reuse}.`
}
