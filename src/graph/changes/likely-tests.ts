// Which test files are likeliest to fail if a change is wrong, and which changed logic no test is known to reach.
import { memoize, sum, unique } from '../../base/collections.js'
import { rangeOfHunk } from '../../base/line-diff.js'
import { holdsLine, overlaps } from '../../base/lines.js'
import { compareText, fileNameOf, stemOf } from '../../base/paths.js'
import { escapeRegExp } from '../../base/words.js'
import { isNamed, isTestCode, signatureOf, wordOf } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { isOwnSource, isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import type { History } from '../co-change.js'
import type { FactsOf } from '../file-facts.js'
import { findTexts } from '../find-texts.js'
import { outsideLargeFolders } from '../large-folders.js'
import type { Defined } from '../names/meaning.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Affected } from './affected.js'
import { type Edit, wordingHunks } from './edit.js'
import { TestScorer } from './test-scores.js'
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
    roleOf(path) === 'test' && ((languageOf(path)?.testFiles.test(path) ?? true) || A_TEST.test(facts(path).raw.text()))
  const subjects = edits
    .filter(({ path, after }) => (roleOf(path) === 'test' ? after.tests().length === 0 : roleOf(path) !== 'doc'))
    .slice(0, MOST.files)
  const families = new Set(subjects.flatMap(({ path }) => (languageOf(path) ? familyOf(path) : [])))
  const kin = outsideLargeFolders(files).filter((path) => families.size === 0 || families.has(familyOf(path)))
  const tests = subjects.length > 0 ? kin.filter((path) => roleOf(path) === 'test') : []
  const isHelper = (path: string): boolean =>
    roleOf(path) === 'test' &&
    languageOf(path)?.testFiles.test(path) === false &&
    /helper|util|support|fixture|conftest|common/.test(path)
  const trail = new Trail(
    tests,
    kin.filter((path) => roleOf(path) === 'source' || isHelper(path)),
    graph,
  )
  const real = subjects.filter(({ path }) => !MANUAL_MOCK.test(path))
  const changed = real.flatMap((edit) => startAt(edit, affected, trail)).slice(0, MOST.functions)
  // A manual mock stands in for its namesake, in just the tests that ask for that.
  const mocking = subjects.flatMap(({ path }) => {
    const [name, isMock] = [stemOf(path), MANUAL_MOCK.test(path)]
    const call = new RegExp(`[mM]ock\\(\\s*["'\`](?:[^"'\`]*/)?${escapeRegExp(name)}(?:\\.\\w+)?["'\`]`)
    return (
      findTexts(isMock ? [name] : [], files, tests)
        .get(name)
        ?.filter((test) => call.test(facts(test).raw.text())) ?? []
    )
  })

  const isOwn = (test: string): boolean =>
    !isPeripheral(test, 'test') || subjects.some(({ path }) => test.split('/')[0] === path.split('/')[0])
  const isReached = (step: Step): boolean => trail.above(step).some((each) => trail.isTested(each))
  const scorer = new TestScorer(
    real.map(({ path }) => path),
    tests,
    history,
    graph,
  )
  let ranked: Array<[path: string, points: number]> = []
  for (let round = 0; ; round++) {
    trail.searchTests()
    ranked = [...scorer.scores(trail)]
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

  const isGuess =
    (ranked[0]?.[1] ?? 0) < TOTAL.weak &&
    bytes < SMALL_SUITE.bytes &&
    tests.length >= SMALL_SUITE.leastFiles &&
    scorer.ownTests.length === 0
  const own = new Set(scorer.ownTests)
  const isNear = (test: string): boolean => own.has(test)
  const bestAmong = (keeps: (test: string) => boolean): string[] =>
    ranked
      .map(([test]) => test)
      .filter(keeps)
      .slice(0, 1)
  const hasOwnTest = ({ definition }: Step): boolean =>
    trail.holders.get(wordOf(definition.name))?.some(isNear) ?? false
  // What a framework or an interface may call is taken to be reached, if any test has to do with its file or class.
  const mayBeReached = (step: Step): boolean =>
    ranked.length > 0 && trail.above(step).some((each) => each.isOpen || !each.isFollowed || mayOverride(each, facts))
  return {
    paths: unique([
      ...mocking,
      ...(isGuess ? [] : quickOnes(ranked, Math.max(FIRST.bytes, FIRST.shareOfBytes * bytes), sizeOf)),
      ...bestAmong(isNear),
      // Where the package's own tests name nothing that changed, it is tested through those that use it.
      ...(scorer.ownTests.length > 0 && !changed.every(hasOwnTest) ? bestAmong((test) => !isNear(test)) : []),
    ]),
    unreached: changed.filter(
      (step) =>
        step.definition.kind === 'function' && isOwnSource(step.path) && !isReached(step) && !mayBeReached(step),
    ),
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
  const ranges = languageOf(path)
    ? hunks
        .filter((hunk) => !wording.has(hunk))
        .slice(0, MOST.hunks)
        .map(rangeOfHunk)
    : []
  for (const range of ranges.slice(0, MOST.functions)) trail.addTexts(path, range)
  const touched = after.raw
    .outline()
    .filter((each) => isNamed(each) && !isTestCode(each) && ranges.some((range) => overlaps(each, range)))
  const owners = new Set(touched.map(({ parents }) => parents.at(-1)))
  const innermost = touched.filter(({ name }) => !owners.has(name))
  return innermost.slice(0, MOST.functions).flatMap((definition) => {
    const step = trail.add(path, definition, 1)
    // The impact has resolved these uses, which is better than to follow a name.
    const uses = own.find(({ name, change }) => name === step?.definition.name && change !== 'removed')?.uses
    if (step && uses)
      trail.addCallers(
        step,
        uses.filter((use) => use.kind !== 'text' && use.path !== path && roleOf(use.path) === 'source'),
      )
    return step ?? []
  })
}

function quickOnes(
  ranked: ReadonlyArray<[string, number]>,
  maxBytes: number,
  sizeOf: (path: string) => number,
): string[] {
  const least = FIRST.shareOfBest * (ranked[0]?.[1] ?? 0)
  let [room, total] = [maxBytes, 0]
  return ranked.slice(0, FIRST.files).flatMap(([test, points], at) => {
    if (points < least || (at >= FIRST.always && (sizeOf(test) > room || total >= TOTAL.enough))) return []
    room -= sizeOf(test)
    total += points
    return test
  })
}
