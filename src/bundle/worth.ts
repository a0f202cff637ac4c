// What lines are worth to a reader, who pays for every byte and more for every further call.
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { sizeOf } from './changed-lines.js'
import type { Offer } from './offer.js'
import type { Effect } from './packer.js'

/** A further call costs a reader as much as reading this many bytes. docs/ranking.md says how it was set. */
const CALL_BYTES = 50_000
/** Beside its own bytes, each item costs this many: its heading, and the turn of attention. */
const ITEM_BYTES = 250
/** Guesses get dearer as they pile up: at this size each byte costs twice as much, and the price then climbs steeply. */
const LONG_BUNDLE_BYTES = 8500
const STEEPNESS = 8
/** A claim that is this likely to be needed is no guess. */
const FIRM_NEED = 0.3
/** A guess must be this likely. So must lines with no tie of their own, and a line or two alone, which read as filler. */
const LEAST_NEED = { guess: 0.02, untied: 0.15, scrap: 0.2 }

export const worthOf = ({ file, range, need }: Offer): number => need / (sizeOf(file, range) + ITEM_BYTES)

const isFirm = ({ isClaim, need }: Offer): boolean => need === 1 || (isClaim === true && need >= FIRM_NEED)

/** What is known to matter keeps its order and comes first. */
export const inOrderOfWorth = (offers: readonly Offer[]): Offer[] => [
  ...offers.filter(isFirm),
  ...offers.filter((offer) => !isFirm(offer)).sort((a, b) => worthOf(b) - worthOf(a)),
]

/** `patience` is the budget as a multiple of the usual one. */
export function isWorthQuoting(offer: Offer, { added, taken, item }: Effect, patience: number): boolean {
  if (offer.need === 1 || (added === 0 && item)) return true
  const need = offer.need * patience ** 2
  const form = item && lengthOf(item) < SCRAP_LINES ? 'scrap' : offer.isUntied ? 'untied' : 'guess'
  const length = (taken + added) / (patience * LONG_BUNDLE_BYTES * (isFirm(offer) ? 2 : 1))
  return need >= LEAST_NEED[form] && need * CALL_BYTES >= (added + ITEM_BYTES) * (1 + length ** STEEPNESS)
}
