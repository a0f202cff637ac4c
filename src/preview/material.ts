import { unique } from '../base/collections.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { identifiersOf } from '../base/words.js'
import { type Candidate, type CandidatePiece, LEAST_RELEVANCE, leadingPiece, whyBarred } from '../bundle/candidate.js'
import type { Budget } from '../bundle/packer.js'
import { withoutLines } from '../bundle/trim.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import { lengthOf } from '../languages/outline/pieces.js'
import type { RankedFile, Ranking } from '../rank/files.js'
import { rankPieces } from '../rank/pieces.js'
import { openFiles } from '../search/close-look.js'
import type { Search } from '../search/search.js'
import type { Task } from '../task/task.js'
import { TestChoice } from './test-choice.js'

export interface Offering {
  /** The ranked files that the request leaves on offer, best first, the likeliest with their pieces. */
  files: Candidate[]
  tests: TestChoice
}

/** Pieces are ranked in this many files of any role and of source, and in those that the request gives or names. */
const FILES_WITH_PIECES = { any: 10, source: 7 }
const MAX_NAMED_FILES = 3
/** With this chance within the best file, a definition is taken for the subject of the task. */
const SUBJECT_CHANCE = 0.25
/** A test or doc that does not use the subject must hold this much of the request to go with the code. */
const LEAST_COVERAGE = 0.5
const FULL_COVERAGE = 0.9
/** Failing that, a test of up to this many lines need only be named for the task. */
const SHORT_LINES = 20

export function candidateOf(file: RankedFile, search: Search, graph: WorkspaceGraph): Candidate {
  openFiles([file.path], search.found, graph)
  const { withholding, lines } = search.found.file(file.path)
  return { ...file, withholding, lineStarts: lines().starts, pieces: [] }
}

/** Ranks the pieces of the likeliest files, and marks the test and the doc that go with the code. */
export function prepareOffering(
  ranking: Ranking,
  search: Search,
  { scope }: Task,
  graph: WorkspaceGraph,
  { maxItems }: Budget,
): Offering {
  const ranked = ranking.files.filter(({ role }) => role !== 'evidence').map((file) => candidateOf(file, search, graph))
  const eligible = ranked.filter((file) => !whyBarred(file))
  // What was read already is still the best source, and still needs its tests.
  const placed = eligible.filter(({ path, role }) => role === 'test' || !scope.isNarrowed || scope.offers(path))
  const best = placed.find(({ role, given }) => role === 'source' && given !== 'changed')
  const addPieces = (file: Candidate): Candidate => {
    if (file.pieces.length > 0) return file
    const pieces = rankPieces(file, file === best, search)
    return Object.assign(file, { pieces: withoutLines(pieces, scope.skippedLines.get(file.path) ?? []) })
  }
  const likely = best && leadingPiece(addPieces(best))
  const subject = likely && (likely.claim || likely.chance >= SUBJECT_CHANCE) ? likely.definition : undefined
  const tests = new TestChoice(search, graph, ranking, placed, subject)

  const offered = eligible.filter(({ path }) => scope.offers(path))
  const more = Math.max(0, Math.ceil((maxItems - USUAL_BUDGET.maxItems) / 2))
  const found = offered.filter(({ given }) => !given)
  const named = found.filter(({ path }) => search.matches.some((match) => match.namedPaths().has(path)))
  const doc = found.find(({ role }) => role === 'doc')
  const checks = tests.testFiles
    .slice(0, 1)
    .filter(({ path }) => scope.offers(path))
    .map((file) => ranked.find(({ path }) => path === file.path) ?? candidateOf(file, search, graph))
  for (const file of [
    ...offered.filter(({ given }) => given).slice(0, maxItems),
    ...found.filter(({ path }) => search.matches.some(({ facet }) => facet.dependents.some((at) => at.path === path))),
    ...found.slice(0, FILES_WITH_PIECES.any + more),
    ...found.filter(({ role }) => role === 'source').slice(0, FILES_WITH_PIECES.source + more),
  ])
    addPieces(file)

  const changed = offered.flatMap(({ pieces }) =>
    pieces.flatMap(({ claim, definition }) => (claim?.changed.length ? definition : [])),
  )
  const subjects = new Set((changed.length > 0 ? changed : [subject]).filter(isDistinct).map(({ name }) => name))
  const uses = (file: Candidate, piece: CandidatePiece): boolean =>
    subjects.size > 0 &&
    identifiersOf(search.found.file(file.path).lines().text(piece)).some((name) => subjects.has(name))
  // A change has no words of its own that its test could match.
  const isReview = offered.some(({ given }) => given === 'changed')
  const accompany = (file: Candidate, pieces: CandidatePiece[]): void => {
    const close = pieces.filter(
      (piece) => file.given || (isReview && file.isCheck) || piece.coverage >= LEAST_COVERAGE || uses(file, piece),
    )
    const users =
      close.length > 0 ? close : pieces.filter((piece) => lengthOf(piece) <= SHORT_LINES && isNamedForTask(piece))
    const merit = (piece: CandidatePiece): number => piece.chance * (uses(file, piece) ? 4 : 1)
    const [piece] = pieces.some(({ claim }) => claim) ? [] : users.sort((a, b) => merit(b) - merit(a))
    if (piece) piece.isCompanion = true
  }
  for (const file of checks.map(addPieces)) {
    // The test of a change may share no word with it.
    if (eligible.some(({ given }) => given === 'changed')) file.relevance = Math.max(file.relevance, LEAST_RELEVANCE)
    const own = file.pieces.filter(({ definition }) => definition?.kind === 'test')
    accompany(Object.assign(file, { isCheck: true }), own.length > 0 || file.role !== 'test' ? own : file.pieces)
  }
  // A long manual holds most words somewhere, so a section must hold all, or bear on the task by more than words.
  const isAbout = (file: Candidate, piece: CandidatePiece): boolean =>
    piece.coverage >= FULL_COVERAGE || isNamedForTask(piece) || (uses(file, piece) && piece.coverage >= LEAST_COVERAGE)
  if (doc)
    accompany(
      doc,
      addPieces(doc).pieces.filter((piece) => isAbout(doc, piece)),
    )
  for (const file of named.slice(0, MAX_NAMED_FILES)) addPieces(file).isNamed = true

  const isRead = ({ path, pieces }: Candidate): boolean =>
    scope.skippedLines.has(path) && pieces.every(({ shape }) => shape === 'header')
  const files = unique([...ranked, ...checks]).filter(({ path }) => scope.offers(path))
  return { files: files.filter((file) => !(scope.skippedLines.has(file.path) && isRead(addPieces(file)))), tests }
}

const isNamedForTask = (piece: CandidatePiece): boolean =>
  piece.evidence().some(({ signal }) => signal === 'symbol_title')

/** A name such as `run` or `new` turns up anywhere. */
const isDistinct = (definition: Definition | undefined): definition is Definition =>
  definition !== undefined && !/^(__\w+__|constructor|new|init|run|main|get|set)$/.test(definition.name)
