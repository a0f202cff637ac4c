import type { LineRange } from '../base/lines.js'
import type { BeadStatus } from '../beads/ledger.js'
import type { FreshnessStatus } from '../evidence/catalog.js'
import type { NodeType } from '../graph/nodes.js'
import type { Withholding } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import type { Reason } from '../rank/reasons.js'
import { type ChangedLines, lineBytes } from './changed-lines.js'

/** Something to read: lines of a file, a file by its path alone, a bead, or a piece of evidence. */
export interface Item {
  type: NodeType
  path: string
  title: string
  range?: LineRange
  /** The definition that its lines start in the middle of. */
  partOf?: Definition | undefined
  /** The import lines of its file. */
  imports?: Array<{ line: number; text: string }>
  changes?: ChangedLines | undefined
  /** The size of its lines or, without lines, of its summary and text. */
  bytes: number
  /** How likely the task is to need its file. */
  chance: number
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

/** What is printed with its excerpt, beside its own lines. */
export const extraBytes = ({ imports, changes }: Item): number => lineBytes(imports) + lineBytes(changes?.removed)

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
