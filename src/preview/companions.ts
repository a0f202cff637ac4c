// The test that checks the work, and the doc that describes it.
import { identifiersOf } from '../base/words.js'
import type { Candidate } from '../bundle/candidate.js'
import type { Offer } from '../bundle/offer.js'
import { isDistinct } from '../graph/names/meaning.js'
import { explainLines } from '../rank/explain.js'
import type { RankedPiece } from '../rank/pieces.js'
import type { Search } from '../search/search.js'

interface Choice {
  check: Candidate | undefined
  doc: Candidate | undefined
  piecesOf(file: Candidate): RankedPiece[]
  /** The lines that changed or, for any other task, the likeliest ones. */
  subjects: readonly Offer[]
}

/** These get a short test or section quoted, and a longer one pointed to. */
const NEED = { testOfChange: 0.1, test: 0.025, doc: 0.03, pointer: 0.001 }
/** A test or doc that does not use the subject must hold this much of the request to go with the code. */
const LEAST_COVERAGE = 0.5
const FULL_COVERAGE = 0.9
const USUAL_NAME = /^(__\w+__|constructor|new|init|run|main|get|set)$/

export function companionsOf({ check, doc, piecesOf, subjects }: Choice, { found, matches }: Search): Offer[] {
  const names = new Set(subjects.flatMap(({ definitions }) => definitions.map(({ name }) => name)))
  const isReview = subjects.some((subject) => subject.file.given === 'changed')
  const isOnlyChange = isReview && matches.every(({ query }) => query.kind === 'changed')
  const usedIn = ({ path }: Candidate, piece: RankedPiece): string | undefined =>
    identifiersOf(found.file(path).lines().text(piece)).find((name) => names.has(name) && !USUAL_NAME.test(name))
  const isNamedForTask = (piece: RankedPiece): boolean =>
    piece.evidence().some(({ signal }) => signal === 'symbol_title')
  const bestOf = (file: Candidate, pieces: RankedPiece[], need: number): Offer[] =>
    pieces
      .map((piece) => ({ piece, used: usedIn(file, piece) }))
      .sort((a, b) => b.piece.share * (b.used ? 4 : 1) - a.piece.share * (a.used ? 4 : 1))
      .slice(0, 1)
      .map(({ piece, used }) => ({
        file,
        range: { firstLine: piece.firstLine, lastLine: piece.lastLine },
        need,
        definitions: piece.members,
        isClaim: true,
        explain: () => (used ? `spells ${used}` : explainLines(piece.evidence(), file.reasons)),
      }))

  function testIn(file: Candidate): Offer[] {
    const pieces = piecesOf(file).filter(({ shape }) => shape !== 'header')
    const own = pieces.filter(({ definition }) => definition?.kind === 'test')
    const tests = own.length > 0 || file.role !== 'test' ? own : pieces
    const close = tests.filter((piece) => usedIn(file, piece) || (!isReview && piece.coverage >= LEAST_COVERAGE))
    if (close.length > 0) return bestOf(file, close, isReview ? NEED.testOfChange : NEED.test)
    const named = isReview ? [] : tests.filter(isNamedForTask)
    return named.length > 0 ? bestOf(file, named, 0.8 * NEED.test) : bestOf(file, tests, NEED.pointer)
  }
  // A long manual holds most words somewhere, so a section must hold all, or bear on the task by more than words.
  const isAbout = (file: Candidate, piece: RankedPiece): boolean =>
    isOnlyChange
      ? isDistinct(usedIn(file, piece) ?? '') && piece.coverage >= LEAST_COVERAGE
      : piece.coverage >= FULL_COVERAGE ||
        (piece.coverage >= LEAST_COVERAGE && (isNamedForTask(piece) || !!usedIn(file, piece)))
  return [
    ...(check && check.given !== 'failing' ? testIn(check) : []),
    ...(doc
      ? bestOf(
          doc,
          piecesOf(doc).filter((piece) => isAbout(doc, piece)),
          NEED.doc,
        )
      : []),
  ]
}
