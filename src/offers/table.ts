// The one table of what a bundle may hold. Each row gives offers: some lines, and how likely the reader is to need them.
import { groupBy } from '../base/collections.js'
import { contains } from '../base/lines.js'
import type { Offer } from '../bundle/offer.js'
import { nearestDoc, nearestTest, ownDoc } from './companions.js'
import { brokenLines, changedLines, editedHelpers, failingTests, faults, lackingPlaces } from './given.js'
import {
  exactAnswers,
  membersOfNamedType,
  namedDefinitions,
  namedFiles,
  patternDefinitions,
  quotedMessages,
  rareNameLines,
} from './named.js'
import { proseToEdit } from './prose.js'
import { rankedPieces } from './ranked.js'
import { mainUsers, smallHelpers, usedDefinitions } from './related.js'
import { restOfLikeliest } from './rest.js'
import { siblingItself, siblingPlaces } from './siblings.js'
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
  siblingItself,
  siblingPlaces,
  proseToEdit,
  rankedPieces,
  membersOfNamedType,
  rareNameLines,
]

/** These need the edges from the likeliest direct offers. */
export const RELATED_OFFERS: OfferSource[] = [
  usedDefinitions,
  smallHelpers,
  restOfLikeliest,
  mainUsers,
  nearestTest,
  ownDoc,
  nearestDoc,
]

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
  if (['ranking', 'companion', 'example'].includes(offer.origin)) return offer
  const inside = ranked.filter(({ range }) => offer.range && range && contains(offer.range, range))
  const best = inside.reduce((most, each) => (each.need > (most?.need ?? 0) ? each : most), inside[0])
  const { explain } = best && offer.origin === 'edge' && offer.need < best.need / 2 ? best : offer
  return { ...offer, explain, need: 1 - (1 - offer.need) * (1 - (best?.need ?? 0)) }
}
