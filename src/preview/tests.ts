// Which tests check the work: those that fail, then those of the changed files or of the best source file.
import type { Diagnostic } from '../base/diagnostics.js'
import type { Offer } from '../bundle/offer.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { chooseTests, fewOf, LINK_POINTS } from '../graph/test-choice.js'
import type { TestLinks } from '../graph/test-links.js'
import type { Shortlist } from '../offers/shortlist.js'
import type { TestTarget } from '../runners/runner.js'
import { pathsOf } from './candidates.js'

export interface Tests {
  /** Best first. A file's tests are named one by one only where it is known which of them would catch a fault. */
  targets: TestTarget[]
  /** The best source files, whose projects' commands stand in where no test is known. */
  sourcePaths: string[]
  diagnostics: Diagnostic[]
}

const MAX_CHECKED_CHANGES = 8
/** Single tests are named only for a definition that is this likely to be the right one. */
const SURE_NEED = 0.55
/** What a test gains by containing the name of that definition. */
const USE_POINTS = 2

export function findTests(
  files: Shortlist,
  subject: Offer | undefined,
  sibling: string | undefined,
  links: TestLinks,
  { facts }: SourceFiles,
): Tests {
  const { scope, queries } = files
  const eligible = files.eligible.filter(({ path, role }) => role === 'test' || !scope.isNarrowed || scope.offers(path))
  const code = eligible.filter(({ role, kind }) => role === 'source' && kind === 'text')
  const changed = code.filter(({ given }) => given === 'changed').slice(0, MAX_CHECKED_CHANGES)
  // A new file gets a test like that of its sibling.
  const sources = changed.length === 0 && sibling ? [sibling] : pathsOf(changed.length > 0 ? changed : code.slice(0, 1))
  const [definition] = subject?.definitions ?? []

  const tests = new Map(files.all.flatMap((file) => (file.role === 'test' ? [[file.path, file]] : [])))
  const scores = [...tests.values()].map(({ score }) => score)
  function pointsOf(path: string, source: string): number {
    const { probability = 0, score = Math.min(0, ...scores) } = tests.get(path) ?? {}
    // A source file's own score says nothing about its inline tests, so they stand level with its best test file.
    const level = Math.max(-100, ...links.of(source).flatMap((link) => tests.get(link.path)?.score ?? []))
    const ofUse = links.testsUsing([definition], path).length > 0 ? USE_POINTS : 0
    return LINK_POINTS * probability + (path === source ? level : score) / 2 + ofUse
  }
  const failing = eligible.filter(({ path }) => queries.some(({ failingTests }) => failingTests.has(path)))
  const inTests = eligible.filter(({ role }) => role === 'test')
  // A changed file among the tests that holds none itself, such as a base class, is checked by those that import it.
  const ofHelpers = inTests
    .filter(({ given }) => given === 'changed')
    .slice(0, MAX_CHECKED_CHANGES)
    .flatMap(({ path }) => links.usersOfHelper(path).slice(0, 1))
  const given = inTests.filter((file) => file.given && links.holdsTests(file.path))
  const known = [...pathsOf(failing), ...ofHelpers, ...pathsOf(given)]
  const choice = chooseTests({ sources, known, pointsOf }, links)
  // A test that only shares words with the task is run only for lack of any other.
  const paths =
    choice.paths.length > 0 ? choice.paths : (inTests.find(({ path }) => links.holdsTests(path))?.path ?? [])

  const isSure = (subject?.need ?? 0) >= SURE_NEED && changed.length === 0
  const targets = [paths].flat().map((path) => {
    // A file whose failing tests stand elsewhere is run whole, since its own tests passed.
    const failed = queries.find(({ failingTests }) => failingTests.has(path))?.failingTests.get(path)
    const few = fewOf(failed ?? links.testsUsing([isSure ? definition : undefined], path))
    return { path, tests: failed ? [...few] : few.map(facts(path).masked) }
  })
  // A failing test is itself the link to whatever it leads to.
  const unlinked =
    changed.length === 0 && failing.length > 0 ? [] : sources.filter((path) => choice.links.get(path)?.length === 0)
  return {
    targets,
    sourcePaths: eligible.flatMap(({ role, path }) => (role === 'source' ? path : [])).slice(0, 3),
    diagnostics: unlinked.map((path) => ({
      reason: 'selected_code_without_test_link',
      source_path: path,
      message: `No test is known to check ${path}.`,
      action: 'Find its test by hand, or add one, before you rely on a passing run.',
    })),
  }
}
