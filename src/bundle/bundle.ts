import { groupBy, sum, unique } from '../base/collections.js'
import { type LineRange, overlaps } from '../base/lines.js'
import { compareText } from '../base/paths.js'
import { lengthOf } from '../languages/outline/pieces.js'
import { scoreOf } from '../rank/reasons.js'
import { type Candidate, hasLines } from './candidate.js'
import { sizeOf } from './changed-lines.js'
import { fileExclusion, itemOf, NO_ROOM } from './file-items.js'
import type { Exclusion, Item } from './item.js'
import { cutDown, MAX_QUOTED_BYTES, type Offer } from './offer.js'
import { type Budget, leadOf, pack, type Run } from './packer.js'
import { inOrderOfWorth, patienceOf, readerOf, type TaskSize } from './worth.js'

/** An item without lines of a file: a bead, or a piece of evidence. */
export interface Note {
  item: Item
  /** The `task` comes before everything, and a `companion` goes with the code. An `aside` needs a larger budget. */
  standing: 'task' | 'companion' | 'aside'
}

/** What a bundle is made from. */
export interface Material {
  task: TaskSize
  /** Best first. */
  files: readonly Candidate[]
  /** Those of the files in which the work may lie, best first. The others only support it. */
  rivals: readonly Candidate[]
  offers: readonly Offer[]
  notes: readonly Note[]
}

export interface Bundle {
  /** By score, as are the other lists. */
  items: Item[]
  related: Item[]
  exclusions: Exclusion[]
}

/** A pointer is so cheap that this chance pays for it. The likeliest few files get one whatever their chance. */
const POINTERS = { leastNeed: 0.0015, files: 6, lines: 80, gapLines: 30 }
/** Pointers, and beads and evidence that go with the code, each have up to this share of the budget held for them. */
const HELD_SHARE = 0.2
/** Separate definitions stop joining at this size, so that the best of them is not buried. */
const MAX_JOINED_BYTES = 5000

