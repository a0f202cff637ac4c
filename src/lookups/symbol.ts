import { addTo, groupBy, unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { contains, holdsLine, whileFitting } from '../base/lines.js'
import { isNotebook } from '../base/paths.js'
import { History } from '../graph/co-change.js'
import { contentKindOf } from '../graph/content-kind.js'
import { closestNames, definitionsAt, definitionsOf, symbolsOf } from '../graph/names/definitions.js'
import { type Defined, qualifiedName, symbolKey } from '../graph/names/meaning.js'
import { type Spelling, scanFor } from '../graph/names/spellings.js'
import { type Use, UseFinder, wordOf } from '../graph/names/uses.js'
import { openGraph } from '../graph/open-graph.js'
import { TestLinks } from '../graph/test-links.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { languageOf } from '../languages/index.js'
import { isOwnSource, isPeripheral, roleOf } from '../languages/roles.js'
import { suggestCommands, type TestTarget } from '../runners/suggest.js'
import type { SymbolReport } from '../schemas/symbol.js'
import { formatTime, resolveNow } from '../task/request.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { publishLookUp, Quoter } from './quoting.js'
import type { SymbolRequest } from './request.js'

const DEFAULT_BUDGET = { maxItems: 200, maxBytes: 12_000 }
const MAX_DEFINITIONS = 20
const MAX_CALLS = 30
const MAX_TEST_FILES = 3
const MAX_NAMED_TESTS = 4
const MAX_UNREAD_FILES = 5

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildSymbolReport(request: SymbolRequest, snapshot: Snapshot): Promise<SymbolReport> {
  const now = resolveNow(request.now)
  const { maxItems = DEFAULT_BUDGET.maxItems, maxBytes = DEFAULT_BUDGET.maxBytes } = request
  const graph = openGraph(snapshot, now)
  const { word, spellings, symbols, namesakes } = findSymbols(request.name.trim(), snapshot, graph)
  const finder = new UseFinder(graph)
  const spelled = namesakes.length > 0 ? [] : finder.find(word, symbols, spellings)
  const uses = symbols.length > 0 || spelled.some(({ kind }) => kind !== 'text') ? spelled : []

  const counts = new Map<number | undefined, number>()
  for (const { symbol, certain } of uses) addTo(counts, symbol, Number(certain))
  const ranked = symbols
    .flatMap((all, symbol) => all.map((defined) => ({ defined, symbol, count: counts.get(symbol) ?? 0 })))
    .sort((a, b) => Number(isOwnSource(b.defined.path)) - Number(isOwnSource(a.defined.path)) || b.count - a.count)
  const shown = ranked.slice(0, MAX_DEFINITIONS)
  const quoter = new Quoter(graph)
  const excerptOf = excerptsWithin(maxBytes, quoter)
  const only = symbols.length === 1 ? symbols[0] : undefined
  const context = { files: graph.files, wrappers: snapshot.settings.commandWrappers }
  return publishLookUp({
    schema: 'ctx.symbol.v1',
    generated_at_utc: formatTime(now),
    name: request.name.trim(),
    status: only ? 'found' : symbols.length > 0 ? 'ambiguous' : uses.length > 0 ? 'not_defined' : 'unknown',
    budget: { max_items: maxItems, max_bytes: maxBytes },
    definitions: shown.map(({ defined, count }) => ({
      ...placeOf(defined),
      signature: quoter.signature(defined),
      use_count: count,
      ...(request.excerpts && excerptOf(defined)),
    })),
    definition_count: ranked.length,
    uses: uses.slice(0, maxItems).map((use) => {
      const definition = only ? -1 : shown.findIndex(({ symbol }) => symbol === use.symbol)
      return {
        ...quoter.place(use),
        text: quoter.line(use),
        in_test: roleOf(use.path) === 'test',
        ...(definition >= 0 && { definition }),
      }
    }),
    use_count: uses.length,
    certain_count: uses.filter(({ certain }) => certain).length,
    file_count: new Set(uses.map(({ path }) => path)).size,
    unexamined_file_count: finder.unexamined.size,
    calls: only ? callsOf(only, graph) : [],
    closest_names: symbols.length > 0 ? [] : namesakes.length > 0 ? namesakes : closestNames(word, graph),
    unread_files: symbols.length > 0 ? [] : unreadFiles(spellings, graph),
    suggested_validation_commands: only
      ? suggestCommands(testsOf(only, uses, graph), { ...context, sourcePaths: only.map(({ path }) => path) }).map(
          ({ command }) => command,
        )
      : [],
  })
}

interface Found {
  word: string
  spellings: Spelling[]
  symbols: Defined[][]
  /** The definitions of the name, where none has the owner or the file that was asked for. */
  namesakes: string[]
}

/** The symbols that a name, as a user types it, stands for. */
export function findSymbols(asked: string, { root, files }: Snapshot, graph: WorkspaceGraph): Found {
  const [, typedPath, line, rest = asked] =
    /^(.*[^:]):(?:(\d+)(?:[:-]\d+)?|([^:/\\]+))$/.exec(asked.replace(/(?<=[^\d]:\d+):\d+$/, '')) ?? []
  const path = typedPath && locateUserPath(typedPath, root, (reading) => files.has(reading)).path
  if (typedPath && !(path && files.has(path)))
    throw new CtxError('bad_path', `"${typedPath}" is not a file of the workspace. Give a name, or path:line.`)
  const atLine = path && line ? definitionsAt(path, Number(line), graph) : undefined
  const owners = rest
    .replace(/\(\)$/, '')
    .split(/::|->|[.#\\]/)
    .filter(Boolean)
  const name = atLine ? atLine[0]?.definition.name : owners.pop()
  const word = wordOf(name ?? '')
  const spellings = (/[\p{L}_$]/u.test(word) && scanFor([word], files).get(word)) || []
  if (atLine) return { word, spellings, symbols: symbolsOf(atLine), namesakes: [] }
  const all = definitionsOf(
    word,
    owners,
    spellings.filter((each) => !path || each.path === path),
    graph,
  )
  const others = all.length === 0 && (path || owners.length > 0) ? definitionsOf(word, [], spellings, graph) : []
  const namesakes = unique(others.map(({ definition }) => qualifiedName(definition))).slice(0, MAX_DEFINITIONS)
  return { word, spellings, symbols: symbolsOf(all), namesakes }
}

/** Where a missing definition may stand. That a withheld file spells a name is not told. */
function unreadFiles(spellings: readonly Spelling[], graph: WorkspaceGraph): SymbolReport['unread_files'] {
  const { files } = graph
  const spelling = spellings
    .toSorted((a, b) => Number(b.looksDeclared) - Number(a.looksDeclared))
    .flatMap(({ path }) => {
      const kind = languageOf(path) && contentKindOf(path, files.glance(path))
      return kind === 'generated' || kind === 'minified' ? { source_path: path, reason: kind } : []
    })
  // A notebook that cannot be parsed has no text that the scan could match.
  const malformed = files.paths
    .filter((path) => isNotebook(path) && files.glance(path).problem === 'malformed')
    .map((path) => ({ source_path: path, reason: 'malformed' as const }))
  return [...spelling, ...malformed]
    .filter(({ source_path }) => !graph.withholding(source_path))
    .slice(0, MAX_UNREAD_FILES)
}

function placeOf({ path, definition }: Defined): Omit<SymbolReport['calls'][number], 'certain'> {
  const { name, parents, kind, firstLine, lastLine } = definition
  return {
    name,
    ...(parents.length > 0 && { owner: parents.join('.') }),
    kind: kind as SymbolReport['calls'][number]['kind'],
    source_path: path,
    line_start: firstLine,
    line_end: lastLine,
  }
}

/** Gives the first lines of each definition, until the bytes are spent. */
function excerptsWithin(maxBytes: number, quoter: Quoter): (defined: Defined) => { excerpt?: string } {
  const fits = whileFitting(maxBytes)
  return ({ path, definition }) => {
    const lines = quoter
      .linesOf(path)
      .slice(definition.firstLine - 1, definition.lastLine)
      .filter(fits)
    return lines.length > 0 ? { excerpt: lines.join('\n') } : {}
  }
}

function callsOf(symbol: Defined[], graph: WorkspaceGraph): SymbolReport['calls'] {
  const calls = symbol
    .slice(0, MAX_DEFINITIONS)
    .flatMap(({ path, definition }) =>
      graph.references
        .in(path, definition)
        .filter((call) => call.isCall && !(call.path === path && contains(definition, call.definition))),
    )
  return [...groupBy(calls, symbolKey).values()]
    .slice(0, MAX_CALLS)
    .map((alike) => ({ ...placeOf(alike[0] as Defined), certain: alike.some(({ certain }) => certain) }))
}

/** The tests that use it, or else those of its file and of its callers' files. */
function testsOf([first]: Defined[], uses: readonly Use[], graph: WorkspaceGraph): TestTarget[] {
  const home = first?.path ?? ''
  const links = new TestLinks(graph, new History([], graph.ledger), [])
  const twins = graph.namesakes.of(home)
  const inCode = uses.filter(({ path, kind }) => kind !== 'text' && (roleOf(path) === 'test' || path === home))
  const certain = inCode.filter((use) => use.certain && use.path !== home)
  const targets = [...groupBy(certain.length > 0 ? certain : inCode, ({ path }) => path)]
    .sort(([a, ofA], [b, ofB]) => (twins.get(b) ?? 0) - (twins.get(a) ?? 0) || ofB.length - ofA.length)
    .slice(0, 2 * MAX_TEST_FILES)
    .flatMap(([path, lines]): TestTarget | [] => {
      const holders = lines
        .filter(({ kind }) => kind !== 'import')
        .map(({ line }) => graph.testsIn(path).find((test) => holdsLine(test, line)))
      const tests = unique(holders.flatMap((test) => test ?? []))
      if (path === home ? tests.length === 0 : !links.holdsTests(path)) return []
      const isAll = path === home || !holders.includes(undefined)
      return { path, tests: isAll && tests.length <= MAX_NAMED_TESTS ? tests : [] }
    })
  const isOwn = ({ path }: TestTarget): boolean => !isPeripheral(path, 'test') || isPeripheral(home, 'source')
  const direct = targets.filter(isOwn)
  if (direct.length > 0) return direct.slice(0, MAX_TEST_FILES)
  const callers = uses.flatMap(({ path, kind, certain: isTied }) => (isTied && kind !== 'import' ? path : []))
  const linked = unique([home, ...callers])
    .slice(0, MAX_TEST_FILES)
    .flatMap((source) => links.of(source).map(({ path }) => path))
  return unique(linked)
    .map((path) => ({ path, tests: [] }))
    .filter(isOwn)
    .slice(0, MAX_TEST_FILES)
}
