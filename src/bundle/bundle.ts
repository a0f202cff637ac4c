import { groupBy, sum, unique } from '../base/collections.js'
import { holdsLine, type LineRange, oneLine, overlaps } from '../base/lines.js'
import { compareText } from '../base/paths.js'
import { identifiersOf } from '../base/words.js'
import { headerOf } from '../languages/outline/header.js'
import { lengthOf } from '../languages/outline/pieces.js'
import { scoreOf } from '../rank/reasons.js'
import { type Candidate, costOf, hasLines, sizeOf } from './candidate.js'
import { type Exclusion, fileExclusion, type Item, itemOf, NO_ROOM } from './item.js'
import { cutDown, isSingledOut, MAX_QUOTED_BYTES, type Offer, withoutLines } from './offer.js'
import { type Budget, leadOf, type Packing, pack, type Run } from './packer.js'
import { inOrderOfWorth, patienceOf, type Reader, worthTestOf } from './worth.js'

/** An item without lines of a file: a bead, or a piece of evidence. */
export interface Note {
  item: Item
  /** The `task` comes before everything, and a `companion` goes with the code. An `aside` needs a larger budget. */
  standing: 'task' | 'companion' | 'aside'
}

/** What a bundle is made from. */
export interface Material {
  reader: Reader
  /** Best first. */
  files: readonly Candidate[]
  /** Those of the files in which the work may lie, best first. The others only support it. */
  targets: readonly Candidate[]
  offers: readonly Offer[]
  notes: readonly Note[]
  /** The lines will be printed, so the imports of the likeliest file and of its test are worth their bytes. */
  withImports?: boolean
}

export interface Bundle {
  /** By score, as are the pointers. */
  items: Item[]
  related: Item[]
  exclusions: Exclusion[]
  /** What the items leave of the budget. */
  freeBytes: number
}

/** A pointer is so cheap that this need pays for it. The likeliest few files get one whatever their need. */
const POINTERS = { leastNeed: 0.0015, files: 6, lines: 80, gapLines: 30, leftShare: 0.6 }
/** Pointers, and beads and evidence that go with the code, each have up to this share of the budget held for them. */
const HELD_SHARE = 0.2
/** Separate definitions stop joining at this size, so that the best of them is not buried. */
const MAX_JOINED_BYTES = 5000
const MAX_IMPORT_BYTES = 900

/** The quoted items of a bundle. What they cite may still join them, before pointers take the rest of the budget. */
export interface Packed {
  items: Item[]
  finish(cited?: readonly Note[]): Bundle
}

