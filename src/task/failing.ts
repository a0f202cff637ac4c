import { unique } from '../collections.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'
import type { FailingCommand } from '../runners/failing-command.js'
import type { FailureLog } from '../runners/logs/log.js'
import { identifiersOf } from '../words.js'
import type { FileDiff } from '../workspace/diff.js'
import { type Facet, facetOf } from './facet.js'
import { framePointers } from './text.js'

type TestsByFile = Map<string, Definition[]>

/** A command that runs more files than this does not say which of them fails. */
const MAX_FAILING_FILES = 12
const MAX_SEARCHED_FILES = 60
const MAX_READ_TESTS = 12
const MAX_TEST_CHARACTERS = 6000

/** The tests that a log names or, failing that, those that a command selects. */
export function findFailingTests(graph: WorkspaceGraph, command?: FailingCommand, log?: FailureLog): TestsByFile {
  const named = (log?.tests ?? []).slice(0, MAX_READ_TESTS)
  const placed = named.flatMap((test) => test.path ?? [])
  const unplaced = named.filter((test) => !test.path).map((test) => test.name)
  const logged = testsIn(
    graph,
    unique([...placed, ...filesHolding(graph, unplaced, graph.files.paths)]),
    (path, test) => named.some((entry) => entry.name === test.name && (entry.path ?? path) === path),
  )
  if (logged.size > 0 || !command?.runner) return logged
  const covered = graph.files.paths.filter((path) => command.covers(path))
  const searched = covered.length <= MAX_FAILING_FILES ? covered : filesHolding(graph, command.nameFilters, covered)
  return testsIn(graph, searched, (path, test) => command.selects(path, test))
}

/** The facet of a failure. Its words are those of the failing tests, which lead to what they exercise. */
export function failingFacet(
  failure: { tests: TestsByFile; command?: FailingCommand; log?: FailureLog; diffs: Map<string, FileDiff> },
  graph: WorkspaceGraph,
): Facet {
  const { command, log, diffs } = failure
  const anchors = unique([...failure.tests.keys(), ...(command?.paths ?? []).slice(0, MAX_FAILING_FILES)])
  const tests = [...failure.tests]
    .flatMap(([path, found]) => found.map((test) => ({ path, test })))
    .slice(0, MAX_READ_TESTS)
  const isFiltered = (command?.nameFilters.length ?? 0) > 0 || (log?.tests.length ?? 0) > 0
  const names = isFiltered ? tests.slice(0, 3).map(({ test }) => test.name) : anchors.map(subjectOf)
  const stated = [...(command?.nameFilters ?? []), ...(log?.messages.slice(0, 1) ?? [])]
  const title = (names.length > 0 ? names : stated).join(', ') || (command?.runner ? '' : (command?.text ?? ''))
  const bodies = tests.map(({ path, test }) => graph.facts(path).lines().text(test).slice(0, MAX_TEST_CHARACTERS))
  return facetOf('failing', {
    title,
    body: [title, ...tests.flatMap(({ test }) => test.parents), ...(log?.messages ?? []), ...bodies].join('\n'),
    context: anchors.map((path) => diffs.get(path)?.added ?? helpersOf(graph, path, bodies.join('\n'))).join('\n'),
    bodyIsCode: true,
    anchors,
    failingTests: failure.tests,
    pointers: log ? framePointers(log) : [],
  })
}

/** The text of the helpers in `path` that the failing tests call. */
function helpersOf(graph: WorkspaceGraph, path: string, testText: string): string {
  const used = new Set(identifiersOf(testText))
  const facts = graph.facts(path)
  const helpers = facts.outline().filter(({ kind, name }) => kind === 'function' && used.has(name))
  return helpers
    .map((helper) => facts.lines().text(helper))
    .join('\n')
    .slice(0, MAX_TEST_CHARACTERS)
}

function testsIn(
  graph: WorkspaceGraph,
  paths: string[],
  selects: (path: string, test: Definition) => boolean,
): TestsByFile {
  const found = paths
    .map(
      (path) =>
        [
          path,
          graph
            .facts(path)
            .outline()
            .filter((test) => test.kind === 'test' && selects(path, test)),
        ] as const,
    )
    .filter(([, tests]) => tests.length > 0)
  return new Map(found.slice(0, MAX_FAILING_FILES))
}

/** The code files among `paths` whose path or text holds the longest word of one of `names`, test files first. */
function filesHolding(graph: WorkspaceGraph, names: readonly string[], paths: readonly string[]): string[] {
  const words = names.flatMap((name) => name.split(/[^\p{L}\p{N}_]+/u).sort((a, b) => b.length - a.length)[0] || [])
  if (words.length === 0) return []
  const holding = paths.filter((path) => {
    const bytes = languageOf(path) && graph.files.glance(path).bytes
    return bytes && words.some((word) => path.includes(word) || bytes.includes(word))
  })
  return holding
    .sort((a, b) => Number(roleOf(b) === 'test') - Number(roleOf(a) === 'test'))
    .slice(0, MAX_SEARCHED_FILES)
}
