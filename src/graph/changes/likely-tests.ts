// Which test files are likeliest to fail if a change is wrong, and which changed logic no test is known to reach.
import { addTo, append, memoize, sum, unique } from '../../base/collections.js'
import { rangeOfHunk } from '../../base/line-diff.js'
import { holdsLine, overlaps } from '../../base/lines.js'
import { compareText, fileNameOf, folderOf, isUnder, stemOf } from '../../base/paths.js'
import { escapeRegExp } from '../../base/words.js'
import { isNamed, isTestCode, signatureOf, wordOf } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { packageOf, withDependents } from '../../languages/packages.js'
import { isOwnSource, isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import type { History } from '../co-change.js'
import type { FactsOf } from '../file-facts.js'
import { findTexts } from '../find-texts.js'
import { outsideLargeFolders } from '../large-folders.js'
import type { Defined } from '../names/meaning.js'
import { isNamedAsTest } from '../test-links.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Affected } from './affected.js'
import { type Edit, wordingHunks } from './edit.js'
import { type Step, Trail } from './trail.js'

export interface LikelyTests {
  /** The likeliest first, and few enough to be quick. Empty where no test stands out from a suite that is small itself. */
  paths: string[]
  /** Changed functions of which no test has the name, nor that of any caller. */
  unreached: Defined[]
}

/** What the name of a changed file is worth as a clue, beside that of a changed function. */
const FILE_NAME_WORTH = 0.3
/** With `sure` points no more callers are looked for, and tests are added until together they have `enough`. */
const TOTAL = { weak: 1, sure: 2.5, enough: 5 }
/** The first command runs `always` tests, and then others as long as they fit. */
const FIRST = { always: 2, files: 10, bytes: 30_000, shareOfBytes: 0.25, shareOfBest: 0.2 }
/** A suite of this size is quick as a whole. One with fewer files has little to choose from, so any clue will do. */
const SMALL_SUITE = { bytes: 1_000_000, leastFiles: 12 }
const MOST = { files: 24, functions: 24, hunks: 200, rounds: 3 }
const A_TEST = /\b(?:it|test|describe)[( ]['"`]|#\[[\w:]*test|@Test|def test|\[(?:Fact|Theory|Test)/
const MANUAL_MOCK = /(?:^|\/)__mocks__\//

export function likelyTests(
  edits: readonly Edit[],
  affected: readonly Affected[],
  history: History,
  graph: WorkspaceGraph,
): LikelyTests {
  const { files, facts } = graph
  const holdsTests = (path: string): boolean =>
    isNamedAsTest(path) || (roleOf(path) === 'test' && A_TEST.test(facts(path).raw.text()))
  const subjects = edits
    .filter(({ path, after }) => (roleOf(path) === 'test' ? !after.hasTests() : roleOf(path) !== 'doc'))
    .slice(0, MOST.files)
  const families = new Set(subjects.flatMap(({ path }) => (languageOf(path) ? familyOf(path) : [])))
  const kin = outsideLargeFolders(files).filter((path) => families.size === 0 || families.has(familyOf(path)))
  const tests = subjects.length > 0 ? kin.filter((path) => roleOf(path) === 'test') : []
  const isHelper = (path: string): boolean =>
    roleOf(path) === 'test' &&
    languageOf(path)?.testFiles.test(path) === false &&
    /helper|util|support|fixture|conftest|common/.test(path)
  const sources = kin.filter((path) => roleOf(path) === 'source' || isHelper(path))
  const trail = new Trail(tests, sources, graph)
  const real = subjects.filter(({ path }) => !MANUAL_MOCK.test(path))
  const changed = real.flatMap((edit) => startAt(edit, affected, trail)).slice(0, MOST.functions)
  // A manual mock stands in for its namesake, in just the tests that ask for that.
  const mocking = subjects.flatMap(({ path }) => {
    if (!MANUAL_MOCK.test(path)) return []
    const name = stemOf(path)
    const call = new RegExp(`[mM]ock\\(\\s*["'\`](?:[^"'\`]*/)?${escapeRegExp(name)}(?:\\.\\w+)?["'\`]`)
    return (findTexts([name], files, tests).get(name) ?? []).filter((test) => call.test(facts(test).raw.text()))
  })

  const isOwn = (test: string): boolean =>
    !isPeripheral(test, 'test') || subjects.some(({ path }) => test.split('/')[0] === path.split('/')[0])
  const isReached = (step: Step): boolean => trail.above(step).some((each) => trail.isTested(each))
  const paths = real.map(({ path }) => path)
  const { ownTests, scores } = testScorer(paths, trail, history, graph)
  let ranked: Array<[path: string, points: number]> = []
  for (let round = 0; ; round++) {
    trail.searchTests()
    ranked = [...scores()]
      .filter(([test]) => isOwn(test) && (roleOf(test) === 'source' || holdsTests(test)))
      .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
    const doubtful =
      (ranked[0]?.[1] ?? 0) < TOTAL.sure
        ? changed
        : changed.filter((step) => !isReached(step) && !trail.above(step).some(({ isOpen }) => isOpen))
    const next = unique(doubtful.flatMap((step) => trail.above(step))).filter(({ isFollowed }) => !isFollowed)
    if (next.length === 0 || round === MOST.rounds) break
    trail.follow(next)
  }
  const sizeOf = memoize((path: string): number => files.peek(path).bytes?.length ?? 0)
  const bytes = sum(tests, sizeOf)

  const isSmall = bytes < SMALL_SUITE.bytes && tests.length >= SMALL_SUITE.leastFiles
  const isGuess = isSmall && (ranked[0]?.[1] ?? 0) < TOTAL.weak && ownTests.length === 0
  const own = new Set(ownTests)
  const isNear = (test: string): boolean => own.has(test)
  const bestAmong = (keeps: (test: string) => boolean): string[] =>
    ranked.flatMap(([test]) => (keeps(test) ? test : [])).slice(0, 1)
  const hasOwnTest = ({ definition }: Step): boolean =>
    trail.holders.get(wordOf(definition.name))?.some(isNear) ?? false
  // What a framework or an interface may call is taken to be reached, if any test has to do with its file or class.
  const mayBeReached = (step: Step): boolean =>
    ranked.length > 0 && trail.above(step).some((each) => each.isOpen || !each.isFollowed || mayOverride(each, facts))
  const functions = changed.filter(({ path, definition }) => definition.kind === 'function' && isOwnSource(path))
  return {
    paths: unique([
      ...mocking,
      ...(isGuess ? [] : quickOnes(ranked, Math.max(FIRST.bytes, FIRST.shareOfBytes * bytes), sizeOf)),
      ...bestAmong(isNear),
      // Where the package's own tests name nothing that changed, it is tested through those that use it.
      ...(ownTests.length > 0 && !changed.every(hasOwnTest) ? bestAmong((test) => !isNear(test)) : []),
    ]),
    unreached: functions.filter((step) => !isReached(step) && !mayBeReached(step)),
  }
}

/** A method that nothing calls by name may be called through a base type or an interface. */
function mayOverride({ path, definition: { name, parents, firstLine }, callers }: Step, facts: FactsOf): boolean {
  if (parents.length === 0 || callers.length > 0) return false
  if (path.endsWith('.go')) return /^[A-Z]/.test(name)
  const { outline, text } = facts(path).raw
  const owner = outline().findLast((each) => each.name === parents.at(-1) && holdsLine(each, firstLine))
  return !owner || /\b(?:extends|implements|for)\b|\w ?[(:<] ?\w/.test(signatureOf(owner, text().split('\n')).text)
}

/** Starts the trail at the definitions whose code an edit changed, and gives those. */
function startAt(edit: Edit, affected: readonly Affected[], trail: Trail): Step[] {
  const { path, hunks, after } = edit
  const own = affected.filter((each) => each.path === path)
  for (const { name, change } of own.slice(0, MOST.functions)) if (change === 'removed') trail.addClue(name, 1)
  if (!languageOf(path)) trail.addClue(fileNameOf(path), 1)
  else trail.addClue(subjectOf(path), FILE_NAME_WORTH)
  const wording = wordingHunks(edit)
  const ofCode = languageOf(path) ? hunks.filter((hunk) => !wording.has(hunk)) : []
  const ranges = ofCode.slice(0, MOST.hunks).map(rangeOfHunk)
  for (const range of ranges.slice(0, MOST.functions)) trail.addTexts(path, range)
  const code = after.raw.outline().filter((each) => isNamed(each) && !isTestCode(each))
  const touched = code.filter((each) => ranges.some((range) => overlaps(each, range)))
  const owners = new Set(touched.map(({ parents }) => parents.at(-1)))
  const innermost = touched.filter(({ name }) => !owners.has(name))
  return innermost.slice(0, MOST.functions).flatMap((definition) => {
    const step = trail.add(path, definition, 1)
    // The impact has resolved these uses, which is better than to follow a name.
    const uses = own.find(({ name, change }) => name === step?.definition.name && change !== 'removed')?.uses
    const callers = uses?.filter((use) => use.kind !== 'text' && use.path !== path && roleOf(use.path) === 'source')
    if (step && callers) trail.addCallers(step, callers)
    return step ?? []
  })
}

function quickOnes(ranked: Array<[string, number]>, maxBytes: number, sizeOf: (path: string) => number): string[] {
  const least = FIRST.shareOfBest * (ranked[0]?.[1] ?? 0)
  let [room, total] = [maxBytes, 0]
  return ranked.slice(0, FIRST.files).flatMap(([test, points], at) => {
    if (points < least || (at >= FIRST.always && (sizeOf(test) > room || total >= TOTAL.enough))) return []
    room -= sizeOf(test)
    total += points
    return test
  })
}

/** A changed function's name is worth one point, where only that test has it. */
const POINTS = { namedAlike: 1.5, inline: 1.5, samePackage: 0.5, history: 0.6 }
const SHARE = {
  /** The signs of one change tell much the same, so each adds this share of the one before. */
  further: 0.6,
  /** For a test that is named after a file, but has none of the names that lead to the change. */
  bareNamesake: 0.5,
  /** For a test of a package that uses the changed one, and of one that is not known to. */
  dependent: 0.6,
  stranger: 0.2,
}

const combined = (points: number[]): number =>
  points.sort((a, b) => a - b).reduce((less, more) => more + SHARE.further * less)

interface Scorer {
  /** The tests of the changed packages, where other packages have tests too. */
  ownTests: string[]
  scores(): Map<string, number>
}

/** How likely each test file is to fail: by the clues that it contains, its name, its place and its past. */
function testScorer(changed: string[], trail: Trail, history: History, graph: WorkspaceGraph): Scorer {
  const [{ files, facts, namesakes }, { tests, steps }] = [graph, trail]
  const isTest = new Set(tests)
  /** Go builds and tests each folder by itself. */
  const homeOf = memoize((path: string) => (path.endsWith('.go') ? folderOf(path) : packageOf(path, files)))
  const homes = unique(changed.map(homeOf))
  const packages = changed.map((path) => packageOf(path, files))
  const dependents = withDependents(packages, files)
  const inHomes = tests.filter((test) => homes.includes(homeOf(test)))
  const ownTests = 2 * inHomes.length < tests.length || inHomes[0]?.endsWith('.go') ? inHomes : []

  /** A test of another package may have the same words for things of its own. */
  function shareOf(test: string): number {
    const home = homeOf(test)
    if (homes.includes(home)) return 1
    const importsOne = (path: string): boolean =>
      homes.some((own) => own === '' || files.contains(path, `/${fileNameOf(own)}"`))
    const isDependent = test.endsWith('.go')
      ? importsOne(test) || steps.some(({ path }) => folderOf(path) === home && importsOne(path))
      : dependents.has(home) || homes.some((own) => isUnder(own, home))
    return isDependent ? (ownTests.length > 0 ? SHARE.dependent : 1) : SHARE.stranger
  }

  function scores(): Map<string, number> {
    const [byClue, byName] = [new Map<string, number[]>(), new Map<string, number[]>()]
    for (const [text, holders] of trail.holders) {
      const rarity = Math.log(1 + tests.length / holders.length) / Math.log(1 + tests.length)
      for (const test of holders) append(byClue, test, (trail.clues.get(text) as number) * rarity)
    }
    const nearness = new Map(changed.map((path) => [path, 1]))
    for (const step of steps) nearness.set(step.path, Math.max(nearness.get(step.path) ?? 0, step.nearness ** 2))
    for (const [path, near] of [...nearness].sort((a, b) => b[1] - a[1]).slice(0, MOST.files)) {
      const using = steps.flatMap((step) => (step.path === path && trail.holders.get(step.definition.name)) || [])
      for (const [test, likeness] of namesakes.of(path)) {
        const isNear = homeOf(test) === homeOf(path) || ownTests.length === 0
        const share = (using.includes(test) ? 1 : SHARE.bareNamesake) * (isNear ? 1 : SHARE.stranger)
        if (isTest.has(test)) append(byName, test, near * likeness * share * POINTS.namedAlike)
      }
      if (roleOf(path) === 'source' && facts(path).hasTests()) append(byName, path, near * POINTS.inline)
    }
    const totals = new Map(ownTests.map((test) => [test, POINTS.samePackage]))
    for (const [test, points] of [...byClue, ...byName]) addTo(totals, test, combined(points))
    for (const path of changed)
      for (const [test, { together }] of history.changedWith(path))
        if (isTest.has(test) && together > 1)
          addTo(totals, test, POINTS.history * Math.sqrt(together / history.agesOf(path).length / changed.length))
    return new Map(Array.from(totals, ([test, points]) => [test, points * shareOf(test)]))
  }

  return { ownTests, scores }
}
