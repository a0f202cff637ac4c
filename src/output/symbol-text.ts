import { fairShares, groupBy, sum } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { whileFitting } from '../base/lines.js'
import { plural } from '../base/phrases.js'
import type { SymbolReport, SymbolReports } from '../schemas/lookups.js'
import { renderOutline, withRest } from './map-text.js'
import { type LookUpFormat, lookUpPage, noteLines } from './page.js'
import { briefUses, nameOf, usesByFile } from './reading.js'

const TITLES = {
  notes: 'Notes',
  definitions: 'Defined',
  implementations: 'Related by an interface or a base type',
  certain: 'Uses',
  possible: 'Possible uses',
  read: 'Read or set',
  tested: 'Tested',
  text: 'In comments, strings and docs',
  calls: 'It calls',
  commands: 'Check with',
}

type Definition = SymbolReport['definitions'][number]
type Use = SymbolReport['uses'][number]

const LISTED_CALLS = 30
const EXCERPT_SHARE = 0.5
/** More than a page keeps free for its own notes. */
const MARGIN_BYTES = 200

/** The answers in a row. What a short one leaves of the budget goes to the others. */
export function renderSymbols({ results }: SymbolReports, format: LookUpFormat): string {
  const render = (report: SymbolReport, at: number, maxBytes?: number): string =>
    renderSymbol(report, at > 0 && format === 'prompt' ? 'addition' : format, maxBytes)
  const [first] = results as [SymbolReport]
  const whole = results.map((report, at) => render(report, at))
  if (results.length === 1) return whole.join('')
  const needs = whole.map((text) => Buffer.byteLength(text) + MARGIN_BYTES)
  const shares = fairShares(first.budget.max_bytes - results.length, needs)
  if (shares.some((share) => share < MARGIN_BYTES)) {
    const least = (MARGIN_BYTES + 1) * results.length
    throw new CtxError('bad_cap', `${results.length} answers do not fit. Give --max-bytes ${least} or more.`)
  }
  return results.map((report, at) => render(report, at, shares[at])).join(format === 'text' ? '\n' : '')
}

