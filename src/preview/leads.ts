import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isOwnSource } from '../languages/roles.js'
import type { Preview } from '../schemas/preview.js'
import { NameSearch } from '../search/name-search.js'
import type { PreviewRequest } from '../task/request.js'
import type { Task } from '../task/task.js'
import { listCallers, listMatches } from './matches.js'
import type { Offering } from './offering.js'
import { undefinedNames } from './undefined-names.js'
import { withheldFromSearch } from './unread.js'

/** What a bundle tells beside its items. */
export type Leads = Pick<Preview['bundle'], 'best_chance' | 'matches' | 'callers' | 'undefined_names'>

const MATCHES = { maxBytes: 3000, unaskedBytes: 900, maxFiles: 40 }
/** With a cap of the caller's own, a file that keeps only its count is taken to cost this much of it. */
const COUNT_BYTES = 80

/** `freeBytes` is what the items leave of the budget. */
export async function findLeads(
  request: PreviewRequest,
  task: Task,
  { shortlist, subject, targets }: Offering,
  freeBytes: number,
  graph: WorkspaceGraph,
): Promise<Leads> {
  const { scan } = shortlist.found
  const withText = request.excerpts ?? false
  const usual = scan.hits.length > 0 ? MATCHES.maxBytes : MATCHES.unaskedBytes
  const maxBytes = request.maxBytes === undefined ? Math.min(freeBytes, usual) : freeBytes
  const maxFiles = Math.max(MATCHES.maxFiles, Math.floor(maxBytes / COUNT_BYTES))
  const listed = listMatches([...scan.hits, ...scan.rare], shortlist, { maxBytes, maxFiles, withText }, graph)
  if (listed && withheldFromSearch(task, scan.corpus, graph.files).length > 0) listed.complete = false
  const isListed =
    listed?.patterns.some(({ pattern }) => pattern === subject?.definitions[0]?.name) &&
    listed.files.every((file) => !isOwnSource(file.source_path) || file.lines.length === file.line_count)
  const search = new NameSearch(scan.corpus, graph)
  const callers = subject?.origin === 'request' && !isListed && (await listCallers(subject, search, withText, graph))
  const best = targets.find(({ given }) => !given)
  return {
    best_chance: best ? Math.round(100 * best.probability) / 100 : null,
    ...(listed && { matches: listed }),
    ...(callers && { callers }),
    undefined_names: await undefinedNames(task, search, graph),
  }
}
