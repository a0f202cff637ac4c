import { sum } from '../collections.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { parseOutline } from '../languages/outline/parse.js'
import type { Run } from './packer.js'
import { sourcesOf } from './selection.js'

/** The parser reads a few megabytes a second, so it gets only the finalists, and of a large one only the chosen parts. */
const MAX_PARSED_BYTES = 36_000
const MAX_BYTES_PER_FILE = 12_000
const MAX_GRAMMARS = 3

/** Exact outlines for the files of a trial selection, best first for as long as the parsing budget lasts. */
export async function exactOutlines(runs: readonly Run[], graph: WorkspaceGraph): Promise<Map<string, Definition[]>> {
  const outlines = new Map<string, Definition[]>()
  const grammars = new Set<string>()
  let spent = 0
  for (const source of sourcesOf(runs).sort((a, b) => b.file.score - a.file.score)) {
    const { path } = source.file
    const language = languageOf(path)
    if (!language || spent >= MAX_PARSED_BYTES || (grammars.size >= MAX_GRAMMARS && !grammars.has(language.id)))
      continue
    grammars.add(language.id)
    const own = runs.filter((run) => run.source === source)
    const lines = own
      .flatMap(({ spans }) => spans)
      .sort((a, b) => b.score - a.score)
      .map(({ firstLine }) => firstLine)
    const maxBytes = Math.min(MAX_BYTES_PER_FILE, 6000 + 2 * sum(own, (run) => source.lines.size(run)))
    outlines.set(
      path,
      await parseOutline(path, graph.facts(path).text(), { lines, maxBytes }, graph.facts(path).outline()),
    )
    spent += Math.min(maxBytes, source.lines.bytes.length)
  }
  return outlines
}
