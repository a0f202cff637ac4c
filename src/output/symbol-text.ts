import { groupBy } from '../base/collections.js'
import { whileFitting } from '../base/lines.js'
import { plural } from '../base/phrases.js'
import type { SymbolReport } from '../schemas/symbol.js'
import { type LookUpFormat, lookUpPage, noteLines } from './lookup-page.js'
import { renderOutline } from './outline-lines.js'
import type { PromptPage } from './prompt-page.js'
import { briefUses, quotedUses, usesByFile } from './use-lines.js'

const TITLES = {
  notes: 'Notes',
  definitions: 'Defined',
  implementations: 'Tied to it by an interface or a base type',
  certain: 'Uses',
  possible: 'Possible uses, not tied to it',
  text: 'In comments, strings and docs',
  calls: 'It calls',
  commands: 'Check with',
}

type Page = PromptPage<keyof typeof TITLES>
type Definition = SymbolReport['definitions'][number]

/** Where there are many uses, those of a test or a document are quoted only if it has no more than this. */
const FEW_USES = { all: 20, inFile: 2 }
const MENTIONING_FILES = 8
const LISTED_CALLS = 30
const EXCERPT_SHARE = 0.5

/** Each file first gets one line, and then, best first, its quoted lines while there is room. */
export function renderSymbol(report: SymbolReport, format: LookUpFormat): string {
  const { definitions, uses, status, outline, diagnostics } = report
  if (outline) return renderOutline('symbol', report.name, { outline, diagnostics }, format, report.budget.max_bytes)
  const page = lookUpPage(verdictOf(report), TITLES, format, report.budget.max_bytes)
  page.add('notes', notesOf(report))
  const headOf = (definition: Definition, at: number): string => {
    const { source_path, line_start, line_end, use_count } = definition
    const count = status === 'ambiguous' ? `, #${at + 1}, ${plural(use_count, 'certain use')}` : ''
    return `${source_path}:${line_start}-${line_end} ${nameOf(definition)}${count}`
  }
  definitions.forEach((definition, at) => {
    const { line, text } = definition.signature
    page.put('definitions', definition, [headOf(definition, at), `${String(line).padStart(6)}  ${text}`], at)
  })
  page.add(
    'implementations',
    report.implementations.map((each) => `${each.source_path}:${each.signature.line} ${nameOf(each)}`),
  )
  page.add('commands', report.suggested_validation_commands.slice(0, 2))

  const labelled = uses.map((use) =>
    use.definition === undefined ? use : { ...use, text: `${use.text}  (#${use.definition + 1})` },
  )
  const files = [
    ...groupBy(labelled, ({ kind, certain }): keyof typeof TITLES =>
      certain ? 'certain' : kind === 'text' ? 'text' : 'possible',
    ),
  ].flatMap(([section, alike]) => {
    const all = usesByFile(alike)
    const rest = section === 'text' ? all.splice(MENTIONING_FILES) : []
    if (rest.length > 0) page.put(section, rest, [`and ${plural(rest.length, 'more file')}`], uses.length)
    return all.map((own, place) => ({ section, own, place }))
  })
  const listed = files.filter(({ section, own, place }) => page.put(section, own, [briefUses(own)], place))
  page.add('calls', [
    ...report.calls
      .slice(0, LISTED_CALLS)
      .map((call) => `${call.source_path}:${call.line_start} ${nameOf(call)}${call.certain ? '' : ' (possibly)'}`),
    ...(report.calls.length > LISTED_CALLS ? [`and ${report.calls.length - LISTED_CALLS} more`] : []),
  ])
  const fits = whileFitting(EXCERPT_SHARE * page.freeBytes)
  definitions.forEach((definition, at) => {
    putExcerpt(page, definition, headOf(definition, at), at, fits)
  })
  for (const { section, own, place } of listed) {
    const isProduct = section !== 'text' && !own[0]?.in_test
    const isFew = uses.length <= FEW_USES.all || (section !== 'text' && own.length <= FEW_USES.inFile)
    const lines = quotedUses(own)
    // A file that is only pointed to has not been left out.
    if ((isProduct || isFew) && Buffer.byteLength(lines.join('\n')) < page.freeBytes)
      page.put(section, own, lines, place)
  }
  return page.text()
}

function putExcerpt(
  page: Page,
  definition: Definition,
  head: string,
  place: number,
  fits: (line: string) => boolean,
): void {
  const lines = (definition.excerpt?.split('\n') ?? [])
    .map((text, at) => `${String(definition.line_start + at).padStart(6)}  ${text}`.trimEnd())
    .filter(fits)
  const rest = definition.line_end - definition.line_start + 1 - lines.length
  if (definition.line_start + lines.length > definition.signature.line)
    page.put(
      'definitions',
      definition,
      [head, ...lines, ...(rest > 0 ? [`        and ${plural(rest, 'more line')}`] : [])],
      place,
    )
}

const nameOf = ({ owner, name }: { owner?: string; name: string }): string => (owner ? `${owner}.${name}` : name)

const isIncomplete = ({ diagnostics }: SymbolReport): boolean =>
  diagnostics.some(({ reason }) => reason === 'answer_incomplete')

/** The first line always fits, so it too says when the answer is not whole. */
function verdictOf(report: SymbolReport): string {
  const { name, status, use_count, certain_count, file_count } = report
  const uses = `${plural(use_count, 'use')} in ${plural(file_count, 'file')}, ${certain_count} certain`
  return `ctx symbol: ${status}, ${name}${status === 'unknown' ? '' : `, ${uses}`}${isIncomplete(report) ? ' (incomplete)' : ''}`
}

function notesOf(report: SymbolReport): string[] {
  const { definitions, definition_count, closest_names } = report
  const [first] = definitions
  return [
    noteLines(report.diagnostics),
    first ? [] : `No definition in the ${isIncomplete(report) ? 'files that were read' : 'workspace'} has this name.`,
    closest_names.length > 0 ? `The closest names: ${closest_names.join(', ')}.` : [],
    first && report.status === 'ambiguous'
      ? `${definition_count} definitions have this name. Ask for one as Owner.name, or as ${first.source_path}:${first.signature.line}.`
      : [],
  ].flat()
}
