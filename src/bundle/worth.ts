// What lines are worth to a reader, who pays for every byte and more for every further call.
import { USUAL_BUDGET } from '../base/limits.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { sizeOf } from './changed-lines.js'
import type { Offer } from './offer.js'
import type { Effect } from './packer.js'

/**
 * `callBytes` is what a further call costs the reader. Guesses get dearer as they pile up: at `longBytes` each byte
 * costs twice as much, and the price then climbs steeply. A report or a bead is a `long` task, with more to find.
 * Lines with no tie of their own read as filler, so they must reach `untiedNeed`. docs/ranking.md says how these were set.
 */
const READERS = {
  short: { callBytes: 45_000, longBytes: 7500, untiedNeed: 0.15 },
  long: { callBytes: 90_000, longBytes: 8500, untiedNeed: 0.08 },
  review: { callBytes: 45_000, longBytes: 6500, untiedNeed: 1 },
}
const STEEPNESS = 8
/** Under this chance no file stands out, and a bundle is long at this share of the usual size. */
export const DOUBT = { chance: 1 / 3, share: 0.6 }
/** Beside its own bytes, each item costs this many: its heading, and the turn of attention. */
const ITEM_BYTES = 250
/** A claim that is this likely to be needed is no guess, so for it a bundle is long only at these sizes. */
const FIRM = { need: 0.3, longBytes: 12_000, ofChange: 24_000 }
/** A guess must be this likely, and a constant or a type of a line or two likelier still. */
const LEAST_NEED = { guess: 0.02, scrap: 0.15 }

export type TaskSize = keyof typeof READERS

const worthOf = ({ file, range, need }: Offer): number => need / (sizeOf(file, range) + ITEM_BYTES)

const isFirm = ({ isClaim, need }: Offer): boolean => need === 1 || (isClaim === true && need >= FIRM.need)

/** What is known to matter keeps its order and comes first. */
export const inOrderOfWorth = (offers: readonly Offer[]): Offer[] => [
  ...offers.filter(isFirm),
  ...offers.filter((offer) => !isFirm(offer)).sort((a, b) => worthOf(b) - worthOf(a)),
]

/** The budget as a multiple of the usual one. A caller who raises it wants more. */
export const patienceOf = (maxBytes: number): number => Math.max(1, maxBytes / USUAL_BUDGET.maxBytes)

/** Whether an offer is more likely to save the reader a call than to waste the bytes that it adds. */
export function readerOf(
  task: TaskSize,
  bestChance: number,
  patience: number,
): (offer: Offer, effect: Effect) => boolean {
  const { callBytes, longBytes, untiedNeed } = READERS[task]
  const usual = task === 'short' && bestChance < DOUBT.chance ? DOUBT.share * longBytes : longBytes
  return (offer, { added, taken, item }) => {
    if (offer.need === 1 || (added === 0 && item)) return true
    const need = offer.need * patience ** 2
    const isFunction = offer.definitions.some(({ kind }) => kind === 'function' || kind === 'test')
    const isScrap = item && lengthOf(item) < SCRAP_LINES && !isFunction
    const least = Math.max(LEAST_NEED[isScrap ? 'scrap' : 'guess'], offer.isUntied ? untiedNeed : 0)
    const long = patience * (!isFirm(offer) ? usual : offer.isChange ? FIRM.ofChange : FIRM.longBytes)
    const price = (added + ITEM_BYTES) * (1 + ((taken + added) / long) ** STEEPNESS)
    return need >= least && need * callBytes >= price
  }
}
