import type { Stats } from 'node:fs'
import type { DoctorReport, Runpack } from './output/schemas/doctor.js'
import type { Preview } from './output/schemas/preview.js'
import type { DoctorOptions } from './posture/doctor.js'
import { buildPreview } from './preview/preview.js'
import { checkRequest, type PreviewRequest } from './preview/request.js'
import { resolveRoot } from './workspace/root.js'
import { type Snapshot, type SnapshotOptions, takeSnapshot, WorkspaceMemory } from './workspace/snapshot.js'

/** A workspace that answers requests. It never writes, and never answers from an outdated file. */
export interface Workspace {
  /** The real, absolute path. */
  readonly root: string
  preview(request: PreviewRequest): Promise<Preview>
}

/** `root` defaults to the git top level above the current folder, else the current folder. */
export function openWorkspace(root?: string): Workspace {
  return new OpenWorkspace(root, { memory: new WorkspaceMemory() })
}

/** A workspace for one command. It remembers nothing, and leaves out the file that stdout is redirected to. */
export function openForCommand(root: string | undefined, stdout: Stats | undefined): OpenWorkspace {
  return new OpenWorkspace(root, { stdout })
}

export class OpenWorkspace implements Workspace {
  readonly root: string
  readonly #options: SnapshotOptions

  constructor(root: string | undefined, options: SnapshotOptions) {
    this.root = resolveRoot(root)
    this.#options = options
  }

  async preview(request: PreviewRequest): Promise<Preview> {
    checkRequest(request)
    return buildPreview(request, await this.snapshot())
  }

  async doctor(options: DoctorOptions = {}): Promise<DoctorReport> {
    return (await import('./posture/doctor.js')).runDoctor(this, options)
  }

  async runpack(options: Pick<DoctorOptions, 'now'> = {}): Promise<Runpack> {
    return (await import('./posture/doctor.js')).buildRunpack(this, options)
  }

  snapshot(): Promise<Snapshot> {
    return takeSnapshot(this.root, { ...this.#options, eagerHistory: true })
  }
}
