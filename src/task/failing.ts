import { unique, uniqueBy } from '../base/collections.js'
import type { FileDiff } from '../base/line-diff.js'
import { holdsLine, oneLine } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import type { FileFacts, SourceFiles } from '../graph/file-facts.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'
import type { FailingCommand } from '../runners/failing-command.js'
import { type FailureLog, titleFor } from '../runners/logs/log.js'
import { withoutMatchers, withoutStockWords } from '../runners/logs/stock-words.js'
import { editedText } from './changed.js'
import { diffPointers, type Pointer, type Query, queryOf } from './query.js'
import { framePointers } from './text.js'

type TestsByFile = Map<string, Definition[]>
type Selects = (path: string, test: Definition) => boolean

/** A command that runs more files than this does not say which of them fails. */
const MAX_FAILING_FILES = 12
const MAX_SEARCHED_FILES = 60
const MAX_READ_TESTS = 12
/** Below that of the frames near a fault, which are surer. */
const CALLED_STRENGTH = 0.3
const MAX_TEST_CHARACTERS = 6000

/** The tests that a log names or, failing that, those that a command selects. */
export function findFailingTests(source: SourceFiles, command?: FailingCommand, log?: FailureLog): TestsByFile {
  const logged = log && loggedTests(source, log, command)
  if (logged?.size || !command?.runner) return logged ?? new Map()
  const covered = source.files.paths.filter((path) => command.covers(path))
  const searched = covered.length <= MAX_FAILING_FILES ? covered : filesHolding(source, command.nameFilters, covered)
  return testsIn(source, searched, (path, test) => command.selects(path, test))
}

/** A file that the log names fails even if it holds none of the tests, as when it runs cases that several files share. */
function loggedTests(source: SourceFiles, log: FailureLog, command?: FailingCommand): TestsByFile {
  const found: TestsByFile = new Map()
  const add = (path: string, tests: Definition[]): void => {
    if (found.has(path) || found.size < MAX_FAILING_FILES)
      found.set(path, unique([...(found.get(path) ?? []), ...tests]))
  }
  for (const { name, path } of log.tests)
    if (path) add(path, testsIn(source, [path], (_, test) => test.name === name).get(path) ?? [])

  const unplaced = log.tests.flatMap(({ name, path }) => (path ? [] : name)).slice(0, MAX_READ_TESTS)
  const traced = unique(log.frames.map(({ path }) => path)).slice(0, MAX_SEARCHED_FILES)
  const holding = filesHolding(source, unplaced, source.files.paths)
  for (const name of unplaced) {
    // Of tests with one name, the one that failed is on the trace, or at least among those that were run.
    const places = [traced, holding.filter((path) => command?.covers(path)), holding]
    const named = places.map((paths) => testsCalled(source, name, paths)).find(({ size }) => size > 0)
    for (const [path, tests] of named ?? []) add(path, tests)
  }
  // A log may show a test under a name that its source does not have, or only as a frame of its trace.
  const isTrace = !command?.runner && log.frames.some(({ depth }) => depth > 0)
  return found.size === 0 && (log.tests.length > 0 || isTrace) ? tracedTests(source, log) : found
}

function testsCalled(source: SourceFiles, printed: string, paths: string[]): TestsByFile {
  const names = paths.flatMap((path) => source.facts(path).tests()).map(({ name }) => name)
  const title = titleFor(printed, names)
  return testsIn(source, paths, (_, { name }) => name === title)
}

/** The tests that the frames lie in. */
function tracedTests(source: SourceFiles, { frames }: FailureLog): TestsByFile {
  return testsIn(source, unique(frames.map(({ path }) => path)).slice(0, MAX_SEARCHED_FILES), (path, test) =>
    frames.some((frame) => frame.path === path && holdsLine(test, frame.line)),
  )
}

