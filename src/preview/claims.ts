// Lines that the request singles out, whatever their words: an exact answer, a failing test, a fault, a change.
import { groupBy, sum } from '../base/collections.js'
import { contains, type LineRange, overlaps } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import { MAX_QUOTED_BYTES, MAX_WHOLE_BYTES } from '../bundle/offer.js'
import type { FileFacts } from '../graph/file-facts.js'
import type { Definition } from '../languages/definition.js'
import { lengthOf } from '../languages/outline/pieces.js'
import { roleOf } from '../languages/roles.js'
import type { QueryMatch } from '../search/query-match.js'
import { diffPointers } from '../task/changed.js'
import type { Pointer, Query } from '../task/query.js'

export interface Claim extends LineRange {
  path: string
  /** As an offer's. */
  need: number
  via: string
  definitions: Definition[]
  /** The line that it is about. */
  line: number
  /** It holds lines of the change under review. */
  isChange?: boolean
  isHop?: boolean
}

type FactsOf = (path: string) => FileFacts

const NEED = {
  fault: 0.9,
  otherAnswer: 0.15,
  lacking: 0.5,
  helper: 0.15,
  otherEdit: 0.04,
  dependent: { source: 0.6, other: 0.1 },
}
/** A command that selects more of a file's tests than this has not said which of them fails. */
const MAX_FAILING_TESTS = 4
/** A name that more files define as exactly is shown only in the likeliest. */
const MAX_ANSWERS = 4
/** A change in a piece of up to this many lines is shown with all of it. In a longer one it gets some lines around it. */
const SHORT_LINES = 24
const CONTEXT_LINES = 3

/** The whole definition around some lines and, where that is long, the piece in which they start as a second best. */
export function wholeAround(at: LineRange & Pick<Claim, 'path' | 'need' | 'via'>, factsOf: FactsOf): Claim[] {
  const { path, need, via, firstLine: line } = at
  const facts = factsOf(path)
  const claimOf = ({ firstLine, lastLine }: LineRange, definitions: Definition[], share: number): Claim => ({
    ...{ path, via, line, firstLine, lastLine, definitions },
    need: share * need,
  })
  const piece = facts.pieces().find(({ lastLine }) => lastLine >= line)
  const holder = facts.parsedOutline().findLast((each) => contains(each, at))
  const size = holder && (holder.kind !== 'container' || contains(at, holder)) ? facts.lines().size(holder) : Infinity
  // A reader of a long class wants one of its methods, and which one is for the ranking to say.
  const isWhole = size <= (holder?.kind === 'function' ? MAX_QUOTED_BYTES : MAX_WHOLE_BYTES)
  return [
    ...(holder && isWhole ? [claimOf(holder, [holder], 1)] : []),
    ...(piece && size > MAX_WHOLE_BYTES
      ? [claimOf(piece, piece.members, isWhole ? 0.1 : contains(at, piece) && need < 1 ? 0.3 : 1)]
      : []),
  ]
}

/** Each short piece that holds some of the lines, and the lines with a few around them in a longer one. */
export function inContext(ranges: readonly Pointer[], needOf: (at: Pointer) => number, factsOf: FactsOf): Claim[] {
  return [...groupBy(ranges, ({ path, why }) => `${path}\0${why}`).values()].flatMap((own) => {
    const [{ path }] = own as [Pointer]
    const sorted = own.toSorted((a, b) => a.firstLine - b.firstLine)
    const { count } = factsOf(path).lines()
    const pieces = factsOf(path).pieces()
    let next = 0
    return pieces.flatMap((piece, place) => {
      // Lines that were taken out between two pieces, or at the end, go with the piece that follows, or the last.
      const end = place === pieces.length - 1 ? count + 1 : piece.lastLine
      const inside: Pointer[] = []
      for (let at = sorted[next]; at && at.firstLine <= end; at = sorted[++next]) {
        inside.push(at)
        if (at.lastLine > end) break
      }
      // Blank lines belong to no piece, yet a change may lie in them.
      const first = Math.max(
        (pieces[place - 1]?.lastLine ?? 0) + 1,
        Math.min(inside[0]?.firstLine ?? 0, piece.firstLine),
      )
      const last = Math.min(count, end, Math.max(inside.at(-1)?.lastLine ?? 0, piece.lastLine))
      const clipped = (at: LineRange, margin: number): LineRange => ({
        firstLine: Math.max(first, Math.min(at.firstLine, last) - margin),
        lastLine: Math.min(last, Math.max(at.lastLine, piece.firstLine) + margin),
      })
      const isWhole =
        piece.shape !== 'header' &&
        (lengthOf(piece) <= SHORT_LINES ||
          2 * sum(inside, (at) => lengthOf(clipped(at, CONTEXT_LINES))) > lengthOf(piece))
      return (isWhole ? inside.slice(0, 1) : inside).map((at) => ({
        ...clipped(isWhole ? { firstLine: first, lastLine: last } : at, piece.shape === 'header' ? 1 : CONTEXT_LINES),
        path,
        need: needOf(at),
        via: at.why,
        line: at.firstLine,
        definitions: piece.members,
      }))
    })
  })
}

