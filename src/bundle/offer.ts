import { groupBy, sum } from '../base/collections.js'
import { contains, type LineRange, overlaps } from '../base/lines.js'
import type { Definition } from '../languages/definition.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { explainLines } from '../rank/explain.js'
import type { RankedPiece } from '../rank/pieces.js'
import type { Candidate } from './candidate.js'
import { costOf, sizeOf } from './changed-lines.js'

/** Lines that may be quoted or pointed to. Offers may overlap. */
export interface Offer {
  file: Candidate
  /** Without one, it is the file by its path alone. */
  range?: LineRange
  /** The chance that the reader would otherwise have to fetch these lines. At 1 they are quoted whatever their size. */
  need: number
  /** What the lines define, or are part of. */
  definitions: Definition[]
  /** The request or an edge singles these lines out. Other offers rest on the ranking alone. */
  isClaim?: boolean
  /** It is one step from likelier lines. */
  isHop?: boolean
  /** It holds lines of the change under review. */
  isChange?: boolean
  /** Nothing in the lines themselves ties them to the task: only their file, their neighbours or their past does. */
  isUntied?: boolean
  /** Skipped lines border on it. */
  isRest?: boolean
  explain(): string
  /** The line to keep if it must be cut down. */
  focusLine?(): number
}

/** Nothing longer is quoted in one piece. */
export const MAX_QUOTED_BYTES = 8000
/** A function of ordinary length. */
export const MAX_WHOLE_BYTES = 6000
/** A change edits about this many pieces of a file. */
const EDITED_PIECES = 2.4

/** The offers that rest on the ranking. `needOf` gives the need that a piece would have if it were the whole file. */
export function offersOfPieces(
  file: Candidate,
  pieces: readonly RankedPiece[],
  needOf: (piece: RankedPiece) => number,
): Offer[] {
  const chanceOf = (share: number): number => 0.99 * (1 - (1 - Math.min(1, share)) ** EDITED_PIECES)
  const offerOf = (piece: RankedPiece, range: LineRange, share: number): Offer => ({
    file,
    range: { firstLine: range.firstLine, lastLine: range.lastLine },
    need: needOf(piece) * chanceOf(share),
    definitions: piece.members,
    isUntied: !piece.isTied,
    explain: () => explainLines(piece.evidence(), file.reasons),
    focusLine: piece.focusLine,
  })
  const body = pieces.filter(
    ({ shape, definition }) => shape !== 'header' && !(file.role === 'source' && definition?.kind === 'suite'),
  )
  // A function in parts is offered whole too, since a reader who has most of one goes back for the rest.
  const parted = groupBy(
    body.filter(
      ({ shape, definition }) => shape === 'part' && definition && /function|value|test/.test(definition.kind),
    ),
    ({ definition }) => definition as Definition,
  )
  return [
    ...(body.length > 0 ? body : pieces).map((piece) => offerOf(piece, piece, piece.share)),
    ...[...parted].flatMap(([whole, parts]) => {
      const best = parts.reduce((a, b) => (b.share > a.share ? b : a))
      const share = sum(parts, (part) => part.share)
      return sizeOf(file, whole) <= MAX_WHOLE_BYTES ? offerOf(best, whole, share) : []
    }),
  ]
}

/** A claim is needed for its own reason, or because the ranking picks its lines too. A weak hop is not given as why. */
export function strengthened(claim: Offer, ranked: readonly Offer[]): Offer {
  const inside = ranked.filter(({ range }) => claim.range && range && contains(claim.range, range))
  const best = inside.reduce((most, offer) => (offer.need > (most?.need ?? 0) ? offer : most), inside[0])
  const { explain } = best && claim.isHop && claim.need < best.need / 2 ? best : claim
  return { ...claim, explain, need: 1 - (1 - claim.need) * (1 - (best?.need ?? 0)) }
}

/** What is left of an offer once the skipped lines are taken out. */
export const withoutLines = (whole: Offer, skipped: readonly LineRange[]): Offer[] =>
  skipped.reduce((left, lines) => left.flatMap((offer) => restOf(offer, lines)), [whole])

function restOf(offer: Offer, skipped: LineRange): Offer[] {
  const { range } = offer
  if (!range || !overlaps(range, { firstLine: skipped.firstLine - 3, lastLine: skipped.lastLine + 3 })) return [offer]
  if (!overlaps(range, skipped)) return [{ ...offer, isRest: true }]
  return [
    { firstLine: range.firstLine, lastLine: skipped.firstLine - 1 },
    { firstLine: skipped.lastLine + 1, lastLine: range.lastLine },
  ]
    .filter((rest) => lengthOf(rest) >= SCRAP_LINES)
    .map((rest) => ({ ...offer, range: rest, isRest: true, need: (offer.need * lengthOf(rest)) / lengthOf(range) }))
}

/** The lines around an offer's focus that fit in `maxBytes`. Undefined if not even that line does. */
export function cutDown(offer: Offer, maxBytes: number): Offer | undefined {
  const { file, range } = offer
  if (!range || costOf(file, range) <= maxBytes) return offer
  const fits = (firstLine: number, lastLine: number): boolean =>
    contains(range, { firstLine, lastLine }) && costOf(file, { firstLine, lastLine }) <= maxBytes
  let firstLine = Math.min(Math.max(offer.focusLine?.() ?? 0, range.firstLine), range.lastLine)
  let lastLine = firstLine
  if (!fits(firstLine, lastLine)) return undefined
  for (let before = 0; before < lastLine - firstLine + 1; ) {
    before = lastLine - firstLine + 1
    if (fits(firstLine, lastLine + 1)) lastLine++
    if (fits(firstLine - 1, lastLine)) firstLine--
  }
  return { ...offer, range: { firstLine, lastLine }, explain: () => `${offer.explain()}; cut short` }
}
