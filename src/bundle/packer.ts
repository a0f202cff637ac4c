export interface Budget {
  maxItems: number
  maxBytes: number
}

/** Lines that may be packed, or something without lines, such as a bead. */
export interface Offer {
  /** Offers of one source are neighbours when their places follow each other. */
  source: string
  place: number
  /** Where it starts and ends in its source, in bytes. */
  start: number
  end: number
  /** What each of its bytes is worth, as a multiple of the least that is worth reading. The bundle is in this order. */
  worth: number
  /** It joins only offers with the same key, so that a definition which is known to matter stays an item of its own. */
  key?: string
  /** It says too little alone, and is taken only as part of a neighbour's item. */
  isScrap?: boolean
  /** Its room is held before that of better offers, so that a small bundle is still a mix. */
  isHeld?: boolean
}

/** Neighbouring offers that make one item, in the order of their lines. */
export type Run<T extends Offer = Offer> = T[]

export interface Packing<T extends Offer> {
  /** Best first. */
  runs: Run<T>[]
  /** Offers that were worth their bytes, but did not fit. */
  unfitted: T[]
}

/** An item stops growing at this size, so that what is best in it is not buried. */
const MAX_JOINED_BYTES = 4000
/** Nor does an offer join an item that is worth this many times more. */
const MAX_JOINED_RATIO = 10
/** What is held takes at most this share of the budget. */
const HELD_SHARE = 0.4

export const bytesOf = (run: Run): number => (run.at(-1)?.end ?? 0) - (run[0]?.start ?? 0)

const worthOf = (run: Run): number => Math.max(...run.map(({ worth }) => worth))

/** Takes the offers that are worth at least 1, best first, for as long as they fit. Neither cap is ever passed. */
export function pack<T extends Offer>(offers: readonly T[], budget: Budget): Packing<T> {
  const wanted = offers.filter(({ worth }) => worth >= 1).sort((a, b) => b.worth - a.worth)
  const runs = new Set<Run<T>>()
  const runAt = new Map<string, Run<T>>()
  let bytes = 0

  function take(offer: T): boolean {
    if (runAt.has(`${offer.place} ${offer.source}`)) return true
    const [before, after] = [-1, 1].map((step) => runAt.get(`${offer.place + step} ${offer.source}`))
    const joined = [[before, after], [before], [after]]
      .map((sides) => sides.filter((side) => side !== undefined))
      .find((sides) => sides.length > 0 && mayJoin(offer, sides))
    const run = [...(joined ?? []).flat(), offer].sort((a, b) => a.place - b.place)
    const added = (joined ?? []).reduce((rest, side) => rest - bytesOf(side), bytesOf(run))
    if (bytes + added > budget.maxBytes || (!joined && (offer.isScrap || runs.size >= budget.maxItems))) return false
    for (const side of joined ?? []) runs.delete(side)
    for (const { place, source } of run) runAt.set(`${place} ${source}`, run)
    runs.add(run)
    bytes += added
    return true
  }

  if (wanted[0]) take(wanted[0])
  const heldUpTo = { bytes: bytes + HELD_SHARE * budget.maxBytes, items: 1 + Math.round(HELD_SHARE * budget.maxItems) }
  for (const offer of wanted)
    if (offer.isHeld && bytes + bytesOf([offer]) <= heldUpTo.bytes && runs.size < heldUpTo.items) take(offer)
  // The second pass is for scraps whose neighbour came later.
  const unfitted = wanted.filter((offer) => !take(offer)).filter((offer) => !take(offer) && !offer.isScrap)
  return { runs: [...runs].sort((a, b) => worthOf(b) - worthOf(a)), unfitted }
}

function mayJoin(offer: Offer, sides: Run[]): boolean {
  const all = [...sides.flat(), offer].sort((a, b) => a.place - b.place)
  if (all.some(({ key }) => key !== offer.key)) return false
  const worths = [offer.worth, ...sides.map(worthOf)]
  return (
    offer.key !== undefined ||
    (bytesOf(all) <= MAX_JOINED_BYTES && Math.max(...worths) <= MAX_JOINED_RATIO * Math.min(...worths))
  )
}
