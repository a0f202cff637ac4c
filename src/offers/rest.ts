// The offers that finish the likeliest file.
import { append, memoize, sum } from '../base/collections.js'
import { overlaps } from '../base/lines.js'
import { MAX_WHOLE_BYTES } from '../bundle/offer.js'
import { isTestCode } from '../languages/definition.js'
import type { Piece } from '../languages/outline/pieces.js'
import { NEEDS } from './needs.js'
import { type OfferSource, offerOf } from './source.js'

/** The likeliest file is finished if it is this likely: whole up to this size, and else between pieces of this need. */
const FINISHED = { probability: 0.45, wholeBytes: 5500, gapBytes: 2200, pieceNeed: 0.08 }

/** A reader who has the lines above and below goes back for those between, and for the rest of a function or a short file. */
export const restOfLikeliest: OfferSource = (input, earlier) => {
  const file = input.files.at(input.files.bestSource ?? '')
  const isWork = input.files.isWork && !input.files.queries.some(({ bodyIsCode }) => bodyIsCode)
  if (!file || !isWork || file.probability < FINISHED.probability || input.siblings.length > 0) return []
  const pieces = input.found
    .pieces(file.path)
    .filter(({ shape, definition }) => shape !== 'header' && !isTestCode(definition))
  const likely = earlier.filter((offer) => offer.file === file && offer.need >= FINISHED.pieceNeed)
  const isLikely = memoize((piece: Piece): boolean => likely.some(({ range }) => range && overlaps(range, piece)))
  let above: Piece | undefined
  const sizeOf = (some: Piece[]): number => sum(some, (piece) => file.lines.size(piece))
  const isShort = sizeOf(pieces) <= FINISHED.wholeBytes
  const begun = new Set<unknown>(
    likely.flatMap(({ definitions }) =>
      definitions.filter((each) => each.kind === 'function' && file.lines.size(each) <= MAX_WHOLE_BYTES),
    ),
  )
  const gaps = new Map<Piece | undefined, Piece[]>()
  for (const piece of pieces)
    if (isLikely(piece)) above = piece
    else append(gaps, above, piece)
  const place = { path: file.path, need: NEEDS.rest, why: 'lies beside the likeliest lines' }
  return [...gaps].flatMap(([above, gap]) => {
    const isBetween = above && gap.at(-1) !== pieces.at(-1) && sizeOf(gap) <= FINISHED.gapBytes
    return gap
      .filter((piece) => isShort || isBetween || begun.has(piece.definition))
      .flatMap((piece) => offerOf(input, { ...piece, ...place, origin: 'mention' }, piece.members))
  })
}
