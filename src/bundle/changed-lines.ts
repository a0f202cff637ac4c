import { countBefore, sum } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import type { Hunk } from '../workspace/git/diff.js'
import { bytesOf, type Candidate } from './candidate.js'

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
export function changedLinesIn({ diff, lineStarts }: Candidate, { firstLine, lastLine }: LineRange): ChangedLines {
  const changed: ChangedLines = { written: [], removed: [], removedCount: 0 }
  const hunks = diff?.hunks ?? []
  const earlier = countBefore(hunks, ({ afterLine, count }) => afterLine + count, firstLine - 1)
  for (let at = earlier; at < hunks.length; at++) {
    const { afterLine, count, removed } = hunks[at] as Hunk
    const start = Math.min(afterLine + 1, lineStarts.length - 1)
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
  bytesOf(file, range) + (range && file.diff ? lineBytes(changedLinesIn(file, range).removed) : 0)

/** What the lines cost a reader, which is the same whatever their line ends. */
export const sizeOf = (file: Candidate, range: LineRange | undefined): number =>
  costOf(file, range) - (range && file.hasCr ? range.lastLine - range.firstLine + 1 : 0)
