import type { Diagnostic } from '../base/diagnostics.js'
import { firstFew } from '../base/phrases.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { quoteWords } from '../runners/command-line/shell.js'
import { questionIn } from '../task/questions.js'
import type { Snapshot } from '../workspace/snapshot.js'

const NAMED_USES = 5

/** For a question about one name or the whole workspace: the short answer, and the command that gives all of it. */
export async function betterQuestion(
  query: string | undefined,
  snapshot: Snapshot,
  graph: WorkspaceGraph,
): Promise<Diagnostic[]> {
  const question = questionIn(query)
  if (!question) return []
  const note = (answer: string, command: string, gives: string): Diagnostic[] => [
    { reason: 'better_question', message: `${answer}\`${command}\` ${gives}.`, action: `Run ${command}.` },
  ]
  if (question.about === 'map')
    return note('', 'ctx map', 'gives an overview: folders, entry points, key definitions and commands')
  const { findSymbols } = await import('../lookups/subject.js')
  const { UseFinder } = await import('../graph/names/uses.js')
  const { word, spellings, symbols } = findSymbols(question.name, snapshot, graph)
  if (symbols.length === 0) return []
  const found = symbols.length === 1 ? new UseFinder(graph).find(word, symbols, spellings) : []
  const uses = found.filter(({ certain, kind }) => certain && kind !== 'import')
  const places = uses.map(({ path, line }) => `${path}:${line}`)
  const answer = uses.length > 0 ? `${question.name} is used at ${firstFew(places, NAMED_USES, 'line')}. ` : ''
  return note(answer, `ctx symbol ${quoteWords([question.name])}`, 'lists its definition and every use')
}
