import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isOwnSource } from '../languages/roles.js'
import type { Ranking } from '../rank/files.js'
import type { Preview } from '../schemas/preview.js'
import type { Search } from '../search/search.js'
import type { PreviewRequest } from '../task/request.js'
import type { Task } from '../task/task.js'
import { listCallers, listMatches } from './matches.js'
import type { Offering } from './material.js'
import { undefinedNames } from './undefined-names.js'
import { withheldFromSearch } from './unread.js'

/** What a bundle tells beside its items. */
export type Leads = Pick<Preview['bundle'], 'best_chance' | 'matches' | 'callers' | 'undefined_names'>

const MATCHES = { maxBytes: 3000, unaskedBytes: 900, maxFiles: 40 }
/** With a cap of the caller's own, a file that keeps only its count is taken to cost this much of it. */
const COUNT_BYTES = 80

/** Callers are listed for a function that is this likely to be the one. */
const CALLERS_NEED = 0.45

/** `freeBytes` is what the items leave of the budget. */
export function findLeads(
  { request, task, ranking, offering }: { request: PreviewRequest; task: Task; ranking: Ranking; offering: Offering },
  { found, matches }: Search,
  freeBytes: number,
  graph: WorkspaceGraph,
): Leads {
  const withText = request.excerpts ?? false
  const usual = found.hits.length > 0 ? MATCHES.maxBytes : MATCHES.unaskedBytes
  const maxBytes = request.maxBytes === undefined ? Math.min(freeBytes, usual) : freeBytes
  const maxFiles = Math.max(MATCHES.maxFiles, Math.floor(maxBytes / COUNT_BYTES))
  const listed = listMatches(
    [...found.hits, ...offering.rare],
    ranking,
    task.scope,
    { maxBytes, maxFiles, withText },
    graph,
  )
  if (listed && withheldFromSearch(task, found.corpus, graph).length > 0) listed.complete = false
  const [subject] = offering.subject?.definitions ?? []
  const isListed =
    listed?.patterns.some(({ pattern }) => pattern === subject?.name) &&
    listed.files.every((file) => !isOwnSource(file.source_path) || file.lines.length === file.line_count)
  const callers =
    isListed || (offering.subject?.need ?? 0) < CALLERS_NEED
      ? undefined
      : listCallers(offering.subject, withText, graph)
  const best = offering.rivals.find(({ given }) => !given)
  return {
    best_chance: best ? Math.round(100 * best.chance) / 100 : null,
    ...(listed && { matches: listed }),
    ...(callers && { callers }),
    undefined_names: undefinedNames(matches, task, graph),
  }
}
