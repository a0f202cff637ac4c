// What lines are worth to a reader, who pays for every byte and more for every further call.
import { sum } from '../base/collections.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import type { Material } from './bundle.js'
import { sizeOf } from './candidate.js'
import type { Offer } from './offer.js'
import type { Effect } from './packer.js'

/**
 * `callBytes` is what a further call costs the reader, as bytes of reading. Each guess costs more than the one before:
 * at `longBytes` the price of a byte has doubled, and it then climbs steeply. A `topic` is only read up on, and a
 * report or a bead is a `long` reader, with more to find. Lines that do not match the task themselves read as filler, so they cost `indirectPrice` times as much.
 */
const READERS = {
  topic: { callBytes: 46_000, longBytes: 6800, indirectPrice: 5 },
  short: { callBytes: 70_000, longBytes: 6800, indirectPrice: 8 },
  guided: { callBytes: 75_000, longBytes: 7500, indirectPrice: 5 },
  long: { callBytes: 150_000, longBytes: 8000, indirectPrice: 14 },
  review: { callBytes: 70_000, longBytes: 7000, indirectPrice: Infinity },
}
const STEEPNESS = 8
/** Under this probability no file stands out, and `longBytes` shrinks to this share. */
export const DOUBT = { probability: 1 / 3, share: 0.6 }
/** A small change gets a small answer: its `longBytes` is these bytes, and twice its own size. */
const SMALL_CHANGE = { bytes: 2300, times: 2 }
/** Each item costs its heading. Most of a long one is not what the reader wants, so at this size it costs double. */
const ITEM = { bytes: 60, longBytes: 5000 }
/** Lines that the request singles out with this need are no guess, so their price climbs only at these larger sizes. */
const FIRM = { need: 0.3, longBytes: 12_000, ofChange: 24_000 }
/** A guess must be this likely to be quoted at all. An indirect one must be likelier, and so must a line or two alone. */
const LEAST_NEED = { guess: 0.008, tinyFunction: 0.025, indirect: 0.05, scrap: 0.15 }

export type Reader = keyof typeof READERS

const priceOf = (bytes: number): number => (bytes + ITEM.bytes) * (1 + bytes / ITEM.longBytes)

const worthOf = ({ file, range, need }: Offer): number => need / priceOf(sizeOf(file, range))

const isFirm = ({ origin, need }: Offer): boolean => need === 1 || (origin !== 'ranking' && need >= FIRM.need)

/** What is known to matter keeps its order and comes first. The example of a test comes last, once the code is shown. */
export function inOrderOfWorth(offers: readonly Offer[]): Offer[] {
  const guesses = offers
    .filter((offer) => !isFirm(offer))
    .map((offer) => ({ offer, worth: offer.origin === 'example' ? 0 : worthOf(offer) }))
  return [...offers.filter(isFirm), ...guesses.sort((a, b) => b.worth - a.worth).map(({ offer }) => offer)]
}

/** The budget as a multiple of the usual one. A caller who raises it wants more. */
export const patienceOf = (maxBytes: number): number => Math.max(1, maxBytes / USUAL_BUDGET.maxBytes)

/** Whether an offer is more likely to save the reader a call than to waste the bytes that it adds. */
export function worthTestOf(
  { reader, targets, offers }: Pick<Material, 'reader' | 'targets' | 'offers'>,
  patience: number,
): (offer: Offer, effect: Effect) => boolean {
  const { callBytes, longBytes, indirectPrice } = READERS[reader]
  const changeBytes = sum(offers, ({ file, range, origin }) => (origin === 'change' ? sizeOf(file, range) : 0))
  const isInDoubt = reader !== 'long' && (targets[0]?.probability ?? 1) < DOUBT.probability
  const usual =
    reader === 'review'
      ? Math.min(longBytes, SMALL_CHANGE.bytes + SMALL_CHANGE.times * changeBytes)
      : longBytes * (isInDoubt ? DOUBT.share : 1)
  return (offer, { added, taken, item }) => {
    if (offer.need === 1 || offer.origin === 'example' || (added === 0 && item)) return true
    const need = offer.need * patience ** 2
    const isFunction = offer.definitions.some(({ kind }) => kind === 'function' || kind === 'test')
    const form = !item || lengthOf(item) >= SCRAP_LINES ? 'guess' : isFunction ? 'tinyFunction' : 'scrap'
    const long = patience * (!isFirm(offer) ? usual : offer.origin === 'change' ? FIRM.ofChange : FIRM.longBytes)
    const price = priceOf(added) * (offer.isIndirect ? indirectPrice : 1) * (1 + ((taken + added) / long) ** STEEPNESS)
    return need >= Math.max(LEAST_NEED[form], offer.isIndirect ? LEAST_NEED.indirect : 0) && need * callBytes >= price
  }
}
