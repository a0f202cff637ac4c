// How likely each test file is to fail if a change is wrong: by the clues that it contains, its name, its place and its past.
import { addTo, append, memoize, unique } from '../../base/collections.js'
import { fileNameOf, folderOf, isUnder } from '../../base/paths.js'
import { packageOf, withDependents } from '../../languages/packages.js'
import { roleOf } from '../../languages/roles.js'
import type { History } from '../co-change.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Trail } from './trail.js'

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
const MAX_FILES = 24

const combined = (points: number[]): number =>
  points.sort((a, b) => a - b).reduce((less, more) => more + SHARE.further * less)

export class TestScorer {
  /** Go builds and tests each folder by itself. */
  readonly #homeOf = memoize((path: string) =>
    path.endsWith('.go') ? folderOf(path) : packageOf(path, this.graph.files),
  )
  readonly #homes: string[]
  readonly #dependents: Set<string>
  /** The tests of the changed packages, where other packages have tests too. */
  readonly ownTests: string[]

  constructor(
    private readonly changed: readonly string[],
    private readonly tests: readonly string[],
    private readonly history: History,
    private readonly graph: WorkspaceGraph,
  ) {
    this.#homes = unique(changed.map(this.#homeOf))
    this.#dependents = withDependents(
      changed.map((path) => packageOf(path, graph.files)),
      graph.files,
    )
    const own = tests.filter((test) => this.#homes.includes(this.#homeOf(test)))
    this.ownTests = 2 * own.length < tests.length || own[0]?.endsWith('.go') ? own : []
  }

  scores(trail: Trail): Map<string, number> {
    const { changed, tests, history } = this
    const { facts, namesakes } = this.graph
    const [byClue, byName] = [new Map<string, number[]>(), new Map<string, number[]>()]
    for (const [text, holders] of trail.holders) {
      const rarity = Math.log(1 + tests.length / holders.length) / Math.log(1 + tests.length)
      for (const test of holders) append(byClue, test, (trail.clues.get(text) as number) * rarity)
    }
    const isTest = new Set(tests)
    const nearness = new Map(changed.map((path) => [path, 1]))
    for (const step of trail.steps) nearness.set(step.path, Math.max(nearness.get(step.path) ?? 0, step.nearness ** 2))
    for (const [path, near] of [...nearness].sort((a, b) => b[1] - a[1]).slice(0, MAX_FILES)) {
      const using = trail.steps.flatMap((step) => (step.path === path && trail.holders.get(step.definition.name)) || [])
      for (const [test, likeness] of namesakes.of(path)) {
        const share =
          (using.includes(test) ? 1 : SHARE.bareNamesake) *
          (this.#homeOf(test) === this.#homeOf(path) || this.ownTests.length === 0 ? 1 : SHARE.stranger)
        if (isTest.has(test)) append(byName, test, near * likeness * share * POINTS.namedAlike)
      }
      if (
        roleOf(path) === 'source' &&
        facts(path)
          .raw.outline()
          .some(({ kind }) => kind === 'test')
      )
        append(byName, path, near * POINTS.inline)
    }
    const scores = new Map(this.ownTests.map((test) => [test, POINTS.samePackage]))
    for (const [test, points] of [...byClue, ...byName]) addTo(scores, test, combined(points))
    for (const path of changed)
      for (const [test, { together }] of history.changedWith(path))
        if (isTest.has(test) && together > 1)
          addTo(scores, test, POINTS.history * Math.sqrt(together / history.agesOf(path).length / changed.length))
    return new Map(Array.from(scores, ([test, points]) => [test, points * this.#shareOf(test, trail)]))
  }

  /** A test of another package may have the same words for things of its own. */
  #shareOf(test: string, { steps }: Trail): number {
    const { files } = this.graph
    const home = this.#homeOf(test)
    if (this.#homes.includes(home)) return 1
    const importsOne = (path: string): boolean =>
      this.#homes.some((own) => own === '' || files.contains(path, `/${fileNameOf(own)}"`))
    const isDependent = test.endsWith('.go')
      ? importsOne(test) || steps.some(({ path }) => folderOf(path) === home && importsOne(path))
      : this.#dependents.has(home) || this.#homes.some((own) => isUnder(own, home))
    return isDependent ? (this.ownTests.length > 0 ? SHARE.dependent : 1) : SHARE.stranger
  }
}
