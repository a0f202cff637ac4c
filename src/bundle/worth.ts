// What each piece is worth to a reader, who pays for every byte. docs/ranking.md has the reasoning.
import { sum } from '../collections.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import type { Role } from '../languages/roles.js'
import { type Aim, competes } from './aim.js'
import { type Candidate, type CandidatePiece, hasLines, leadingPiece } from './candidate.js'
import type { Budget, Offer } from './packer.js'

/** Without a piece, it offers the file by its path alone. */
export interface FileOffer extends Offer {
  file: Candidate
  piece?: CandidatePiece
}

export const USUAL_BYTES = 32768
/** Turning to another item costs a reader as much as this many bytes, and reading on in one costs less. */
const OVERHEAD = { item: 500, joined: 250 }
/** How much a role's lines are worth when the work does not lie in it. */
const SUPPORT_WORTH: Record<Role, number> = { source: 1, test: 0.04, doc: 0.03, evidence: 0, other: 0.1 }
/** The surer the best piece is, the sooner a reader stops: one that is certain divides all worth by one more than this. */
const IMPATIENCE = 1.5
/** What is known to go with the code is worth at least this many times the bar. */
export const COMPANION_WORTH = 2
const FAILING_TEST_WORTH = 3
/** Beyond this place in the ranking, a file that competes is no companion, or it would push likelier ones back. */
const COMPANION_PLACES = 5
/** Above the worth of any piece that the request does not claim. */
export const LEAD_WORTH = 1e6
/** Claimed pieces lead the bundle with up to this share of its bytes and items. The rest follow the best of the others. */
const LEAD_SHARE = 0.5
/** Pieces further apart than this, as the cells of a notebook are, make separate items. */
const MAX_BRIDGED_LINES = 5
/** Keeps an order strict. */
const NUDGE = 1.001

/**
 * `files` are best first. A worth of 1 is the bar, which a larger budget than the usual one lowers. A smaller budget
 * only ends the bundle sooner.
 */
export function offersOf(files: readonly Candidate[], aim: Aim, budget: Budget, maxBytes: number): FileOffer[] {
  const weightOf = (file: Candidate): number => file.share * (competes(file, aim) ? 1 : SUPPORT_WORTH[file.role])
  // Skipped lines take their chance with them, and the rest moves up.
  const unread = ({ pieces }: Candidate): number => (pieces.length === 0 ? 1 : sum(pieces, ({ chance }) => chance))
  const total = sum(files, (file) => (file.given ? 0 : weightOf(file) * unread(file))) || 1
  const shareOf = (file: Candidate): number => (file.given ? file.share : weightOf(file) / total)
  const surest = files.reduce((most, file) => Math.max(most, shareOf(file) * (leadingPiece(file)?.chance ?? 0)), 0)
  const bar = (aim.bar / 1024) * (1 + IMPATIENCE * surest) * Math.min(1, USUAL_BYTES / maxBytes) ** 2
  const byFile = files.map((file) => {
    const share = shareOf(file)
    const gain = file.given || share === 0 ? share : (share * share) / (share + aim.halfShare)
    return { file, ...offersIn(file, gain / bar, aim.breadth) }
  })

  // A file has its first item before any less likely one does, so the bundle keeps the order of the ranking.
  const rivals = byFile.filter(({ file, opener }) => opener && competes(file, aim))
  const unlikely = new Set(rivals.slice(COMPANION_PLACES).map(({ file }) => file))
  const offers = byFile.flatMap((each) => each.offers)
  for (const offer of offers) if (offer.piece?.isCompanion && !unlikely.has(offer.file)) hold(offer)
  for (const { file, opener } of byFile) if (file.given || file === (rivals[0] ?? byFile[0])?.file) hold(opener)
  let least = 0
  for (const { opener } of rivals.toReversed()) if (opener) least = opener.worth = Math.max(opener.worth, least * NUDGE)
  lead(
    byFile.flatMap(({ file, offers: own, opener }) => {
      const claimed = own.filter(({ piece }) => piece?.claim)
      return claimed.length === 0 && file.given === 'changed' && opener ? opener : claimed
    }),
    budget,
  )
  return offers
}

function hold(offer: FileOffer | undefined, worth = COMPANION_WORTH): void {
  if (offer) Object.assign(offer, { isHeld: true, isScrap: false, worth: Math.max(offer.worth, worth) })
}

function offersIn(
  file: Candidate,
  gain: number,
  breadth: number,
): { offers: FileOffer[]; opener: FileOffer | undefined } {
  const { path: source, pieces, lineStarts } = file
  if (!hasLines(file)) {
    // A withheld file costs no bytes, but its path is all that a reader gets for the slot.
    const opener = { file, source, place: 0, start: 0, end: 0, worth: gain / (20 * OVERHEAD.item) }
    return { offers: [opener], opener }
  }
  const leading = leadingPiece(file)
  let place = 0
  const offers = pieces.map((piece, at): FileOffer => {
    const [start, end] = [lineStarts[piece.firstLine - 1] as number, lineStarts[piece.lastLine] as number]
    const worthWith = (overhead: number): number =>
      piece.shape === 'header' ? 0 : (gain * piece.chance) / (end - start + overhead)
    const worth = worthWith(OVERHEAD.item)
    const onlyJoins = piece !== leading && worth < 1 && worthWith(OVERHEAD.joined) >= 1
    place += piece.followsGap || piece.firstLine - (pieces[at - 1]?.lastLine ?? 0) > MAX_BRIDGED_LINES ? 2 : 1
    const isScrap = onlyJoins || lengthOf(piece) < SCRAP_LINES
    return { file, piece, source, place, start, end, worth: onlyJoins ? 1 : worth, isScrap }
  })
  const opener = offers.find(({ piece }) => piece === leading)
  if (opener) {
    opener.worth *= breadth
    opener.worth = NUDGE * offers.reduce((most, next) => Math.max(most, next.isScrap ? 0 : next.worth), opener.worth)
    opener.isScrap = false
  }
  return { offers, opener }
}

/** Puts what the request claims first. A failing test is known to its reader, so it only has its room held. */
function lead(claimed: FileOffer[], budget: Budget): void {
  const strengthOf = ({ piece }: FileOffer): number => piece?.claim?.strength ?? 0
  const keys = new Set<string>()
  let bytes = 0
  claimed
    .sort((a, b) => strengthOf(b) - strengthOf(a))
    .forEach((offer, at) => {
      const key = `${offer.piece?.claim?.key} ${offer.source}`
      keys.add(key)
      bytes += offer.end - offer.start
      const leads =
        keys.size === 1 || (bytes <= LEAD_SHARE * budget.maxBytes && keys.size <= LEAD_SHARE * budget.maxItems)
      Object.assign(offer, { key, isScrap: false, worth: Math.max(offer.worth, COMPANION_WORTH) })
      if (leads && offer.piece?.claim?.isFailingTest) hold(offer, FAILING_TEST_WORTH)
      else if (leads) offer.worth = LEAD_WORTH * (2 - at / claimed.length)
    })
}
