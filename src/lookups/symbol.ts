import { addTo, fairShares, groupBy, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { contains, holdsLine, whileFitting } from '../base/lines.js'
import { firstFew, plural } from '../base/phrases.js'
import { History } from '../graph/co-change.js'
import type { SourceFiles } from '../graph/file-facts.js'
import type { Binder } from '../graph/names/binder.js'
import { closestNames } from '../graph/names/definitions.js'
import { type Defined, symbolKey } from '../graph/names/meaning.js'
import { findSetting } from '../graph/names/settings.js'
import { inReadingOrder, type Use, UseFinder } from '../graph/names/uses.js'
import { References } from '../graph/references.js'
import { testsOf } from '../graph/test-choice.js'
import { TestLinks } from '../graph/test-links.js'
import { ableToUse, isCodePath, notOutlined, type Unread, unreadNotes } from '../graph/unread.js'
import { openGraph, type WorkspaceGraph } from '../graph/workspace-graph.js'
import { familyOf } from '../languages/index.js'
import { containing } from '../languages/names/file-names.js'
import { isOwnSource, roleOf } from '../languages/roles.js'
import { suggestCommands } from '../runners/suggest.js'
import type { SymbolReport } from '../schemas/lookups.js'
import { formatTime, resolveNow } from '../task/request.js'
import { blamingEmptiness, emptyWorkspace, type Snapshot } from '../workspace/snapshot.js'
import { absentCode, absentSubmodules, cutNote, incompleteIf, skippedRepositories } from './gaps.js'
import { outlineOfFile, publishLookUp, Quoter, shapeOfDefinition } from './quoting.js'
import type { SymbolsRequest } from './request.js'
import { binderFor, type Found, fileAskedFor, findSymbols, MAX_DEFINITIONS } from './subject.js'

const DEFAULT_BUDGET = { maxItems: 200, maxBytes: 12_000 }
const MAX_UNREAD_FILES = 5
/** What the answer for a file has in place of a symbol's parts. */
const NO_SYMBOL = {
  definitions: [],
  implementations: [],
  uses: [],
  calls: [],
  closest_names: [],
  unread_files: [],
  suggested_validation_commands: [],
  definition_count: 0,
  use_count: 0,
  text_count: 0,
  certain_count: 0,
  file_count: 0,
  unexamined_file_count: 0,
}

type Call = SymbolReport['calls'][number]
type Signed = SymbolReport['implementations'][number]

/** All that is known of a name, before it is cut to a budget. */
interface Finding extends Found {
  uses: Use[]
  implementations: Defined[]
  /** Only for a setting. */
  forms?: string[]
  /** The files that were not read closely. */
  unexamined: ReadonlySet<string>
}

/** Answers a checked request, with one report for each name. They are redacted and ready to leave the program. */
export const buildSymbolReports = (request: SymbolsRequest, snapshot: Snapshot): Promise<SymbolReport[]> =>
  reportsOf(request, snapshot).catch(blamingEmptiness(snapshot))

async function reportsOf(request: SymbolsRequest, snapshot: Snapshot): Promise<SymbolReport[]> {
  const now = resolveNow(request.now)
  const { maxItems = DEFAULT_BUDGET.maxItems, maxBytes = DEFAULT_BUDGET.maxBytes } = request
  const graph = openGraph(snapshot, now)
  const names = unique(request.names.map((name) => name.trim()))
  const binder = binderFor(names, graph.binder)
  const findings = names.map((name) => lookUp(name, snapshot, binder))
  const shares = fairShares(
    maxItems,
    findings.map((each) => (typeof each === 'string' ? 0 : Math.max(each.uses.length, each.implementations.length))),
  )
  const reports: SymbolReport[] = []
  for (const [at, finding] of findings.entries()) {
    const head = {
      schema: 'ctx.symbol.v1',
      generated_at_utc: formatTime(now),
      name: typeof finding === 'string' ? finding : (names[at] as string),
      budget: { max_items: maxItems, max_bytes: maxBytes },
    } as const
    const room = { items: shares[at] as number, excerptBytes: request.excerpts ? maxBytes / names.length : 0 }
    const body =
      typeof finding === 'string'
        ? { status: 'file' as const, ...outlineOfFile(finding, graph.files), ...NO_SYMBOL }
        : await describe(finding, room, snapshot, graph, binder)
    reports.push(publishLookUp({ ...head, ...body }, graph, typeof finding === 'string' ? finding : ''))
  }
  return reports
}

/** What a name is, or the path of the file that it stands for. */
function lookUp(name: string, snapshot: Snapshot, binder: Binder): Finding | string {
  const named = /^[^:]*\/[^:]*$/.test(name) ? undefined : findSymbols(name, snapshot, binder)
  const file = named?.symbols.length ? undefined : fileAskedFor(name, named?.namesakes ?? [], snapshot)
  if (file !== undefined) return file
  const found = named ?? findSymbols(name, snapshot, binder)
  const { word, hits, symbols, namesakes } = found
  const finder = new UseFinder(binder)
  const implementations = symbols.length === 1 ? finder.implementationsOf(symbols[0]?.[0] as Defined, hits) : []
  const byName = namesakes.length > 0 ? [] : finder.findAll(word, symbols, hits, implementations)
  // A field may hold a setting, unless it was asked for by its type.
  const mayBeSetting = symbols.every(([first]) => first?.definition.kind === 'field' && name === word)
  const setting = mayBeSetting ? findSetting(name, finder) : undefined
  const known = { ...found, implementations, unexamined: finder.unexamined }
  const isInCode = symbols.length > 0 || byName.some(({ kind }) => kind !== 'text')
  if (!setting) return { ...known, uses: isInCode ? byName : [] }
  const { declarations, unread, forms } = setting
  const uses = inReadingOrder([...byName.filter(({ certain }) => certain), ...setting.uses])
  return { ...known, symbols: declarations.length > 0 ? [declarations] : [], namesakes: [], unread, uses, forms }
}

async function describe(
  finding: Finding,
  room: { items: number; excerptBytes: number },
  snapshot: Snapshot,
  graph: WorkspaceGraph,
  binder: Binder,
): Promise<Omit<SymbolReport, 'schema' | 'generated_at_utc' | 'name' | 'budget'>> {
  const { word, symbols, namesakes, implementations, forms, unexamined } = finding
  const quoter = new Quoter(binder)
  // The finder does not check a common word against masks, so the lines that are listed are checked here.
  const uses = finding.uses.filter((use, at) => at >= room.items || !quoter.hides(use, word))
  const only = symbols.length === 1 ? symbols[0] : undefined
  const counts = new Map<number | undefined, number>()
  for (const { symbol, certain } of uses) addTo(counts, only ? 0 : symbol, Number(certain))
  const ranked = symbols
    .flatMap((all, symbol) => all.map((defined) => ({ defined, symbol, count: counts.get(symbol) ?? 0 })))
    .sort((a, b) => Number(isOwnSource(b.defined.path)) - Number(isOwnSource(a.defined.path)) || b.count - a.count)
  const shown = ranked.slice(0, MAX_DEFINITIONS)
  const excerptOf = excerptsWithin(room.excerptBytes, quoter)
  const signed = (defined: Defined): Signed => ({ ...placeOf(defined, graph), signature: quoter.signature(defined) })
  const isOne = only && !forms
  const tests = isOne ? testsOf(only, uses, new TestLinks(graph, new History([], graph.ledger), []), graph.facts) : []
  const context = { files: graph.files, wrappers: snapshot.settings.commandWrappers }
  const commands = isOne ? suggestCommands(tests, { ...context, sourcePaths: only.map(({ path }) => path) }) : []
  return {
    status: only ? 'found' : symbols.length > 0 ? 'ambiguous' : uses.length > 0 ? 'not_defined' : 'unknown',
    diagnostics: await gapsOf(finding, room.items, snapshot, binder),
    ...(forms && { spellings: forms }),
    definitions: shown.map(({ defined, count }) => ({ ...signed(defined), use_count: count, ...excerptOf(defined) })),
    definition_count: ranked.length,
    implementations: implementations.slice(0, room.items).map(signed),
    uses: uses.slice(0, room.items).map((use) => {
      const definition = only ? -1 : shown.findIndex(({ symbol }) => symbol === use.symbol)
      const quoted = { ...quoter.place(use), text: quoter.line(use), in_test: roleOf(use.path) === 'test' }
      return definition >= 0 ? { ...quoted, definition } : quoted
    }),
    use_count: uses.length,
    text_count: uses.filter(({ kind }) => kind === 'text').length,
    certain_count: uses.filter(({ certain }) => certain).length,
    file_count: new Set(uses.map(({ path }) => path)).size,
    unexamined_file_count: unexamined.size,
    calls: isOne ? callsOf(only, binder) : [],
    closest_names: symbols.length > 0 ? [] : namesakes.length > 0 ? namesakes : closestNames(word, graph),
    unread_files: symbols.length > 0 ? [] : finding.unread.flatMap(unreadFile).slice(0, MAX_UNREAD_FILES),
    suggested_validation_commands: commands.map(({ command }) => command),
  }
}

/** What the answer lacks. */
async function gapsOf(finding: Finding, maxItems: number, snapshot: Snapshot, binder: Binder): Promise<Diagnostic[]> {
  const { word, hits, symbols, unread, uses, implementations, forms, unexamined } = finding
  // Code in any language may use a setting.
  const homes = forms ? [] : symbols.flat().map(({ path }) => path)
  const unoutlined = notOutlined(symbols.length > 0 ? [] : hits.map(({ path }) => path), binder.files)
  const missed = [...ableToUse(unread, homes), ...unoutlined.map((each) => ({ ...each, words: [word] }))]
  const mayUse = (path: string): boolean =>
    isCodePath(path) && (homes.length === 0 || homes.some((home) => familyOf(home) === familyOf(path)))
  // A definition may stand where the grammar gives up. With none found, any fault of a file may have hidden it.
  const rejected = uses.filter(({ path, line, kind }) => {
    const faults =
      (kind !== 'text' && !unexamined.has(path) && binder.fileAt(path, containing(word))?.reading.faults) || []
    return faults.some((lines) => symbols.length === 0 || holdsLine(lines, line))
  })
  const places = rejected.map(({ path, line }) => `${path}:${line}`)
  return [
    emptyWorkspace(snapshot),
    unreadNotes(missed, binder.files),
    incompleteIf(
      rejected.length > 0,
      `The name stands in code that could not be parsed, where a definition may be missed: ${firstFew(places, MAX_UNREAD_FILES)}.`,
      'Read those lines. They have a syntax error, or syntax that is newer than the parser.',
      rejected[0]?.path,
    ),
    incompleteIf(
      unexamined.size > 0,
      `The name is so common that ${plural(unexamined.size, 'file')} that contain it were not read closely: none of their lines is certain, and one may be a definition.`,
      'Narrow the workspace with --root.',
    ),
    cutNote(uses.length, maxItems, 'uses', 'Raise --max-items and --max-bytes.'),
    cutNote(implementations.length, maxItems, 'implementations', 'Raise --max-items.'),
    cutNote(symbols.flat().length, MAX_DEFINITIONS, 'definitions', 'Ask for one as Owner.name or path:name.'),
    await absentCode(snapshot, '', mayUse),
    symbols.length > 0 ? [] : await absentSubmodules(snapshot, ''),
    skippedRepositories(snapshot),
  ].flat()
}

/** Where a missing definition may stand. */
const unreadFile = ({ path, cause }: Unread): SymbolReport['unread_files'] =>
  cause === 'generated' || cause === 'minified' || cause === 'malformed' ? [{ source_path: path, reason: cause }] : []

function placeOf({ path, definition }: Defined, { facts }: SourceFiles): Omit<Call, 'certain'> {
  const { line_start, line_end, kind, ...named } = shapeOfDefinition(facts(path).masked(definition))
  return { ...named, kind: kind as Call['kind'], source_path: path, line_start, line_end }
}

/** Gives the first lines of each definition, until the bytes are spent. */
function excerptsWithin(maxBytes: number, quoter: Quoter): (defined: Defined) => { excerpt?: string } {
  const fits = whileFitting(maxBytes)
  return ({ path, definition }) => {
    const own = quoter.linesOf(path).slice(definition.firstLine - 1, definition.lastLine)
    const lines = own.filter(fits)
    return lines.length > 0 ? { excerpt: lines.join('\n') } : {}
  }
}

function callsOf(symbol: Defined[], binder: Binder): Call[] {
  const references = new References(binder)
  const calls = symbol.slice(0, MAX_DEFINITIONS).flatMap(({ path, definition }) => {
    const isInner = (call: Defined): boolean => call.path === path && contains(definition, call.definition)
    return references.in(path, definition).filter((call) => call.isCall && !isInner(call))
  })
  return [...groupBy(calls, symbolKey).values()].map((alike) => ({
    ...placeOf(alike[0] as Defined, binder),
    certain: alike.some(({ certain }) => certain),
  }))
}
