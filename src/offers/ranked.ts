// The offers that rest on the ranking alone: a file's probability, times each piece's share of the edits to it.
import { groupBy, sum } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import { isDistinct } from '../base/words.js'
import { type Candidate, hasLines, sizeOf } from '../bundle/candidate.js'
import { identifiersIn, MAX_WHOLE_BYTES, type Offer } from '../bundle/offer.js'
import { type Definition, isNamed, isTestCode } from '../languages/definition.js'
import { isPeripheral } from '../languages/roles.js'
import { isConfident } from '../rank/confidence.js'
import type { RankedPiece } from '../rank/pieces.js'
import { explainLines, type Reason, scoreOf } from '../rank/reasons.js'
import { asksForLogic } from '../task/intent.js'
import { FACTORS, NEEDS, TASK_KINDS } from './needs.js'
import type { Shortlist } from './shortlist.js'
import type { OfferSource } from './source.js'

const MAX_OUTLINED_FILES = 3
const MAX_DOC_SECTIONS = 2
/** A change edits about this many pieces of a file. */
const EDITED_PIECES = 2.4
/** To make a change, a reader finishes the likeliest file before opening another, so need grows by this much more than the probability. */
const LIKELIEST_FIRST = 0.3
/** How much of its need a far less likely piece loses when the best one is certain. */
const ONE_PLACE_LOSS = 0.4

/** Nothing says which lines of a long file matter when it is given without a diff or words, so it gets an outline. */
const isOutlined = ({ given, diff, role, lines, path }: Candidate, { isReview, found, queries }: Shortlist): boolean =>
  isReview &&
  given === 'changed' &&
  !diff &&
  queries.every(({ anchors }) => anchors.length <= MAX_OUTLINED_FILES) &&
  role === 'source' &&
  lines.bytes.length > MAX_WHOLE_BYTES &&
  found.file(path).outline.length > 1

const isNamedCode = (each: Definition): boolean => isNamed(each) && !isTestCode(each)

export const rankedPieces: OfferSource = (input, earlier) => {
  const { files, found, maxItems } = input
  const { offered, targets, isReview } = files
  const settled = new Set(earlier.flatMap(({ file, need, origin }) => (need === 1 || origin === 'change' ? file : [])))
  const damping =
    (files.isLookUp ? FACTORS.besideAnswer : 1) *
    (files.isForProse ? FACTORS.besideProse : 1) *
    (input.siblings.some(({ path }) => path) ? FACTORS.besideSibling : 1) *
    (isReview && settled.size === 0 ? FACTORS.noDiff : 1) *
    (isConfident(found.matches, files.eligible) ? 1 : FACTORS.doubtful)
  const focus = !isReview && files.queries.every(asksForLogic) ? LIKELIEST_FIRST : 0
  function needOf(file: Candidate): number {
    const isSupport = file.given && !files.isSuspect(file) && !targets.includes(file)
    const share = isSupport ? FACTORS.support : file.editNeed || (file.isNamed ? 1 : FACTORS.support)

    const weight = isPeripheral(file.path, file.role) && !file.isNamed ? FACTORS.peripheral : 1
    const probability = Math.max(file.probability, file.isNamed ? NEEDS.namedFile : 0)
    return weight * file.probability ** focus * damping * share * probability
  }
  // Where it is not known which lines of a given file matter, its best piece stands for it.
  const standIns = offered.filter((file) => file.given && !settled.has(file)).slice(0, Math.ceil(maxItems / 2))
  const withPieces = new Set([...standIns, ...files.withPieces(maxItems)])
  const offers = offered.flatMap((file): Offer | Offer[] => {
    const byPath = (need: number): Offer => ({ file, need, origin: 'ranking', definitions: [], explain: () => '' })
    if (!hasLines(file)) return byPath(file.given ? 1 : needOf(file))
    if (isOutlined(file, files)) return { ...byPath(1), definitions: found.file(file.path).outline.filter(isNamedCode) }
    if (!withPieces.has(file)) return settled.has(file) ? [] : byPath(needOf(file) / 4)
    const own = offersOfPieces(file, input.rankedPieces(file), needOf(file)).sort((a, b) => b.need - a.need)
    // The words of a change to logic turn up all over a manual, and its best sections say enough.
    return own
      .slice(0, focus && file.role === 'doc' ? MAX_DOC_SECTIONS : undefined)
      .map((offer, at) => (at === 0 && standIns.includes(file) ? { ...offer, need: 1 } : offer))
  })
  if (isReview) return besideChange(offers, earlier)
  if (!files.queries.every(({ kind }) => TASK_KINDS[kind].isOnePlace)) return offers
  const best = [...offers, ...earlier].reduce((most, { need }) => (need < 1 ? Math.max(most, need) : most), 0)
  return offers.map((offer) =>
    offer.need < best / 3 ? { ...offer, need: offer.need * (1 - ONE_PLACE_LOSS * best) } : offer,
  )
}

