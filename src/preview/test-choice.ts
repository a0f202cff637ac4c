import { unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { overlaps } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import type { Offer } from '../bundle/offer.js'
import { TestLinks } from '../graph/test-links.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Definition } from '../languages/definition.js'
import type { RankedFile, Ranking } from '../rank/files.js'
import type { TestTarget } from '../runners/suggest.js'
import { openFiles } from '../search/close-look.js'
import type { Search } from '../search/search.js'

const MAX_CHECKED_CHANGES = 8
const MAX_CHECKED_DEFINITIONS = 20
const MAX_TEST_FILES = 4
/** Single tests are named only for a definition that is this likely to be the right one. */
const SURE_NEED = 0.55
const MAX_NAMED_TESTS = 4
/** How many points of score a sure link to the source, or a sure match of the task, is worth when tests are put in order. */
const LINK_POINTS = 4
/** And how many for using the definition that the task is about. */
const USE_POINTS = 2

/** Which tests check the work: those that fail, then those of the changed files or of the best source file. */
export class TestChoice {
  /** Best first. */
  readonly testFiles: RankedFile[]
  /** The best source files, whose projects' commands stand in where no test is known. */
  readonly sourcePaths: string[]
  readonly diagnostics: Diagnostic[]
  readonly #links: TestLinks
  readonly #subject: Definition | undefined
  readonly #isSure: boolean

  constructor(
    private readonly search: Search,
    private readonly graph: WorkspaceGraph,
    ranking: Ranking,
    eligible: readonly RankedFile[],
    /** The lines of the best source file that the task is likely to be about. */
    likely: Offer | undefined,
  ) {
    this.#subject = likely?.definitions[0]
    this.#isSure = (likely?.need ?? 0) >= SURE_NEED
    const { found, matches } = search
    const tests = ranking.files.filter(({ role }) => role === 'test')
    this.#links = new TestLinks(
      graph,
      found.history,
      tests.map(({ path }) => path),
    )
    const sources = eligible.filter(({ role, kind }) => role === 'source' && kind === 'text')
    this.sourcePaths = eligible.flatMap(({ role, path }) => (role === 'source' ? path : [])).slice(0, 3)
    const changed = sources.filter(({ given }) => given === 'changed').slice(0, MAX_CHECKED_CHANGES)
    const subjects = changed.length > 0 ? changed : sources.slice(0, 1)
    const failing = eligible.filter(({ path }) => matches.some(({ query }) => query.failingTests.has(path)))
    const linked = subjects.map(({ path }) => this.#testsFor(path, ranking))
    const others = eligible.filter(({ role, path }) => role === 'test' && this.#links.holdsTests(path))
    const ordered = [
      ...failing,
      ...eligible
        .filter(({ role, given }) => role === 'test' && given === 'changed')
        .slice(0, MAX_CHECKED_CHANGES)
        .flatMap(({ path }) => this.#usersOfHelper(path, ranking).slice(0, 1)),
      ...others.filter(({ given }) => given),
      ...linked.flatMap((files) => files.slice(0, 1)),
      ...linked.flat().filter(({ path }) => subjects.some((source) => this.#links.isFirm(source.path, path))),
    ]
    // A test that only shares words with the task is run only for lack of any other.
    if (ordered.length === 0) ordered.push(...[...others, ...linked.flat()].slice(0, 1))
    this.testFiles = ordered
      .filter((file, at) => ordered.findIndex(({ path }) => path === file.path) === at)
      .slice(0, MAX_TEST_FILES)
    // A failing test is itself the link to whatever it leads to.
    const unlinked =
      changed.length === 0 && failing.length > 0 ? [] : subjects.filter((_, at) => linked[at]?.length === 0)
    this.diagnostics = unlinked.map(({ path }) => ({
      reason: 'selected_code_without_test_link',
      source_path: path,
      message: `No test is known to check ${path}.`,
      action: 'Find its test by hand, or add one, before you rely on a passing run.',
    }))
  }

  /** What to run. A file's tests are named one by one only where it is known which of them would catch a fault. */
  targets(): TestTarget[] {
    const queries = this.search.matches.map(({ query }) => query)
    const changed = queries
      .flatMap(({ kind, pointers }) => (kind === 'changed' ? pointers : []))
      .map((at) =>
        this.graph
          .facts(at.path)
          .outline()
          .findLast((definition) => overlaps(definition, at)),
      )
    const isAboutChange = queries.some(({ kind }) => kind === 'changed')
    return this.testFiles.map(({ path }) => {
      const failing = queries.flatMap(({ failingTests }) => failingTests.get(path) ?? [])
      // A file whose failing tests stand elsewhere is run whole, since its own tests passed.
      const fails = queries.some(({ failingTests }) => failingTests.has(path))
      const tests = fails
        ? failing
        : this.#testsUsing(isAboutChange ? changed : [this.#isSure ? this.#subject : undefined], path)
      return { path, tests: tests.length <= MAX_NAMED_TESTS ? tests : [] }
    })
  }

  #testsFor(source: string, ranking: Ranking): RankedFile[] {
    const linked = this.#links.of(source).flatMap(({ path, strength, via }) => {
      const file = this.search.found.corpus.byPath.get(path)
      if (file) openFiles([path], this.search.found, this.graph)
      return file
        ? { file: ranking.files.find((ranked) => ranked.path === path) ?? withLink(ranking.rank(file), via), strength }
        : []
    })
    // A source file's own score says nothing about its inline tests, so they stand level with the best test file.
    const best = Math.max(-100, ...linked.flatMap(({ file }) => (file.path === source ? [] : file.score)))
    const merit = ({ file, strength }: (typeof linked)[number]): number =>
      LINK_POINTS * (strength + (file.path === source ? 0 : file.chance)) +
      (this.#testsUsing([this.#subject], file.path).length > 0 ? USE_POINTS : 0) +
      (file.path === source ? best : file.score) / 2
    return linked.sort((a, b) => merit(b) - merit(a)).map(({ file }) => file)
  }

  /** A file among the tests that holds none itself, such as a base class, is checked by those that import it. */
  #usersOfHelper(helper: string, ranking: Ranking): RankedFile[] {
    if (this.graph.testsIn(helper).length > 0) return []
    return this.#testsFor(helper, ranking).filter(({ path }) => this.graph.importedBy(path).has(helper))
  }

  /** The tests in `path` that use one of the definitions, provided that every one of them has such a test. */
  #testsUsing(definitions: ReadonlyArray<Definition | undefined>, path: string): Definition[] {
    const facts = this.graph.facts(path)
    const users = unique(definitions)
      .slice(0, MAX_CHECKED_DEFINITIONS)
      .map((definition) =>
        (definition && facts.text().includes(definition.name) ? this.graph.testsIn(path) : []).filter(
          (test) => test === definition || identifiersOf(facts.lines().text(test)).includes(definition?.name ?? ''),
        ),
      )
    return users.every((found) => found.length > 0) ? unique(users.flat()) : []
  }
}

/** A test that was found through its link alone says so, with too few points to change any order. */
const withLink = (file: RankedFile, via: string): RankedFile => ({
  ...file,
  reasons: [...file.reasons, { signal: 'tests_selected_code', points: 0.001, via: () => via }],
  score: file.score + 0.001,
})
