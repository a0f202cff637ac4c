import { addTo, groupBy, unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { contains, holdsLine, whileFitting } from '../base/lines.js'
import { firstFew, plural } from '../base/phrases.js'
import { History } from '../graph/co-change.js'
import { contentKindOf } from '../graph/content-kind.js'
import { closestNames, definitionsAt, definitionsOf, symbolsOf } from '../graph/names/definitions.js'
import { type Defined, qualifiedName, symbolKey } from '../graph/names/meaning.js'
import type { Spelling } from '../graph/names/spellings.js'
import { type Use, UseFinder, wordOf } from '../graph/names/uses.js'
import { openGraph } from '../graph/open-graph.js'
import { TestLinks } from '../graph/test-links.js'
import {
  ableToUse,
  incomplete,
  isCause,
  isCodePath,
  notOutlined,
  searchFor,
  type Unread,
  unreadNotes,
} from '../graph/unread.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { filesEndingIn } from '../languages/imports/files.js'
import { familyOf, languageOf } from '../languages/index.js'
import { isOwnSource, isPeripheral, roleOf } from '../languages/roles.js'
import { suggestCommands, type TestTarget } from '../runners/suggest.js'
import type { SymbolReport } from '../schemas/symbol.js'
import { formatTime, resolveNow } from '../task/request.js'
import { blamingEmptiness, emptyWorkspace } from '../workspace/empty.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { absentCode, absentSubmodules, skippedRepositories } from './gaps.js'
import { outlineOfFile } from './outline.js'
import { publishLookUp, Quoter } from './quoting.js'
import type { SymbolRequest } from './request.js'

const DEFAULT_BUDGET = { maxItems: 200, maxBytes: 12_000 }
const MAX_DEFINITIONS = 20
const MAX_TEST_FILES = 3
const MAX_NAMED_TESTS = 4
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
  certain_count: 0,
  file_count: 0,
  unexamined_file_count: 0,
}

/** Answers a checked request. The result is redacted and ready to leave the program. */
export const buildSymbolReport = (request: SymbolRequest, snapshot: Snapshot): Promise<SymbolReport> =>
  reportOf(request, snapshot).catch(blamingEmptiness(snapshot))