/** Quotes what is more likely to save the reader a call than to waste its bytes. This is where the budget is spent. */
export function packBundle(material: Material, caps: Budget): Packed {
  const { reader, files, targets, offers, notes } = material
  const patience = patienceOf(caps.maxBytes)
  const isWorthQuoting = worthTestOf(material, patience)
  const byNeed = offers.toSorted((a, b) => b.need - a.need)
  const byFile = groupBy(byNeed, ({ file }) => file)
  const bestOf = (file: Candidate | undefined): Offer[] => (file && byFile.get(file)?.slice(0, 1)) ?? []

  const room = { ...caps }
  const takeNote = noteTaker(room, patience)
  const kept = notes.filter(takeNote)
  // However unsure the ranking is, its best guess is shown, and certain lines do not push it out.
  const leading = unique([
    ...byNeed.slice(0, 1).filter(({ need }) => need === 1),
    ...(reader === 'review' ? [] : bestOf(targets[0] ?? files.find((file) => byFile.has(file)))),
  ])
  const quotable = inOrderOfWorth(
    byNeed.filter((offer) => !leading.includes(offer) && (offer.range || offer.need === 1 || !hasLines(offer.file))),
  )
  const sure = leading.flatMap(
    (offer, at) => cutDown(offer, Math.min(MAX_QUOTED_BYTES, at === 0 ? room.maxBytes : Infinity)) ?? [],
  )
  const { runs, unfitted } = pack([...sure, ...quotable.flatMap((offer) => cutDown(offer, MAX_QUOTED_BYTES) ?? [])], {
    ...room,
    heldItems: Math.min(targets.length, POINTERS.files, Math.floor(HELD_SHARE * caps.maxItems)),
    isWorth: (offer, effect) => sure.includes(offer) || isWorthQuoting(offer, effect),
    gapLines: 2,
    mayJoin: staysOneItem,
  })

  room.maxItems -= runs.length
  room.maxBytes -= sum(runs, ({ file, range }) => costOf(file, range))

  function finish(cited: readonly Note[] = []): Bundle {
    kept.push(...cited.filter(takeNote))
    const shown = new Set(runs.map(({ file }) => file))
    const unshownTargets = targets.slice(0, POINTERS.files).filter((file) => !shown.has(file))
    const pointed = pointersTo(unshownTargets.flatMap(bestOf), byNeed, runs, room.maxItems)
    const byLead = (some: Run[]): Run[] => some.toSorted((a, b) => leadOf(b).need - leadOf(a).need)
    const runsOf = groupBy([...byLead(runs), ...byLead(pointed)], ({ file }) => file)
    const placed = (run: Run): Item => itemOf(run, runsOf.get(run.file)?.[0])
    const lacksRoom = new Set([...leading, ...unfitted].map(({ file }) => file))
    const bestItem = (file: Candidate): Item | undefined => bestOf(file).map((offer) => itemOf(runOf(offer)))[0]
    const cutOff = unfitted.filter(({ file, need, origin }) => (need === 1 || origin === 'change') && shown.has(file))
    const unkept = [...notes, ...cited].filter((note) => !kept.includes(note))
    const exclusions = [
      ...files.flatMap((file) =>
        shown.has(file) ? [] : fileExclusion(file, lacksRoom.has(file) || !!file.given, bestItem(file)),
      ),
      ...[...cutOff.map(runOf).map(placed), ...unkept.map(({ item }) => item)].map(
        (item): Exclusion => ({ item, reason: 'budget_exceeded', detail: NO_ROOM }),
      ),
    ]
    const items = byScore([...kept.map(({ item }) => item), ...runs.map(placed)])
    const edited = [
      targets.find(({ role }) => role === 'source'),
      offers.find(({ origin }) => origin === 'example')?.file,
    ]
    for (const file of material.withImports ? unique(edited) : [])
      if (file) room.maxBytes -= addImports(file, items, room.maxBytes)
    return { items, related: byScore(pointed.map(placed)), exclusions, freeBytes: room.maxBytes }
  }
  return { items: [...kept.map(({ item }) => item), ...runs.map((run) => itemOf(run))], finish }
}

/** Pointers to what is not quoted: first `leading`, then what the task singles out, then the likeliest short pieces. */
function pointersTo(leading: Offer[], byNeed: readonly Offer[], quoted: readonly Run[], maxItems: number): Run[] {
  const isShown = ({ file, range }: Offer): boolean =>
    quoted.some((run) => run.file === file && (!range || !run.range || overlaps(range, run.range)))
  // A few quoted lines do not stand for the function or the block that they lie in, so its rest keeps a pointer.
  const unshownPartOf = (offer: Offer): Offer[] => {
    const { file, range } = offer
    if (!range || !isShown(offer)) return isShown(offer) ? [] : [offer]
    const quotedLines = quoted.flatMap((run) => (run.file === file && run.range) || [])
    const rests = withoutLines(offer, quotedLines)
    const lengths = rests.map((rest) => lengthOf(rest.range ?? range))
    const isMostlyLeft = sum(lengths, Number) > POINTERS.leftShare * lengthOf(range)
    return isMostlyLeft ? rests.filter((rest, at) => lengths[at] === Math.max(...lengths) && !isShown(rest)) : []
  }
  const next = unique([
    ...leading,
    ...byNeed.filter(({ origin }) => origin !== 'ranking' && origin !== 'mention'),
    ...byNeed.filter(({ need, range }) => need >= POINTERS.leastNeed && (!range || lengthOf(range) <= POINTERS.lines)),
  ])
  const packing: Packing = {
    maxItems,
    maxBytes: Infinity,
    heldItems: 0,
    isWorth: () => true,
    gapLines: POINTERS.gapLines,
    mayJoin: ([offer], range) => lengthOf(range) <= POINTERS.lines && !isShown({ ...(offer as Offer), range }),
  }
  return pack(next.flatMap(unshownPartOf), packing).runs
}

