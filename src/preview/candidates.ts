// Opens the files that ranking needs, so that ranking itself opens none.
import { unique } from '../base/collections.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { familyOf } from '../languages/index.js'
import { type QueryFeatures, SignalReader } from '../rank/features.js'
import { weightOf } from '../rank/files.js'
import type { QueryMatch } from '../rank/query-match.js'
import { leadersOf, newcomersOf, screenCandidates } from '../rank/screen.js'
import type { SearchResult } from '../rank/search-result.js'
import { FOLLOWED_GIVEN_FILES, type Leaders, type Round } from '../rank/signals/signal.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Scope } from '../task/scope.js'

export interface Candidates {
  files: CorpusFile[]
  /** One for each query. */
  features: QueryFeatures[]
}

const NO_LEADERS: Leaders = { source: [], test: [], doc: [] }

/**
 * Picks the files that get a closer look, and reads their features. A first round finds the leaders by the request
 * alone, and the second also follows the leaders' edges. A preview skips the signals of weight 0, and a refit does not.
 */
export function findCandidates(found: SearchResult, scope: Scope, graph: WorkspaceGraph, readsAll = false): Candidates {
  function openRound({ query }: QueryMatch, files: readonly CorpusFile[], leaders = NO_LEADERS): Round {
    const anchors = new Set(query.anchors)
    const candidates = files.filter(({ path }) => !anchors.has(path))
    const given = query.anchors.slice(0, FOLLOWED_GIVEN_FILES)
    const [sources, tests] = [leaders.source.map(([path]) => path), leaders.test.map(([path]) => path)]
    const paths = candidates.map(({ path }) => path)
    openFiles([...given, ...paths], found, graph)
    // Resolving every import is slow, so for a mere match, only those that contain its module's name are looked at.
    const imports = (path: string, target: string): boolean =>
      familyOf(path) === familyOf(target) &&
      (given.includes(target) ? graph.importedBy(path).has(target) : graph.importsByName(path, target))
    return {
      candidates,
      leaders,
      imports: new Map([...given, ...sources, ...tests].map((path) => [path, [...graph.importedBy(path).keys()]])),
      importers: new Map(
        [...given, ...sources].map((target) => [target, paths.filter((path) => imports(path, target))]),
      ),
    }
  }
  const firstRounds = found.matches.map((match) => {
    const reader = new SignalReader(match, openRound(match, []))
    const screened = screenCandidates(reader, scope.offers)
    const features = reader.features(
      openRound(match, screened),
      (name, { kind }) => kind !== 'spread' && weightOf(name, match.query.kind) !== 0,
    )
    const leaders = leadersOf(features, screened)
    return { reader, leaders, files: [...screened, ...newcomersOf(reader, openRound(match, [], leaders))] }
  })
  const given = found.matches
    .flatMap(({ query }) => query.anchors)
    .flatMap((path) => found.corpus.byPath.get(path) ?? [])
  const files = unique([...firstRounds.flatMap((round) => round.files), ...given])
  openFiles(
    given.map(({ path }) => path),
    found,
    graph,
  )
  const features = firstRounds.map(({ reader, leaders }) =>
    reader.features(
      openRound(reader.match, files, leaders),
      (name) => readsAll || weightOf(name, reader.match.query.kind) !== 0,
    ),
  )
  return { files, features }
}

export function openFiles(
  paths: Iterable<string>,
  { opened, scan }: SearchResult,
  graph: Pick<WorkspaceGraph, 'facts' | 'withholding'>,
): void {
  for (const path of paths) {
    if (opened.has(path)) continue
    const facts = scan.hiding.has(path) ? graph.facts(path) : graph.facts(path).raw
    opened.set(path, {
      text: facts.text(),
      lines: facts.lines(),
      outline: facts.outline(),
      withholding: graph.withholding(path),
    })
  }
}