/** Each file first gets one line with the numbers of all its uses, and then, best first, a line for each that fits. */
export function renderSymbol(report: SymbolReport, format: LookUpFormat, maxBytes = report.budget.max_bytes): string {
  const { definitions, uses, status, outline, spellings } = report
  if (outline) return renderOutline('symbol', report.name, report, format, maxBytes)
  const titles = spellings ? { ...TITLES, definitions: 'Declared', text: 'In comments and docs' } : TITLES
  const page = lookUpPage(verdictOf(report), titles, format, maxBytes)
  page.add('notes', notesOf(report))
  const sectionOf = ({ kind, certain, in_test }: Use): keyof typeof TITLES => {
    if (kind === 'text') return 'text'
    return spellings ? (in_test ? 'tested' : 'read') : certain ? 'certain' : 'possible'
  }
  const files = [...groupBy(uses, sectionOf)].flatMap(([section, alike]) =>
    usesByFile(alike).map((own, place) => ({ section, own, place })),
  )
  const noteUnlisted = (count: number): boolean =>
    page.put('notes', files, count > 0 ? [`${count} of the uses did not fit. Raise --max-bytes.`] : [], 1)
  // Its room is taken now, and given back if every use is listed.
  noteUnlisted(uses.length)

  const headOf = (definition: Definition, at: number): string => {
    const { source_path, line_start, line_end, use_count } = definition
    const count = status === 'ambiguous' ? `, #${at + 1}, ${plural(use_count, 'certain use')}` : ''
    return spellings ? source_path : `${source_path}:${line_start}-${line_end} ${nameOf(definition)}${count}`
  }
  definitions.forEach((definition, at) => {
    const { line, text } = definition.signature
    const head = headOf(definition, at)
    const isRepeated = spellings && head === definitions[at - 1]?.source_path
    page.put('definitions', definition, [...(isRepeated ? [] : [head]), numbered(line, text)], at)
  })
  const related = report.implementations.map((each) => `${each.source_path}:${each.signature.line} ${nameOf(each)}`)
  page.add('implementations', related)
  const listed = files.filter(({ section, own, place }) => page.put(section, own, [briefUses(own)], place))
  noteUnlisted(uses.length - sum(listed, ({ own }) => own.length))
  page.add('commands', report.suggested_validation_commands.slice(0, 2))
  const calls = report.calls.map(
    (to) => `${to.source_path}:${to.line_start} ${nameOf(to)}${to.certain ? '' : ' (possibly)'}`,
  )
  page.add('calls', withRest(calls.slice(0, LISTED_CALLS), calls.length))
  const fits = whileFitting(EXCERPT_SHARE * page.freeBytes)
  for (const [at, definition] of definitions.entries()) {
    const { excerpt, line_start, line_end, signature } = definition
    const lines = (excerpt?.split('\n') ?? [])
      .map((text, row) => numbered(line_start + row, text).trimEnd())
      .filter(fits)
    const rest = line_end - line_start + 1 - lines.length
    const more = rest > 0 ? [`        and ${plural(rest, 'more line')}`] : []
    // An excerpt replaces the signature only if it reaches that line.
    if (line_start + lines.length > signature.line)
      page.put('definitions', definition, [headOf(definition, at), ...lines, ...more], at)
  }
  const rankOf = ({ section, own }: (typeof files)[number]): number =>
    section === 'text' ? 2 : Number(own[0]?.in_test)
  for (const { section, own, place } of listed.sort((a, b) => rankOf(a) - rankOf(b))) {
    const lines = quoted(own)
    // The file's line numbers are listed already, so the page must not count as shortened if its lines do not fit.
    if (Buffer.byteLength(lines.join('\n')) < page.freeBytes) page.put(section, own, lines, place)
  }
  return page.text()
}

const quoted = (uses: readonly Use[]): string[] => [
  uses[0]?.source_path ?? '',
  ...uses.map(({ line, text, within, definition, in_test, kind }, at) => {
    const isNew = within !== null && within !== uses[at - 1]?.within && !in_test && kind !== 'text'
    const which = definition === undefined ? '' : `  (#${definition + 1})`
    return `${numbered(line, text)}${which}${isNew ? `  [in ${within}]` : ''}`
  }),
]

const numbered = (line: number, text: string): string => `${String(line).padStart(6)}  ${text}`

const isIncomplete = ({ diagnostics }: SymbolReport): boolean =>
  diagnostics.some(({ reason }) => reason === 'answer_incomplete')

/** The first line always fits, so it too says when the answer is not whole. */
function verdictOf(report: SymbolReport): string {
  const { name, status, use_count, text_count, certain_count, file_count, spellings } = report
  const parts = [spellings ? [] : `${certain_count} certain`, text_count > 0 ? `${text_count} only text` : []].flat()
  const uses = [`${plural(use_count, 'use')} in ${plural(file_count, 'file')}`, ...parts].join(', ')
  return `ctx symbol: ${status}, ${name}${status === 'unknown' ? '' : `, ${uses}`}${isIncomplete(report) ? ' (incomplete)' : ''}`
}

function notesOf(report: SymbolReport): string[] {
  const { definitions, definition_count, closest_names } = report
  const [first] = definitions
  return [
    noteLines(report.diagnostics),
    first ? [] : `No definition in the ${isIncomplete(report) ? 'files that were read' : 'workspace'} has this name.`,
    report.spellings?.length ? `It is written as ${report.spellings.join(', ')}.` : [],
    closest_names.length > 0 ? `The closest names: ${closest_names.join(', ')}.` : [],
    first && report.status === 'ambiguous'
      ? `${definition_count} definitions have this name. Ask for one as Owner.name, or as ${first.source_path}:${first.signature.line}.`
      : [],
  ].flat()
}