/** Puts the imports of a file on its first item, or of a long list those that its items use. It returns the bytes that they take. */
function addImports({ path, lines }: Candidate, items: readonly Item[], freeBytes: number): number {
  const own = items.filter((item) => item.path === path && item.range)
  const { firstImport, lastLine } = headerOf(path, lines)
  if (!own[0] || firstImport === undefined) return 0
  const all = Array.from({ length: lastLine - firstImport + 1 }, (_, at) => firstImport + at).filter(
    (line) => !lines.isBlank(line) && !own.some(({ range }) => range && holdsLine(range, line)),
  )
  const sizeOfLines = (some: number[]): number => sum(some, (line) => lines.size(oneLine(line)))
  const used = new Set(own.flatMap(({ range }) => identifiersOf(lines.text(range as LineRange))))
  const isUsed = (line: number): boolean =>
    identifiersOf(lines.text(oneLine(line)).replace(/[\w.]+[./]|\bfrom\b.*?(?:import|$)/g, '')).some((name) =>
      used.has(name),
    )
  const imports = sizeOfLines(all) <= MAX_IMPORT_BYTES ? all : all.filter(isUsed)
  const bytes = sizeOfLines(imports)
  if (bytes === 0 || bytes > Math.min(freeBytes, MAX_IMPORT_BYTES)) return 0
  Object.assign(own[0], { imports, extraBytes: (own[0].extraBytes ?? 0) + bytes })
  return bytes
}

const runOf = (offer: Offer): Run => ({ file: offer.file, range: offer.range, offers: [offer] })

/** Takes a note out of `room` if it fits. Those that are not the task must also fit in their share of the budget. */
function noteTaker(room: Budget, patience: number): (note: Note) => boolean {
  const held = { maxItems: Math.round(HELD_SHARE * room.maxItems), maxBytes: HELD_SHARE * room.maxBytes }
  return ({ item, standing }) => {
    const payers = standing === 'task' ? [room] : [room, held]
    if (standing === 'aside' && patience < 2) return false
    if (payers.some(({ maxItems, maxBytes }) => maxItems < 1 || maxBytes < item.bytes)) return false
    for (const payer of payers)
      Object.assign(payer, { maxItems: payer.maxItems - 1, maxBytes: payer.maxBytes - item.bytes })
    return true
  }
}

/** Changes join, as do the parts of one definition and short neighbours. What the task singles out stays apart. */
function staysOneItem([offer, ...others]: readonly Offer[], range: LineRange): boolean {
  if (!offer || (offer.origin === 'change' && others.some(({ origin }) => origin === 'change'))) return true
  if (others.some(({ definitions }) => definitions[0] === offer.definitions[0])) return true
  return ![offer, ...others].some(isSingledOut) && sizeOf(offer.file, range) <= MAX_JOINED_BYTES
}

const byScore = (items: readonly Item[]): Item[] => items.toSorted((a, b) => scoreOf(b.reasons) - scoreOf(a.reasons))

export const inRankOrder = (exclusions: readonly Exclusion[]): Exclusion[] =>
  exclusions.toSorted(
    ({ item: a }, { item: b }) => scoreOf(b.reasons) - scoreOf(a.reasons) || compareText(a.path, b.path),
  )
