import type { MapRequest, SymbolRequest, SymbolsRequest } from './lookups/request.js'
import type { Correction, Lesson } from './schemas/guidance.js'
import type { MapReport, SymbolReport, SymbolReports } from './schemas/lookups.js'
import type { Preview } from './schemas/preview.js'
import type { PreviewRequest } from './task/request.js'

/** A workspace that answers requests. Every answer is redacted, and none comes from an outdated file. */
export interface Workspace {
  /** The real, absolute path. */
  readonly root: string
  /** The bundle for a task, as `ctx context-preview --format json` prints it. */
  preview(request: PreviewRequest): Promise<Preview>
  /** Where a name is defined and who uses it, as `ctx symbol --format json` prints it. */
  symbol(request: SymbolRequest): Promise<SymbolReport>
  /** The same for several names, which share the budget. */
  symbols(request: SymbolsRequest): Promise<SymbolReports>
  /** A first look at the workspace or a folder, as `ctx map --format json` prints it. */
  map(request?: MapRequest): Promise<MapReport>
  /** The lessons that have graduated. */
  rules(): Promise<Lesson[]>
  /** All lessons, graduated or not. */
  lessons(): Promise<Lesson[]>
  /** The best five rules for a task, as Markdown for a model; '' when there are none. */
  inject(task?: string): Promise<string>
  /** Notes a correction. This is the only method that can write, and it does so only with `apply: true`. */
  correct(text: string, options?: CorrectOptions): Promise<Correction>
  /** A view of the whole workspace that holds one domain's lessons. An empty domain throws. */
  scope(domain: string): ScopedWorkspace
}

/** Its lessons are those of `domain`, and its corrections are tagged with it. Scopes do not intersect. */
export interface ScopedWorkspace extends Workspace {
  readonly domain: string
}

export interface CorrectOptions {
  /** The default is `GENERAL`. */
  category?: string
  apply?: boolean
  /** The date of a new lesson. The default is the clock's. */
  now?: string | Date
}
