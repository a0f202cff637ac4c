import { groupBy, lazy, unique, uniqueBy } from '../base/collections.js'
import { type Diagnostic, malformedLine } from '../base/diagnostics.js'
import { plural } from '../base/phrases.js'
import { type LiveBeads, readLiveBeads } from '../workspace/bd.js'
import { isListed, type Settings } from '../workspace/settings/settings.js'
import { type Actionability, BLOCKING_TYPES, isFinished, readinessOf } from './actionability.js'
import { type Bead, childrenOf, parseRecords, type Records } from './bead.js'
import { findCycles } from './cycles.js'
import { type BeadsFile, readBeadsFile } from './export-file.js'
import { type Resolution, resolveShortId } from './ids.js'
import { doltFiles } from './tracker.js'

export { type Actionability, BEAD_STATUSES, type BeadStatus, BLOCKING_TYPES } from './actionability.js'
export type { Bead, Dependency } from './bead.js'

type Relation = 'parent' | 'child' | 'blocker' | 'dependent' | 'sibling' | 'related'

/** A server asks again and again, and comparing bytes is far cheaper than parsing them. */
let lastParse: { bytes: Buffer; records: Records } | undefined

function recordsIn(file: BeadsFile): Records {
  const bytes = file.state === 'loaded' ? file.bytes : Buffer.alloc(0)
  if (!lastParse?.bytes.equals(bytes)) lastParse = { bytes, records: parseRecords(bytes) }
  return lastParse.records
}

/** The workspace's beads as of `now`. A missing or broken export gives an empty ledger whose `state` says why. */
export function loadLedger(root: string, now: number, settings?: Settings): Ledger {
  const file = readBeadsFile(root)
  if (file.state !== 'loaded' || !settings || !isListed(settings, file.path)) return new Ledger(file, now)
  const problem = `${file.path} is listed in "sensitivePaths" or "excludes"`
  return new Ledger({ ...file, state: 'unreadable', problem, action: 'Take it off that list to use beads.' }, now)
}

/** The same, but read from the tracker's database where `bd` can do that without a write. */
export async function loadLiveLedger(root: string, now: number, settings: Settings): Promise<Ledger> {
  const exported = loadLedger(root, now, settings)
  const { embedded, path } = exported.saved
  const isWanted = embedded && settings.liveBeads && ![path, embedded.path].some((each) => isListed(settings, each))
  const live = isWanted && (await readLiveBeads(embedded.folder, doltFiles(embedded.folder), root))
  return live ? new Ledger(exported.saved, now, live) : exported
}

/** The export is parsed only when a bead or a fault is first asked for. */
export class Ledger {
  readonly state: BeadsFile['state']
  /** For display, and never absolute. It starts with `..` or `$` when the export lies outside the root. */
  readonly path: string
  readonly exportCommand: string
  /** Where the beads were read, if anywhere. */
  readonly source: 'bd' | 'export' | null
  /** Set when the export may lag behind the tracker's database. */
  readonly staleness: Diagnostic | undefined
  readonly file: BeadsFile
  readonly #records = lazy(() => recordsIn(this.file))
  readonly #readiness = lazy(() => readinessOf(this.#records(), this.now))
  readonly #childrenById = lazy(() => groupBy(this.beads, parentById))

  constructor(
    /** The export, whether or not the beads come from it. */
    readonly saved: BeadsFile,
    private readonly now: number,
    private readonly live?: LiveBeads,
  ) {
    const asLive = { state: 'loaded', path: saved.embedded?.path ?? '', exportedAt: now, lastWrite: undefined } as const
    const file: BeadsFile = live?.bytes ? { ...saved, ...asLive, bytes: live.bytes } : saved
    this.file = file
    this.source = file !== saved ? 'bd' : file.state === 'loaded' ? 'export' : null
    this.state = file.state
    this.path = file.path
    this.exportCommand = file.exportCommand
    this.staleness = stalenessOf(file, now)
  }

