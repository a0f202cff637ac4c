// Opens the files that ranking needs, so that ranking itself opens none.
import { memoizeWeakly, unique } from '../base/collections.js'
import type { Lines } from '../base/lines.js'
import { hasLines } from '../bundle/candidate.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { familyOf } from '../languages/index.js'
import type { Shortlist } from '../offers/shortlist.js'
import { type QueryFeatures, SignalReader, weightOf } from '../rank/files.js'
import type { QueryMatch } from '../rank/query-match.js'
import { leadersOf, newcomersOf, screenCandidates } from '../rank/screen.js'
import type { SearchResult } from '../rank/search-result.js'
import type { PastEdit } from '../rank/signals/sheet.js'
import { FOLLOWED_GIVEN_FILES, type Leaders, type Round } from '../rank/signals/signal.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Scope } from '../task/scope.js'
import type { Waiting } from '../workspace/git/git.js'
import { type Commit, readWritten } from '../workspace/git/history.js'

export interface Candidates {
  files: CorpusFile[]
  /** One for each query. */
  features: QueryFeatures[]
}

export const pathsOf = (files: ReadonlyArray<{ path: string }>): string[] => files.map(({ path }) => path)

const NO_LEADERS: Leaders = { source: [], test: [] }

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
    const paths = pathsOf(candidates)
    openFiles([...given, ...paths], found, graph)
    const importersOf = (target: string): string[] =>
      paths.filter((path) => familyOf(path) === familyOf(target) && graph.importedBy(path).has(target))
    return {
      candidates,
      leaders,
      imports: new Map([...given, ...sources, ...tests].map((path) => [path, [...graph.importedBy(path).keys()]])),
      importers: new Map(given.map((target) => [target, importersOf(target)])),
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
  openFiles(pathsOf(given), found, graph)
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
    const [text, lines, outline] = [facts.text(), facts.lines(), facts.outline()]
    opened.set(path, { text, lines, outline, withholding: graph.withholding(path) })
  }
}

/** History is read for this many of the likeliest files. */
const FILES = 4
/** For each file, this many of its commits are read: the latest, the most like the request, and with a given file. */
const COMMITS = { latest: 5, similar: 2, withGiven: 2 }
/** Git compares the whole file for each commit, so a large file gets fewer. */
const COMPARED_BYTES = 1_000_000
/** A shorter line, such as a closing bracket, could have been written anywhere. */
const SHORTEST_LINE = 10

/** Where the commits that bear on the task wrote in each file, newest first. Lines are known again by their text. */
export async function readPastEdits({ found, targets }: Shortlist, patches: Waiting): Promise<Map<string, PastEdit[]>> {
  const paths = targets.slice(0, FILES).flatMap((file) => (hasLines(file) ? file.path : []))
  return pastEditsOf(paths, found, patches)
}

export async function pastEditsOf(
  paths: readonly string[],
  found: SearchResult,
  patches: Waiting,
): Promise<Map<string, PastEdit[]>> {
  const { matches } = found
  const { commits } = found.history
  const likeness = (age: number): number => Math.max(...matches.map((match) => match.commitLikeness()[age] as number))
  const given = new Set(matches.flatMap(({ query }) => query.anchors).flatMap((path) => found.history.agesOf(path)))
  const ages = paths.flatMap((path) => {
    const all = found.history.agesOf(path)
    const similar = all.filter(likeness).sort((a, b) => likeness(b) - likeness(a))
    return unique([
      ...all.slice(0, 1),
      ...similar.slice(0, COMMITS.similar),
      ...all.filter((age) => given.has(age)).slice(0, COMMITS.withGiven),
      ...all.slice(0, COMMITS.latest),
    ]).slice(0, Math.ceil(COMPARED_BYTES / (found.file(path).lines.bytes.length + 1)))
  })
  const asked = unique(ages.sort((a, b) => a - b)).map((age) => ({ age, commit: commits[age] as Commit }))
  const askedCommits = asked.map(({ commit }) => commit)
  const writtenBy = await readWritten(patches, askedCommits, paths)
  return new Map(
    paths.map((path) => {
      const edits = asked.map(({ age, commit }) => ({
        age,
        lines: writtenBy(commit, path).flatMap((text) => distinctLines(found.file(path).lines).get(text) || []),
      }))
      return [path, edits.filter(({ lines }) => lines.length > 0)]
    }),
  )
}

/** The number of each line by its text, or 0 where several lines have that text. */
const distinctLines = memoizeWeakly(({ bytes }: Lines): Map<string, number> => {
  const numbers = new Map<string, number>()
  for (const [at, whole] of bytes.toString().split('\n').entries()) {
    const line = whole.trim()
    if (line.length >= SHORTEST_LINE) numbers.set(line, numbers.has(line) ? 0 : at + 1)
  }
  return numbers
})
