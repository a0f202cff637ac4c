import { groupBy } from '../collections.js'
import { patternLine, ruleLine } from './guidance-lines.js'
import type { Preview, PreviewItem } from './schemas/preview.js'
import { columns, type Paint, plural, printable, section, WIDTH, widthOf, wrap } from './terminal.js'

const KIND_WORDS: Record<PreviewItem['node_type'], string> = {
  file_region: 'lines',
  code_symbol: 'code',
  test_case: 'test',
  doc_section: 'doc',
  evidence_artifact: 'evidence',
  bead: 'bead',
  provider_surface: 'provider',
  validation_command: 'command',
}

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
    ...section(paint, 'Read', selectedLines(bundle.selected_items, paint)),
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
    ...section(paint, `Left out (${bundle.excluded_count})`, exclusionLines(bundle.excluded_items, paint)),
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

/** Where an item is, in a form that an editor can open. It is never cut. */
export function placeOf({ bead_id, source_path, line_start, line_end }: PreviewItem): string {
  if (bead_id !== undefined) return bead_id
  return line_start === null
    ? source_path
    : `${source_path}:${line_start}${line_end === line_start ? '' : `-${line_end}`}`
}

function selectedLines(items: PreviewItem[], paint: Paint): string[] {
  const told = new Set<string>()
  return items.flatMap((item, at) => {
    const number = `${String(at + 1).padStart(4)}. `
    const place = printable(placeOf(item))
    const state =
      item.bead_actionability_status ??
      item.freshness_status ??
      (item.redaction_status === 'none' ? '' : item.redaction_status)
    const title = item.node_type === 'evidence_artifact' ? (item.summary ?? item.title) : item.title
    const what = printable(`${KIND_WORDS[item.node_type]}${state && ` (${state})`}: ${title}`)
    const head = number + paint.cyan(place)
    // What was said of a file under its first item need not be said again.
    const facts = item.reason
      .split('; ')
      .filter((fact, nth) => nth === 0 || !told.has(item.source_path) || !fact.startsWith('file '))
    told.add(item.source_path)
    return [
      ...(widthOf(`${number}${place}  ${what}`) <= WIDTH ? [`${head}  ${what}`] : [head, ...wrap(what, INDENT)]),
      ...wrap(facts.join('; '), INDENT).map((line) => paint.dim(line)),
      ...(item.excerpt?.split('\n').map((line) => `      | ${printable(line.replaceAll('\t', '    '))}`.trimEnd()) ??
        []),
    ]
  })
}

function exclusionLines(items: PreviewItem[], paint: Paint): string[] {
  return [...groupBy(items, ({ reason }) => reason)].flatMap(([reason, group]) => {
    const hasOwnDetail = reason !== 'budget_exceeded' && reason !== 'low_relevance'
    const names = group
      .slice(0, EXCLUSIONS_SHOWN)
      .map((item) => `${item.bead_id ?? item.source_path}${hasOwnDetail ? ` (${item.detail})` : ''}`)
    const more = group.length > EXCLUSIONS_SHOWN ? ' and more' : ''
    return wrap(`${reason}: ${names.join(', ')}${more}`, INDENT, 2).map((line) =>
      hasOwnDetail ? line : paint.dim(line),
    )
  })
}

function diagnosticLines({ diagnostics, degraded_reasons }: Preview, degrading: boolean, paint: Paint): string[] {
  const wanted = diagnostics.filter(({ reason }) => degraded_reasons.some((each) => each === reason) === degrading)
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
