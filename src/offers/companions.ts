// The offers that go with the code: the test to imitate with its set-up, and the doc.

import { contains, type LineRange, overlaps, whileFitting } from '../base/lines.js'
import { stemOf } from '../base/paths.js'
import { identifiersOf, isDistinct } from '../base/words.js'
import { type Candidate, sizeOf } from '../bundle/candidate.js'
import { cutDown, type Offer } from '../bundle/offer.js'
import { isNamed } from '../languages/definition.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import type { RankedPiece } from '../rank/pieces.js'
import { explainLines } from '../rank/reasons.js'
import { NEEDS } from './needs.js'
import { likeliestOf } from './related.js'
import type { Shortlist } from './shortlist.js'
import type { OfferInput, OfferSource } from './source.js'

/** A test or doc that does not use the subject must hold this much of the request to go with the code. */
const COVERAGE = { least: 0.5, full: 0.9 }
/** A test that only shares words with the task is an example if its file is this likely to be edited. */
const LEAST_UNLINKED = 0.1
const USUAL_NAME = /^(__\w+__|constructor|new|init|run|main|get|set)$/
/** A longer test is a poor pattern, so a shorter one is preferred, and only its start is shown. */
const EXAMPLE_BYTES = { test: 1300, setUp: 700 }
const SET_UP =
  /^\s*(?:before(?:Each|All)?\b|@Before\w*|\[(?:SetUp|TestInitialize)\]|(?:vi|jest)\.mock\(|setup\b|use super::|@pytest\.fixture\(autouse|(?:def|func|function|void|fun|\w+ function) (?:\(.*\) )?(?:set_?up\w*|TestMain)\()/im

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

const meritOf = ({ share, used }: Mention): number => share * (used ? 4 : 1)

const bestOf = (file: Candidate, pieces: Mention[], need: number, merit = meritOf): Offer[] =>
  pieces
    .sort((a, b) => merit(b) - merit(a))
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
  if (!file) return []
  if (file.given === 'failing') {
    const failing = earlier.find((offer) => offer.file === file && offer.origin === 'failure')?.definitions[0]
    return failing ? setUpOf(failing, failing.parents, file, input.rankedPieces(file)) : []
  }
  const { isReview, bestSource } = input.files
  const pieces = mentionsIn(file, input, earlier).filter(({ shape }) => shape !== 'header')
  const own = pieces.filter(({ definition }) => definition?.kind === 'test')
  const tests = own.length > 0 || file.role !== 'test' ? own : pieces

  if (input.files.isWork && (input.isTestLinked || file.probability >= LEAST_UNLINKED) && bestSource)
    return exampleIn(file, tests, pieces)
  if (input.files.isForProse) return bestOf(file, tests, NEEDS.pointer)
  const close = tests.filter(({ used, coverage }) => used || (!isReview && coverage >= COVERAGE.least))
  if (close.length > 0) return bestOf(file, close, isReview ? NEEDS.testOfChange : NEEDS.test)
  const named = isReview ? [] : tests.filter(isNamedForTask)
  if (named.length > 0) return bestOf(file, named, 0.8 * NEEDS.test)
  // Without a diff, all of the file is the subject, and so is any of its tests.
  const hasDiff = earlier.some(({ origin }) => origin === 'change')
  return bestOf(file, tests, isReview && !hasDiff ? NEEDS.testOfChange : NEEDS.pointer)
}

/** The nearest test and its set-up. */
function exampleIn(file: Candidate, tests: Mention[], pieces: readonly Mention[]): Offer[] {
  const wholeOf = (piece: Mention) => (piece.definition?.kind === 'test' ? piece.definition : piece)
  const brevity = (piece: Mention): number => Math.min(1, EXAMPLE_BYTES.test / sizeOf(file, wholeOf(piece))) ** 2
  const [nearest] = bestOf(file, tests, NEEDS.test, (piece) => meritOf(piece) * brevity(piece))
  if (!nearest) return []
  const { firstLine, lastLine } = wholeOf(tests[0] as Mention)
  const range = { firstLine, lastLine }
  const example: Offer = { ...nearest, range, origin: 'example', explain: () => 'is the nearest test, to imitate' }
  const setUp = setUpOf(range, tests[0]?.definition?.parents ?? [], file, pieces)
  return [cutDown(example, 1.25 * EXAMPLE_BYTES.test) ?? [], setUp].flat()
}

/** The helpers of its file that a test uses, and the hooks that run before it. `outer` are the names of its suites. */
function setUpOf(range: LineRange, outer: readonly string[], file: Candidate, pieces: readonly RankedPiece[]): Offer[] {
  const used = new Set(identifiersOf(file.lines.text(range)))
  const isUsed = ({ members }: RankedPiece): boolean =>
    members.some((each) => isNamed(each) && !contains(each, range) && used.has(each.name))
  const runsFirst = (piece: RankedPiece): boolean => {
    const { definition } = piece
    const isAround =
      !definition || contains(definition, range) || definition.parents.every((name, at) => name === outer[at])
    return (
      isAround && (definition?.kind !== 'suite' || contains(definition, range)) && SET_UP.test(file.lines.text(piece))
    )
  }
  const others = pieces.filter(
    (piece) => piece.shape !== 'header' && piece.definition?.kind !== 'test' && !overlaps(piece, range),
  )
  // In a source file, only what lies among the inline tests belongs to them.
  const inTests = others.filter(
    ({ definition }) => file.role === 'test' || [definition?.name, definition?.parents[0]].includes(outer[0] ?? ''),
  )
  const setUp = inTests
    .filter((piece) => lengthOf(piece) >= SCRAP_LINES && (runsFirst(piece) || isUsed(piece)))
    .slice(-3)
  const fits = whileFitting(EXAMPLE_BYTES.setUp)
  const quoted = setUp.toSorted((a, b) => lengthOf(a) - lengthOf(b)).filter((piece) => fits(file.lines.text(piece)))
  return setUp
    .filter((piece) => quoted.includes(piece) || piece === setUp.at(-1))
    .map(
      (piece): Offer => ({
        file,
        range: { firstLine: piece.firstLine, lastLine: piece.lastLine },
        need: NEEDS.pointer,
        origin: quoted.includes(piece) ? 'example' : 'companion',
        definitions: piece.members,
        explain: () => 'sets up the test',
      }),
    )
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

/** A doc that names a given file at least this often, and once in this many bytes, is about it. */
const OWN_DOC = { mentions: 2, bytes: 4000, files: 4 }

/** The names by which a doc would speak of the given files. A diff says more exactly which docs it outdates. */
export const namesOfGiven = ({ all, isReview }: Shortlist): string[] =>
  all
    .flatMap(({ given, diff, path }) => (given === 'changed' && !(isReview && diff) ? stemOf(path) : []))
    .filter(isDistinct)
    .slice(0, OWN_DOC.files)

/** The doc of the feature that the given files belong to. */
export const ownDoc: OfferSource = (input, earlier) => {
  const names = namesOfGiven(input.files)
  const docs = input.files.all.filter(({ role, given, path }) => role === 'doc' && !given && input.files.at(path))
  const densities = docs.map((file) => {
    const { text } = input.found.file(file.path)
    const count = Math.max(0, ...names.map((name) => text.split(name).length - 1))
    return { file, density: count < OWN_DOC.mentions ? 0 : (count * OWN_DOC.bytes) / text.length }
  })
  const [best] = densities.filter(({ density }) => density >= 1).sort((a, b) => b.density - a.density)
  const offers = best ? bestOf(best.file, mentionsIn(best.file, input, earlier), NEEDS.ownDoc) : []
  return offers.map((offer) => ({ ...offer, explain: () => 'is in the doc that names the given files most' }))
}
