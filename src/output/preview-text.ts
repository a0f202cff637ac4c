import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { patternLine, ruleLine } from './guidance-lines.js'
import { impactBlocks, isUrgent } from './impact-lines.js'
import { type Entry, entriesOf, keyOf, labelOf, numberedLines, placeOf, rangeOf } from './reading.js'
import { columns, type Paint, printable, section, WIDTH, widthOf, wrap } from './terminal.js'

const EXCLUSIONS_SHOWN = 3
const INDENT = 6

/** A preview for a person at 80 columns. */
export function renderPreviewText(preview: Preview, paint: Paint): string {
  const { bundle } = preview
  const commands = bundle.suggested_validation_commands.map((command) => `  ${paint.green(printable(command))}`)
  const suppressed = bundle.stale_evidence_suppressions.flatMap((item) => [
    `  ${printable(item.source_path)}`,
    ...wrap(`${item.freshness_status}: ${item.detail}`, INDENT).map((line) => paint.dim(line)),
  ])
  const lines = [
    verdict(preview, paint),
    ...preview.diagnostics
      .filter(isUrgent)
      .flatMap(({ reason, message }) => wrap(`${reason}: ${message}`, 4, 2).map((line) => paint.yellow(line))),
    ...section(
      paint,
      'Read',
      entriesOf(bundle.selected_items).flatMap((entry, at) => entryLines(entry, at + 1, paint)),
    ),
    ...section(
      paint,
      'Affected',
      impactBlocks(preview)
        .flat()
        .flatMap((line) => wrap(line, INDENT, line.startsWith(' ') ? 4 : 2)),
    ),
    ...section(
      paint,
      'Next likeliest',
      bundle.related_items.flatMap((item) => placeLines('  ', placeOf(item), item, paint)),
    ),
    ...section(paint, 'Check with', commands),
    ...section(
      paint,
      'Rules',
      bundle.rules.flatMap((rule) => wrap(ruleLine(rule), 4, 2)),
    ),
    ...section(
      paint,
      'Patterns from earlier sessions',
      bundle.patterns.map((pattern) => `  ${patternLine(pattern)}`),
    ),
    ...section(paint, `Evidence withheld (${bundle.stale_evidence_suppression_count})`, suppressed),
    ...section(paint, `Left out (${bundle.excluded_count})`, exclusionLines(bundle, paint)),
    ...section(paint, 'Degraded', diagnosticLines(preview, true, paint)),
    ...section(paint, 'Notes', diagnosticLines(preview, false, paint)),
    ...whyLines(preview, paint),
    '',
    ...columns(footer(preview)).map((line) => paint.dim(line.trimStart())),
  ]
  return `${lines.join('\n')}\n`
}

function verdict({ status, bundle }: Preview, paint: Paint): string {
  const files = new Set(bundle.selected_items.map((item) => item.source_path)).size
  const word = status === 'ready' ? paint.green.bold(status) : paint.yellow.bold(status)
  const commands = plural(bundle.suggested_validation_commands.length, 'command')
  return `ctx context-preview: ${word}, ${plural(bundle.selected_items.length, 'item')} from ${plural(files, 'file')}, ${commands}`
}

function entryLines({ best, pieces }: Entry, rank: number, paint: Paint): string[] {
  const lines = numberedLines(pieces)
  const width = String(pieces.at(-1)?.line_end).length
  const code = (text: string): string => printable(text.replaceAll('\t', '    '))
  const excerpt = best.bead_id
    ? (best.excerpt?.split('\n').map((line) => `| ${code(line)}`) ?? [])
    : lines.map(
        ([number, text, isChanged]) =>
          `${paint.dim(`${String(number ?? '').padStart(width)} ${isChanged ? '*' : '|'}`)} ${code(text)}`,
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

/** The files that have a pointer need not be named again. */
function exclusionLines({ excluded_items, related_items }: Preview['bundle'], paint: Paint): string[] {
  const pointed = new Set(related_items.map(keyOf))
  return [...groupBy(excluded_items, ({ reason }) => reason)].flatMap(([reason, group]) => {
    const hasOwnDetail = reason !== 'budget_exceeded' && reason !== 'low_relevance'
    const named = group.filter((item) => hasOwnDetail || !pointed.has(keyOf(item))).slice(0, EXCLUSIONS_SHOWN)
    const names = named.map((item) => (hasOwnDetail ? `${keyOf(item)} (${item.detail})` : placeOf(item)))
    const more = group.length > named.length ? ' and more' : ''
    const text = reason === 'low_relevance' || names.length === 0 ? group[0]?.detail : `${names.join(', ')}${more}`
    return wrap(`${reason}: ${text}`, INDENT, 2).map((line) => (hasOwnDetail ? line : paint.dim(line)))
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

function footer({ bundle }: Preview): string[][] {
  const { budget, invalidation_policy: cache, redaction_summary: redaction } = bundle
  const used = `${bundle.selected_items.length} of ${budget.max_items} items, ${bundle.estimated_bytes} of ${budget.max_bytes} bytes`
  return [
    ['Budget', `${used}, about ${bundle.estimated_tokens} tokens`],
    ['Redaction', redaction.overall_status],
    ['Cache', cache.cacheable ? `TTL ${cache.cache_ttl_seconds} s, until ${cache.expires_at_utc}` : 'not cacheable'],
  ]
}