function offersOfPieces(file: Candidate, pieces: readonly RankedPiece[], fileNeed: number): Offer[] {
  const offerOf = (piece: RankedPiece, { firstLine, lastLine }: LineRange, share: number): Offer => {
    const factor = file.role === 'source' && isTestCode(piece.definition) ? FACTORS.inlineTest : 1
    return {
      file,
      range: { firstLine, lastLine },
      need: 0.99 * fileNeed * factor * (1 - (1 - Math.min(1, share)) ** EDITED_PIECES),
      origin: 'ranking',
      definitions: piece.members,
      isIndirect: !piece.matchesItself,
      explain: () => explainLines(piece.evidence(), file.reasons),
      focusLine: piece.focusLine,
    }
  }
  // The head of a block of inline tests says nothing, and neither do the imports.
  const opensTests = ({ definition }: RankedPiece): boolean =>
    file.role === 'source' &&
    (definition?.kind === 'suite' || (definition?.kind === 'container' && isTestCode(definition)))
  const body = pieces.filter((piece) => piece.shape !== 'header' && !opensTests(piece))
  // A function in parts is offered whole too, since a reader who has most of one goes back for the rest.
  const parted = groupBy(
    body.filter(
      ({ shape, definition }) => shape === 'part' && definition && /function|value|test/.test(definition.kind),
    ),
    ({ definition }) => definition as Definition,
  )
  return [
    ...(body.length > 0 ? body : pieces).map((piece) => offerOf(piece, piece, piece.share)),
    ...[...parted].flatMap(([whole, parts]) => {
      const best = parts.reduce((a, b) => (b.share > a.share ? b : a))
      const share = sum(parts, (part) => part.share)
      return sizeOf(file, whole) <= MAX_WHOLE_BYTES ? offerOf(best, whole, share) : []
    }),
  ]
}

const MAX_READ_CHANGES = 200
/** The signals that follow an edge of the graph, as against shared words. */
const EDGE = /^(?:twin|namesake|import(?:ed|ing)|changed_\w*with|depends_on_change)$/
/** A file that an edge leads to, and that is this likely to need an edit too, is worth a look in any case. */
const FOLLOWS = { probability: 0.15, points: 0.3 }

/**
 * Beside a diff, shared words are not enough. Other lines must contain a name that the change defines, define one that
 * it uses, or lie in a file that is likely to follow the change.
 */
function besideChange(offers: Offer[], earlier: readonly Offer[]): Offer[] {
  const changes = earlier.filter(({ origin }) => origin === 'change').slice(0, MAX_READ_CHANGES)
  const edgesOf = (file: Candidate): Reason[] =>
    file.reasons.filter(({ signal, points }) => EDGE.test(signal) && points > 0)
  // Without a diff, a file that only lies beside the given one gets no more than a pointer.
  if (changes.length === 0)
    return offers.map((offer) =>
      offer.file.given || edgesOf(offer.file).length > 0
        ? offer
        : { ...offer, need: Math.min(offer.need, NEEDS.unrelated) },
    )
  const namesOf = ({ definitions }: Offer): string[] =>
    definitions.flatMap((each) => (isNamed(each) && isDistinct(each.name) ? each.name : []))
  const [defined, used] = [new Set(changes.flatMap(namesOf)), new Set(changes.flatMap(identifiersIn))]
  return offers.map((offer) => {
    const { file, range } = offer
    if (!range || offer.need === 1) return offer
    const changed = identifiersIn(offer).find((name) => defined.has(name))
    const own = namesOf(offer).find((name) => used.has(name))
    const link = changed
      ? `contains ${changed}, which is changed`
      : own && `defines ${own}, which the changed lines use`
    const edges = edgesOf(file)
    // A call whose signature changed is offered as broken. Any other needs no edit, unless history says otherwise.
    const isMereCaller = file.role === 'source' && changed && !edges.some(({ signal }) => signal.startsWith('changed_'))
    const follows = scoreOf(edges) >= FOLLOWS.points && file.probability >= FOLLOWS.probability
    const explain = (): string => link || explainLines([], edges.length > 0 ? edges : file.reasons)
    return { ...offer, isIndirect: !!(file.given || isMereCaller) || !(link || follows), explain }
  })
}
