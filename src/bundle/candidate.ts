import type { Withholding } from '../graph/workspace-graph.js'
import type { RankedFile } from '../rank/files.js'
import type { RankedPiece } from '../rank/pieces.js'
import type { ExclusionReason } from './item.js'

export interface CandidatePiece extends RankedPiece {
  /** It goes with the code, as the test that checks it or the doc that describes it. */
  isCompanion?: boolean
  /** Skipped lines lie between it and the piece before. */
  followsGap?: boolean
}

/** A ranked file, as the packer sees it. */
export interface Candidate extends RankedFile {
  withholding: Withholding | undefined
  /** The offset of each line's first byte, and then of the file's end. A file without text has only that. */
  lineStarts: readonly number[]
  /** In line order. Only the likeliest files have theirs ranked. */
  pieces: CandidatePiece[]
  /** It holds the tests that check the work. */
  isCheck?: boolean
  /** The request spells out its path. */
  isNamed?: boolean
}

/** Under this share of the best file's points, what ties a file to the request is taken for chance. */
export const LEAST_RELEVANCE = 0.12
/** Tests and docs only support the code, so one source file that matches very well must not bar them all. */
const LEAST_SUPPORT_RELEVANCE = 0.08
/** A file that can only be matched by its path must be a near best to be worth a slot or a warning. */
export const LEAST_PATH_RELEVANCE = 0.6

export const hasLines = ({ lineStarts }: Candidate): boolean => lineStarts.length > 1

/** Why a file cannot be in the bundle whatever the budget, if it cannot. */
export function whyBarred(file: Candidate): ExclusionReason | undefined {
  const isSupport = file.role === 'test' || file.role === 'doc'
  if (file.relevance < (isSupport ? LEAST_SUPPORT_RELEVANCE : LEAST_RELEVANCE)) return 'low_relevance'
  if (file.withholding?.status === 'unsafe_to_emit') return 'unsafe_to_emit'
  if (file.withholding || hasLines(file) || file.given) return undefined
  return file.relevance < LEAST_PATH_RELEVANCE ? 'matched_by_path_only' : undefined
}

/** The piece that stands for a file. A test file is led by its best test, however well a helper matches. */
export function leadingPiece({ role, pieces }: Pick<Candidate, 'role' | 'pieces'>): CandidatePiece | undefined {
  const isTest = ({ definition }: CandidatePiece): boolean => definition?.kind === 'test'
  const merit = (piece: CandidatePiece): number =>
    piece.chance +
    (piece.claim && (role !== 'source' || !isTest(piece)) ? 8 : 0) +
    (piece.isCompanion && role !== 'source' ? 4 : 0) +
    (piece.shape === 'header' ? 0 : 2) +
    (isTest(piece) === (role === 'test') ? 1 : 0)
  return pieces.reduce<CandidatePiece | undefined>(
    (best, next) => (best && merit(best) >= merit(next) ? best : next),
    undefined,
  )
}
