// How to check the work: the commands, and a note on changed logic that they cannot check.
import { groupBy, unique, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { type FileDiff, rangeOfHunk } from '../base/line-diff.js'
import { contains } from '../base/lines.js'
import { firstFew } from '../base/phrases.js'
import type { Item } from '../bundle/item.js'
import type { LikelyTests } from '../graph/changes/likely-tests.js'
import type { History } from '../graph/co-change.js'
import { qualifiedName } from '../graph/names/meaning.js'
import { fewOf } from '../graph/test-choice.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { roleOf } from '../languages/roles.js'
import type { SuggestionContext } from '../runners/plans.js'
import type { TestTarget } from '../runners/runner.js'
import { suggestCommands } from '../runners/suggest.js'
import type { Task } from '../task/task.js'
import type { Tests } from './tests.js'

const NAMED_FUNCTIONS = 4

/** Undefined without a diff. */
export async function likelyTestsOf(
  { changes, impact }: Task,
  history: History,
  graph: WorkspaceGraph,
): Promise<LikelyTests | undefined> {
  if (!impact) return undefined
  const { likelyTests } = await import('../graph/changes/likely-tests.js')
  return likelyTests(changes.edits, impact.affected, history, graph)
}

export async function commandsOf(
  { failing, changes, impact }: Task,
  { targets, sourcePaths }: Tests,
  likely: LikelyTests | undefined,
  items: readonly Item[],
  graph: WorkspaceGraph,
  wrappers: SuggestionContext['wrappers'],
): Promise<string[]> {
  const { facts, files } = graph
  const quoted = quotedTests(items, graph)
  const code = items.flatMap(({ path, range }) => (range && roleOf(path) === 'source' ? path : []))
  const context = { files, wrappers, failing, sourcePaths: unique([...code.slice(0, 1), ...sourcePaths]) }
  if (!impact || !likely) {
    const chosen = failing || quoted.length === 0 ? targets : inStepWith(quoted, targets)
    return items.length === 0 && !failing ? [] : suggestCommands(chosen, context).map(({ command }) => command)
  }

  const edited = changes.files.filter((path) => roleOf(path) === 'test' && facts(path).tests().length > 0)
  const ofEdited = edited.map((path) => ({ path, tests: editedTests(facts(path).tests(), changes.diffs.get(path)) }))
  // What a test file has outside its tests, such as a helper or a base class, other files may use too.
  const alone = new Set(ofEdited.flatMap(({ path, tests }) => (tests ? path : [])))
  const paths = changes.files
    .filter((path) => !alone.has(path))
    .sort((a, b) => Number(!languageOf(a)) - Number(!languageOf(b)))
  const given = ofEdited.map(({ path, tests = [] }) => ({ path, tests: paths.length > 0 ? [] : fewOf(tests) }))
  const others = likely.paths.length > 0 ? [...likely.paths, ...quoted.map(({ path }) => path)] : []
  const { affected } = impact
  const change = {
    tests: uniqueBy([...given, ...others.map((path) => ({ path, tests: [] }))], ({ path }) => path),
    edited,
    paths,
    users: unique(affected.flatMap(({ uses }) => uses.flatMap(({ path, certain }) => (certain ? path : [])))),
    interfaces: unique(affected.flatMap(({ change, path, defined }) => (change !== 'body' && defined ? path : []))),
  }
  return (await import('../runners/change-commands.js')).changeCommands(change, context)
}

/** The tests in which the edits of a file lie. Undefined if one lies outside them all. */
function editedTests(tests: readonly Definition[], diff: FileDiff | undefined): Definition[] | undefined {
  const holders = (diff?.hunks ?? []).map((hunk) => tests.find((test) => contains(test, rangeOfHunk(hunk))))
  return holders.every((test) => test !== undefined) ? unique(holders) : undefined
}

export function untestedChanges(likely: LikelyTests | undefined, { facts }: WorkspaceGraph): Diagnostic[] {
  return [...groupBy(likely?.unreached ?? [], ({ path }) => path)].map(([path, own]): Diagnostic => {
    const names = own.map(({ definition }) => qualifiedName(facts(path).masked(definition)))
    return {
      reason: 'change_without_test',
      source_path: path,
      line: own[0]?.definition.firstLine,
      message: `No test is known to reach ${firstFew(names, NAMED_FUNCTIONS)} in ${path}.`,
      action: 'Add one, or check that code by hand: a passing run may say nothing about it.',
    }
  })
}

/** The test files that the bundle quotes, each with the tests that it shows. */
function quotedTests(items: readonly Item[], { facts }: WorkspaceGraph): TestTarget[] {
  const inTests = items.filter(({ path, range, type }) => range && (type === 'test_case' || roleOf(path) === 'test'))
  return [...groupBy(inTests, ({ path }) => path)].flatMap(([path, own]) => {
    const tests = facts(path)
      .tests()
      .filter((test) => own.some(({ range }) => range && (contains(range, test) || contains(test, range))))
    return tests.length > 0 ? { path, tests } : []
  })
}

/** The first command runs what the reader was shown, so it names single tests only if those are among them. */
function inStepWith(quoted: TestTarget[], targets: TestTarget[]): TestTarget[] {
  const first = quoted.map(({ path, tests }) => {
    const chosen = targets.find((target) => target.path === path)?.tests ?? []
    const all = uniqueBy([...tests, ...chosen], ({ firstLine }) => firstLine)
    return { path, tests: quoted.length === 1 && chosen.length > 0 && all.length <= 3 ? all : [] }
  })
  return uniqueBy([...first, ...targets], ({ path }) => path)
}
