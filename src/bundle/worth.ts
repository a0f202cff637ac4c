// What lines are worth to a reader, who pays for every byte and more for every further call.
import { bytesOf } from './candidate.js'
import type { Offer } from './offer.js'

/** A further call costs a reader as much as reading this many bytes. docs/ranking.md says how it was set. */
const CALL_BYTES = 50_000
/** Beside its own bytes, each item costs this many: its heading, and the turn of attention. */
const ITEM_BYTES = 250
/** Guesses get dearer as they pile up: at this size each byte costs twice as much, and the price then climbs steeply. */
const LONG_BUNDLE_BYTES = 8500
const STEEPNESS = 8
/** A claim that is this likely to be needed is no guess. */
const FIRM_NEED = 0.3
/** Lines with no tie of their own read as filler, so they are quoted only when they are this likely to be needed. */
const UNTIED_NEED = 0.15

export const worthOf = ({ file, range, need }: Offer): number => need / (bytesOf(file, range) + ITEM_BYTES)

const isFirm = ({ isClaim, need }: Offer): boolean => need === 1 || (isClaim === true && need >= FIRM_NEED)

/** What is known to matter keeps its order and comes first. */
export const inOrderOfWorth = (offers: readonly Offer[]): Offer[] => [
  ...offers.filter(isFirm),
  ...offers.filter((offer) => !isFirm(offer)).sort((a, b) => worthOf(b) - worthOf(a)),
]

/** `patience` is the budget as a multiple of the usual one. */
export function isWorthQuoting(offer: Offer, added: number, taken: number, patience: number): boolean {
  if (offer.isUntied && added > 0 && offer.need * patience ** 2 < UNTIED_NEED) return false
  const length = (taken + added) / (patience * LONG_BUNDLE_BYTES * (isFirm(offer) ? 2 : 1))
  return offer.need === 1 || offer.need * CALL_BYTES * patience ** 2 >= (added + ITEM_BYTES) * (1 + length ** STEEPNESS)
}
