// The one choice of the tests that check some code, for a preview and for `ctx symbol`.
import { groupBy, unique } from '../base/collections.js'
import { holdsLine } from '../base/lines.js'
import type { Definition } from '../languages/definition.js'
import { isPeripheral, roleOf } from '../languages/roles.js'
import type { FactsOf } from './file-facts.js'
import type { Defined } from './names/meaning.js'
import type { Use } from './names/uses.js'
import type { TestLink, TestLinks } from './test-links.js'

interface TestRequest {
  /** The files whose code is to be checked, the most important first. */
  sources: readonly string[]
  /** Test files that are known to bear on the work. They come first. */
  known: readonly string[]
  /** The points that something else than its link gives to a test of a source. */
  pointsOf?(test: string, source: string): number
}

interface TestChoice {
  /** Best first. */
  paths: string[]
  /** The links of each source, best first. */
  links: Map<string, TestLink[]>
}

const MAX_TEST_FILES = 4
/** What a sure link is worth, in the points of a file's score. */
export const LINK_POINTS = 4

/** The known tests, then the best test of each source, then their other firm ones. */
export function chooseTests({ sources, known, pointsOf }: TestRequest, testLinks: TestLinks): TestChoice {
  const bestFirst = (source: string): TestLink[] => {
    const meritOf = ({ path, strength }: TestLink): number => LINK_POINTS * strength + (pointsOf?.(path, source) ?? 0)
    const merits = new Map(testLinks.of(source).map((link) => [link, meritOf(link)]))
    return [...merits].sort((a, b) => b[1] - a[1]).map(([link]) => link)
  }
  const links = new Map(sources.map((source) => [source, bestFirst(source)]))
  const linked = [
    ...[...links.values()].flatMap((own) => own.slice(0, 1)),
    ...[...links].flatMap(([source, own]) => own.filter(({ path }) => testLinks.isFirm(source, path))),
  ]
  const paths = unique([...known, ...linked.map(({ path }) => path)])
  // An example's tests do not check the product.
  const isOwn = (path: string): boolean =>
    !isPeripheral(path, 'test') || sources.some((each) => isPeripheral(each, roleOf(each)))
  const kept = paths.some(isOwn) ? paths.filter((path) => isOwn(path) || known.includes(path)) : paths
  return { paths: kept.slice(0, MAX_TEST_FILES), links }
}

/** A command names single tests only if they are few. */
export const fewOf = (tests: Definition[]): Definition[] => (tests.length <= 4 ? tests : [])

const MAX_SOURCES = 3

/** The tests that use a definition, or else those of its file and of its callers' files. */
export function testsOf(
  [first]: Defined[],
  uses: readonly Use[],
  links: TestLinks,
  factsOf: FactsOf,
): Array<{ path: string; tests: Definition[] }> {
  const home = first?.path ?? ''
  const inCode = uses.filter(({ kind }) => kind !== 'text' && kind !== 'import')
  const inTests = inCode.filter(({ path }) => roleOf(path) === 'test')
  const sure = inTests.filter(({ certain }) => certain)
  const byFile = groupBy(sure.length > 0 ? sure : inTests, ({ path }) => path)
  const testsIn = (path: string): Definition[] => links.testsUsing([first?.definition], path)
  const likeness = (test: string): number => links.likenessOfNames(home, test)
  const known = [...byFile]
    .sort(([a, ofA], [b, ofB]) => likeness(b) - likeness(a) || ofB.length - ofA.length)
    .slice(0, 2 * MAX_TEST_FILES)
    .map(([path]) => path)
    .filter((path) => links.holdsTests(path) && (!isPeripheral(path, 'test') || isPeripheral(home, 'source')))
  if (known.length === 0 && testsIn(home).length > 0) known.push(home)
  const callers = inCode.flatMap(({ path, certain }) => (certain ? path : []))
  const sources = known.length > 0 ? [] : unique([home, ...callers]).slice(0, MAX_SOURCES)
  const { paths } = chooseTests({ sources, known }, links)
  return paths.slice(0, MAX_SOURCES).map((path) => {
    const tests = known.includes(path) ? testsIn(path) : []
    // A use in a helper or a fixture may be reached by any test of the file.
    const isAll = (byFile.get(path) ?? []).every(({ line }) => tests.some((test) => holdsLine(test, line)))
    return { path, tests: isAll ? fewOf(tests).map(factsOf(path).masked) : [] }
  })
}
