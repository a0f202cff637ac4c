import { sum } from '../base/collections.js'
import { type LineRange, overlaps } from '../base/lines.js'
import { type Candidate, costOf, sizeOf } from './candidate.js'
import type { Offer } from './offer.js'

export interface Budget {
  maxItems: number
  maxBytes: number
}

/** Offers of one file that make one item. */
export interface Run {
  file: Candidate
  range: LineRange | undefined
  offers: Offer[]
}

export const leadOf = ({ offers }: Run): Offer =>
  offers.reduce((best, offer) => (offer.need > best.need ? offer : best))

/** What taking an offer would do: the bytes that it adds to those taken so far, and the item that it is then part of. */
export interface Effect {
  added: number
  taken: number
  item: LineRange | undefined
}

export interface Packing extends Budget {
  /** This many of the items go only to offers that are certain to be needed. What those leave is for pointers. */
  heldItems: number
  isWorth(offer: Offer, effect: Effect): boolean
  /** Neighbours may have this many lines between them. */
  gapLines: number
  /** Whether neighbouring lines may become one item of this range. */
  mayJoin(offers: readonly Offer[], range: LineRange): boolean
}

/** Takes the offers in their order, each if it is worth it and fits. Lines that two offers share are paid for once. */
export function pack(offers: readonly Offer[], packing: Packing): { runs: Run[]; unfitted: Offer[] } {
  let runs: Run[] = []
  let [bytes, size] = [0, 0]
  const unfitted = offers.filter((offer) => {
    const { file } = offer
    const joined = runs.filter((run) => run.file === file && joins(offer, run, packing))
    const ranges = [offer, ...joined].flatMap(({ range }) => range ?? [])
    const range = ranges.length > 0 ? ranges.reduce(spanning) : undefined
    const growthOf = (measure: typeof costOf): number =>
      measure(file, range) - sum(joined, (run) => measure(file, run.range))
    const [added, addedSize] = [growthOf(costOf), growthOf(sizeOf)]
    if (!packing.isWorth(offer, { added: addedSize, taken: size, item: range })) return false
    const maxItems = packing.maxItems - (offer.need === 1 || runs.length === 0 ? 0 : packing.heldItems)
    if (bytes + added > packing.maxBytes || (joined.length === 0 && runs.length >= maxItems)) return true
    const run = { file, range, offers: [...joined.flatMap((each) => each.offers), offer] }
    runs =
      joined.length > 0
        ? runs.flatMap((each) => (each === joined[0] ? run : joined.includes(each) ? [] : each))
        : [...runs, run]
    bytes += added
    size += addedSize
    return false
  })
  return { runs, unfitted }
}

const spanning = (a: LineRange, b: LineRange): LineRange => ({
  firstLine: Math.min(a.firstLine, b.firstLine),
  lastLine: Math.max(a.lastLine, b.lastLine),
})

function joins(offer: Offer, run: Run, { gapLines, mayJoin }: Packing): boolean {
  const { range } = offer
  if (!range || !run.range || overlaps(range, run.range)) return true
  const gap = Math.max(range.firstLine - run.range.lastLine, run.range.firstLine - range.lastLine) - 1
  return gap <= gapLines && !offer.isRest && mayJoin([offer, ...run.offers], spanning(range, run.range))
}
