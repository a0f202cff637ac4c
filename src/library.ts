import type { Stats } from 'node:fs'
import { isFinished } from './beads/actionability.js'
import { beadIdsIn, mayNameLiveBead } from './beads/ids.js'
import { type Bead, loadLedger, loadLiveLedger } from './beads/ledger.js'
import type { DoctorOptions } from './checks/doctor/doctor.js'
import type { GateRequest } from './checks/gate/gate.js'
import type { GraphOptions } from './checks/graph/report.js'
import type { VerifyOptions } from './checks/verify.js'
import type { ConnectRequest } from './connect/connect.js'
import type { GuidanceRequests } from './guidance/requests.js'
import { startParser } from './languages/names/parser.js'
import {
  checkMapRequest,
  checkSymbolRequest,
  checkSymbolsRequest,
  type MapRequest,
  type SymbolRequest,
  type SymbolsRequest,
} from './lookups/request.js'
import { uncommittedLooseEnds } from './preview/loose-ends.js'
import { buildPreview, type PreviewOptions } from './preview/preview.js'
import type { Connection, DoctorReport, GraphReport, Runpack, Verification } from './schemas/checks.js'
import type { CloseoutGate } from './schemas/closeout-gate.js'
import type { MapReport, SymbolReport, SymbolReports } from './schemas/lookups.js'
import type { LooseEnd, Preview } from './schemas/preview.js'
import { checkRequest, type PreviewRequest } from './task/request.js'
import { WorkspaceMemory } from './workspace/memory/memory.js'
import { gitTopLevel, resolveRoot } from './workspace/root.js'
import { loadSettings } from './workspace/settings/settings.js'
import { type Snapshot, type SnapshotOptions, takeSnapshot } from './workspace/snapshot.js'

/** A workspace for a program, which may make many requests. It keeps what it has read, and checks it before each use. */
export const openForProgram = (root: string | undefined): OpenWorkspace =>
  new OpenWorkspace(root, (real) => ({ memory: new WorkspaceMemory(real, false) }))

/** The same, where many requests are certain. */
export const openForServer = (root: string | undefined): OpenWorkspace =>
  new OpenWorkspace(root, (real) => ({ memory: new WorkspaceMemory(real, true) }))

/** A workspace for one command. It remembers nothing, and leaves out the file that stdout is redirected to. */
export const openForCommand = (root: string | undefined, stdout: Stats | undefined): OpenWorkspace =>
  new OpenWorkspace(root, () => ({ stdout }))

/** All that commands, the hook and the server can ask. */
export class OpenWorkspace {
  readonly root: string
  readonly #options: SnapshotOptions

  constructor(root: string | undefined, optionsFor: (root: string) => SnapshotOptions) {
    this.root = resolveRoot(root)
    this.#options = optionsFor(this.root)
  }

  async preview(request: PreviewRequest, options?: PreviewOptions): Promise<Preview> {
    checkRequest(request)
    // A task in words needs no parser, and any step that does starts it.
    const parses = Boolean(request.changedSince || request.failingCommand)
    return this.#answer(async () => buildPreview(request, await this.snapshot(true, parses), options))
  }

  /** Gets ready for the first request. It stops rehearsing once `isAsked` tells of one. */
  async warmUp(isAsked: () => boolean): Promise<void> {
    // Without git, this may be any folder, and far too large to read unasked.
    if (!gitTopLevel(this.root)) return
    const { warmUp } = await import('./preview/warm-up.js')
    const rehearse = (query: string) => this.preview({ query, excerpts: true }, { withoutHashes: true })
    await warmUp(await this.snapshot(true, false), rehearse, isAsked)
  }

  /** The ids of the workspace's beads that a text names, unfinished ones first. */
  async beadsNamedIn(text: string): Promise<string[]> {
    const settings = await loadSettings(this.root)
    const exported = loadLedger(this.root, Date.now(), settings)
    const ledger = mayNameLiveBead(text, exported) ? await loadLiveLedger(this.root, Date.now(), settings) : exported
    const isDone = (id: string): number => Number(isFinished(ledger.get(id) as Bead))
    return beadIdsIn(text, ledger).sort((a, b) => isDone(a) - isDone(b))
  }

  async uncommittedLooseEnds(): Promise<LooseEnd[]> {
    return this.#answer(async () => uncommittedLooseEnds(await this.snapshot(false, false)))
  }

  async symbol(request: SymbolRequest): Promise<SymbolReport> {
    checkSymbolRequest(request)
    const { name, ...rest } = request
    return (await this.symbols({ ...rest, names: [name] })).results[0] as SymbolReport
  }

  async symbols(request: SymbolsRequest): Promise<SymbolReports> {
    checkSymbolsRequest(request)
    const { buildSymbolReports } = await import('./lookups/symbol.js')
    return { results: await this.#answer(async () => buildSymbolReports(request, await this.snapshot(false))) }
  }

  async map(request: MapRequest = {}): Promise<MapReport> {
    checkMapRequest(request)
    const { buildMap } = await import('./lookups/map.js')
    return this.#answer(async () => buildMap(request, await this.snapshot(false)))
  }

  async connect(request: ConnectRequest): Promise<Connection> {
    return (await import('./connect/connect.js')).connect(this.root, request)
  }

  async doctor(options: DoctorOptions = {}): Promise<DoctorReport> {
    return this.#answer(async () => (await import('./checks/doctor/doctor.js')).runDoctor(this, options))
  }

  async runpack(options: Pick<DoctorOptions, 'now'> = {}): Promise<Runpack> {
    return this.#answer(async () => (await import('./checks/doctor/doctor.js')).buildRunpack(this, options))
  }

  async guidance(): Promise<GuidanceRequests> {
    return new (await import('./guidance/requests.js')).GuidanceRequests(this.root)
  }

  /** `capture` is the text of a preview in JSON. */
  async verify(capture: string, options: VerifyOptions): Promise<Verification> {
    const { verifyCapture } = await import('./checks/verify.js')
    return verifyCapture(capture, await this.snapshot(false), options)
  }

  async closeoutGate(request: GateRequest): Promise<CloseoutGate> {
    const { runGate } = await import('./checks/gate/gate.js')
    return runGate(request, await this.snapshot(false))
  }

  async graph(options: GraphOptions = {}): Promise<GraphReport> {
    return (await import('./checks/graph/report.js')).buildGraphReport(await this.snapshot(), options)
  }

  /** The parser starts while git lists the files, so that every later step can parse without waiting. */
  async snapshot(eagerHistory = true, parses = true): Promise<Snapshot> {
    const [snapshot] = await Promise.all([
      takeSnapshot(this.root, { ...this.#options, eagerHistory }),
      parses && startParser(),
    ])
    return snapshot
  }

  #answer<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    return this.#options.memory?.during(request) ?? request()
  }
}
