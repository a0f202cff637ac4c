import { sum } from '../base/collections.js'
import { type LineRange, oneLine } from '../base/lines.js'
import { isNamed } from '../languages/definition.js'
import type { Piece } from '../languages/outline/pieces.js'
import { PRESENCE } from '../search/term-counts.js'
import { QUERY_KINDS } from '../task/query.js'
import type { RankedFile } from './files.js'
import type { QueryMatch } from './query-match.js'
import { mergeReasons, type Reason, softmax } from './reasons.js'
import type { SearchResult } from './search-result.js'
import { PIECE_SIGNALS } from './signals/pieces.js'
import { type Lead, PieceSheet, type Surroundings } from './signals/sheet.js'
import { bestIndex } from './signals/signal.js'
import { PIECE_WEIGHTS } from './weights.js'

export interface RankedPiece extends Piece {
  /** Its share of the edits to its file. */
  share: number
  /** The share of the request's title that it holds, by weight. */
  coverage: number
  /** Its own text matches the request, and not only its neighbours or its history. */
  matchesItself: boolean
  /** The reasons for its share, apart from its shape. */
  evidence(): Reason[]
  /** The line to keep if it must be cut down. */
  focusLine(): number
}

/** Scores a file's pieces against each other. */
export function rankPieces(file: RankedFile, around: Surroundings, found: SearchResult): RankedPiece[] {
  const { matches } = found
  const verdicts = matches.map((match) => judge(new PieceSheet(match, file, around)))
  return found.pieces(file.path).map((piece, at) => ({
    // A spread is several times slower, and a large file has thousands of pieces.
    firstLine: piece.firstLine,
    lastLine: piece.lastLine,
    shape: piece.shape,
    definition: piece.definition,
    members: piece.members,
    share: sum(verdicts, ({ shares }) => shares[at] as number) / verdicts.length,
    coverage: verdicts.reduce((most, { coverage }) => Math.max(most, coverage[at] as number), 0),
    matchesItself: verdicts.some(({ matchesItself }) => matchesItself(at)),
    evidence: () => mergeReasons(verdicts.map(({ evidenceOf }) => evidenceOf(at))),
    focusLine: () => bestLine(file.path, piece, matches),
  }))
}

const FROM_OUTSIDE = /^(?:next_to|in_matching|owner)|_changed|_commit$/
/** Fewer points than this come from a stray word. */
const LEAST_OWN_POINTS = 0.5

function judge(sheet: PieceSheet) {
  const kind = QUERY_KINDS.indexOf(sheet.match.query.kind)
  const columns = PIECE_SIGNALS.map(([signal, { read, via }]) => {
    const weight = PIECE_WEIGHTS[signal][kind] as number
    return { signal, via, weight, values: weight === 0 ? [] : read(sheet) }
  })
  const own = columns.filter(({ signal, via }) => via && !FROM_OUTSIDE.test(signal))
  const [points, ownPoints] = [totalsOf(columns, sheet.pieces.length), totalsOf(own, sheet.pieces.length)]
  return {
    matchesItself: (at: number): boolean => (ownPoints[at] as number) >= LEAST_OWN_POINTS,
    shares: softmax([...points]),
    coverage: sheet.counts.bm25(sheet.match.shares('title'), PRESENCE),
    evidenceOf: (at: number): Reason[] =>
      columns.flatMap(({ signal, via, weight, values: { [at]: value } }) =>
        via && value ? { signal, points: weight * value, via: () => via(sheet, at) } : [],
      ),
  }
}

function totalsOf(columns: ReadonlyArray<{ weight: number; values: number[] }>, length: number): Float64Array {
  const totals = new Float64Array(length)
  for (const { weight, values } of columns)
    for (let at = 0; at < values.length; at++) totals[at] = (totals[at] as number) + weight * (values[at] as number)
  return totals
}

function bestLine(path: string, { firstLine, lastLine }: LineRange, matches: readonly QueryMatch[]): number {
  const [match] = matches as [QueryMatch]
  const singles = Array.from({ length: lastLine - firstLine + 1 }, (_, at) => oneLine(firstLine + at))
  const scores = match.found.countRanges(path, singles).bm25(match.weights('words'), PRESENCE)
  return firstLine + Math.max(0, bestIndex(scores))
}

const MAX_LEADS = 3

/** The best-matching definitions of the likeliest source files. */
export function leadsOf(files: readonly RankedFile[], match: QueryMatch): Lead[] {
  return files
    .filter(({ role, given }) => role === 'source' && !given)
    .slice(0, MAX_LEADS)
    .flatMap(({ path, probability }) => {
      const { definition } = match.found.spans(path)[bestIndex(match.spanScores('words')(path))] ?? {}
      return definition && isNamed(definition) ? { path, probability, name: definition.name } : []
    })
}
