import { contains, holdsLine, type LineRange, type Lines, oneLine, overlaps } from '../base/lines.js'
import type { Piece } from '../languages/outline/pieces.js'
import type { FacetMatch } from '../search/facet-match.js'
import type { RankedFile } from './files.js'

/** Why a piece is known to matter, whatever its words. */
export interface Claim {
  /** The pieces of one definition share it, and so do all changed ones. */
  key: string
  /** Stronger claims come first in the bundle. */
  strength: number
  /** It has its room held, but does not lead the bundle. */
  follows: boolean
  /** The lines of the piece that the change added or edited. */
  changed: LineRange[]
  /** The line that it is about. */
  line: number
  via: string
}

interface Claimed extends LineRange {
  strength: number
  via: string
  /** Its whole definition is wanted, unless that is very long. */
  isWhole: boolean
}

const STRENGTH = { answer: 4, fault: 3, failingTest: 2, change: 1, caller: 0.5, test: 0.4, example: 0.2 }
/** A command that selects more of a file's tests than this has not said which of them fails. */
const MAX_FAILING_TESTS = 4
const MAX_WHOLE_BYTES = 5500

/** The claim on each piece of a file. `leads` says that it is the likeliest source file. */
export function claimsOn(
  pieces: readonly Piece[],
  file: RankedFile & { lines: Lines; leads: boolean },
  matches: readonly FacetMatch[],
): Array<Claim | undefined> {
  const claims: Array<Claim | undefined> = pieces.map(() => undefined)
  const claimed = matches.flatMap((match) => claimedBy(match, file)).sort((a, b) => a.strength - b.strength)
  // Changed imports only follow from the other changes.
  const hasBody = pieces.some((piece) => piece.shape !== 'header' && claimed.some((at) => overlaps(at, piece)))
  for (const at of claimed) {
    const holder = pieces.find((piece) => holdsLine(piece, at.firstLine))?.definition
    const whole = at.isWhole && holder && holder.kind !== 'container' && contains(holder, at) ? holder : at
    const isShort = file.lines.size(whole) <= MAX_WHOLE_BYTES
    // Of a very long definition, its start has to do.
    const wanted = isShort || !at.isWhole ? whole : oneLine(at.firstLine)
    pieces.forEach((piece, place) => {
      if (!overlaps(piece, wanted) || (piece.shape === 'header' && hasBody)) return
      const isChange = at.strength === STRENGTH.change
      const [firstLine, lastLine] = [Math.max(at.firstLine, piece.firstLine), Math.min(at.lastLine, piece.lastLine)]
      claims[place] = {
        key: isChange ? 'change' : String((at.isWhole ? wanted : piece).firstLine),
        strength: at.strength,
        follows: at.strength === STRENGTH.failingTest || at.strength === STRENGTH.example,
        changed: [...(claims[place]?.changed ?? []), ...(isChange ? [{ firstLine, lastLine }] : [])],
        line: firstLine,
        via: at.via,
      }
    })
  }
  return claims
}

function claimedBy({ facet, answers }: FacetMatch, { path, role, leads }: RankedFile & { leads: boolean }): Claimed[] {
  const pointers = facet.pointers.filter((pointer) => pointer.path === path)
  const answer = answers.get(path)
  const isBestAnswer = answer && [...answers.values()].filter(({ fit }) => fit >= answer.fit).length <= 2
  if (answer && (leads || isBestAnswer))
    return [{ ...answer, strength: STRENGTH.answer + Number(leads), isWhole: true }]
  if (facet.kind === 'changed')
    return [
      ...pointers.map((at) => ({ ...at, strength: STRENGTH.change, via: at.why, isWhole: false })),
      ...facet.dependents
        .filter((at) => at.path === path)
        .map((at) => ({
          ...at,
          strength: role === 'doc' ? STRENGTH.example : role === 'source' ? STRENGTH.caller : STRENGTH.test,
          via: at.why,
          isWhole: false,
        })),
    ]
  const tests = facet.failingTests.get(path) ?? []
  // The trace in a long report often ends far from the fault, so there it is only a signal.
  const isPointed = leads && (facet.kind === 'failing' || facet.kind === 'query')
  return [
    ...(tests.length > MAX_FAILING_TESTS ? [] : tests).map(
      (test): Claimed => ({
        ...test,
        strength: STRENGTH.failingTest,
        via: 'is a test of the failing run',
        isWhole: true,
      }),
    ),
    ...(isPointed ? pointers.filter((at) => !tests.some((test) => overlaps(test, at))) : [])
      .sort((a, b) => b.strength - a.strength)
      .slice(0, 1)
      .map((at): Claimed => ({ ...at, strength: STRENGTH.fault, via: at.why, isWhole: true })),
  ]
}