/** In the order in which they get room. `best` is the likeliest source file. */
export function claimsOf({ query, answers }: QueryMatch, best: string | undefined, factsOf: FactsOf): Claim[] {
  if (query.kind === 'changed') {
    const needOf = ({ path, strength }: Pointer): number =>
      strength * NEED.dependent[roleOf(path) === 'source' ? 'source' : 'other']
    const changes = inContext(query.pointers, ({ strength }) => strength, factsOf)
    return [...changes.map((claim) => ({ ...claim, isChange: true })), ...inContext(query.dependents, needOf, factsOf)]
  }
  const exact = [...answers].flatMap(([path, answer]) => {
    const isBest = path === best || [...answers.values()].filter(({ fit }) => fit >= answer.fit).length <= MAX_ANSWERS
    return isBest ? wholeAround({ ...answer, path, need: path === best ? 1 : NEED.otherAnswer }, factsOf) : []
  })
  const tests = [...query.failingTests].flatMap(([path, found]) =>
    (found.length > MAX_FAILING_TESTS ? [] : found).map((test): Claim => {
      const { firstLine, lastLine } = test
      const line = query.pointers.find((at) => at.path === path && contains(test, at))?.firstLine ?? firstLine
      return { path, firstLine, lastLine, line, need: 1, via: 'is a test of the failing run', definitions: [test] }
    }),
  )
  const isInTest = (at: LineRange & { path: string }): boolean =>
    tests.some((test) => test.path === at.path && overlaps(test, at))
  // The trace in a long report often ends far from the fault, so there it is only a signal.
  const faults = (query.kind === 'report' ? [] : query.pointers)
    .filter((at) => at.path === best && !isInTest(at))
    .sort((a, b) => b.strength - a.strength)
    .slice(0, 1)
    .flatMap((at) => wholeAround({ ...at, need: NEED.fault, via: at.why }, factsOf))
  const lacking = query.dependents.flatMap((at) =>
    wholeAround({ ...at, need: NEED.lacking, via: at.why }, factsOf).filter((claim) => contains(claim, at)),
  )
  return [...exact, ...tests, ...faults, ...lacking, ...otherEdits(query, tests, factsOf)]
}

/**
 * What else is uncommitted beside the failing tests says what is wanted: first the helpers that they spell, then the
 * nearest tests. Where it is not known which test fails, these are the suspects.
 */
function otherEdits({ diffs }: Query, tests: readonly Claim[], factsOf: FactsOf): Claim[] {
  const spelled = new Set(tests.flatMap((test) => identifiersOf(factsOf(test.path).lines().text(test))))
  const isHelper = ({ definitions }: Claim): boolean => definitions.some(({ name }) => spelled.has(name))
  const distanceOf = (at: Claim): number =>
    isHelper(at) ? 0 : Math.min(Infinity, ...tests.map((test) => Math.abs(test.firstLine - at.firstLine)))
  return inContext(diffPointers(diffs, 'is not committed yet'), () => 0, factsOf)
    .filter((at) => at.definitions.length > 0 && !tests.some((test) => test.path === at.path && overlaps(test, at)))
    .sort((a, b) => distanceOf(a) - distanceOf(b) || 0)
    .map((at, nth) => ({
      ...at,
      need: (isHelper(at) || tests.length === 0 ? NEED.helper : NEED.otherEdit) / (1 + nth),
    }))
}
