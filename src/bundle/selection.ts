import type { LineRange } from '../lines.js'
import { bestSpan, type RankedLines, type RankedSpan } from '../rank/spans.js'
import type { FacetMatch } from '../search/facet-match.js'
import { SPAN_SHAPE } from '../search/facet-match.js'
import type { Item } from './item.js'
import { type Budget, type Offer, Packer, type Run, rangeOf } from './packer.js'

/** Something that room is held for. `whole` asks for the span's whole definition, as an item of its own. */
export type Claim = { item: Item } | { source: RankedLines; span: RankedSpan; whole?: boolean }

export interface Selection {
  runs: Run[]
  items: Item[]
}

/** Below this chance, a span is not worth its bytes even when there is room. */
const LEAST_GAIN = { matching: 0.0005, other: 0.006 }
const OFFERS_PER_ITEM = 10
/** How much a role's lines are worth beside source lines, when the task is not about changing them. */
const SUPPORT_WORTH = { source: 1, test: 0.08, doc: 0.1, evidence: 0, other: 0.5 }
/** One definition may take this share of the bytes before it is cut down to its best part. */
const WHOLE_DEFINITION_SHARE = 0.15

/** Packs the claims in their order, then fills what is left by expected gain per byte. */
export function select(
  claims: readonly Claim[],
  sources: readonly RankedLines[],
  matches: readonly FacetMatch[],
  budget: Budget,
): Selection {
  const packer = new Packer(budget)
  const items: Item[] = []
  claims.forEach((claim, at) => {
    if ('item' in claim) {
      if (packer.takeRoom(claim.item.bytes)) items.push(claim.item)
    } else if (packer.freeItems > 0 && !packer.holds(claim.span)) {
      const isLast = at === claims.length - 1 || packer.freeItems === 1
      const isFirst = packer.freeItems === budget.maxItems - items.length
      takeClaim(packer, claim, matches, { whole: isFirst || isLast, cut: isLast })
    }
  })
  packer.fill(offersOf(sources, matches, budget))
  return { runs: packer.finish(), items }
}

/** `mayUseAll` says whether the span may take every free byte when it fits whole, and when it must be cut. */
function takeClaim(
  packer: Packer,
  claim: Exclude<Claim, { item: Item }>,
  matches: readonly FacetMatch[],
  mayUseAll: { whole: boolean; cut: boolean },
): void {
  const { source, span } = claim
  const share = (all: boolean): number => (all ? packer.freeBytes : Math.floor(packer.freeBytes / 2))
  if (claim.whole && span.definition) {
    const spans = source.spans.filter(({ definition }) => definition === span.definition)
    const isUnbroken = (spans.at(-1)?.place ?? 0) - (spans[0]?.place ?? 0) === spans.length - 1
    const most = spans.length === 1 ? share(mayUseAll.whole) : WHOLE_DEFINITION_SHARE * packer.freeBytes
    if (isUnbroken && source.lines.size(rangeOf(spans)) <= most && packer.takeAlone(source, spans, rangeOf(spans)))
      return
  }
  if (source.lines.size(span) <= share(mayUseAll.whole) && packer.take(source, span)) return
  const part = cutDown(source, span, matches, share(mayUseAll.cut)) ?? cutDown(source, span, matches, packer.freeBytes)
  if (part) packer.takeAlone(source, [span], part)
}

/** The lines around a span's best line that fit in `maxBytes`. */
function cutDown(
  { file, lines }: RankedLines,
  span: RankedSpan,
  matches: readonly FacetMatch[],
  maxBytes: number,
): LineRange | undefined {
  const singles = Array.from({ length: span.lastLine - span.firstLine + 1 }, (_, at) => ({
    firstLine: span.firstLine + at,
    lastLine: span.firstLine + at,
    definition: span.definition,
  })).filter((line) => lines.size(line) <= maxBytes && !lines.isBlank(line.firstLine))
  const counts = matches[0]?.found.countRanges(file.path, singles)
  const scores = matches.map((match) => counts?.bm25(match.weights('words'), SPAN_SHAPE) ?? [])
  const scoreAt = (at: number): number => scores.reduce((total, each) => total + (each[at] ?? 0), 0)
  const best = singles[[...singles.keys()].sort((a, b) => scoreAt(b) - scoreAt(a))[0] ?? 0]
  if (!best) return undefined
  let range: LineRange = best
  for (let grew = true; grew; ) {
    grew = false
    for (const [up, down] of [
      [0, 1],
      [1, 0],
    ] as const) {
      const wider = { firstLine: range.firstLine - up, lastLine: range.lastLine + down }
      if (wider.firstLine < span.firstLine || wider.lastLine > span.lastLine || lines.size(wider) > maxBytes) continue
      range = wider
      grew = true
    }
  }
  return range
}

function offersOf(sources: readonly RankedLines[], matches: readonly FacetMatch[], { maxItems }: Budget): Offer[] {
  // The work of a bead, and what follows from a change, lies in the tests as much as in the source.
  const editsTests = matches.some(({ facet }) => facet.kind === 'bead' || facet.kind === 'changed')
  const offers = sources.flatMap((source) => {
    const { role, chance } = source.file
    const worth = editsTests && role === 'test' ? 1 : SUPPORT_WORTH[role]
    return source.spans.map((span) => ({ source, span, gain: worth * chance * span.chance }))
  })
  return offers
    .filter(({ span, gain }) => gain >= (span.matches ? LEAST_GAIN.matching : LEAST_GAIN.other))
    .sort((a, b) => b.gain - a.gain)
    .slice(0, Math.min(2000, 40 + OFFERS_PER_ITEM * maxItems))
}

/** A file's best test, or else its best span. */
export const bestTestSpan = (source: RankedLines): RankedSpan =>
  bestSpan(source.spans.filter(({ definition }) => definition?.kind === 'test')) ?? source.best
