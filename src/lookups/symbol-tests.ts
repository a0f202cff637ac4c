import { groupBy, unique } from '../base/collections.js'
import { holdsLine } from '../base/lines.js'
import { History } from '../graph/co-change.js'
import type { Defined } from '../graph/names/meaning.js'
import type { Use } from '../graph/names/uses.js'
import { TestLinks } from '../graph/test-links.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isPeripheral, roleOf } from '../languages/roles.js'
import type { TestTarget } from '../runners/suggest.js'

const MAX_TEST_FILES = 3
const MAX_NAMED_TESTS = 4

/** The tests that use it, or else those of its file and of its callers' files. */
export function testsOf([first]: Defined[], uses: readonly Use[], graph: WorkspaceGraph): TestTarget[] {
  const home = first?.path ?? ''
  const links = new TestLinks(graph, new History([], graph.ledger), [])
  const twins = graph.namesakes.of(home)
  const inCode = uses.filter(({ path, kind }) => kind !== 'text' && (roleOf(path) === 'test' || path === home))
  const certain = inCode.filter((use) => use.certain && use.path !== home)
  const targets = [...groupBy(certain.length > 0 ? certain : inCode, ({ path }) => path)]
    .sort(([a, ofA], [b, ofB]) => (twins.get(b) ?? 0) - (twins.get(a) ?? 0) || ofB.length - ofA.length)
    .slice(0, 2 * MAX_TEST_FILES)
    .flatMap(([path, lines]): TestTarget | [] => {
      const holders = lines
        .filter(({ kind }) => kind !== 'import')
        .map(({ line }) => graph.testsIn(path).find((test) => holdsLine(test, line)))
      const tests = unique(holders.flatMap((test) => test ?? []))
      if (path === home ? tests.length === 0 : !links.holdsTests(path)) return []
      const isAll = path === home || !holders.includes(undefined)
      return { path, tests: isAll && tests.length <= MAX_NAMED_TESTS ? tests : [] }
    })
  const isOwn = ({ path }: TestTarget): boolean => !isPeripheral(path, 'test') || isPeripheral(home, 'source')
  const direct = targets.filter(isOwn)
  if (direct.length > 0) return direct.slice(0, MAX_TEST_FILES)
  const callers = uses.flatMap(({ path, kind, certain: isTied }) => (isTied && kind !== 'import' ? path : []))
  const linked = unique([home, ...callers])
    .slice(0, MAX_TEST_FILES)
    .flatMap((source) => links.of(source).map(({ path }) => path))
  return unique(linked)
    .map((path) => ({ path, tests: [] }))
    .filter(isOwn)
    .slice(0, MAX_TEST_FILES)
}
