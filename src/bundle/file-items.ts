import { unique } from '../base/collections.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { fileNameOf, isNotebook } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import { nodeTypeOf } from '../graph/nodes.js'
import type { Definition } from '../languages/definition.js'
import { explainFile, explainLines } from '../rank/explain.js'
import { type Candidate, type CandidatePiece, hasLines, leadingPiece, whyBarred } from './candidate.js'
import type { Exclusion, ExclusionReason, Item } from './item.js'

const MAX_TITLE_NAMES = 3

/** Neighbouring pieces of a file, in line order, as one item. */
export function linesItem(file: Candidate, pieces: readonly CandidatePiece[]): Item {
  const [first, last] = [pieces[0], pieces.at(-1)] as [CandidatePiece, CandidatePiece]
  const byChance = pieces.toSorted((a, b) => Number(!a.claim) - Number(!b.claim) || b.chance - a.chance)
  const lead = byChance[0] as CandidatePiece
  // A class that is shown with its members needs no list of them.
  const owner = first.claim && first.definition?.lastLine === last.lastLine ? first.definition : undefined
  const definitions = owner ? [owner] : unique(byChance.flatMap(({ members }) => members))
  const names = unique(definitions.map(titleOf))
  const main = definitions.find(({ kind }) => kind === 'test' && file.role === 'test') ?? definitions[0]
  const startsInside = first.shape === 'part' && first.definition && first.definition.firstLine < first.firstLine
  return {
    type:
      file.role === 'doc'
        ? 'doc_section'
        : nodeTypeOf(main?.kind === 'section' && isNotebook(file.path) ? undefined : main),
    path: file.path,
    title: firstFew(names, MAX_TITLE_NAMES) || fileNameOf(file.path),
    range: { firstLine: first.firstLine, lastLine: last.lastLine },
    partOf: startsInside ? first.definition : undefined,
    changed: pieces.flatMap(({ claim }) => claim?.changed ?? []),
    bytes: (file.lineStarts[last.lastLine] as number) - (file.lineStarts[first.firstLine - 1] as number),
    chance: file.chance,
    reasons: file.reasons,
    explanation: lead.claim?.via ?? explainLines(lead.evidence(), file.reasons),
  }
}

/** Terraform's custom is to call most resources `this`. */
const titleOf = ({ name, parents }: Definition): string =>
  name === 'this' ? [...parents.slice(-1), name].join('.') : name

/** An item for a file whose lines cannot be, must not be, or have not been pointed to. */
export function pathItem(file: Candidate): Item {
  const { path, withholding, chance } = file
  // The words behind a score would tell what a withheld file holds.
  const reasons = withholding
    ? [{ signal: 'withheld', points: file.score, via: () => 'matches the request' }]
    : file.reasons
  const caveat = withholding ? 'its content is withheld' : hasLines(file) ? [] : whyPathOnly(file)
  const explanation = [explainFile(reasons), caveat].flat().join('; ')
  return { type: 'file_region', path, title: fileNameOf(path), bytes: 0, chance, reasons, explanation, withholding }
}

/** A file by its best lines, where those are known. */
export function pointerTo(file: Candidate): Item {
  const piece = leadingPiece(file)
  return piece ? linesItem(file, [piece]) : pathItem(file)
}

/** `didNotFit` says that it was worth its bytes. */
export function fileExclusion(file: Candidate, didNotFit: boolean, item = pointerTo(file)): Exclusion {
  const barred = whyBarred(file)
  const reason = barred ?? (didNotFit ? 'budget_exceeded' : 'low_relevance')
  const details: Partial<Record<ExclusionReason, string>> = {
    low_relevance: barred ? 'too little ties it to the request' : 'it is too unlikely to be worth its bytes',
    unsafe_to_emit: file.withholding?.sensitiveClass,
    matched_by_path_only: whyPathOnly(file),
  }
  return { item, reason, detail: details[reason] ?? NO_ROOM }
}

export const NO_ROOM = 'likelier items got the room'

export function whyPathOnly({ path, kind }: Pick<Candidate, 'path' | 'kind'>): string {
  if (kind === 'too_large' && isNotebook(path))
    return `it is over ${describeBytes(LIMITS.notebookBytes)}, or its source is over ${describeBytes(LIMITS.fileBytes)}`
  if (kind === 'too_large') return `it is over ${describeBytes(LIMITS.fileBytes)}`
  return kind === 'text' ? 'it is empty' : `it is ${kind}`
}
