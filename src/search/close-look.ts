// The second pass: it opens a few files and follows their edges, so that ranking needs only what is in memory.
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { languageOf } from '../languages/index.js'
import type { CorpusFile } from './corpus.js'
import type { QueryMatch } from './query-match.js'
import type { SearchResult } from './result.js'

/** The likeliest files of each role so far, with their chances. */
export type Leaders = Record<'source' | 'test' | 'doc', Array<[path: string, chance: number]>>

/** One round of ranking a query: the files in the running, and the edges that lead to them. */
export interface Round {
  /** Without the files that the query gives. */
  candidates: readonly CorpusFile[]
  leaders: Leaders
  /** What each given or leading file imports. */
  imports: Map<string, string[]>
  /** The candidates that import each given file or leading source. */
  importers: Map<string, string[]>
}

export const NO_LEADERS: Leaders = { source: [], test: [], doc: [] }

/** A large change is read through its first files only. */
export const OPENED_GIVEN_FILES = 12

export function openFiles(paths: Iterable<string>, found: SearchResult, graph: WorkspaceGraph): void {
  for (const path of paths)
    if (!found.opened.has(path)) found.opened.set(path, { ...graph.facts(path), withholding: graph.withholding(path) })
}

export function openRound(
  { query, found }: QueryMatch,
  files: readonly CorpusFile[],
  leaders: Leaders,
  graph: WorkspaceGraph,
): Round {
  const anchors = new Set(query.anchors)
  const candidates = files.filter(({ path }) => !anchors.has(path))
  const given = query.anchors.slice(0, OPENED_GIVEN_FILES)
  const [sources, tests] = [leaders.source.map(([path]) => path), leaders.test.map(([path]) => path)]
  openFiles([...given, ...candidates.map(({ path }) => path)], found, graph)
  const importersOf = (target: string): string[] =>
    candidates
      .map(({ path }) => path)
      .filter((path) => languageOf(path)?.family === languageOf(target)?.family)
      // Resolving every import is slow, so for a mere match, only those that spell out its module are looked at.
      .filter((path) =>
        given.includes(target) ? graph.importedBy(path).has(target) : graph.importsByName(path, target),
      )
  return {
    candidates,
    leaders,
    imports: new Map([...given, ...sources, ...tests].map((path) => [path, [...graph.importedBy(path).keys()]])),
    importers: new Map([...given, ...sources].map((path) => [path, importersOf(path)])),
  }
}
