// The one table of what a bundle may hold. Each row gives offers: some lines, and how likely the reader is to need them.
import { groupBy } from '../base/collections.js'
import { contains, type LineRange, overlaps } from '../base/lines.js'
import type { Offer } from '../bundle/offer.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { brokenLines, changedLines, editedHelpers, failingTests, faults, lackingPlaces } from './given.js'
import { exactAnswers, namedDefinitions, namedFiles, patternDefinitions, quotedMessages, siblingFlag } from './named.js'
import { rankedPieces } from './ranked.js'
import { nearestDoc, nearestTest, usedDefinitions } from './related.js'
import type { OfferInput, OfferSource } from './source.js'

/** What the request singles out comes first, since the ranking's guesses make way for it. */
export const DIRECT_OFFERS: OfferSource[] = [
  changedLines,
  brokenLines,
  exactAnswers,
  failingTests,
  faults,
  lackingPlaces,
  editedHelpers,
  namedDefinitions,
  namedFiles,
  patternDefinitions,
  quotedMessages,
  siblingFlag,
  rankedPieces,
]

/** These need the edges from the likeliest direct offers. */
export const RELATED_OFFERS: OfferSource[] = [usedDefinitions, nearestTest, nearestDoc]

/** The `earlier` offers, and those of each source in turn. */
export function offersOf(sources: readonly OfferSource[], input: OfferInput, earlier: readonly Offer[] = []): Offer[] {
  let all = [...earlier]
  for (const source of sources) all = all.concat(source(input, all))
  const ranked = groupBy(
    all.filter(({ origin }) => origin === 'ranking'),
    ({ file }) => file,
  )
  const added = all.slice(earlier.length)
  return [...earlier, ...added.map((offer) => strengthened(offer, ranked.get(offer.file) ?? []))]
}

/** Lines are needed for their own reason, or because the ranking picks them too. The stronger of the two is told. */
function strengthened(offer: Offer, ranked: readonly Offer[]): Offer {
  if (offer.origin === 'ranking' || offer.origin === 'companion') return offer
  const inside = ranked.filter(({ range }) => offer.range && range && contains(offer.range, range))
  const best = inside.reduce((most, each) => (each.need > (most?.need ?? 0) ? each : most), inside[0])
  const { explain } = best && offer.origin === 'edge' && offer.need < best.need / 2 ? best : offer
  return { ...offer, explain, need: 1 - (1 - offer.need) * (1 - (best?.need ?? 0)) }
}

/** What is left of an offer once the lines that `--skip` names are taken out. */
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
