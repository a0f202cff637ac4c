import { unique } from '../base/collections.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type QueryFeatures, SignalReader } from '../rank/features.js'
import { weightOf } from '../rank/files.js'
import { leadersOf, newcomersOf } from '../rank/leaders.js'
import { screenCandidates } from '../rank/screen.js'
import { NO_LEADERS, openRound } from '../search/close-look.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Search } from '../search/search.js'
import type { Scope } from '../task/scope.js'

export interface Candidates {
  files: CorpusFile[]
  /** One for each query. */
  features: QueryFeatures[]
}

/**
 * Picks the files that get a closer look, and reads their features. A first round finds the leaders by the request
 * alone, and the second also follows the leaders' edges. Each opens its files first, so the ranker opens none.
 */
export function findCandidates(
  { found, matches }: Search,
  graph: WorkspaceGraph,
  scope: Scope,
  /** The refit reads every signal. A preview skips those of weight 0. */
  readUnweighted = false,
): Candidates {
  const firstRounds = matches.map((match) => {
    const reader = new SignalReader(match, openRound(match, [], NO_LEADERS, graph))
    const screened = screenCandidates(reader, scope.offers)
    const features = reader.features(
      openRound(match, screened, NO_LEADERS, graph),
      (name, { kind }) => kind !== 'spread' && weightOf(name, match.query.kind) !== 0,
    )
    const leaders = leadersOf(features, screened)
    return { reader, leaders, files: [...screened, ...newcomersOf(reader, openRound(match, [], leaders, graph))] }
  })
  const given = matches.flatMap(({ query }) => query.anchors).flatMap((path) => found.corpus.byPath.get(path) ?? [])
  const files = unique([...firstRounds.flatMap((round) => round.files), ...given])
  const features = firstRounds.map(({ reader, leaders }) =>
    reader.features(
      openRound(reader.match, files, leaders, graph),
      (name) => readUnweighted || weightOf(name, reader.match.query.kind) !== 0,
    ),
  )
  return { files, features }
}
