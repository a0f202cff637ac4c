// What lines are worth to a reader, who pays for every byte and more for every further call.
import { USUAL_BUDGET } from '../base/limits.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { sizeOf } from './changed-lines.js'
import type { Offer } from './offer.js'
import type { Effect } from './packer.js'

/** A further call costs a reader as much as reading this many bytes. docs/ranking.md says how it was set. */
const CALL_BYTES = 50_000
/** Beside its own bytes, each item costs this many: its heading, and the turn of attention. */
const ITEM_BYTES = 250
/**
 * Guesses get dearer as they pile up: at these sizes each byte costs twice as much, and the price then climbs steeply.
 * The usual size lies between `unsure` and `sure`, by the likeliest file's chance.
 */
const LONG_BYTES = { unsure: 5000, sure: 9000, review: 6000, bead: 10_000 }
const STEEPNESS = 8
/** A claim that is this likely to be needed is no guess. */
const FIRM_NEED = 0.3
/** What stands for `LONG_BYTES` for such a claim. */
const FIRM_BYTES = { change: 24_000, other: 12_000 }
/** A guess must be this likely. So must lines with no tie of their own, and a line or two alone, which read as filler. */
const LEAST_NEED = { guess: 0.02, untied: 0.15, scrap: 0.2 }

export const worthOf = ({ file, range, need }: Offer): number => need / (sizeOf(file, range) + ITEM_BYTES)

const isFirm = ({ isClaim, need }: Offer): boolean => need === 1 || (isClaim === true && need >= FIRM_NEED)

/** What is known to matter keeps its order and comes first. */
export const inOrderOfWorth = (offers: readonly Offer[]): Offer[] => [
  ...offers.filter(isFirm),
  ...offers.filter((offer) => !isFirm(offer)).sort((a, b) => worthOf(b) - worthOf(a)),
]

/** How much a reader will put up with. */
export interface Patience {
  /** The budget as a multiple of the usual one. */
  scale: number
  longBytes: number
}

export function patienceFor(task: 'review' | 'bead' | 'other', bestChance: number, maxBytes: number): Patience {
  const scale = Math.max(1, maxBytes / USUAL_BUDGET.maxBytes)
  const usual = LONG_BYTES.unsure + bestChance * (LONG_BYTES.sure - LONG_BYTES.unsure)
  return { scale, longBytes: scale * (task === 'other' ? usual : LONG_BYTES[task]) }
}

export function isWorthQuoting(offer: Offer, { added, taken, item }: Effect, { scale, longBytes }: Patience): boolean {
  if (offer.need === 1 || (added === 0 && item)) return true
  const need = offer.need * scale ** 2
  const form = item && lengthOf(item) < SCRAP_LINES ? 'scrap' : offer.isUntied ? 'untied' : 'guess'
  const length = (taken + added) / (isFirm(offer) ? scale * FIRM_BYTES[offer.isChange ? 'change' : 'other'] : longBytes)
  return need >= LEAST_NEED[form] && need * CALL_BYTES >= (added + ITEM_BYTES) * (1 + length ** STEEPNESS)
}
