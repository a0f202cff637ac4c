// Lists of single lines: the matches of the caller's patterns and of rare words, and who calls the likeliest definition.

import { append, groupBy, memoize, sum, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { holdsLine, oneLine, overlaps, whileFitting } from '../base/lines.js'
import { compareText } from '../base/paths.js'
import { firstFew, plural } from '../base/phrases.js'
import { identifiersOf } from '../base/words.js'
import type { Offer } from '../bundle/offer.js'
import type { FactsOf } from '../graph/file-facts.js'
import { findWords } from '../graph/find-words.js'
import { closestNames } from '../graph/names/definitions.js'
import { qualifiedName } from '../graph/names/meaning.js'
import { UseFinder } from '../graph/names/uses.js'
import { incomplete } from '../graph/unread.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isNamed, isTestCode } from '../languages/definition.js'
import { startParser } from '../languages/names/parser.js'
import { isOwnSource, isPeripheral, roleOf } from '../languages/roles.js'
import type { Shortlist } from '../offers/shortlist.js'
import type { Callers, MatchedFile, Matches, Preview } from '../schemas/preview.js'
import type { Hits } from '../search/grep.js'
import { NameSearch } from '../search/name-search.js'
import { textOfPattern } from '../task/names.js'
import type { PreviewRequest } from '../task/request.js'
import type { Task } from '../task/task.js'
import type { Offering } from './offering.js'
import { undefinedNames } from './undefined-names.js'
import { withheldFromSearch } from './unread.js'

interface ListOptions {
  /** What the text of the lines may take. */
  maxBytes: number
  maxFiles: number
  withText: boolean
}

/** A listed line is cut to this length when it is published. */
export const LINE_CHARACTERS = 140
/** Its number and the name around it. */
const LINE_OVERHEAD = 24
/** Lines are cut only after redaction, but a longer one is not worth redacting whole. */
const LONGEST_LINE = 2000
const CALLERS = { maxBytes: 700, maxFiles: 6, parsedBytes: 400_000 }
const ROLE_ORDER = ['source', 'test', 'other', 'doc']

function listMatches(
  all: readonly Hits[],
  shortlist: Shortlist,
  options: ListOptions,
  graph: WorkspaceGraph,
): Matches | undefined {
  if (all.length === 0) return undefined
  const byFile = new Map<string, number[]>()
  const patterns = all.map(({ pattern, lines, unlisted, siblingOf }) => {
    const offered = [...lines].filter(([path]) => shortlist.scope.offers(path))
    for (const [path, numbers] of offered) for (const line of numbers) append(byFile, path, line)
    const closest =
      lines.size === 0 && !unlisted?.size ? closestNames(longestName(pattern), graph).slice(0, 3) : undefined
    return {
      pattern,
      line_count: sum(offered, ([, numbers]) => numbers.length),
      file_count: offered.length,
      ...(closest && { closest_names: closest }),
      ...(siblingOf && { sibling_of: siblingOf }),
    }
  })
  const places = new Map(shortlist.all.map(({ path }, at) => [path, at]))
  const tierOf = memoize(
    (path: string) => (isPeripheral(path, roleOf(path)) ? 1.5 : 0) + ROLE_ORDER.indexOf(roleOf(path)),
  )
  const placeOf = (path: string): number => places.get(path) ?? places.size
  const files = [...byFile]
    .sort(([a], [b]) => tierOf(a) - tierOf(b) || placeOf(a) - placeOf(b) || compareText(a, b))
    .map(([path, lines]): FileLines => [path, unique(lines).sort((a, b) => a - b)])
  const isWhole = (some: MatchedFile[]): boolean =>
    some.length === files.length && some.every(({ line_count, lines }) => lines.length === line_count)
  const fitting = listLines(files, options, graph.facts)
  // A part of the lines in tests and docs tells no more than their count.
  const isSourceOnly = !isWhole(fitting) && files.some(([path]) => isOwnSource(path))
  const listed = fitting.map((file) => (isSourceOnly && !isOwnSource(file.source_path) ? { ...file, lines: [] } : file))
  return { complete: unlistedMatches(all).length === 0 && isWhole(listed), patterns, files: listed }
}

export const unlistedMatches = (all: readonly Hits[]): Diagnostic[] =>
  all.flatMap(({ pattern, unlisted = new Map() }) => {
    const files = [...unlisted].map(([path, count]) => `${path} (${plural(count, 'line')})`)
    const message = `${pattern} also matches generated or minified code, which is not listed: ${firstFew(files, 5)}.`
    return files.length > 0
      ? incomplete(message, 'Search those files by hand if they matter.', [...unlisted.keys()][0])
      : []
  })

/** A guess that is one name, perhaps with a keyword before it, may be a near miss. */
const longestName = (pattern: string): string =>
  identifiersOf(textOfPattern(pattern)).sort((a, b) => b.length - a.length)[0] ?? ''

/** The callers of a function that the task names, where few enough files contain its name to parse them all. */
async function listCallers(
  subject: Offer,
  search: NameSearch,
  withText: boolean,
  graph: WorkspaceGraph,
): Promise<Callers | undefined> {
  const [{ path: home }, [outlined]] = [subject.file, subject.definitions]
  if (outlined?.kind !== 'function') return undefined
  const { name } = outlined
  const searched = search.termsOf(name).size > 0 ? search.candidatesFor(name) : search.corpus.files
  const hits = findWords([name], graph.files, searched.map(({ path }) => path).filter(isOwnSource)).hits.get(name) ?? []
  if (sum(hits, ({ bytes }) => bytes) > CALLERS.parsedBytes) return undefined
  await startParser()
  const binder = graph.binder.about([name])
  const definition = binder
    .fileAt(home)
    ?.named(name)
    .find((each) => overlaps(each, outlined))
  const outlineOf = (path: string): readonly Definition[] => graph.facts(path).raw.outline()
  const uses = (definition ? new UseFinder(binder).find(name, [[{ path: home, definition }]], hits) : [])
    .filter(({ kind, certain, path }) => certain && kind !== 'import' && isOwnSource(path))
    .filter(({ path, line }) => !isTestCode(outlineOf(path).findLast((each) => holdsLine(each, line))))
  const files = [...groupBy(uses, ({ path }) => path)].map(
    ([path, own]): FileLines => [path, own.map(({ line }) => line)],
  )
  if (uses.length === 0) return undefined
  return { name, line_count: uses.length, files: listLines(files, { ...CALLERS, withText }, graph.facts) }
}

type FileLines = [path: string, lines: number[]]

/** The files in their order, each with its lines for as long as there is room. Later ones keep only their count. */
function listLines(files: readonly FileLines[], options: ListOptions, factsOf: FactsOf): MatchedFile[] {
  const { maxBytes, maxFiles, withText } = options
  let room = maxBytes
  return files.slice(0, maxFiles).map(([path, numbers], place) => {
    const facts = factsOf(path)
    const textOf = (line: number): string =>
      (withText ? facts : facts.raw).lines().text(oneLine(line)).trim().slice(0, LONGEST_LINE)
    const texts = numbers
      .slice(0, Math.max(0, room / LINE_OVERHEAD))
      .map((line) => textOf(line).slice(0, LINE_CHARACTERS))
    const within = (bytes: number): string[] => texts.filter(whileFitting(bytes - path.length, LINE_OVERHEAD))
    // A file too crowded to be listed whole leaves room for the next.
    const fitting =
      within(room).length === numbers.length || place === files.length - 1 ? within(room) : within(room / 2)
    room =
      fitting.length === 0 ? 0 : room - path.length - sum(fitting, (text) => Buffer.byteLength(text) + LINE_OVERHEAD)
    const lines = numbers.slice(0, fitting.length).map((line) => {
      const around = facts.holderOf(line)
      const holder = around && facts.masked(around)
      const name = holder && (isNamed(holder) ? qualifiedName(holder) : holder.name)
      return { line, within: name ?? null, ...(withText && { text: textOf(line) }) }
    })
    return { source_path: path, line_count: numbers.length, lines }
  })
}

/** What a bundle tells beside its items. */
export type Leads = Pick<Preview['bundle'], 'best_chance' | 'matches' | 'callers' | 'undefined_names'>

const MATCHES = { maxBytes: 3000, unaskedBytes: 900, maxFiles: 40 }
/** With a cap of the caller's own, a file that keeps only its count is taken to cost this much of it. */
const COUNT_BYTES = 80

/** `freeBytes` is what the items leave of the budget. */
export async function findLeads(
  request: PreviewRequest,
  task: Task,
  { shortlist, subject, targets, peer }: Offering,
  freeBytes: number,
  graph: WorkspaceGraph,
): Promise<Leads> {
  const { scan } = shortlist.found
  const withText = request.excerpts ?? false
  const usual = scan.hits.length > 0 || peer ? MATCHES.maxBytes : MATCHES.unaskedBytes
  const maxBytes = request.maxBytes === undefined ? Math.min(freeBytes, usual) : freeBytes
  const maxFiles = Math.max(MATCHES.maxFiles, Math.floor(maxBytes / COUNT_BYTES))
  const hits = [...scan.hits, ...(peer?.lines.size ? [peer] : []), ...scan.rare]
  const listed = listMatches(hits, shortlist, { maxBytes, maxFiles, withText }, graph)
  if (listed && withheldFromSearch(task, scan.corpus, graph.files).length > 0) listed.complete = false
  const isListed =
    listed?.patterns.some(({ pattern }) => pattern === subject?.definitions[0]?.name) &&
    listed.files.every((file) => !isOwnSource(file.source_path) || file.lines.length === file.line_count)
  const search = new NameSearch(scan.corpus, graph)
  const callers = subject?.origin === 'request' && !isListed && (await listCallers(subject, search, withText, graph))
  const best = targets.find(({ given }) => !given)
  return {
    best_chance: best ? Math.round(100 * best.probability) / 100 : null,
    ...(listed && { matches: listed }),
    ...(callers && { callers }),
    undefined_names: await undefinedNames(task, search, graph),
  }
}
