import { unique } from '../base/collections.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { contains, type LineRange } from '../base/lines.js'
import { fileNameOf, isNotebook } from '../base/paths.js'
import type { BeadStatus } from '../beads/ledger.js'
import type { FreshnessStatus } from '../evidence/document.js'
import { type NodeType, nodeTypeOf } from '../graph/nodes.js'
import type { Definition } from '../languages/definition.js'
import type { Withholding } from '../privacy/sensitive.js'
import { explainFile, type Reason } from '../rank/reasons.js'
import { type Candidate, type ChangedLines, changedLinesIn, hasLines, lineBytes, whyBarred } from './candidate.js'
import { isSingledOut } from './offer.js'
import { leadOf, type Run } from './packer.js'

/** Something to read: lines of a file, a file by its path alone, a bead, or a piece of evidence. */
export interface Item {
  type: NodeType
  path: string
  title: string
  range?: LineRange
  /** What its lines define. Their names take the place of the title, once those are masked. */
  definitions?: Definition[]
  /** For a long file that is given without lines: all that it defines. */
  outline?: Definition[]
  /** The definition that its lines start in the middle of. */
  partOf?: Definition | undefined
  /** The numbers of the import lines of its file. */
  imports?: number[]
  changes?: ChangedLines | undefined
  /** The size of its lines or, without lines, of its summary and text. */
  bytes: number
  /** The size of the imports and removed lines that are printed with its excerpt. */
  extraBytes?: number
  /** How likely the task is to need its file. */
  probability: number
  reasons: Reason[]
  /** The reason that is most worth telling, in words. */
  explanation: string
  summary?: string
  /** What the requested bead says, already masked and cut to size. */
  text?: string
  bead?: { id: string; status: BeadStatus }
  freshness?: FreshnessStatus
  withholding?: Withholding
}

export type ExclusionReason =
  | 'budget_exceeded'
  | 'low_relevance'
  | 'matched_by_path_only'
  | 'unsafe_to_emit'
  | 'bead_not_usable'
  | 'stale_or_unsafe_evidence_suppressed'

/** An item that was left out. */
export interface Exclusion {
  item: Item
  reason: ExclusionReason
  detail: string
}

/** A reader does best to see each file once before more of any, unless those lines are this sure to be needed. */
const SURE_NEED = 0.9
const FURTHER_LINES_POINTS = -3
/** Of two that are as likely, the shorter comes first. */
const SIZE_POINTS = 0.7
const EXAMPLE_POINTS = -10

/**
 * `first` is the file's most needed item, which scores as the file does. Scores are in log-odds, so further lines that
 * are half as likely to be needed lose ln 2 more.
 */
export function itemOf(run: Run, first: Run = run): Item {
  const { file, range, offers } = run
  const lead = leadOf(run)
  if (!range) return lead.definitions.length > 0 ? { ...pathItem(file), outline: lead.definitions } : pathItem(file)
  const singled = offers.find(isSingledOut)
  const changes = file.diff && changedLinesIn(file, range)
  const definitions = unique([singled ?? lead, ...offers].flatMap((offer) => offer.definitions))
  // A class that is shown with its members needs no list of them.
  const owner = definitions.find((each) => each.kind === 'container' && contains(each, range) && contains(range, each))
  const main = owner ?? definitions.find(({ kind }) => kind === 'test' && file.role === 'test') ?? definitions[0]
  const ratio = Math.max(0.001, Math.min(1, lead.need / leadOf(first).need || 1))
  const sizeRatio = file.lines.size(range) / file.lines.size(first.range ?? range)
  const further = {
    signal: 'lines_in_file',
    points: FURTHER_LINES_POINTS + Math.log(ratio) - SIZE_POINTS * Math.log(sizeRatio),
    via: () => `these lines are ${Math.ceil(100 * ratio)}% as likely to be needed as the file's best`,
  }
  const isExample = offers.every(({ origin }) => origin === 'example')
  const last = { signal: 'only_an_example', points: EXAMPLE_POINTS, via: () => 'is read once the code is' }
  const typed = main?.kind === 'section' && isNotebook(file.path) ? undefined : main
  return {
    type: file.role === 'doc' ? 'doc_section' : nodeTypeOf(typed),
    path: file.path,
    title: fileNameOf(file.path),
    definitions: owner ? [owner] : definitions,
    range,
    partOf: definitions.findLast(
      ({ firstLine, lastLine }) => firstLine < range.firstLine && range.firstLine <= lastLine,
    ),
    changes,
    bytes: file.lines.size(range),
    extraBytes: lineBytes(changes?.removed),
    probability: file.probability,
    reasons: [...file.reasons, ...(isExample ? [last] : run === first || lead.need >= SURE_NEED ? [] : [further])],
    explanation: [(singled ?? lead).explain(), moveOf(file)].flat().join('; '),
  }
}

const moveOf = ({ diff }: Candidate): string | [] =>
  diff?.movedFrom ? `it was moved from ${diff.movedFrom}` : diff?.movedTo ? `it was moved to ${diff.movedTo}` : []

/** An item for a file whose lines cannot be, must not be, or have not been pointed to. */
export function pathItem(file: Candidate): Item {
  const { path, withholding, probability } = file
  // The words behind a score would tell what a withheld file holds.
  const reasons = withholding
    ? [{ signal: 'withheld', points: file.score, via: () => 'matches the request' }]
    : file.reasons
  const caveat = withholding ? 'its content is withheld' : hasLines(file) || file.diff?.movedTo ? [] : whyPathOnly(file)
  const explanation = [explainFile(reasons), caveat, moveOf(file)].flat().join('; ')
  const title = fileNameOf(path)
  return { type: 'file_region', path, title, bytes: 0, probability, reasons, explanation, withholding }
}

/** `didNotFit` says that it was worth its bytes. */
export function fileExclusion(file: Candidate, didNotFit: boolean, item = pathItem(file)): Exclusion {
  const barred = whyBarred(file)
  const reason = barred ?? (didNotFit ? 'budget_exceeded' : 'low_relevance')
  const details: Partial<Record<ExclusionReason, string>> = {
    low_relevance: barred ? 'it matches the request too weakly' : 'it is too unlikely to be worth its bytes',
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
  if (kind === 'missing') return 'it is deleted'
  return kind === 'text' ? 'it is empty' : `it is ${kind}`
}
