import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { isEffect, isUrgent, SECTIONS, type SectionName } from './preview-sections.js'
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

/** A preview for a person. */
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
    ...linesOf('urgent').flatMap((note) => wrap(note, 4, 2).map((line) => paint.yellow(line))),
    ...linesOf('confidence').flatMap((line) => wrap(line, 4, 2)),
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
    ...wrap(footer(preview), 0).flatMap((line, at) => (at === 0 ? ['', paint.dim(line)] : paint.dim(line))),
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

/** A reader does not miss a weak match, or a file without lines, such as an icon or a lock file. */
const MISSED: Record<string, string> = {
  budget_exceeded: 'No room (raise --max-bytes or --max-items)',
  unsafe_to_emit: 'Never shown, as it may hold secrets',
  bead_not_usable: 'Beads that cannot be worked on',
}

/** What was worth reading and is not there. A file that has a pointer need not be named again. */
function exclusionLines({ excluded_items, related_items }: Preview['bundle']): string[] {
  const pointed = new Set(related_items.slice(0, MOST_POINTERS).map(keyOf))
  const isMissed = (item: PreviewItem): boolean =>
    item.reason === 'budget_exceeded' ? item.line_start !== null && !pointed.has(keyOf(item)) : item.reason in MISSED
  return [...groupBy(excluded_items.filter(isMissed), ({ reason }) => reason)].flatMap(([reason, group]) => {
    const names = group.map((item) =>
      reason === 'budget_exceeded' ? placeOf(item) : `${keyOf(item)} (${item.detail})`,
    )
    const more = names.length > EXCLUSIONS_SHOWN ? ' and more' : ''
    return wrap(`${MISSED[reason]}: ${names.slice(0, EXCLUSIONS_SHOWN).join(', ')}${more}`, INDENT, 2)
  })
}

function diagnosticLines({ diagnostics, degraded_reasons }: Preview, degrading: boolean, paint: Paint): string[] {
  const wanted = diagnostics
    .filter((note) => !isEffect(note, diagnostics))
    .filter(({ message }) => !diagnostics.some((other) => isUrgent(other) && other.message === message))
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
  const { selected_items: items, redaction_summary: redaction } = bundle
  const ranges = items.filter(({ line_start }) => line_start !== null)
  const hint = ranges.some(({ excerpt }) => excerpt !== undefined) ? '' : ' Add --excerpts to print the lines.'
  const size = ranges.length > 0 ? `That is ${Math.ceil(bundle.estimated_bytes / 1000)} KB to read.${hint}` : ''
  const withheld = redaction.sensitive_omitted_items + redaction.unsafe_items
  return [
    size,
    redaction.masked_strings > 0 ? 'What looks like a secret is shown as [REDACTED].' : '',
    withheld > 0 ? `The content of ${plural(withheld, 'file')} is withheld.` : '',
  ].join(' ')
}
