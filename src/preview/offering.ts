// Opens what the table of offers needs, and runs it.
import { lazy, memoize, sum, unique } from '../base/collections.js'
import { type LineRange, overlaps } from '../base/lines.js'
import type { Material } from '../bundle/bundle.js'
import { type Candidate, hasLines } from '../bundle/candidate.js'
import { type Offer, withoutLines } from '../bundle/offer.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { likelyReferences } from '../graph/likely-references.js'
import { TestLinks } from '../graph/test-links.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { startParser } from '../languages/names/parser.js'
import { isPeripheral } from '../languages/roles.js'
import { namesOfGiven } from '../offers/companions.js'
import { isFailingTest } from '../offers/given.js'
import { namedPaths } from '../offers/named.js'
import { TASK_KINDS } from '../offers/needs.js'
import { likeliestOf, mostUsed, seedsOf } from '../offers/related.js'
import type { Shortlist } from '../offers/shortlist.js'
import { quotedFilesOf } from '../offers/siblings.js'
import type { OfferInput } from '../offers/source.js'
import { DIRECT_OFFERS, offersOf, RELATED_OFFERS } from '../offers/table.js'
import type { Ranking } from '../rank/files.js'
import { leadsOf, rankPieces } from '../rank/pieces.js'
import type { QueryMatch } from '../rank/query-match.js'
import type { PastEdit } from '../rank/signals/sheet.js'
import type { CorpusFile } from '../search/corpus.js'
import { NameSearch } from '../search/name-search.js'
import { findSibling, type Sibling } from '../search/peers.js'
import { PRESENCE } from '../search/term-counts.js'
import { additionOf, asksForLogic } from '../task/intent.js'
import { openFiles, pathsOf } from './candidates.js'
import { findTests, type Tests } from './tests.js'

export interface Offering extends Omit<Material, 'notes'> {
  shortlist: Shortlist
  tests: Tests
  /** The lines of source that the task is likely to be about, if any stand out. */
  subject: Offer | undefined
  /** The nearest of the kind that the task adds to. */
  peer: Sibling | undefined
}

const SUBJECT_NEED = 0.3
/** In the changed files after these, the pieces come from patterns, since no bundle has room for them. */
const MAX_PARSED_FILES = 200
/** Patterns lose their way in the text between tags. */
const JSX = /<\/[A-Za-z][\w.]*>/

