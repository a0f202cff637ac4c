// What lines are worth to a reader, who pays for every byte and more for every further call.
import { sum } from '../base/collections.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import type { Material } from './bundle.js'
import { sizeOf } from './changed-lines.js'
import type { Offer } from './offer.js'
import type { Effect } from './packer.js'

/**
 * `callBytes` is what a further call costs the reader. Guesses get dearer as they pile up: at `longBytes` each byte
 * costs twice as much, and the price then climbs steeply. A report or a bead is a `long` task, with more to find.
 * Lines with no tie of their own read as filler, so they cost `untiedPrice` times as much. docs/ranking.md says how these were set.
 */
const READERS = {
  short: { callBytes: 55_000, longBytes: 7500, untiedPrice: 7 },
  long: { callBytes: 115_000, longBytes: 8500, untiedPrice: 14 },
  review: { callBytes: 100_000, longBytes: 7000, untiedPrice: Infinity },
}
const STEEPNESS = 8
/** Under this chance no file stands out, and a bundle is long at this share of the usual size. */
export const DOUBT = { chance: 1 / 3, share: 0.6 }
/** A small change gets a small answer: it is long at these bytes and some times its own size. */
const SMALL_CHANGE = { bytes: 2500, times: 2 }
/** Each item costs its heading. Most of a long one is not what the reader wants, so at this size it costs double. */
const ITEM = { bytes: 150, longBytes: 5000 }
/** A claim that is this likely to be needed is no guess, so for it a bundle is long only at these sizes. */
const FIRM = { need: 0.3, longBytes: 12_000, ofChange: 24_000 }
/** A guess must be this likely. An untied one must be likelier, and so must a line or two alone. */
const LEAST_NEED = { guess: 0.008, tinyFunction: 0.025, untied: 0.05, scrap: 0.15 }

export type TaskSize = keyof typeof READERS

const priceOf = (bytes: number): number => (bytes + ITEM.bytes) * (1 + bytes / ITEM.longBytes)

const worthOf = ({ file, range, need }: Offer): number => need / priceOf(sizeOf(file, range))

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
  { task, rivals, offers }: Pick<Material, 'task' | 'rivals' | 'offers'>,
  patience: number,
): (offer: Offer, effect: Effect) => boolean {
  const { callBytes, longBytes, untiedPrice } = READERS[task]
  const changeBytes = sum(offers, ({ file, range, isChange }) => (isChange ? sizeOf(file, range) : 0))
  const usual = {
    short: (rivals[0]?.chance ?? 1) < DOUBT.chance ? DOUBT.share * longBytes : longBytes,
    long: longBytes,
    review: Math.min(longBytes, SMALL_CHANGE.bytes + SMALL_CHANGE.times * changeBytes),
  }[task]
  return (offer, { added, taken, item }) => {
    if (offer.need === 1 || (added === 0 && item)) return true
    const need = offer.need * patience ** 2
    const isFunction = offer.definitions.some(({ kind }) => kind === 'function' || kind === 'test')
    const form = !item || lengthOf(item) >= SCRAP_LINES ? 'guess' : isFunction ? 'tinyFunction' : 'scrap'
    const long = patience * (!isFirm(offer) ? usual : offer.isChange ? FIRM.ofChange : FIRM.longBytes)
    const price = priceOf(added) * (offer.isUntied ? untiedPrice : 1) * (1 + ((taken + added) / long) ** STEEPNESS)
    return need >= Math.max(LEAST_NEED[form], offer.isUntied ? LEAST_NEED.untied : 0) && need * callBytes >= price
  }
}
