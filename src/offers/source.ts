// What each row of the table of offers is given, and the two ways in which it widens a place to lines worth reading.
import { groupBy, sum } from '../base/collections.js'
import { contains, type LineRange } from '../base/lines.js'
import type { Candidate } from '../bundle/candidate.js'
import { MAX_QUOTED_BYTES, MAX_WHOLE_BYTES, type Offer, type Origin } from '../bundle/offer.js'
import type { Reference } from '../graph/references.js'
import type { Definition } from '../languages/definition.js'
import { lengthOf } from '../languages/outline/pieces.js'
import type { RankedPiece } from '../rank/pieces.js'
import type { SearchResult } from '../rank/search-result.js'
import type { Sibling } from '../search/peers.js'
import type { Pointer } from '../task/query.js'
import type { Shortlist } from './shortlist.js'

export interface OfferInput {
  found: SearchResult
  files: Shortlist
  maxItems: number
  rankedPieces(file: Candidate): RankedPiece[]
  /** What the likeliest lines and the failing tests use. It is empty for the direct offers. */
  references: Map<Offer, Reference[]>
  /** The existing ones of the kind that the task adds to. */
  siblings: Sibling[]
  /** The file of the test that checks the work. */
  testFile: string | undefined
  /** That test is known to reach the likeliest source, and does not only share its words. */
  isTestLinked?: boolean
}

/** A file of up to this size is shown whole. */
export const SHORT_FILE_BYTES = 3000

/** `earlier` are the offers of the rows above it. */
export type OfferSource = (input: OfferInput, earlier: readonly Offer[]) => Offer[]

/** Some lines, with the need and the reason of an offer. */
export interface Place extends LineRange {
  path: string
  need: number
  why: string
  origin?: Origin
}

/** Nothing for a file that is withheld, or not on offer. `place` is what the lines are about. */
export function offerOf(
  { files }: OfferInput,
  place: Place,
  definitions: Definition[],
  lines: LineRange = place,
): Offer[] {
  const { path, need, why, origin = 'request', firstLine } = place
  const file = files.at(path)
  const range = { firstLine: lines.firstLine, lastLine: lines.lastLine }
  if (!file || file.withholding) return []
  return [{ file, range, need, origin, definitions, explain: () => why, focusLine: () => firstLine }]
}

/** The whole definition around a place and, where that is long, the piece in which it starts as a second best. */
export function wholeAround(input: OfferInput, place: Place): Offer[] {
  if (!input.files.at(place.path)) return []
  const { outline, lines } = input.found.file(place.path)
  const holder = outline.findLast((each) => contains(each, place))
  const size = holder && (holder.kind !== 'container' || contains(place, holder)) ? lines.size(holder) : Infinity
  // A reader of a long class wants one of its methods, and which one is for the ranking to say.
  const isWhole = size <= (holder?.kind === 'function' ? MAX_QUOTED_BYTES : MAX_WHOLE_BYTES)
  const whole = holder && isWhole ? offerOf(input, place, [holder], holder) : []
  const pieces = size > MAX_WHOLE_BYTES ? input.found.pieces(place.path) : []
  const piece = pieces.find(({ lastLine }) => lastLine >= place.firstLine)
  if (!piece) return whole
  const share = isWhole ? 0.1 : contains(place, piece) && place.need < 1 ? 0.3 : 1
  return [...whole, ...offerOf(input, { ...place, need: share * place.need }, piece.members, piece)]
}

/** A change in a piece of up to this many lines is shown with all of it. In a longer one it gets some lines around it. */
const SHORT_LINES = 24
const CONTEXT_LINES = 3

/** Each short piece that holds some of the lines, and the lines with a few around them in a longer one. */
export function inContext(
  input: OfferInput,
  ranges: readonly Pointer[],
  needOf: (at: Pointer) => number,
  origin?: Origin,
): Offer[] {
  const offered = ranges.filter(({ path }) => input.files.at(path))
  return [...groupBy(offered, ({ path, why }) => `${path}\0${why}`).values()].flatMap((own) => {
    const [{ path }] = own as [Pointer]
    const sorted = own.toSorted((a, b) => a.firstLine - b.firstLine)
    const { count } = input.found.file(path).lines
    const pieces = input.found.pieces(path)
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
      return (isWhole ? inside.slice(0, 1) : inside).flatMap((at) => {
        const margin = piece.shape === 'header' ? 1 : CONTEXT_LINES
        const lines = clipped(isWhole ? { firstLine: first, lastLine: last } : at, margin)
        return offerOf(input, { ...at, need: needOf(at), origin }, piece.members, lines)
      })
    })
  })
}
