import { sum } from '../collections.js'
import type { Piece } from '../languages/outline/pieces.js'
import type { LineRange } from '../lines.js'
import { PRESENCE } from '../search/counting/term-counts.js'
import type { FacetMatch } from '../search/facet-match.js'
import type { Search } from '../search/search.js'
import { FACET_KINDS } from '../task/facet.js'
import { type Claim, claimsOn } from './claims.js'
import type { RankedFile } from './files.js'
import { mergeReasons, type Reason, scoreOf, softmax } from './reasons.js'
import { PIECE_SIGNALS, PieceSheet } from './signals/pieces.js'
import { bestIndex } from './signals/signal.js'
import { PIECE_WEIGHTS } from './weights.js'

export interface RankedPiece extends Piece {
  /** How likely the task is to need it, given that it needs the file. */
  chance: number
  /** The share of the request's title that it holds, by weight. */
  coverage: number
  /** What ties it to the request, beyond its shape. */
  evidence: Reason[]
  /** More ties it to the request than that it lies near lines that match. */
  isMatched: boolean
  claim: Claim | undefined
  /** The line to keep if it must be cut down. */
  focusLine: number
}

const NEARNESS = new Set(['next_to_match', 'near_match'])

/** Scores a file's pieces against each other. `leads` says that it is the likeliest source file. */
export function rankPieces(file: RankedFile, leads: boolean, { found, matches }: Search): RankedPiece[] {
  const { pieces: piecesOf, lines } = found.file(file.path)
  const pieces = piecesOf()
  const verdicts = matches.map((match) => judge(new PieceSheet(match, file)))
  const claims = claimsOn(pieces, { ...file, lines: lines(), leads }, matches)
  const chances = pieces.map((_, at) => sum(verdicts, (verdict) => verdict.chances[at] as number) / verdicts.length)
  const best = bestIndex(chances)
  return pieces.map((piece, at) => ({
    ...piece,
    chance: chances[at] as number,
    coverage: Math.max(...verdicts.map(({ coverage }) => coverage[at] as number)),
    evidence: mergeReasons(verdicts.map(({ evidence }) => evidence[at] as Reason[])),
    isMatched: verdicts.some(({ evidence }) => evidence[at]?.some(({ signal }) => !NEARNESS.has(signal))),
    claim: claims[at],
    focusLine: claims[at]?.line ?? (at === best ? bestLine(file.path, piece, matches) : piece.firstLine),
  }))
}

function judge(sheet: PieceSheet): { chances: number[]; coverage: Float64Array; evidence: Reason[][] } {
  const kind = FACET_KINDS.indexOf(sheet.match.facet.kind)
  const shape = sheet.pieces.map(() => 0)
  const evidence = sheet.pieces.map((): Reason[] => [])
  for (const [signal, { read, via }] of PIECE_SIGNALS) {
    const weight = PIECE_WEIGHTS[signal][kind] as number
    ;(weight === 0 ? [] : read(sheet)).forEach((value, at) => {
      if (!via) (shape[at] as number) += weight * value
      else if (value > 0) evidence[at]?.push({ signal, points: weight * value, via: () => via(sheet, at) })
    })
  }
  return {
    chances: softmax(evidence.map((reasons, at) => scoreOf(reasons) + (shape[at] as number))),
    coverage: sheet.counts.bm25(sheet.match.shares('title'), PRESENCE),
    evidence,
  }
}

function bestLine(path: string, { firstLine, lastLine }: LineRange, matches: readonly FacetMatch[]): number {
  const [match] = matches as [FacetMatch]
  const singles = Array.from({ length: lastLine - firstLine + 1 }, (_, at) => ({
    firstLine: firstLine + at,
    lastLine: firstLine + at,
  }))
  const scores = match.found.countRanges(path, singles).bm25(match.weights('words'), PRESENCE)
  return firstLine + Math.max(0, bestIndex(scores))
}
