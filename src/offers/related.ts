// The offers that lie one edge from the likeliest lines: the definitions that they use, their test and their doc.
import { groupBy, sum } from '../base/collections.js'
import { contains } from '../base/lines.js'
import { identifiersOf, isDistinct, wordStem, wordsOf } from '../base/words.js'
import type { Candidate } from '../bundle/candidate.js'
import type { Offer } from '../bundle/offer.js'
import type { Reference } from '../graph/references.js'
import { isNamed, isTestCode } from '../languages/definition.js'
import { roleOf } from '../languages/roles.js'
import type { RankedPiece } from '../rank/pieces.js'
import { explainLines } from '../rank/reasons.js'
import type { SearchResult } from '../rank/search-result.js'
import { isFailingTest } from './given.js'
import { NEEDS } from './needs.js'
import type { Shortlist } from './shortlist.js'
import { type OfferInput, type OfferSource, wholeAround } from './source.js'

/** Edges are followed from this many of the likeliest offers, if they are this likely, and from as many failing tests. */
const SEEDS = { most: 2, leastNeed: 0.25 }
/** A test uses much that only sets it up, which mostly lies outside this many of the likeliest files. */
const NEAR_FILES = 5
/** How much likelier a look-up is for a name that shares a word with the task, and for one that the key line uses. */
const WEIGHT = { taskWord: 3, keyLine: 3 }
const MAX_USED = 4

/** The offers of source that the work may edit, likeliest first. */
export const likeliestOf = (offers: readonly Offer[], { targets }: Shortlist): Offer[] =>
  offers
    .filter(({ file, range, origin }) => range && file.role === 'source' && targets.includes(file) && origin !== 'edge')
    .filter(({ definitions: [first] }) => first?.kind !== 'test')
    .sort((a, b) => b.need - a.need)

/** The offers whose references are worth following. */
export function seedsOf(direct: readonly Offer[], files: Shortlist): Offer[] {
  const tests = direct.filter(isFailingTest)
  const likely = files.isReview || files.isLookUp ? [] : likeliestOf(direct, files)
  return [
    ...tests.slice(0, tests.length > 2 * SEEDS.most ? 0 : SEEDS.most),
    ...likely.filter(({ need, definitions }) => need >= SEEDS.leastNeed && definitions.length > 0).slice(0, SEEDS.most),
  ]
}

/** The few definitions in source that a reader of `seed` is likeliest to look up, each with its share. */
export function mostUsed(
  seed: Offer,
  references: readonly Reference[],
  { matches }: SearchResult,
): Array<[Reference, number]> {
  const { file, range } = seed
  const taskWords = new Set(matches.flatMap(({ query }) => wordsOf(query.title)).map(wordStem))
  const key = seed.focusLine?.() ?? 0
  const weightOf = (uses: Reference[]): number => {
    const words = wordsOf(uses[0]?.definition.name ?? '').filter((word) => taskWords.has(wordStem(word)))
    const isKey = uses.some(({ line }) => Math.abs(line - key) <= (isFailingTest(seed) ? 0 : 1))
    return (1 + WEIGHT.taskWord * words.length) * (isKey ? WEIGHT.keyLine : 1)
  }
  const outside = references
    .filter(({ path, definition }) => roleOf(path) === 'source' && !isTestCode(definition))
    .filter(
      ({ path, definition }) =>
        !(path === file.path && range && (contains(range, definition) || contains(definition, range))),
    )
  const used = [...groupBy(outside, ({ definition }) => definition).values()].sort((a, b) => weightOf(b) - weightOf(a))
  const total = sum(used, weightOf) + WEIGHT.keyLine
  return used.slice(0, MAX_USED).map((uses) => [uses[0] as Reference, weightOf(uses) / total])
}