async function reportOf(request: SymbolRequest, snapshot: Snapshot): Promise<SymbolReport> {
  const now = resolveNow(request.now)
  const { maxItems = DEFAULT_BUDGET.maxItems, maxBytes = DEFAULT_BUDGET.maxBytes } = request
  const graph = openGraph(snapshot, now)
  const name = request.name.trim()
  const head = {
    schema: 'ctx.symbol.v1',
    generated_at_utc: formatTime(now),
    name,
    budget: { max_items: maxItems, max_bytes: maxBytes },
  } as const
  const found = /^[^:]*\/[^:]*$/.test(name) ? undefined : findSymbols(name, snapshot, graph)
  const file = found?.symbols.length ? undefined : fileAskedFor(name, found?.namesakes ?? [], snapshot)
  if (file !== undefined)
    return publishLookUp({ ...head, name: file, status: 'file', ...outlineOfFile(file, graph), ...NO_SYMBOL })
  const { word, spellings, symbols, namesakes, unread: skipped } = found ?? findSymbols(name, snapshot, graph)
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
  const implementations = only?.[0] ? finder.implementationsOf(only[0], spellings) : []
  const context = { files: graph.files, wrappers: snapshot.settings.commandWrappers }
  const homes = symbols.flat().map(({ path }) => path)
  const unoutlined =
    homes.length > 0
      ? []
      : notOutlined(
          spellings.map(({ path }) => path),
          graph,
        )
  const unread = [...ableToUse(skipped, homes), ...unoutlined.map((each) => ({ ...each, words: [word] }))]
  const untied = finder.unexamined.size
  const limits = [
    untied > 0 &&
      incomplete(
        `The name is so common that ${plural(untied, 'file')} that spell it were not read closely: none of their lines is certain, and one may be a definition.`,
        'Narrow the workspace with --root.',
      ),
    uses.length > maxItems &&
      incomplete(`Only the first ${maxItems} of ${uses.length} uses are listed.`, 'Raise --max-items and --max-bytes.'),
    implementations.length > maxItems &&
      incomplete(`Only ${maxItems} of ${implementations.length} implementations are listed.`, 'Raise --max-items.'),
    ranked.length > shown.length &&
      incomplete(
        `Only ${shown.length} of ${ranked.length} definitions are listed.`,
        'Ask for one as Owner.name or path:name.',
      ),
  ].filter((note) => note !== false)
  return publishLookUp({
    ...head,
    status: only ? 'found' : symbols.length > 0 ? 'ambiguous' : uses.length > 0 ? 'not_defined' : 'unknown',
    diagnostics: [
      ...emptyWorkspace(snapshot),
      ...unreadNotes(unread, graph),
      ...limits,
      ...(await absentCode(
        snapshot,
        '',
        (path) => isCodePath(path) && (homes.length === 0 || homes.some((home) => familyOf(home) === familyOf(path))),
      )),
      ...(homes.length > 0 ? [] : await absentSubmodules(snapshot, '')),
      ...skippedRepositories(snapshot),
    ],
    definitions: shown.map(({ defined, count }) => ({
      ...placeOf(defined),
      signature: quoter.signature(defined),
      use_count: count,
      ...(request.excerpts && excerptOf(defined)),
    })),
    definition_count: ranked.length,
    implementations: implementations
      .slice(0, maxItems)
      .map((defined) => ({ ...placeOf(defined), signature: quoter.signature(defined) })),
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
    unexamined_file_count: untied,
    calls: only ? callsOf(only, graph) : [],
    closest_names: symbols.length > 0 ? [] : namesakes.length > 0 ? namesakes : closestNames(word, graph),
    unread_files: symbols.length > 0 ? [] : unreadFiles(skipped),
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
  unread: Unread[]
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
  const { spellings: byWord, unread } = searchFor([word], graph, /[\p{L}_$]/u.test(word) ? files.paths : [])
  const spellings = byWord.get(word) ?? []
  // What stands at a line of a file that is not read is not known, even by its name.
  const kind =
    path && atLine?.length === 0 && (graph.withholding(path) ? 'withheld' : contentKindOf(path, files.content(path)))
  if (kind && isCause(kind)) unread.push({ path, cause: kind })
  if (atLine) return { word, spellings, symbols: symbolsOf(atLine), namesakes: [], unread }
  const all = definitionsOf(
    word,
    owners,
    spellings.filter((each) => !path || each.path === path),
    graph,
  )
  const others = all.length === 0 && (path || owners.length > 0) ? definitionsOf(word, [], spellings, graph) : []
  const namesakes = unique(others.map(({ definition }) => qualifiedName(definition))).slice(0, MAX_DEFINITIONS)
  return { word, spellings, symbols: symbolsOf(all), namesakes, unread }
}

/** The file that a name stands for. It is an error for a name that can only be a path, and is no one file's. */
function fileAskedFor(name: string, namesakes: readonly string[], { root, files }: Snapshot): string | undefined {
  const { path, exists } = locateUserPath(name, root, (reading) => files.has(reading) || files.isFolder(reading))
  const isPath = /[/\\]/.test(name)
  const hasExtension = languageOf(name) !== undefined || roleOf(name) === 'doc'
  if (path !== undefined && files.has(path) && (isPath || !/^\w+$/.test(name))) return path
  const alike = isPath || name.includes('.') ? filesEndingIn(files, name.replaceAll('\\', '/')) : []
  if (alike.length === 1) return alike[0]
  const refuse = (fault: string): CtxError => new CtxError('bad_path', `"${name}" ${fault}`)
  if (alike.length > 1) throw refuse(`is the name of several files. Give one of them: ${firstFew(alike, 5)}.`)
  if (isPath && path !== undefined && files.isFolder(path)) throw refuse('is a folder. ctx map gives a look at one.')
  // `net/http.Get` and `App\Cart` are names, and so is `router.go` where something defines `go`.
  if (isPath ? hasExtension || exists : hasExtension && namesakes.length === 0)
    throw refuse('reads as a file, but the workspace has no such input. For a member, give its name alone.')
  return undefined
}

/** Where a missing definition may stand. */
const unreadFiles = (unread: readonly Unread[]): SymbolReport['unread_files'] =>
  unread
    .flatMap(({ path, cause }) =>
      cause === 'generated' || cause === 'minified' || cause === 'malformed'
        ? { source_path: path, reason: cause }
        : [],
    )
    .slice(0, MAX_UNREAD_FILES)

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
  return [...groupBy(calls, symbolKey).values()].map((alike) => ({
    ...placeOf(alike[0] as Defined),
    certain: alike.some(({ certain }) => certain),
  }))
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
