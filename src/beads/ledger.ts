import { groupBy, lazy, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { isListed, type Settings } from '../workspace/settings/settings.js'
import { type Actionability, BLOCKING_TYPES, Readiness } from './actionability.js'
import type { Bead } from './bead.js'
import { findCycles } from './cycles.js'
import { diagnose, stalenessOf } from './diagnostics.js'
import { type BeadsFile, readBeadsFile } from './export-file.js'
import { childrenOf, parseRecords, type Records } from './records.js'
import { type Resolution, resolveShortId } from './resolve.js'

export { type Actionability, BEAD_STATUSES, type BeadStatus, BLOCKING_TYPES } from './actionability.js'
export type { Bead, Dependency } from './bead.js'

export type Relation = 'parent' | 'child' | 'blocker' | 'dependent' | 'sibling' | 'related'

interface Parse {
  bytes: Buffer
  records: Records
  readiness: Readiness
}

/** A server asks again and again, and comparing bytes is far cheaper than parsing them. */
let lastParse: Parse | undefined

/** The workspace's beads as of `now`. A missing or broken export gives an empty ledger whose `state` says why. */
export function loadLedger(root: string, now: number, settings?: Settings): Ledger {
  let file = readBeadsFile(root)
  if (file.state === 'loaded' && settings && isListed(settings, file.path)) {
    const problem = `${file.path} is listed in "sensitivePaths" or "excludes"`
    file = { ...file, state: 'unreadable', problem, action: 'Take it off that list to use beads.' }
  }
  const bytes = file.state === 'loaded' ? file.bytes : Buffer.alloc(0)
  if (!lastParse?.bytes.equals(bytes)) {
    const records = parseRecords(bytes)
    lastParse = { bytes, records, readiness: new Readiness(records) }
  }
  return new Ledger(file, lastParse, now)
}

export class Ledger {
  readonly state: BeadsFile['state']
  /** For display, and never absolute. It starts with `..` or `$` when the export lies outside the root. */
  readonly path: string
  readonly exportCommand: string
  readonly beads: readonly Bead[]
  /** Set when the export may lag behind the tracker's database. */
  readonly staleness: Diagnostic | undefined
  /** That, bad lines, conflict markers, or why the file is unreadable. Having no export is not a fault by itself. */
  readonly diagnostics: Diagnostic[]
  /** The lines on which the first merge conflicts start. */
  readonly conflictLines: number[]
  /** All bad lines and merge conflicts, listed or not. */
  readonly faultCount: number
  readonly #folderPath: string | undefined
  readonly #records: Records
  readonly #readiness: Readiness
  readonly #now: number
  readonly #childrenById = lazy(() => groupBy(this.beads, parentById))

  constructor(file: BeadsFile, { records, readiness }: Parse, now: number) {
    this.state = file.state
    this.path = file.path
    this.exportCommand = file.exportCommand
    this.beads = records.beads
    this.staleness = stalenessOf(file, now)
    this.diagnostics = [...(this.staleness ? [this.staleness] : []), ...diagnose(file, records)]
    this.conflictLines = records.faults.filter((fault) => fault.kind === 'conflict').map((fault) => fault.line)
    this.faultCount = records.faultCount
    this.#folderPath = file.folderPath
    this.#records = records
    this.#readiness = readiness
    this.#now = now
  }

  get(id: string): Bead | undefined {
    return this.#records.byId.get(id)
  }

  /** Whether a path from the root is the export, or lies in this or another tracker's folder. */
  isTrackerFile(path: string): boolean {
    return path === this.path || /(^|\/)\.beads\//.test(path) || path.startsWith(`${this.#folderPath ?? ''}/`)
  }

  resolve(idOrShortId: string): Resolution {
    const bead = this.get(idOrShortId)
    return bead ? { bead } : resolveShortId(idOrShortId, this.beads)
  }

  actionability(bead: Bead): Actionability {
    return this.#readiness.of(bead, this.#now)
  }

  /** Direct children, deleted ones included. A bead `x.1` that names no parent is a child of `x`. */
  children(bead: Bead): Bead[] {
    const children = unique([...childrenOf(this.#records, bead.id), ...(this.#childrenById().get(bead.id) ?? [])])
    return children.filter((child) => child !== bead)
  }

  /** The child that carries a bead's work now: one in progress, or else the most urgent that is ready. */
  workingChild(bead: Bead): Bead | undefined {
    const withStatus = (status: Actionability['status']): Bead[] =>
      this.children(bead)
        .filter((child) => this.actionability(child).status === status)
        .sort((a, b) => a.priority - b.priority)
    return [
      ...withStatus('claimed_in_progress'),
      ...withStatus('stalled_reopen_candidate'),
      ...withStatus('actionable_open'),
    ][0]
  }

  /** Each bead next to this one, once, under its closest relation and in that order. Deleted beads are left out. */
  neighbours(bead: Bead): { bead: Bead; relation: Relation }[] {
    const incoming = this.#records.incoming.get(bead.id) ?? []
    const targets = (wanted: (type: string) => boolean): Bead[] =>
      bead.dependencies.flatMap(({ type, dependsOnId }) => (wanted(type) && this.get(dependsOnId)) || [])
    const parents = unique([
      ...targets((type) => type === 'parent-child'),
      ...[this.get(parentById(bead))].flatMap((parent) => parent ?? []),
    ])
    const groups: [Relation, Bead[]][] = [
      ['parent', parents],
      ['child', this.children(bead)],
      ['blocker', targets((type) => BLOCKING_TYPES.has(type))],
      ['dependent', incoming.filter(({ type }) => BLOCKING_TYPES.has(type)).map(({ from }) => from)],
      ['related', [...targets(() => true), ...incoming.map(({ from }) => from)]],
      ['sibling', parents.flatMap((parent) => this.children(parent))],
    ]
    const relations = new Map<Bead, Relation>()
    for (const [relation, others] of groups) {
      for (const other of others) {
        if (other !== bead && other.status !== 'tombstone' && !relations.has(other)) relations.set(other, relation)
      }
    }
    return [...relations].map(([other, relation]) => ({ bead: other, relation }))
  }

  /** Unfinished beads that wait for each other, as ids in order: each depends on the next, the last on the first. */
  cycles(): string[][] {
    const edges = this.beads
      .filter(isUnfinished)
      .map((bead): [string, string[]] => [
        bead.id,
        bead.dependencies.filter(({ type }) => affectsReadiness(type)).map(({ dependsOnId }) => dependsOnId),
      ])
    return findCycles(new Map(edges))
  }

  /** Edges of any type to an id that is not in the file. An `external:` target is not expected there. */
  danglingDependencies(): { bead: Bead; dependsOnId: string; type: string }[] {
    return this.beads.flatMap((bead) =>
      bead.dependencies
        .filter(
          ({ dependsOnId }) =>
            bead.status !== 'tombstone' && !this.get(dependsOnId) && !dependsOnId.startsWith('external:'),
        )
        .map(({ dependsOnId, type }) => ({ bead, dependsOnId, type })),
    )
  }
}

const isUnfinished = (bead: Bead): boolean => bead.status !== 'closed' && bead.status !== 'tombstone'

const affectsReadiness = (type: string): boolean => type === 'parent-child' || BLOCKING_TYPES.has(type)

/** The parent that a dotted id implies, or '' when it has none or an edge names one. */
function parentById(bead: Bead): string {
  const dot = bead.id.lastIndexOf('.')
  const isImplied =
    dot > 0 && /^\d+$/.test(bead.id.slice(dot + 1)) && !bead.dependencies.some(({ type }) => type === 'parent-child')
  return isImplied ? bead.id.slice(0, dot) : ''
}