export const usedDefinitions: OfferSource = (input) =>
  [...input.references].flatMap(([seed, references]) =>
    mostUsed(seed, references, input.found).flatMap(([{ path, definition, certain }, share]) => {
      const isNear = input.files.targets.slice(0, NEAR_FILES).some((file) => file.path === path)
      const ofTest = isNear ? NEEDS.usedByTest : NEEDS.usedByTestElsewhere
      const need = share * (isFailingTest(seed) ? ofTest : seed.need * NEEDS.usedByCode)
      const user = isFailingTest(seed) ? 'the failing test' : (seed.definitions.find(isNamed)?.name ?? seed.file.path)
      return wholeAround(input, {
        ...definition,
        path,
        need,
        why: `${certain ? 'is' : 'may be'} used by ${user}`,
        origin: 'edge',
      })
    }),
  )

/** A test or doc that does not use the subject must hold this much of the request to go with the code. */
const COVERAGE = { least: 0.5, full: 0.9 }
const USUAL_NAME = /^(__\w+__|constructor|new|init|run|main|get|set)$/

/** A piece of a test or doc, with the name of the task's subject that it contains. */
type Mention = RankedPiece & { used: string | undefined }

/** The subject is the lines that changed or, for any other task, the likeliest ones. */
function mentionsIn(file: Candidate, { files, rankedPieces }: OfferInput, earlier: readonly Offer[]): Mention[] {
  const subjects = files.isReview ? earlier.filter(({ need }) => need === 1) : likeliestOf(earlier, files).slice(0, 1)
  const names = new Set(subjects.flatMap(({ definitions }) => definitions.filter(isNamed).map(({ name }) => name)))
  const wanted = [...names].filter((name) => !USUAL_NAME.test(name) && file.lines.bytes.includes(name))
  return rankedPieces(file).map((piece) => {
    const text = wanted.length > 0 ? file.lines.text(piece) : ''
    return { ...piece, used: wanted.find((name) => text.includes(name) && identifiersOf(text).includes(name)) }
  })
}

const isNamedForTask = ({ evidence }: RankedPiece): boolean =>
  evidence().some(({ signal }) => signal === 'symbol_title')

const bestOf = (file: Candidate, pieces: Mention[], need: number): Offer[] =>
  pieces
    .sort((a, b) => b.share * (b.used ? 4 : 1) - a.share * (a.used ? 4 : 1))
    .slice(0, 1)
    .map(({ firstLine, lastLine, members, used, evidence }) => ({
      file,
      range: { firstLine, lastLine },
      need,
      origin: 'companion',
      definitions: members,
      explain: () => (used ? `contains ${used}` : explainLines(evidence(), file.reasons)),
    }))

export const nearestTest: OfferSource = (input, earlier) => {
  const file = input.files.at(input.testFile ?? '')
  if (!file || file.given === 'failing') return []
  const { isReview } = input.files
  const pieces = mentionsIn(file, input, earlier).filter(({ shape }) => shape !== 'header')
  const own = pieces.filter(({ definition }) => definition?.kind === 'test')
  const tests = own.length > 0 || file.role !== 'test' ? own : pieces
  const close = tests.filter(({ used, coverage }) => used || (!isReview && coverage >= COVERAGE.least))
  if (close.length > 0) return bestOf(file, close, isReview ? NEEDS.testOfChange : NEEDS.test)
  const named = isReview ? [] : tests.filter(isNamedForTask)
  return named.length > 0 ? bestOf(file, named, 0.8 * NEEDS.test) : bestOf(file, tests, NEEDS.pointer)
}

/** A long manual holds most words somewhere, so a section must hold all, or bear on the task by more than words. */
export const nearestDoc: OfferSource = (input, earlier) => {
  const file = input.files.offered.find(({ role, given }) => role === 'doc' && !given)
  const isAbout = (piece: Mention): boolean =>
    input.files.isReview
      ? isDistinct(piece.used ?? '') && piece.coverage >= COVERAGE.least
      : piece.coverage >= COVERAGE.full || (piece.coverage >= COVERAGE.least && (isNamedForTask(piece) || !!piece.used))
  return file ? bestOf(file, mentionsIn(file, input, earlier).filter(isAbout), NEEDS.doc) : []
}
