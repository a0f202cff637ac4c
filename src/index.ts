// What other programs may import.
import { checkDomain } from './guidance/lessons.js'
import { type OpenWorkspace, openForProgram } from './library.js'
import type { MapRequest, SymbolRequest, SymbolsRequest } from './lookups/request.js'
import type { Correction, Lesson } from './schemas/guidance.js'
import type { MapReport, SymbolReport, SymbolReports } from './schemas/lookups.js'
import type { Preview } from './schemas/preview.js'
import { type PreviewRequest, resolveNow } from './task/request.js'

export { CtxError } from './base/errors.js'
export type { MapRequest, SymbolRequest, SymbolsRequest } from './lookups/request.js'
export { renderPrompt } from './output/prompt.js'
export type { Correction, Lesson } from './schemas/guidance.js'
export type { MapReport, SymbolReport, SymbolReports } from './schemas/lookups.js'
export type { LooseEnd, Pattern, Preview, PreviewItem, Rule } from './schemas/preview.js'
export type { PreviewRequest } from './task/request.js'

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

/** `root` defaults to the git top level above the current folder, else the current folder. */
export function openWorkspace(root?: string): Workspace {
  return viewOf(openForProgram(root), undefined)
}

/** What a program sees of a workspace. A scoped view is the same, with its domain in every request. */
function viewOf(workspace: OpenWorkspace, scope: string | undefined): Workspace {
  const list = async (all: boolean): Promise<Lesson[]> =>
    (await (await workspace.guidance()).listRules({ scope, all })).rules
  return {
    root: workspace.root,
    preview: (request) => workspace.preview({ ...request, scope: scope ?? request?.scope }),
    symbol: (request) => workspace.symbol(request),
    symbols: (request) => workspace.symbols(request),
    map: (request) => workspace.map(request),
    rules: () => list(false),
    lessons: () => list(true),
    inject: async (task) => (await workspace.guidance()).inject({ scope, task }),
    correct: async (text, { category, apply, now }: CorrectOptions = {}): Promise<Correction> =>
      (await workspace.guidance()).correct({ text, scope, category, apply: apply === true, now: resolveNow(now) }),
    scope(given): ScopedWorkspace {
      const domain = checkDomain(given)
      return { ...viewOf(workspace, domain), domain }
    },
  }
}
