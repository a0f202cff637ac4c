import { type LineRange, overlaps } from '../base/lines.js'
import { lengthOf, SCRAP_LINES } from '../languages/outline/pieces.js'
import type { Candidate, CandidatePiece } from './candidate.js'

/** What is left of the pieces once the skipped lines are taken out. Each rest keeps its share of the chance. */
export function withoutLines(pieces: readonly CandidatePiece[], skipped: readonly LineRange[]): CandidatePiece[] {
  if (skipped.length === 0) return [...pieces]
  const kept = skipped.reduce(
    (left, range) =>
      left.flatMap((piece) =>
        overlaps(piece, range)
          ? [
              partOf(piece, { firstLine: piece.firstLine, lastLine: range.firstLine - 1 }),
              partOf(piece, { firstLine: range.lastLine + 1, lastLine: piece.lastLine }),
            ].filter((rest) => lengthOf(rest) >= SCRAP_LINES)
          : piece,
      ),
    [...pieces],
  )
  return kept.map((piece, at) => {
    const gap = { firstLine: kept[at - 1]?.lastLine ?? 1, lastLine: piece.firstLine }
    return { ...piece, followsGap: skipped.some((range) => overlaps(range, gap)) }
  })
}

/** The lines around a piece's focus that fit in `maxBytes`. Undefined if not even that line does. */
export function cutDown(
  piece: CandidatePiece,
  { lineStarts }: Candidate,
  maxBytes: number,
): CandidatePiece | undefined {
  const fits = (first: number, last: number): boolean =>
    first >= piece.firstLine &&
    last <= piece.lastLine &&
    (lineStarts[last] as number) - (lineStarts[first - 1] as number) <= maxBytes
  let firstLine = Math.min(Math.max(piece.focusLine(), piece.firstLine), piece.lastLine)
  let lastLine = firstLine
  if (!fits(firstLine, lastLine)) return undefined
  for (let before = 0; before < lastLine - firstLine + 1; ) {
    before = lastLine - firstLine + 1
    if (fits(firstLine, lastLine + 1)) lastLine++
    if (fits(firstLine - 1, lastLine)) firstLine--
  }
  return partOf(piece, { firstLine, lastLine })
}

const partOf = (piece: CandidatePiece, range: LineRange): CandidatePiece => ({
  ...piece,
  ...range,
  shape: piece.shape === 'header' ? 'header' : 'part',
  chance: (piece.chance * lengthOf(range)) / lengthOf(piece),
})
