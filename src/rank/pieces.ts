import { sum } from '../base/collections.js'
import { type LineRange, oneLine } from '../base/lines.js'
import type { Piece } from '../languages/outline/pieces.js'
import { PRESENCE } from '../search/counting/term-counts.js'
import type { FacetMatch } from '../search/facet-match.js'
import type { Search } from '../search/search.js'
import { FACET_KINDS } from '../task/facet.js'
import { type Claim, claimsOn } from './claims.js'
import type { RankedFile } from './files.js'
import { mergeReasons, type Reason, softmax } from './reasons.js'
import { PIECE_SIGNALS, PieceSheet } from './signals/pieces.js'
import { bestIndex } from './signals/signal.js'
import { PIECE_WEIGHTS } from './weights.js'

export interface RankedPiece extends Piece {
  /** How likely the task is to need it, given that it needs the file. */
  chance: number
  /** The share of the request's title that it holds, by weight. */
  coverage: number
  /** What ties it to the request, beyond its shape. */
  evidence(): Reason[]
  /** More ties it to the request than that it lies near lines that match. */
  isMatched: boolean
  claim: Claim | undefined
  /** The line to keep if it must be cut down. */
  focusLine(): number
}

const NEARNESS = new Set(['next_to_match', 'near_match'])

/** Scores a file's pieces against each other. `leads` says that it is the likeliest source file. */
export function rankPieces(file: RankedFile, leads: boolean, { found, matches }: Search): RankedPiece[] {
  const { pieces: piecesOf, lines } = found.file(file.path)
  const pieces = piecesOf()
  const verdicts = matches.map((match) => judge(new PieceSheet(match, file)))
  const claims = claimsOn(pieces, { ...file, lines: lines(), leads }, matches)
  return pieces.map((piece, at) => ({
    firstLine: piece.firstLine,
    lastLine: piece.lastLine,
    definition: piece.definition,
    shape: piece.shape,
    members: piece.members,
    chance: sum(verdicts, ({ chances }) => chances[at] as number) / verdicts.length,
    coverage: verdicts.reduce((most, { coverage }) => Math.max(most, coverage[at] as number), 0),
    isMatched: verdicts.some(({ matched }) => matched[at]),
    claim: claims[at],
    evidence: () => mergeReasons(verdicts.map(({ evidenceOf }) => evidenceOf(at))),
    focusLine: () => claims[at]?.line ?? bestLine(file.path, piece, matches),
  }))
}

interface Verdict {
  chances: number[]
  coverage: Float64Array
  matched: Uint8Array
  evidenceOf(at: number): Reason[]
}

function judge(sheet: PieceSheet): Verdict {
  const kind = FACET_KINDS.indexOf(sheet.match.facet.kind)
  const scores = sheet.pieces.map(() => 0)
  const matched = new Uint8Array(scores.length)
  const columns = PIECE_SIGNALS.map(([signal, { read, via }]) => {
    const weight = PIECE_WEIGHTS[signal][kind] as number
    return { signal, via, weight, values: weight === 0 ? [] : read(sheet) }
  })
  for (const { signal, via, weight, values } of columns) {
    const isMatch = via !== undefined && !NEARNESS.has(signal)
    for (let at = 0; at < values.length; at++) {
      ;(scores[at] as number) += weight * (values[at] as number)
      if (isMatch && values[at]) matched[at] = 1
    }
  }
  return {
    chances: softmax(scores),
    coverage: sheet.counts.bm25(sheet.match.shares('title'), PRESENCE),
    matched,
    evidenceOf: (at) =>
      columns.flatMap(({ signal, via, weight, values: { [at]: value } }) =>
        via && value ? { signal, points: weight * value, via: () => via(sheet, at) } : [],
      ),
  }
}

function bestLine(path: string, { firstLine, lastLine }: LineRange, matches: readonly FacetMatch[]): number {
  const [match] = matches as [FacetMatch]
  const singles = Array.from({ length: lastLine - firstLine + 1 }, (_, at) => oneLine(firstLine + at))
  const scores = match.found.countRanges(path, singles).bm25(match.weights('words'), PRESENCE)
  return firstLine + Math.max(0, bestIndex(scores))
}
