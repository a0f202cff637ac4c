// The offers that rest on the ranking alone.
import { memoize, sum } from '../base/collections.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { overlaps } from '../base/lines.js'
import { type Candidate, hasLines } from '../bundle/candidate.js'
import { type Offer, offersOfPieces } from '../bundle/offer.js'
import { isTestCode } from '../languages/definition.js'
import { isPeripheral } from '../languages/roles.js'
import { isConfident } from '../rank/confidence.js'
import { leadsOf, type RankedPiece, rankPieces } from '../rank/pieces.js'
import { readPastEdits } from '../search/line-history.js'
import type { QueryMatch } from '../search/query-match.js'
import type { Search } from '../search/search.js'
import type { Scope } from '../task/scope.js'
import type { Git } from '../workspace/git/git.js'
import type { Claim } from './claims.js'
import { type Shortlist, SUPPORT_NEED } from './shortlist.js'

export type PiecesOf = (file: Candidate) => RankedPiece[]

/** Pieces are ranked in this many of the files in which the work may lie, and in as many others. */
const FILES_WITH_PIECES = { rivals: 5, others: 1, withHistory: 4 }
/** To cut a file into pieces is to parse it. That is worth the wait for this many bytes, times the file's need. */
const PARSED_BYTES = 2_000_000
const NEED = {
  /** The least for a file that the task names. */
  namedFile: 0.3,
  /** A changed path without a diff says little about which lines matter, so each has this share of its need. */
  noDiff: 0.5,
  /** Beside an exact answer, little else is wanted. */
  lookUp: 0.05,
  /** The request matches too weakly for the chances to hold. */
  doubtful: 0.25,
  /** An example or a vendored copy mostly follows the code that it imitates. */
  peripheral: 0.3,
  /** A test inside a source file may be edited, but the work starts in the code. */
  inlineTest: 0.3,
  /** How much of its need a far less likely piece loses when the best one is certain. */
  found: 0.7,
}

export const isLookUp = ({ matches }: Search): boolean => matches.every(({ answers }) => answers.size > 0)

export const isReview = ({ matches }: Search): boolean => matches.every(({ query }) => query.kind === 'changed')

/** Reads the history of the likeliest files' lines. Each file's pieces are then ranked when they are first asked for. */
export async function pieceRanker(
  { rivals, eligible }: Shortlist,
  search: Search,
  scope: Scope,
  git: Git | undefined,
): Promise<PiecesOf> {
  const likeliest = rivals.slice(0, FILES_WITH_PIECES.withHistory).flatMap((file) => (hasLines(file) ? file.path : []))
  const edits = await readPastEdits(likeliest, search, git)
  const leads = leadsOf(eligible, search.matches[0] as QueryMatch)
  return memoize((file: Candidate) => {
    const skipped = scope.skippedLines.get(file.path) ?? []
    const pieces = rankPieces(file, { edits: edits.get(file.path) ?? [], leads }, search)
    const unread = sum(pieces, (piece) => (skipped.some((range) => overlaps(range, piece)) ? 0 : piece.share))
    // The share of what was read already goes to the rest.
    return pieces.map((piece) => ({ ...piece, share: Math.min(1, piece.share / Math.max(0.2, unread)) }))
  })
}

export function guessesOf(
  shortlist: Shortlist,
  piecesOf: PiecesOf,
  claims: readonly Claim[],
  search: Search,
  maxItems: number,
): Offer[] {
  const { offered, rivals } = shortlist
  const claimed = new Set(claims.flatMap(({ path, need, isChange }) => (need === 1 || isChange ? path : [])))
  const isNamed = (file: Candidate): boolean => shortlist.isNamed(file)
  const damping =
    (isLookUp(search) ? NEED.lookUp : 1) *
    (isReview(search) && claimed.size === 0 ? NEED.noDiff : 1) *
    (isConfident(search.matches, shortlist.eligible) ? 1 : NEED.doubtful)
  // Beside another signal, a changed file is a likely place for more work.
  const isSuspect = ({ given }: Candidate): boolean => given === 'changed' && !isReview(search)
  function needOf(file: Candidate): number {
    const isSupport = file.given && !isSuspect(file) && !rivals.includes(file)
    const share = isSupport ? SUPPORT_NEED : shortlist.roleNeed(file) || (isNamed(file) ? 1 : SUPPORT_NEED)
    const isAside = isPeripheral(file.path, file.role) && !isNamed(file)
    return (isAside ? NEED.peripheral : 1) * damping * share * Math.max(file.chance, isNamed(file) ? NEED.namedFile : 0)
  }

  // Where it is not known which lines of a given file matter, its best piece stands for it.
  const standIns = offered.filter(({ given, path }) => given && !claimed.has(path)).slice(0, Math.ceil(maxItems / 2))
  const more = Math.max(0, Math.ceil((maxItems - USUAL_BUDGET.maxItems) / 2))
  const guessed = [
    ...rivals.slice(0, FILES_WITH_PIECES.rivals + more),
    ...offered.filter((file) => !file.given && !rivals.includes(file)).slice(0, FILES_WITH_PIECES.others + more),
  ]
  const withPieces = new Set([
    ...standIns,
    ...rivals.slice(0, 1),
    ...guessed.filter((file) => needOf(file) * PARSED_BYTES * (1 + more) >= (file.lineStarts.at(-1) ?? 0)),
    ...offered.filter(isNamed).slice(0, FILES_WITH_PIECES.rivals),
    ...offered.filter(isSuspect).slice(0, FILES_WITH_PIECES.rivals),
  ])
  const guesses = offered.flatMap((file): Offer | Offer[] => {
    const byPath = (need: number): Offer => ({ file, need, definitions: [], explain: () => '' })
    if (!hasLines(file)) return byPath(file.given ? 1 : needOf(file))
    if (!withPieces.has(file)) return claimed.has(file.path) ? [] : byPath(needOf(file) / 4)
    const shareOf = ({ definition }: RankedPiece): number =>
      file.role === 'source' && isTestCode(definition) ? NEED.inlineTest : 1
    const offers = offersOfPieces(file, piecesOf(file), (piece) => needOf(file) * shareOf(piece))
    offers.sort((a, b) => b.need - a.need)
    return offers.map((offer, at) => (at === 0 && standIns.includes(file) ? { ...offer, need: 1 } : offer))
  })
  return search.matches.every(({ query }) => query.kind === 'query') ? withoutAfterthoughts(guesses, claims) : guesses
}

/** A one-line task is mostly about one place, and a reader who has found it does not go on to far less likely ones. */
function withoutAfterthoughts(guesses: readonly Offer[], claims: readonly Claim[]): Offer[] {
  const best = [...guesses, ...claims].reduce((most, { need }) => (need < 1 ? Math.max(most, need) : most), 0)
  return guesses.map((offer) =>
    offer.need < best / 3 ? { ...offer, need: offer.need * (1 - NEED.found * best) } : offer,
  )
}
