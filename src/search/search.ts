import { History } from '../graph/co-change.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Task } from '../task/task.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { scanCorpus } from './corpus.js'
import { Vocabulary } from './counting/vocabulary.js'
import { grep } from './grep.js'
import { lookUp } from './look-up.js'
import { historyOfInputs } from './own-history.js'
import { QueryMatch } from './query-match.js'
import { SearchResult } from './result.js'
import { siblingHits } from './siblings.js'
import { termsOf } from './terms.js'

export interface Search {
  found: SearchResult
  /** One for each query. */
  matches: QueryMatch[]
}

/** Scans the workspace once for the terms of all queries. */
export async function search(
  { queries, patterns }: Pick<Task, 'queries' | 'patterns'>,
  snapshot: Snapshot,
  graph: WorkspaceGraph,
): Promise<Search> {
  const vocabulary = new Vocabulary()
  const read = queries.map((query) => ({ query, terms: termsOf(query, vocabulary) }))
  const flag = queries.flatMap(({ names }) => names).find(({ form, place }) => form === 'flag' && place === 'title')
  if (flag || patterns.length > 0) snapshot.files.keepPeeked()
  const corpus = await scanCorpus(graph.files, vocabulary, (path) => graph.evidence.isEvidence(path))
  const hits = await grep(patterns, corpus, graph)
  const history = new History(await historyOfInputs(snapshot, corpus), graph.ledger)
  const { ledger, mentions, namesakes } = graph
  const found = new SearchResult({ ledger, mentions, namesakes }, vocabulary, corpus, history, hits)
  if (flag) hits.push(...siblingHits(flag.text, found, graph))
  const matches = read.map(({ query, terms }) => new QueryMatch(found, query, terms))
  for (const match of matches) match.answers = lookUp(match, graph)
  return { found, matches }
}
