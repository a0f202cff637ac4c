import { contains, type LineRange, overlaps } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import { type Candidate, costOf } from './candidate.js'

/**
 * Why lines are offered: they hold the `change` under review or the `failure`, the `request` singles them out, an `edge`
 * leads there from likelier lines, they are a `mention` of a name, a `member` of a type or a kind that the task names, the `companion` test or doc of the code, or an
 * `example` for the test that is to be written, or the `ranking` guesses at them.
 */
export type Origin =
  'change' | 'failure' | 'request' | 'edge' | 'mention' | 'member' | 'companion' | 'example' | 'ranking'

/** Lines that may be quoted or pointed to. Offers may overlap. */
export interface Offer {
  file: Candidate
  /** Without one, it is the file by its path alone. */
  range?: LineRange
  /** The probability that the reader would otherwise have to fetch these lines. At 1 they are quoted whatever their size. */
  need: number
  /** What the lines define, or are part of. */
  definitions: Definition[]
  origin: Origin
  /** The lines themselves do not match the task: only their file, their neighbours or their history does. */
  isIndirect?: boolean
  /** Skipped lines border on it. */
  isRest?: boolean
  explain(): string
  /** The line to keep if it must be cut down. */
  focusLine?(): number
}

export const identifiersIn = ({ file, range }: Offer): string[] => (range ? identifiersOf(file.lines.text(range)) : [])

/** Nothing longer is quoted in one piece. */
export const MAX_QUOTED_BYTES = 8000
/** A function of ordinary length. */
export const MAX_WHOLE_BYTES = 6000
/** The lines around an offer's focus that fit in `maxBytes`. Undefined if not even that line does. */
export function cutDown(offer: Offer, maxBytes: number): Offer | undefined {
  const { file, range } = offer
  if (!range || costOf(file, range) <= maxBytes) return offer
  const fits = (firstLine: number, lastLine: number): boolean =>
    contains(range, { firstLine, lastLine }) && costOf(file, { firstLine, lastLine }) <= maxBytes
  let firstLine = Math.min(Math.max(offer.focusLine?.() ?? 0, range.firstLine), range.lastLine)
  let lastLine = firstLine
  if (!fits(firstLine, lastLine)) return undefined
  for (let before = 0; before < lastLine - firstLine + 1; ) {
    before = lastLine - firstLine + 1
    if (fits(firstLine, lastLine + 1)) lastLine++
    if (fits(firstLine - 1, lastLine)) firstLine--
  }
  return { ...offer, range: { firstLine, lastLine }, explain: () => `${offer.explain()}; cut short` }
}

/** The task itself leads to these lines, and not only the ranking or an edge from other lines. */
export const isSingledOut = ({ origin }: Offer): boolean => !['ranking', 'edge', 'mention'].includes(origin)

/** What is left of an offer once some lines are taken out. */
export const withoutLines = (whole: Offer, skipped: readonly LineRange[]): Offer[] =>
  skipped.reduce((left, lines) => left.flatMap((offer) => restOf(offer, lines)), [whole])

function restOf(offer: Offer, skipped: LineRange): Offer[] {
  const { range } = offer
  if (!range || !overlaps(range, { firstLine: skipped.firstLine - 3, lastLine: skipped.lastLine + 3 })) return [offer]
  if (!overlaps(range, skipped)) return [{ ...offer, isRest: true }]
  return [
    { firstLine: range.firstLine, lastLine: skipped.firstLine - 1 },
    { firstLine: skipped.lastLine + 1, lastLine: range.lastLine },
  ]
    .filter((rest) => lengthOf(rest) >= SCRAP_LINES)
    .map((rest) => ({ ...offer, range: rest, isRest: true, need: (offer.need * lengthOf(rest)) / lengthOf(range) }))
}
