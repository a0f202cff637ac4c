import type { Bead } from '../../beads/ledger.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import type { ChildArtifacts, QualityResult } from '../../schemas/closeout-gate.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import type { Contract } from './contract.js'

/** All that the checks judge. */
export interface Subject {
  snapshot: Snapshot
  graph: WorkspaceGraph
  contract: Contract
  /** Undefined when the Beads file gives no beads to look it up in. */
  epic: Bead | undefined
  gateBead: Bead | undefined
  /** With their lists of paths in full. */
  children: ChildArtifacts[]
  /** The children and all beads below them, without deleted ones and the gate bead. */
  members: Bead[]
  results: QualityResult[]
}

/** A check passes when it finds no faults. */
export interface Outcome {
  faults: string[]
  /** What a passing check has seen. */
  seen: string[]
  /** What to do about the faults. */
  action: string
}

export type Checker = (subject: Subject) => Outcome | Promise<Outcome>
