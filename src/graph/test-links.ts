import { memoize } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { familyOf, languageOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'
import type { History } from './co-change.js'
import { testsThroughImports } from './importers.js'
import { TWIN_STRENGTH } from './namesakes.js'
import type { WorkspaceGraph } from './workspace-graph.js'

export interface TestLink {
  /** The file that holds the tests. It is the source file itself for inline tests. */
  path: string
  /** From 0 to 1. */
  strength: number
  via: string
}

const CO_CHANGE_STRENGTH = 0.25
const INDIRECT_STRENGTH = 0.3
const MAX_INDIRECT_TESTS = 3
const QUICKLY_RESOLVED = 8000
const MAX_SEARCHED_NAMES = 6
const MAX_SEARCHED_BYTES = 24_000_000

/** Which tests check a source file. */
export class TestLinks {
  readonly #changedWith = memoize((path: string) => this.history.changedWith(path))

  constructor(
    private readonly graph: WorkspaceGraph,
    private readonly history: History,
    /** The test files that rank for the request, best first. */
    private readonly rankedTests: readonly string[],
  ) {}

  /** Strongest first. All test files are searched only when none of the likely ones has a link. */
  readonly of = memoize((source: string): TestLink[] => {
    const { graph } = this
    const twins = [...graph.namesakes.twinsOf(source)]
      .filter(([, strength]) => strength >= TWIN_STRENGTH)
      .sort((a, b) => b[1] - a[1])
    const partners = [...this.#changedWith(source)].sort((a, b) => b[1].strength - a[1].strength)
    const testsAmong = (entries: Array<[string, unknown]>): string[] =>
      entries
        .map(([path]) => path)
        .filter((path) => graph.files.has(path) && roleOf(path) === 'test')
        .slice(0, 4)
    const likely = new Set([source, ...this.rankedTests, ...testsAmong(twins), ...testsAmong(partners)])
    const links = [...likely].flatMap((path) => this.#link(source, path) ?? [])
    const direct = links.length > 0 ? links : this.#search(source)
    return (direct.length > 0 ? direct : this.#throughImports(source)).sort((a, b) => b.strength - a.strength)
  })

  /** Whether the link is stronger than past commits alone make it. Two sweeping commits tie anything together. */
  isFirm(source: string, test: string): boolean {
    return this.of(source).some(({ path, strength }) => path === test && strength > CO_CHANGE_STRENGTH)
  }

  /** Where the language is not known, or the tests have no form that we know, a test file counts by its name. */
  holdsTests(path: string): boolean {
    const language = languageOf(path)
    return this.graph.testsIn(path).length > 0 || (roleOf(path) === 'test' && (language?.testFiles.test(path) ?? true))
  }

  #link(source: string, path: string): TestLink | undefined {
    const { graph } = this
    if (!this.holdsTests(path)) return undefined
    if (path === source)
      return this.graph.testsIn(path).length > 0 ? { path, strength: 0.9, via: 'is an inline test' } : undefined
    const isKin = familyOf(path) === familyOf(source)
    const twin = graph.namesakes.of(source).get(path) ?? 0
    const isPackaged = languageOf(source)?.folderIsPackage ?? false
    const used = isKin ? this.#namesOf(source).find((name) => graph.facts(path).identifiers().has(name)) : undefined
    // An import of a package says nothing about which of its files is meant.
    const imports = (!isPackaged || used !== undefined) && this.#imports(path, source)
    if (!imports && twin >= TWIN_STRENGTH && this.#hasCloserTwin(path, source)) return undefined
    const together = this.#changedWith(source).get(path)?.together ?? 0
    const ties: Array<[strength: number, via: string]> = [
      [twin >= TWIN_STRENGTH ? twin * (isKin ? 0.9 : 0.4) : 0, `is named for ${source}`],
      [imports ? 0.6 : 0, `imports ${source}`],
      [used ? (folderOf(path) === folderOf(source) ? 0.5 : 0.3) : 0, `spells ${used}, which ${source} defines`],
      [together >= 2 ? CO_CHANGE_STRENGTH : 0, `changed with ${source} in ${together} commits`],
    ]
    const strength = 1 - ties.reduce((doubt, [tie]) => doubt * (1 - tie), 1)
    return strength > 0 ? { path, strength, via: ties.sort((a, b) => b[0] - a[0])[0]?.[1] ?? '' } : undefined
  }

  /** Resolving all of a large test's imports is slow, so it must first spell out the module, or one of its names. */
  #imports(test: string, source: string): boolean {
    const { graph } = this
    if (graph.importsByName(test, source)) return true
    const isUsed = ({ name, parents }: Definition): boolean =>
      parents.length === 0 && graph.facts(test).identifiers().has(name)
    const mayImport = graph.facts(test).text().length < QUICKLY_RESOLVED || graph.facts(source).outline().some(isUsed)
    return mayImport && graph.importedBy(test).has(source)
  }

  /** `s3/test_client.py` checks `s3/client.py`, however many names it shares with `ftp/client.py`. */
  #hasCloserTwin(test: string, source: string): boolean {
    const closest = this.graph.namesakes.sourcesOf(test)
    return !closest.includes(source) && closest.some((other) => fileNameOf(other) === fileNameOf(source))
  }

  /** The names that are distinct enough not to turn up in a test by accident. */
  readonly #namesOf = memoize((source: string): string[] => {
    const outline = this.graph.facts(source).outline()
    const isOwn = ({ kind, name, parents }: Definition): boolean =>
      kind !== 'test' &&
      (/[a-z\d][A-Z]|[a-z\d]_[a-z]/.test(name) ? name.length > 6 : parents.length === 0 && /^[A-Z]\w\w/.test(name))
    return outline
      .filter(isOwn)
      .sort((a, b) => a.parents.length - b.parents.length)
      .map(({ name }) => name)
  })

  /** A test that is named for the file that it imports comes first. */
  #throughImports(source: string): TestLink[] {
    const { graph } = this
    return testsThroughImports(source, (path) => roleOf(path) === 'test' && this.holdsTests(path), graph)
      .map(({ path, through }) => ({
        path,
        strength: INDIRECT_STRENGTH + 0.1 * (graph.namesakes.of(through[0] ?? source).get(path) ?? 0),
        via: through.length > 0 ? `reaches ${source} through ${through.join(', ')}` : `uses ${source}`,
      }))
      .sort((a, b) => b.strength - a.strength)
      .slice(0, MAX_INDIRECT_TESTS)
  }

  #search(source: string): TestLink[] {
    const { files } = this.graph
    const needles = [subjectOf(source), ...this.#namesOf(source).slice(0, MAX_SEARCHED_NAMES)]
    let searched = 0
    let opened = 0
    for (const path of files.paths) {
      if (familyOf(path) !== familyOf(source) || roleOf(path) !== 'test') continue
      const { bytes } = files.peek(path)
      searched += bytes?.length ?? 0
      if (searched > MAX_SEARCHED_BYTES || opened > 20) break
      if (!needles.some((needle) => bytes?.includes(needle))) continue
      opened++
      const link = this.#link(source, path)
      if (link) return [link]
    }
    return []
  }
}
