// What each piece is worth to a reader, who pays for every byte. docs/ranking.md has the reasoning.

import { sum } from '../base/collections.js'
import { USUAL_BUDGET } from '../base/limits.js'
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

/** Beside its own bytes, a piece costs a reader this many more. To be an item of its own, it must bear the higher cost. */
const OVERHEAD = { piece: 450, item: 1200 }
/** How much a role's lines are worth when the work does not lie in it. */
const SUPPORT_WORTH: Record<Role, number> = { source: 1, test: 0.04, doc: 0.03, evidence: 0, other: 0.1 }
/** The surer the best piece is, the sooner a reader stops: one that is certain divides all worth by one more than this. */
const IMPATIENCE = 1.5
/** What is known to go with the code is worth at least this many times the bar. */
export const COMPANION_WORTH = 2
const FOLLOWER_WORTH = 4
const SHORT_FOLLOWER_BYTES = 600
/** Beyond this place in the ranking, a file that competes is no companion, or it would push likelier ones back. Only the test of a change is. */
const COMPANION_PLACES = 5
/** Above the worth of any piece that the request does not claim. */
export const LEAD_WORTH = 1e6
/** Pieces further apart than this, as the cells of a notebook are, make separate items. */
const MAX_BRIDGED_LINES = 5
/** Keeps an order strict. */
const NUDGE = 1.001

/**
 * `files` are best first. A worth of 1 is the bar, which a larger budget than the usual one lowers. A smaller budget
 * only ends the bundle sooner.
 */
export function offersOf(files: readonly Candidate[], aim: Aim, { maxItems, maxBytes }: Budget): FileOffer[] {
  const weightOf = (file: Candidate): number => file.share * (competes(file, aim) ? 1 : SUPPORT_WORTH[file.role])
  // Skipped lines take their chance with them, and the rest moves up.
  const unread = ({ pieces }: Candidate): number => (pieces.length === 0 ? 1 : sum(pieces, ({ chance }) => chance))
  const total = sum(files, (file) => (file.given ? 0 : weightOf(file) * unread(file))) || 1
  const shareOf = (file: Candidate): number => (file.given ? file.share : weightOf(file) / total)
  const mostOf = (value: (file: Candidate, best: CandidatePiece) => number): number =>
    files.reduce((most, file) => {
      const best = leadingPiece(file)
      return best ? Math.max(most, value(file, best)) : most
    }, 0)
  const sureness =
    IMPATIENCE * mostOf((file, best) => shareOf(file) * best.chance) +
    aim.answerable * mostOf((file, best) => (file.given ? 0 : file.chance * best.coverage)) ** 3
  const bar = (aim.bar / 1024) * (1 + sureness) * Math.min(1, USUAL_BUDGET.maxBytes / maxBytes) ** 2
  const byFile = files.map((file) => {
    const share = shareOf(file)
    const gain = file.given || share === 0 ? share : (share * share) / (share + aim.halfShare)
    return { file, ...offersIn(file, gain / bar, aim.breadth) }
  })

  // A file has its first item before any less likely one does, so the bundle keeps the order of the ranking.
  const rivals = byFile.filter(({ file, opener }) => opener && competes(file, aim))
  const isReview = files.some(({ given }) => given === 'changed')
  const unlikely = new Set(rivals.slice(COMPANION_PLACES).flatMap(({ file }) => (file.isCheck && isReview ? [] : file)))
  const offers = byFile.flatMap((each) => each.offers)
  for (const offer of offers) if (offer.piece?.isCompanion && !unlikely.has(offer.file)) hold(offer)
  const first = (rivals[0] ?? byFile[0])?.file
  for (const { file, opener } of byFile)
    if (file.given || file === first || (file.isNamed && !unlikely.has(file))) hold(opener)
  let least = 0
  for (const { opener } of rivals.toReversed()) if (opener) least = opener.worth = Math.max(opener.worth, least * NUDGE)
  // Where it is not known which lines of a given file matter, its best piece stands for it, in up to half of the items.
  const unclaimed = byFile.filter(({ file }) => file.given && !file.pieces.some(({ claim }) => claim))
  const standIns = unclaimed.slice(0, Math.ceil(maxItems / 2)).flatMap(({ opener }) => opener ?? [])
  lead([...offers.filter(({ piece }) => piece?.claim), ...standIns], NUDGE * (rivals[1]?.opener?.worth ?? 0))
  return offers
}

function hold(offer: FileOffer | undefined): void {
  if (offer) Object.assign(offer, { isHeld: true, isScrap: false, worth: Math.max(offer.worth, COMPANION_WORTH) })
}

function offersIn(
  file: Candidate,
  gain: number,
  breadth: number,
): { offers: FileOffer[]; opener: FileOffer | undefined } {
  const { path: source, pieces, lineStarts } = file
  if (!hasLines(file)) {
    // A withheld file costs no bytes, but its path is all that a reader gets for the slot.
    const opener = { file, source, place: 0, start: 0, end: 0, worth: gain / (10 * OVERHEAD.item) }
    return { offers: [opener], opener }
  }
  const leading = leadingPiece(file)
  let place = 0
  const offers = pieces.map((piece, at): FileOffer => {
    const [start, end] = [lineStarts[piece.firstLine - 1] as number, lineStarts[piece.lastLine] as number]
    const own = piece.shape === 'header' ? 0 : gain * piece.chance * (piece === leading ? breadth : 1)
    const [worth, alone] = [own / (end - start + OVERHEAD.piece), own / (end - start + OVERHEAD.item)]
    place += piece.followsGap || piece.firstLine - (pieces[at - 1]?.lastLine ?? 0) > MAX_BRIDGED_LINES ? 2 : 1
    const isScrap = piece !== leading && (alone < 1 || !piece.isMatched || lengthOf(piece) < SCRAP_LINES)
    return { file, piece, source, place, start, end, worth: piece === leading && alone < 1 ? alone : worth, isScrap }
  })
  const opener = offers.find(({ piece }) => piece === leading)
  if (opener)
    opener.worth = NUDGE * offers.reduce((most, next) => Math.max(most, next.isScrap ? 0 : next.worth), opener.worth)
  return { offers, opener }
}

/**
 * Puts what the request claims first. A failing test is known to its reader, so it has its room held, and
 * only a short one comes before the file that is second likeliest.
 */
function lead(claimed: FileOffer[], runnerUp: number): void {
  const strengthOf = ({ piece }: FileOffer): number => piece?.claim?.strength ?? 0
  claimed
    .sort((a, b) => strengthOf(b) - strengthOf(a))
    .forEach((offer, at) => {
      const claim = offer.piece?.claim
      const follows = claim ? claim.follows : offer.file.given === 'failing'
      const least = Math.max(
        FOLLOWER_WORTH,
        offer.file.role === 'doc' || offer.end - offer.start <= SHORT_FOLLOWER_BYTES ? runnerUp : 0,
      )
      const worth = follows ? Math.max(offer.worth, least) : LEAD_WORTH * (2 - at / claimed.length)
      Object.assign(offer, {
        worth,
        key: claim?.key ?? 'given',
        isScrap: false,
        isHeld: offer.isHeld || follows,
      })
    })
}