/** Quotes what is more likely to save the reader a call than to waste its bytes, and points to what comes next. */
export function makeBundle({ task, files, rivals, offers, notes }: Material, caps: Budget): Bundle {
  const patience = patienceOf(caps.maxBytes)
  const isWorthQuoting = readerOf({ task, rivals, offers }, patience)
  const byNeed = offers.toSorted((a, b) => b.need - a.need)
  const byFile = groupBy(byNeed, ({ file }) => file)
  const bestOf = (file: Candidate | undefined): Offer[] => (file && byFile.get(file)?.slice(0, 1)) ?? []

  const kept = keptNotes(notes, caps, patience)
  const items = caps.maxItems - kept.length
  const maxBytes = caps.maxBytes - sum(kept, ({ item }) => item.bytes)
  // However unsure the ranking is, its best guess is shown, and certain lines do not push it out.
  const leading = unique([
    ...byNeed.slice(0, 1).filter(({ need }) => need === 1),
    ...(task === 'review' ? [] : bestOf(rivals[0] ?? files.find((file) => byFile.has(file)))),
  ])
  const quotable = inOrderOfWorth(
    byNeed.filter((offer) => !leading.includes(offer) && (offer.range || !hasLines(offer.file))),
  )
  const sure = leading.flatMap(
    (offer, at) => cutDown(offer, Math.min(MAX_QUOTED_BYTES, at === 0 ? maxBytes : Infinity)) ?? [],
  )
  const { runs, unfitted } = pack([...sure, ...quotable.flatMap((offer) => cutDown(offer, MAX_QUOTED_BYTES) ?? [])], {
    maxItems: items,
    heldItems: Math.min(rivals.length, POINTERS.files, Math.floor(HELD_SHARE * caps.maxItems)),
    maxBytes,
    isWorth: (offer, effect) => sure.includes(offer) || isWorthQuoting(offer, effect),
    gapLines: 2,
    mayJoin: staysOneItem,
  })

  const shown = new Set(runs.map(({ file }) => file))
  const isShown = ({ file, range }: Offer): boolean =>
    runs.some((run) => run.file === file && (!range || !run.range || overlaps(range, run.range)))
  const next = [
    ...rivals.slice(0, POINTERS.files).flatMap((file) => (shown.has(file) ? [] : bestOf(file))),
    ...byNeed.filter(({ isClaim }) => isClaim),
    ...byNeed.filter(({ need, range }) => need >= POINTERS.leastNeed && (!range || lengthOf(range) <= POINTERS.lines)),
  ]
  const pointed = pack(
    unique(next).filter((offer) => !isShown(offer)),
    {
      maxItems: items - runs.length,
      maxBytes: Infinity,
      heldItems: 0,
      isWorth: () => true,
      gapLines: POINTERS.gapLines,
      mayJoin: ([offer], range) => lengthOf(range) <= POINTERS.lines && !isShown({ ...(offer as Offer), range }),
    },
  ).runs

  const byLead = (some: Run[]): Run[] => some.toSorted((a, b) => leadOf(b).need - leadOf(a).need)
  const runsOf = groupBy([...byLead(runs), ...byLead(pointed)], ({ file }) => file)
  const placed = (run: Run): Item => itemOf(run, runsOf.get(run.file)?.[0] ?? run)
  const lacksRoom = new Set([...leading, ...unfitted].map(({ file }) => file))
  const exclusions = [
    ...files
      .filter((file) => !shown.has(file))
      .map((file) =>
        fileExclusion(
          file,
          lacksRoom.has(file) || !!file.given,
          bestOf(file)
            .map(runOf)
            .map((run) => itemOf(run, run))[0],
        ),
      ),
    ...[
      ...unfitted
        .filter(({ file, need, isChange }) => (need === 1 || isChange) && shown.has(file))
        .map(runOf)
        .map(placed),
      ...notes.filter((note) => !kept.includes(note)).map(({ item }) => item),
    ].map((item): Exclusion => ({ item, reason: 'budget_exceeded', detail: NO_ROOM })),
  ]
  return {
    items: byScore([...kept.map(({ item }) => item), ...runs.map(placed)]),
    related: byScore(pointed.map(placed)),
    exclusions: inRankOrder(exclusions),
  }
}

const runOf = (offer: Offer): Run => ({ file: offer.file, range: offer.range, offers: [offer] })

/** The task, and as many of the other notes as their share of the budget holds. */
function keptNotes(notes: readonly Note[], caps: Budget, patience: number): Note[] {
  const room = { ...caps }
  const held = { maxItems: Math.round(HELD_SHARE * caps.maxItems), maxBytes: HELD_SHARE * caps.maxBytes }
  return notes.filter(({ item, standing }) => {
    const payers = standing === 'task' ? [room] : [room, held]
    if (standing === 'aside' && patience < 2) return false
    if (payers.some(({ maxItems, maxBytes }) => maxItems < 1 || maxBytes < item.bytes)) return false
    for (const payer of payers)
      Object.assign(payer, { maxItems: payer.maxItems - 1, maxBytes: payer.maxBytes - item.bytes })
    return true
  })
}

/** Changes join, as do the parts of one definition and short neighbours. What the task singles out stays apart. */
function staysOneItem([offer, ...others]: readonly Offer[], range: LineRange): boolean {
  if (!offer || (offer.isChange && others.some(({ isChange }) => isChange))) return true
  if (others.some(({ definitions }) => definitions[0] === offer.definitions[0])) return true
  return (
    ![offer, ...others].some(({ isClaim, isHop }) => isClaim && !isHop) && sizeOf(offer.file, range) <= MAX_JOINED_BYTES
  )
}

const byScore = (items: readonly Item[]): Item[] => items.toSorted((a, b) => scoreOf(b.reasons) - scoreOf(a.reasons))

export const inRankOrder = (exclusions: readonly Exclusion[]): Exclusion[] =>
  exclusions.toSorted(
    ({ item: a }, { item: b }) => scoreOf(b.reasons) - scoreOf(a.reasons) || compareText(a.path, b.path),
  )
