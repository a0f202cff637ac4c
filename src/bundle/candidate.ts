import { countBefore, sum } from '../base/collections.js'
import type { FileDiff, Hunk } from '../base/line-diff.js'
import type { LineRange, Lines } from '../base/lines.js'
import type { Withholding } from '../privacy/sensitive.js'
import type { RankedFile } from '../rank/files.js'
import type { ExclusionReason } from './item.js'

/** A ranked file, as the packer sees it. */
export interface Candidate extends RankedFile {
  withholding: Withholding | undefined
  /** Raw, and so only for measuring and for finding names. A file without text has none. */
  lines: Lines
  /** How likely the reader is to need its lines if the work edits it. It is 0 for a file that only supports the work. */
  editNeed: number
  /** The request names it. */
  isNamed: boolean
  diff?: FileDiff | undefined
}

/** Under this share of the best file's points, a match with the request is taken for an accident. */
export const LEAST_RELEVANCE = 0.12
/** Tests and docs only support the code, so one source file that matches very well must not bar them all. */
const LEAST_SUPPORT_RELEVANCE = 0.08
/** A file that can only be matched by its path must be a near best to be worth a slot or a warning. */
export const LEAST_PATH_RELEVANCE = 0.6

export const hasLines = ({ lines }: Candidate): boolean => lines.count > 0

/** Why the ranking alone cannot bring a file into the bundle, if it cannot. */
export function whyBarred(file: Candidate): ExclusionReason | undefined {
  const isSupport = file.role === 'test' || file.role === 'doc'
  if (file.relevance < (isSupport ? LEAST_SUPPORT_RELEVANCE : LEAST_RELEVANCE)) return 'low_relevance'
  if (file.withholding?.status === 'unsafe_to_emit') return 'unsafe_to_emit'
  if (file.withholding || hasLines(file) || file.given) return undefined
  return file.relevance < LEAST_PATH_RELEVANCE ? 'matched_by_path_only' : undefined
}

/** Of a longer removal, such as a whole class, the start says enough. */
const MAX_REMOVED_LINES = 60

/** What a diff did to some lines of today's file. */
export interface ChangedLines {
  /** The first and last line of each run that it wrote. */
  written: Array<[first: number, last: number]>
  removed: Array<{ after_line: number; text: string }>
  /** With those that are not listed. */
  removedCount: number
}

/** What was removed goes with the line that now follows it or, at the end of the file, with the last one. */
export function changedLinesIn({ diff, lines }: Candidate, { firstLine, lastLine }: LineRange): ChangedLines {
  const changed: ChangedLines = { written: [], removed: [], removedCount: 0 }
  const hunks = diff?.hunks ?? []
  const earlier = countBefore(hunks, ({ afterLine, count }) => afterLine + count, firstLine - 1)
  for (let at = earlier; at < hunks.length; at++) {
    const { afterLine, count, removed } = hunks[at] as Hunk
    const start = Math.min(afterLine + 1, lines.count)
    if (start > lastLine) break
    const [first, last] = [Math.max(afterLine + 1, firstLine), Math.min(afterLine + count, lastLine)]
    if (first <= last) changed.written.push([first, last])
    if (start < firstLine) continue
    changed.removed.push(...removed.slice(0, MAX_REMOVED_LINES).map((text) => ({ after_line: afterLine, text })))
    changed.removedCount += removed.length
  }
  return changed
}

export const lineBytes = (lines: ReadonlyArray<{ text: string }> = []): number =>
  sum(lines, ({ text }) => Buffer.byteLength(text) + 1)

/** What quoting the lines takes of the budget. */
export const costOf = (file: Candidate, range: LineRange | undefined): number =>
  range ? file.lines.size(range) + (file.diff ? lineBytes(changedLinesIn(file, range).removed) : 0) : 0

const CR = 0x0d

/** What the lines cost a reader, which is the same whatever their line ends. */
export function sizeOf(file: Candidate, range: LineRange | undefined): number {
  const hasCr = file.lines.bytes[file.lines.start(2) - 2] === CR
  return costOf(file, range) - (range && hasCr ? range.lastLine - range.firstLine + 1 : 0)
}