  get beads(): readonly Bead[] {
    return this.#records().beads
  }

  /** Staleness, bad lines, conflict markers, or why the file is unreadable. Having no export is not a fault by itself. */
  get diagnostics(): Diagnostic[] {
    const failure = this.live?.failure && {
      reason: 'live_beads_unavailable' as const,
      message: `\`bd --readonly export\` failed, so only the export could be read: ${this.live.failure}`,
      action: 'Run it to see what is wrong, or set "liveBeads" to false in the settings.',
    }
    return [failure || [], this.staleness ?? [], diagnose(this.file, this.#records())].flat()
  }

  /** The bead's line in the export, if that is what was read. */
  lineOf({ line }: Bead): number | undefined {
    return this.source === 'export' ? line : undefined
  }

  /** The lines on which the first merge conflicts start. */
  get conflictLines(): number[] {
    return this.#records().faults.flatMap(({ kind, line }) => (kind === 'conflict' ? line : []))
  }

  /** All bad lines and merge conflicts, listed or not. */
  get faultCount(): number {
    return this.#records().faultCount
  }

  get(id: string): Bead | undefined {
    return this.#records().byId.get(id)
  }

  /** Whether a path from the root is the export, or lies in this or another tracker's folder. */
  isTrackerFile(path: string): boolean {
    return path === this.saved.path || /(^|\/)\.beads\//.test(path) || path.startsWith(`${this.file.folderPath ?? ''}/`)
  }

  resolve(idOrShortId: string): Resolution {
    const bead = this.get(idOrShortId)
    return bead ? { bead } : resolveShortId(idOrShortId, this.beads)
  }

  actionability(bead: Bead): Actionability {
    return this.#readiness()(bead)
  }

  /** Direct children, deleted ones included. A bead `x.1` that names no parent is a child of `x`. */
  children(bead: Bead): Bead[] {
    const children = unique([...childrenOf(this.#records(), bead.id), ...(this.#childrenById().get(bead.id) ?? [])])
    return children.filter((child) => child !== bead)
  }

  /** The child that carries a bead's work now: one in progress, or else the most urgent that is ready. */
  workingChild(bead: Bead): Bead | undefined {
    const children = this.children(bead).sort((a, b) => a.priority - b.priority)
    const statuses = ['claimed_in_progress', 'stalled_reopen_candidate', 'actionable_open']
    return statuses.flatMap((status) => children.filter((child) => this.actionability(child).status === status))[0]
  }

  /** Each bead next to this one, once, under its closest relation and in that order. Deleted beads are left out. */
  neighbours(bead: Bead): { bead: Bead; relation: Relation }[] {
    const incoming = this.#records().incoming.get(bead.id) ?? []
    const targets = (wanted: (type: string) => boolean): Bead[] =>
      bead.dependencies.flatMap(({ type, dependsOnId }) => (wanted(type) && this.get(dependsOnId)) || [])
    const parents = unique(targets((type) => type === 'parent-child').concat(this.get(parentById(bead)) ?? []))
    const groups: [Relation, Bead[]][] = [
      ['parent', parents],
      ['child', this.children(bead)],
      ['blocker', targets((type) => BLOCKING_TYPES.has(type))],
      ['dependent', incoming.filter(({ type }) => BLOCKING_TYPES.has(type)).map(({ from }) => from)],
      ['related', [...targets(() => true), ...incoming.map(({ from }) => from)]],
      ['sibling', parents.flatMap((parent) => this.children(parent))],
    ]
    const all = groups.flatMap(([relation, others]) => others.map((other) => ({ bead: other, relation })))
    return uniqueBy(all, (each) => each.bead).filter((each) => each.bead !== bead && each.bead.status !== 'tombstone')
  }

  /** Unfinished beads that wait for each other, as ids in order: each depends on the next, the last on the first. */
  cycles(): string[][] {
    const awaited = ({ dependencies }: Bead): string[] =>
      dependencies.flatMap(({ type, dependsOnId }) => (affectsReadiness(type) ? dependsOnId : []))
    return findCycles(new Map(this.beads.filter((bead) => !isFinished(bead)).map((bead) => [bead.id, awaited(bead)])))
  }

  /** Edges of any type to an id that is not in the file. An `external:` target is not expected there. */
  danglingDependencies(): { bead: Bead; dependsOnId: string; type: string }[] {
    return this.beads
      .filter(({ status }) => status !== 'tombstone')
      .flatMap((bead) => bead.dependencies.map(({ dependsOnId, type }) => ({ bead, dependsOnId, type })))
      .filter(({ dependsOnId }) => !this.get(dependsOnId) && !dependsOnId.startsWith('external:'))
  }
}

const affectsReadiness = (type: string): boolean => type === 'parent-child' || BLOCKING_TYPES.has(type)

/** The parent that a dotted id implies, or '' when it has none or an edge names one. */
export function parentById(bead: Bead): string {
  const dot = bead.id.lastIndexOf('.')
  const isImplied =
    dot > 0 && /^\d+$/.test(bead.id.slice(dot + 1)) && !bead.dependencies.some(({ type }) => type === 'parent-child')
  return isImplied ? bead.id.slice(0, dot) : ''
}

const UNITS_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }

/** `bd` exports only when asked to, so the file is compared with the database or, for a server, with the clock. */
export function stalenessOf(file: BeadsFile, now: number): Diagnostic | undefined {
  if (file.state !== 'loaded' || file.lastWrite === undefined) return undefined
  const { path, exportedAt, lastWrite, exportCommand } = file
  const lag = lastWrite === 'on_server' ? now - exportedAt : lastWrite.at - exportedAt
  if (lastWrite === 'on_server' ? lag < UNITS_MS.day : lag <= 0) return undefined
  const [unit, unitMs] = Object.entries(UNITS_MS).find(([, ms]) => lag >= ms) ?? []
  const age = unit && unitMs ? plural(Math.floor(lag / unitMs), unit) : 'less than a second'
  const cause =
    lastWrite === 'on_server'
      ? `may be stale: it is ${age} old, and the beads live on a Dolt server`
      : lastWrite.isExact
        ? `is stale: the Dolt database was written ${age} after it`
        : `may be stale: the Dolt database was in use ${age} after it`
  const action = `Before you trust a bead's status, export the beads: ${exportCommand}`
  return { reason: 'beads_export_stale', source_path: path, message: `${path} ${cause}.`, action }
}

function diagnose(file: BeadsFile, { faults, faultCount }: Records): Diagnostic[] {
  const source_path = file.path
  if (file.state === 'unreadable') {
    const { problem, action } = file
    return [{ reason: 'semantic_graph_unreadable_inputs', source_path, message: `${problem}.`, action }]
  }
  const actions = {
    malformed: `Repair the line, or write the file again with: ${file.exportCommand}`,
    conflict: 'Resolve the merge conflict. Until then, beads on both sides of it are not offered as work.',
  }
  const listed = faults.map((fault) => malformedLine(file.path, fault, actions[fault.kind]))
  if (faultCount === faults.length) return listed
  const message = `Further bad lines in ${file.path}: ${faultCount - faults.length}.`
  return [...listed, { reason: 'semantic_graph_malformed_inputs', source_path, message, action: actions.malformed }]
}

/** Why a ledger that is not loaded has no beads. */
export function whyNoBeads(ledger: Ledger): Pick<Diagnostic, 'message' | 'action'> {
  if (ledger.state === 'absent') return { message: 'This workspace has no Beads.', action: 'Set BEADS_DIR or --root.' }
  const message = `The tracker has no export at ${ledger.path}.`
  return ledger.diagnostics[0] ?? { message, action: `Export the beads: ${ledger.exportCommand}` }
}
