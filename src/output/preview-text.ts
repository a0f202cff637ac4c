import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { patternLine, ruleLines } from './guidance-lines.js'
import { impactBlocks } from './impact-lines.js'
import { callerLines, fileBlocks, patternLines, undefinedLines } from './match-lines.js'
import { isUrgent, noteLine } from './notes.js'
import {
  type Entry,
  entriesOf,
  keyOf,
  labelOf,
  MOST_POINTERS,
  numberedLines,
  placeOf,
  pointerLines,
  rangeOf,
  surenessOf,
} from './reading.js'
import { type Paint, printable, section, WIDTH, widthOf, wrap } from './terminal.js'

const EXCLUSIONS_SHOWN = 3
const INDENT = 6

/** A preview for a person at 80 columns. */
export function renderPreviewText(preview: Preview, paint: Paint): string {
  const { bundle } = preview
  const { matches, selected_items: items } = bundle
  const commands = bundle.suggested_validation_commands.map((command) => `  ${paint.green(printable(command))}`)
  const suppressed = bundle.stale_evidence_suppressions.flatMap((item) => [
    `  ${printable(item.source_path)}`,
    ...wrap(`${item.freshness_status}: ${item.detail}`, INDENT).map((line) => paint.dim(line)),
  ])
  const lines = [
    verdict(preview, paint),
    ...(preview.degraded_reasons.includes('context_low_confidence') ? [] : wrap(surenessOf(bundle), 2)),
    ...preview.diagnostics
      .filter(isUrgent)
      .flatMap((note) => wrap(noteLine(note), 4, 2).map((line) => paint.yellow(line))),
    ...section(paint, 'Not defined in the workspace', listed(undefinedLines(bundle.undefined_names))),
    ...section(
      paint,
      'Read',
      entriesOf(bundle.selected_items).flatMap((entry, at) => entryLines(entry, at + 1, paint)),
    ),
    ...section(paint, 'Affected', listed(impactBlocks(preview).flat())),
    ...section(
      paint,
      'Matches',
      listed(matches ? [...patternLines(matches), ...fileBlocks(matches.files, items).flat()] : []),
    ),
    ...section(paint, 'Callers', listed(callerLines(bundle.callers, items))),
    ...section(paint, 'Next likeliest', listed(pointerLines(bundle.related_items.slice(0, MOST_POINTERS)))),
    ...section(paint, 'Check with', commands),
    ...section(paint, 'Rules', listed(ruleLines(bundle.rules))),
    ...section(
      paint,
      'Patterns from earlier sessions',
      bundle.patterns.map((pattern) => `  ${patternLine(pattern)}`),
    ),
    ...section(paint, `Evidence withheld (${bundle.stale_evidence_suppression_count})`, suppressed),
    ...section(paint, 'Left out', exclusionLines(bundle)),
    ...section(paint, 'Degraded', diagnosticLines(preview, true, paint)),
    ...section(paint, 'Notes', diagnosticLines(preview, false, paint)),
    ...whyLines(preview, paint),
    '',
    ...wrap(footer(preview), 0).map((line) => paint.dim(line)),
  ]
  return `${lines.join('\n')}\n`
}

/** A line that starts with a space belongs to the one above. */
const listed = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => wrap(line, INDENT, line.startsWith(' ') ? 4 : 2))

function verdict({ status, bundle }: Preview, paint: Paint): string {
  const word = status === 'ready' ? paint.green.bold(status) : paint.yellow.bold(status)
  const commands = plural(bundle.suggested_validation_commands.length, 'command')
  return `ctx context-preview: ${word}, ${entriesOf(bundle.selected_items).length} to read, ${commands}`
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
    ...[...groupBy(group, ({ action }) => action)].flatMap(([action, alike]) => [
      ...alike.flatMap(({ message }) => wrap(message, INDENT)),
      ...wrap(`Do: ${action}`, INDENT + 4, INDENT),
    ]),
  ])
}

function whyLines({ why }: Preview, paint: Paint): string[] {
  if (!why) return []
  const standing =
    why.score === null
      ? ''
      : `, with a score of ${why.score}${why.rank === null ? '' : ` (file ${why.rank} in the ranking)`}`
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
  return [
    isQuoted
      ? `Budget ${bundle.estimated_bytes} of ${budget.max_bytes} bytes.`
      : `${bundle.estimated_bytes} bytes to read.`,
    `Redaction ${redaction.overall_status}.`,
    cache.cacheable ? `Cache TTL ${cache.cache_ttl_seconds} s.` : 'Cache: not cacheable.',
  ].join(' ')
}
