// The offers of a change and of a failure: lines that the request gives, whatever their words.
import { contains, overlaps } from '../base/lines.js'
import { identifiersIn, type Offer } from '../bundle/offer.js'
import { roleOf } from '../languages/roles.js'
import { diffPointers, type Pointer, type Query, type QueryKind } from '../task/query.js'
import { NEEDS, TASK_KINDS } from './needs.js'
import { inContext, type OfferInput, type OfferSource, offerOf, type Place, wholeAround } from './source.js'

/** A command that selects more of a file's tests than this has not said which of them fails. */
const MAX_FAILING_TESTS = 4

const queriesOf = ({ files }: OfferInput, kind: QueryKind): Query[] =>
  files.queries.filter((query) => query.kind === kind)

export const changedLines: OfferSource = (input) =>
  queriesOf(input, 'changed').flatMap(({ pointers }) =>
    inContext(input, pointers, ({ strength }) => strength, 'change'),
  )

export const brokenLines: OfferSource = (input) => {
  const needOf = ({ path, strength }: Pointer): number =>
    strength * (roleOf(path) === 'source' ? NEEDS.brokenSource : NEEDS.brokenOther)
  return queriesOf(input, 'changed').flatMap(({ dependents }) => inContext(input, dependents, needOf))
}

export const isFailingTest = ({ origin }: Offer): boolean => origin === 'failure'

export const failingTests: OfferSource = (input) =>
  queriesOf(input, 'failing').flatMap(({ failingTests: byFile, pointers }) =>
    [...byFile].flatMap(([path, tests]) =>
      (tests.length > MAX_FAILING_TESTS ? [] : tests).flatMap((test) => {
        const line = pointers.find((at) => at.path === path && contains(test, at)) ?? test
        const place: Place = { ...line, path, need: 1, why: 'is a test of the failing run', origin: 'failure' }
        return offerOf(input, place, [test], test)
      }),
    ),
  )

const liesIn = (offers: readonly Offer[], at: Pick<Pointer, 'path' | 'firstLine' | 'lastLine'>): boolean =>
  offers.some(({ file, range }) => file.path === at.path && range && overlaps(range, at))

/** The function of the likeliest source file that a log or a trace points into. */
export const faults: OfferSource = (input, earlier) =>
  input.files.queries.flatMap(({ kind, pointers }) =>
    (TASK_KINDS[kind].trustsTrace ? pointers : [])
      .filter((at) => at.path === input.files.bestSource && !liesIn(earlier.filter(isFailingTest), at))
      .sort((a, b) => b.strength - a.strength)
      .slice(0, 1)
      .flatMap((at) => wholeAround(input, { ...at, need: NEEDS.fault })),
  )

export const lackingPlaces: OfferSource = (input) =>
  queriesOf(input, 'failing')
    .flatMap(({ dependents }) => dependents)
    .flatMap((at) =>
      wholeAround(input, { ...at, need: NEEDS.lacking }).filter(({ range }) => range && contains(range, at)),
    )

/** The uncommitted helpers that the failing tests use. Where it is not known which test fails, any edit is a suspect. */
export const editedHelpers: OfferSource = (input, earlier) => {
  const tests = earlier.filter(isFailingTest)
  const used = new Set(tests.flatMap(identifiersIn))
  const edits = queriesOf(input, 'failing').flatMap(({ diffs }) => diffPointers(diffs, 'is not committed yet'))
  return inContext(input, edits, () => NEEDS.helper)
    .filter(({ definitions }) => definitions.some(({ name }) => tests.length === 0 || used.has(name)))
    .filter(({ file, range }) => range && !liesIn(tests, { ...range, path: file.path }))
    .map((offer, nth) => ({ ...offer, need: offer.need / (1 + nth) }))
}