/** The query of a failure. Its words are those of the failing tests, which lead to what they exercise. */
export function failingQuery(
  failure: { tests: TestsByFile; command?: FailingCommand; log?: FailureLog; diffs: Map<string, FileDiff> },
  graph: WorkspaceGraph,
): Query {
  const { command, log, diffs } = failure
  // The other files of the command passed.
  const given = log?.tests.length && failure.tests.size > 0 ? [] : (command?.paths ?? [])
  const anchors = unique([...failure.tests.keys(), ...given.slice(0, MAX_FAILING_FILES)])
  const holdsNone = [...failure.tests.values()].some((found) => found.length === 0)
  const tests = [...failure.tests, ...(log && holdsNone ? tracedTests(graph, log) : [])]
    .flatMap(([path, found]) => found.map((test) => ({ path, test })))
    .slice(0, MAX_READ_TESTS)
  const messages = log?.messages.map(withoutStockWords) ?? []
  const isFiltered = (command?.nameFilters.length ?? 0) > 0 || (log?.tests.length ?? 0) > 0
  const names = isFiltered && !holdsNone ? tests.slice(0, 3).map(({ test }) => test.name) : anchors.map(subjectOf)
  const stated = [...(command?.nameFilters ?? []), ...messages.slice(0, 1)]
  const title = (names.length > 0 ? names : stated).join(', ') || (command?.runner ? '' : (command?.text ?? ''))
  const bodies = tests.map(({ path, test }) =>
    withoutMatchers(graph.facts(path).lines().text(test).slice(0, MAX_TEST_CHARACTERS)),
  )
  const unresolved = unresolvedBy(tests, diffs, graph)
  const contexts = anchors.map((path) => {
    const diff = diffs.get(path)
    return diff ? editedText(graph.facts(path), diff).added : helpersOf(graph.facts(path), bodies.join('\n'))
  })
  return queryOf('failing', {
    title,
    body: [title, ...tests.flatMap(({ test }) => test.parents), ...messages, ...bodies].join('\n'),
    context: contexts.join('\n'),
    bodyIsCode: true,
    anchors,
    failingTests: failure.tests,
    diffs,
    unresolved,
    dependents: unresolved.flatMap((name) => placeLacking(name, graph)),
    pointers: log ? [...framePointers(log.frames), ...inlineSubjects(graph, log, failure.tests)] : [],
  })
}

/** A missing name anywhere in the uncommitted lines stops most languages from running the file at all. */
function unresolvedBy(
  tests: ReadonlyArray<{ path: string; test: Definition }>,
  diffs: Map<string, FileDiff>,
  graph: WorkspaceGraph,
): Query['unresolved'] {
  const ranges = [...tests.map(({ path, test }) => ({ ...test, path })), ...diffPointers(diffs, '')]
  const all = ranges
    .slice(0, MAX_SEARCHED_FILES)
    .flatMap(({ path, ...range }) => graph.references.unresolvedIn(path, range).map((name) => ({ ...name, path })))
  return uniqueBy(all, ({ name }) => name)
}

function placeLacking({ name, owner, module }: Query['unresolved'][number], source: SourceFiles): Pointer | [] {
  const path = owner?.path ?? module
  if (path === undefined || !source.files.has(path)) return []
  const { firstLine, lastLine } = owner?.definition ?? { firstLine: 1, lastLine: source.facts(path).lines().count }
  return { path, firstLine, lastLine, strength: 1, why: `lacks ${name}, which the test uses` }
}

/** Where a test stands in a source file, the functions there that its failing line calls. */
function inlineSubjects(source: SourceFiles, { frames }: FailureLog, failing: TestsByFile): Pointer[] {
  return frames.flatMap(({ path, line }) => {
    if (roleOf(path) !== 'source' || !failing.get(path)?.some((test) => holdsLine(test, line))) return []
    const facts = source.facts(path)
    const why = `the failing line ${line} calls it`
    return functionsNamedIn(facts.lines().text(oneLine(line)), facts)
      .filter((each) => !isTestCode(each))
      .map(({ firstLine, lastLine }) => ({ path, firstLine, lastLine, strength: CALLED_STRENGTH, why }))
  })
}

/** The text of the helpers in a file that the failing tests call. */
function helpersOf(facts: FileFacts, testText: string): string {
  const helpers = functionsNamedIn(testText, facts).map((helper) => facts.lines().text(helper))
  return helpers.join('\n').slice(0, MAX_TEST_CHARACTERS)
}

function functionsNamedIn(text: string, facts: FileFacts): Definition[] {
  const used = new Set(identifiersOf(text))
  return facts.parsedOutline().filter(({ kind, name }) => kind === 'function' && used.has(name))
}

function testsIn({ facts }: SourceFiles, paths: string[], selects: Selects): TestsByFile {
  const found = paths.map((path): [string, Definition[]] => {
    const tests = facts(path).tests()
    return [path, tests.filter((test) => selects(path, test))]
  })
  return new Map(found.filter(([, tests]) => tests.length > 0).slice(0, MAX_FAILING_FILES))
}

/** The code files among `paths` whose path or text holds the longest word of one of `names`, test files first. */
function filesHolding(source: SourceFiles, names: readonly string[], paths: readonly string[]): string[] {
  const words = names.flatMap((name) => name.split(/[^\p{L}\p{N}_]+/u).sort((a, b) => b.length - a.length)[0] || [])
  if (words.length === 0) return []
  const holding = paths.filter((path) => {
    const bytes = languageOf(path) && source.files.peek(path).bytes
    return bytes && words.some((word) => path.includes(word) || bytes.includes(word))
  })
  return holding
    .sort((a, b) => Number(roleOf(b) === 'test') - Number(roleOf(a) === 'test'))
    .slice(0, MAX_SEARCHED_FILES)
}
