import { USUAL_BUDGET } from '../base/limits.js'
import { compareText } from '../base/paths.js'
import { scoreOf } from '../rank/reasons.js'
import type { FacetKind } from '../task/facet.js'
import { type Aim, aimOf, competes } from './aim.js'
import { type Candidate, type CandidatePiece, whyBarred } from './candidate.js'
import { fileExclusion, linesItem, NO_ROOM, pathItem, pointerTo } from './file-items.js'
import type { Exclusion, Item } from './item.js'
import { type Budget, type Offer, pack } from './packer.js'
import { cutDown } from './trim.js'
import { COMPANION_WORTH, type FileOffer, LEAD_WORTH, offersOf } from './worth.js'

/** An item without lines of a file: a bead, or a piece of evidence. */
export interface Note {
  item: Item
  /** The `task` comes before everything, and a `companion` goes with the code. An `aside` needs a larger budget. */
  standing: 'task' | 'companion' | 'aside'
}

/** What a bundle is made from. */
export interface Material {
  /** Best first. */
  files: readonly Candidate[]
  notes: readonly Note[]
  /** Of the request's signals. */
  kinds: readonly FacetKind[]
  /** The request has an exact answer, beside which little else is wanted. */
  isLookUp: boolean
}

export interface Bundle {
  /** Best first, as are the other lists. */
  items: Item[]
  /** A pointer to each of the next likeliest files. */
  related: Item[]
  exclusions: Exclusion[]
}

type AnyOffer = FileOffer | (Offer & { note: Note })

const MAX_POINTERS = 8
/** Less likely files get a pointer only until this many of the leading role are named. */
const POINTED = { leastChance: 0.03, leastFiles: 6 }
/** This share of the items is kept for pointers, where that many files are likely enough. */
const POINTER_SHARE = 0.2
/** A look-up takes at most this much of the usual budget. */
const LOOK_UP_BYTES = 7000
/** Only very long lines make a piece larger than this. */
const MAX_PIECE_BYTES = 6000

/** Spends the budget where it is expected to gain most, and stops when the rest is not worth reading. */
export function makeBundle({ files, notes, kinds, isLookUp }: Material, caps: Budget): Bundle {
  const aim = aimOf(kinds, isLookUp, files)
  const eligible = files.filter((file) => !whyBarred(file) || file.pieces.some(({ isCompanion }) => isCompanion))
  const found = eligible.filter(({ given }) => !given)
  const lookUpBytes = LOOK_UP_BYTES * Math.max(1, caps.maxBytes / USUAL_BUDGET.maxBytes)
  const budget = {
    maxItems: caps.maxItems - Math.min(found.length, POINTED.leastFiles, Math.floor(POINTER_SHARE * caps.maxItems)),
    maxBytes: isLookUp ? Math.min(caps.maxBytes, lookUpBytes) : caps.maxBytes,
  }
  const fileOffers = offersOf(eligible, aim, caps)
  const taskBytes = notes.find(({ standing }) => standing === 'task')?.item.bytes ?? 0
  const room = taskBytes > budget.maxBytes ? budget.maxBytes : budget.maxBytes - taskBytes
  const noteOffers = notes.map((note, at) => noteOffer(note, at, caps))
  const { runs, unfitted } = pack<AnyOffer>([...noteOffers, ...withBestCutToFit(fileOffers, room)], budget)

  const items = withFallingScores(runs.map(itemOf))
  const shown = new Set(runs.map(([first]) => first?.source))
  const lacksRoom = new Set(unfitted.map(({ source }) => source))
  const leftNotes = notes.filter((_, at) => !shown.has(sourceOfNote(at)))
  const unfittedChanges = unfitted.flatMap((offer) =>
    'file' in offer && offer.piece?.claim && shown.has(offer.source) ? linesItem(offer.file, [offer.piece]) : [],
  )
  const exclusions: Exclusion[] = [
    ...files
      .filter(({ path }) => !shown.has(path))
      .map((file) => fileExclusion(file, lacksRoom.has(file.path) || file.given !== undefined)),
    ...[...unfittedChanges, ...leftNotes.map(({ item }) => item)].map(
      (item): Exclusion => ({ item, reason: 'budget_exceeded', detail: NO_ROOM }),
    ),
  ]
  const related = pointedFiles(eligible, shown, aim, Math.min(MAX_POINTERS, caps.maxItems - items.length))
  return { items, related: related.map(pointerTo), exclusions: inRankOrder(exclusions) }
}

const sourceOfNote = (at: number): string => `\0note ${at}`

function noteOffer(note: Note, at: number, { maxBytes }: Budget): AnyOffer {
  const aside = maxBytes / (2 * USUAL_BUDGET.maxBytes)
  const worth = { task: 3 * LEAD_WORTH, companion: COMPANION_WORTH, aside }[note.standing]
  return {
    note,
    source: sourceOfNote(at),
    place: 0,
    start: 0,
    end: note.item.bytes,
    worth,
    isHeld: note.standing !== 'aside',
  }
}

/** The best lines are always handed over, in part if need be. No other piece is cut, unless it is huge. */
function withBestCutToFit(offers: readonly FileOffer[], room: number): FileOffer[] {
  const best = offers.reduce((most, { worth, piece }) => Math.max(most, piece ? worth : 0), 0)
  return offers.map((offer) => {
    const { file, piece, worth, start, end } = offer
    const most = worth === best ? Math.min(room, MAX_PIECE_BYTES) : MAX_PIECE_BYTES
    const part = piece && end - start > most ? cutDown(piece, file, most) : undefined
    if (!part) return offer
    const bounds = {
      start: file.lineStarts[part.firstLine - 1] as number,
      end: file.lineStarts[part.lastLine] as number,
    }
    return { ...offer, ...bounds, piece: part, key: `cut ${offer.place}` }
  })
}

function itemOf(run: AnyOffer[]): Item {
  const first = run[0] as AnyOffer
  if ('note' in first) return first.note.item
  const pieces = (run as FileOffer[]).map(({ piece }) => piece as CandidatePiece)
  return first.piece ? linesItem(first.file, pieces) : pathItem(first.file)
}

/** An item starts with its file's score, and loses what it would have beyond the item before it. */
function withFallingScores(items: Item[]): Item[] {
  let most = Infinity
  return items.map((item) => {
    const excess = scoreOf(item.reasons) - most
    most = Math.min(most, scoreOf(item.reasons))
    const later = { signal: 'weaker_lines', points: -excess, via: () => 'earlier items are worth more for their size' }
    return excess > 0 ? { ...item, reasons: [...item.reasons, later] } : item
  })
}

/** The likeliest files that are not shown, in the order of the ranking. */
function pointedFiles(files: readonly Candidate[], shown: Set<unknown>, aim: Aim, most: number): Candidate[] {
  const leading = files.filter((file) => competes(file, aim))
  const needed = new Set([
    ...leading.slice(0, POINTED.leastFiles),
    ...files.filter(({ isCheck }) => isCheck),
    ...files.filter(({ chance }) => chance >= POINTED.leastChance).sort((a, b) => b.chance - a.chance),
  ])
  const kept = new Set([...needed].filter(({ path }) => !shown.has(path)).slice(0, most))
  return [...leading, ...files].filter((file) => kept.delete(file))
}

export const inRankOrder = (exclusions: readonly Exclusion[]): Exclusion[] =>
  exclusions.toSorted(
    ({ item: a }, { item: b }) => scoreOf(b.reasons) - scoreOf(a.reasons) || compareText(a.path, b.path),
  )
