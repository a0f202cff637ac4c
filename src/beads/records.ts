import { append } from '../base/collections.js'
import { readJsonl } from '../base/jsonl.js'
import { Bead, textOf } from './bead.js'

/** Everything in an export that does not depend on the time of asking. */
export interface Records {
  /** In the order of each id's first line. */
  beads: readonly Bead[]
  byId: ReadonlyMap<string, Bead>
  /** The edges that point at each id. */
  incoming: ReadonlyMap<string, readonly { from: Bead; type: string }[]>
  /** The ids found on both sides of a merge conflict. */
  conflicted: ReadonlySet<string>
  /** The first faults, and how many there are in all. */
  faults: readonly Fault[]
  faultCount: number
}

interface Fault {
  kind: 'malformed' | 'conflict'
  line: number
  problem: string
}

/** Of each kind, so that many bad lines cannot hide a conflict. */
const MAX_FAULTS = 10

export function parseRecords(file: Buffer): Records {
  const byId = new Map<string, Bead>()
  const sides = { ours: new Set<string>(), theirs: new Set<string>() }
  const faults: Fault[] = []
  const counts = { malformed: 0, conflict: 0 }
  const report = (fault: Fault): void => {
    if (counts[fault.kind]++ < MAX_FAULTS) faults.push(fault)
  }
  for (const entry of readJsonl(file)) {
    if (entry.kind !== 'record') {
      report(entry)
      continue
    }
    const { value, line, side, start, end } = entry
    const id = textOf(value.id)
    // Memories may be sensitive, and are never beads.
    if ((textOf(value._type)?.toLowerCase() ?? 'issue') !== 'issue' || side === 'base') continue
    if (id === undefined) {
      if (!('_schema' in value)) report({ kind: 'malformed', line, problem: 'has no "id" string' })
      continue
    }
    if (side) sides[side].add(id)
    const bead = new Bead(id, line, value, { file, start, end })
    const earlier = byId.get(id)
    if (!earlier || (bead.updatedAt ?? 0) >= (earlier.updatedAt ?? 0)) byId.set(id, bead)
  }
  const beads = [...byId.values()]
  const incoming = new Map<string, { from: Bead; type: string }[]>()
  for (const from of beads) {
    for (const { dependsOnId, type } of from.dependencies) append(incoming, dependsOnId, { from, type })
  }
  const conflicted = new Set([...sides.ours].filter((id) => sides.theirs.has(id)))
  return { beads, byId, incoming, conflicted, faults, faultCount: counts.malformed + counts.conflict }
}

/** The beads that name `id` as their parent. */
export const childrenOf = (records: Records, id: string): Bead[] =>
  (records.incoming.get(id) ?? []).filter((edge) => edge.type === 'parent-child').map((edge) => edge.from)