/** All lines that may be worth reading, each with the probability that they are needed. */
export async function findOffers(
  ranking: Ranking,
  files: Shortlist,
  pastEdits: Promise<Map<string, PastEdit[]>>,
  maxItems: number,
  graph: WorkspaceGraph,
): Promise<Offering> {
  const { found, scope, queries } = files
  /** A file that the first pass overlooked is ranked on the same scale. */
  function add(paths: readonly string[]): void {
    const listed = unique(paths).flatMap((path) => (files.has(path) ? [] : (found.corpus.byPath.get(path) ?? [])))
    openFiles(pathsOf(listed), found, graph)
    for (const file of listed) files.add(ranking.rank(file))
  }
  const [addition] = queries.flatMap((query) => additionOf(query) ?? [])
  const peer = addition && findSibling(addition, pathsOf(ranking.files), new NameSearch(found.corpus, graph))
  const siblings: Sibling[] = [...found.scan.hits.filter(({ siblingOf }) => siblingOf), ...(peer ? [peer] : [])]
  add([
    ...queries.flatMap(({ dependents }) => pathsOf(dependents)),
    ...namedPaths(found, files),
    ...siblings.flatMap((each) => quotedFilesOf(each).concat(each.path ?? [])),
  ])
  add(docsNaming(namesOfGiven(files), found.corpus.files, graph))
  await parseWhereNeeded(files, maxItems, graph)
  const rankedTests = ranking.files.flatMap(({ role, path }) => (role === 'test' ? path : []))
  const links = new TestLinks(graph, found.history, rankedTests, found.scan.namesakes)
  // These are needed later, and are worked out while git reads the history of the lines.
  for (const { path } of files.withPieces(maxItems)) found.pieceCounts(path)
  if (files.bestSource && !files.isReview) links.of(files.bestSource)

  const input: OfferInput = {
    found,
    files,
    maxItems,
    rankedPieces: pieceRanker(files, await pastEdits),
    references: new Map(),
    siblings,
    testFile: undefined,
  }
  const direct = offersOf(DIRECT_OFFERS, input)
  const subject = files.isReview
    ? undefined
    : likeliestOf(direct, files).find(({ need, file }) => need >= SUBJECT_NEED && file.path === files.bestSource)

  const wordScores = lazy(() => found.corpus.bodies.bm25((found.matches[0] as QueryMatch).weights('words'), PRESENCE))
  for (const seed of seedsOf(direct, files)) {
    const [{ path }, range] = [seed.file, seed.range as LineRange]
    const references = isFailingTest(seed)
      ? graph.references.in(path, range)
      : likelyReferences(path, range, graph, (other) => wordScores()[found.corpus.byPath.get(other)?.index ?? -1] ?? 0)
    input.references.set(seed, references)
    add(mostUsed(seed, references, files).map(([used]) => used.path))
  }
  const tests = findTests(files, subject, peer?.path, links, graph)
  input.testFile = tests.targets[0]?.path
  const tested = peer?.path ?? files.bestSource
  input.isTestLinked = tested !== undefined && links.isFirm(tested, input.testFile ?? '')
  add(input.testFile ? [input.testFile] : [])
  const offers = offersOf(RELATED_OFFERS, input, direct).flatMap((offer) =>
    withoutLines(offer, scope.skippedLines.get(offer.file.path) ?? []),
  )

  const [ranked, offered] = [new Set(pathsOf(ranking.files)), new Set(offers.map(({ file }) => file))]
  const isLeft = (file: Candidate): boolean =>
    scope.offers(file.path) && (offered.has(file) || (ranked.has(file.path) && !scope.skippedLines.has(file.path)))
  const readers = queries.map(({ kind }) => TASK_KINDS[kind].reader)
  const widest =
    (['long', 'guided'] as const).find((each) => readers.includes(each)) ??
    (queries.some(asksForLogic) ? 'short' : 'topic')
  const reader = offers.some(({ origin }) => origin === 'change') ? 'review' : widest
  const [left, targets] = [files.all.filter(isLeft), files.targets.filter(isLeft)]
  return { reader, files: left, targets, offers, shortlist: files, tests, subject, peer }
}

const MAX_NAMING_DOCS = 8

/** The first pass keeps few docs, and those by their words. */
function docsNaming(names: readonly string[], corpus: readonly CorpusFile[], { files }: SourceFiles): string[] {
  const docs = corpus.flatMap(({ path, role }) =>
    names.length > 0 && role === 'doc' && !isPeripheral(path, role) ? path : [],
  )
  return docs.filter((path) => names.some((name) => files.peek(path).bytes?.includes(name))).slice(0, MAX_NAMING_DOCS)
}

/** Takes the outline from a syntax tree for a diff, a failing test and JSX. Any other file keeps that of its patterns. */
async function parseWhereNeeded(files: Shortlist, maxItems: number, { facts }: SourceFiles): Promise<void> {
  const { found } = files
  const given = files.offered.filter((file) => hasLines(file) && (file.diff || file.given === 'failing'))
  const withJsx = files
    .withPieces(maxItems)
    .filter(({ path }) => /\.(?:[jt]sx|js)$/.test(path) && JSX.test(found.file(path).text))
  for (const { path } of [...given.slice(0, MAX_PARSED_FILES), ...withJsx]) {
    await startParser()
    found.opened.set(path, { ...found.file(path), outline: facts(path).parsedOutline() })
  }
}

/** Ranks a file's pieces when they are first asked for. */
function pieceRanker(files: Shortlist, pastEdits: Map<string, PastEdit[]>): OfferInput['rankedPieces'] {
  const { found, eligible, scope } = files
  const leads = leadsOf(eligible, found.matches[0] as QueryMatch)
  return memoize((file: Candidate) => {
    const skipped = scope.skippedLines.get(file.path) ?? []
    const pieces = rankPieces(file, { edits: pastEdits.get(file.path) ?? [], leads }, found)
    if (skipped.length === 0) return pieces
    // The share of what was read already goes to the rest.
    const unread = sum(pieces, (piece) => (skipped.some((range) => overlaps(range, piece)) ? 0 : piece.share))
    return pieces.map((piece) => ({ ...piece, share: Math.min(1, piece.share / Math.max(0.2, unread)) }))
  })
}
