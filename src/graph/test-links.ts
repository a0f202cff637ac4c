import { memoize, unique } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import { type Definition, isNamed } from '../languages/definition.js'
import { familyOf, languageOf } from '../languages/index.js'
import { isCode, roleOf, subjectOf } from '../languages/roles.js'
import type { History } from './co-change.js'
import { findWords, wholeWords } from './find-words.js'
import { nearestFirst } from './names/uses.js'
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
const MAX_SEARCHED_TESTS = 3
const QUICKLY_RESOLVED = 8000
const MAX_CHECKED_DEFINITIONS = 20
/** A search goes this many imports deep. At each depth it looks for these names, opens these files and follows these. */
const SEARCH = { depth: 4, names: 12, opened: 40, followed: 8 }

/** Where the language is not known, or the tests have no form that we know, a test file counts by its name. */
export const isNamedAsTest = (path: string): boolean =>
  roleOf(path) === 'test' && (languageOf(path)?.testFiles.test(path) ?? true)

/** Which tests check a source file. */
export class TestLinks {
  constructor(
    private readonly graph: WorkspaceGraph,
    private readonly history: History,
    /** The test files that rank for the request, best first. */
    private readonly rankedTests: readonly string[],
    /** They are of the files that were searched, and so are the tests that are found. */
    private readonly namesakes = graph.namesakes,
  ) {}

  /** Strongest first. All test files are searched only when none of the likely ones has a link. */
  readonly of = memoize((source: string): TestLink[] => {
    const { graph } = this
    const twins = [...this.namesakes.twinsOf(source)].filter(([, strength]) => strength >= TWIN_STRENGTH)
    const partners = Array.from(this.history.changedWith(source), ([path, { strength }]) => [path, strength] as const)
    const testsAmong = (entries: Array<readonly [path: string, strength: number]>): string[] =>
      entries
        .sort((a, b) => b[1] - a[1])
        .flatMap(([path]) => (graph.files.has(path) && roleOf(path) === 'test' ? path : []))
        .slice(0, 4)
    const likely = new Set([source, ...this.rankedTests, ...testsAmong(twins), ...testsAmong(partners)])
    const links = [...likely].flatMap((path) => this.#link(source, path) ?? [])
    return (links.length > 0 ? links : this.#search(source)).sort((a, b) => b.strength - a.strength)
  })

  /** Whether the link is stronger than past commits alone make it. Two sweeping commits link any two files. */
  isFirm(source: string, test: string): boolean {
    return this.of(source).some(({ path, strength }) => path === test && strength > CO_CHANGE_STRENGTH)
  }

  holdsTests(path: string): boolean {
    return isNamedAsTest(path) || this.graph.facts(path).hasTests()
  }

  likenessOfNames(source: string, test: string): number {
    return this.namesakes.of(source).get(test) ?? 0
  }

  /** The tests that import a file which lies among the tests and holds none itself. */
  usersOfHelper(helper: string): string[] {
    const links = this.graph.facts(helper).hasTests() ? [] : this.of(helper)
    return links.flatMap(({ path }) => (this.graph.importedBy(path).has(helper) ? path : []))
  }

  /** The tests in a file that are or use one of the definitions, provided that each has such a test. */
  testsUsing(definitions: ReadonlyArray<Definition | undefined>, path: string): Definition[] {
    const { lines, outline } = this.graph.facts(path).raw
    const checked = unique(definitions).slice(0, MAX_CHECKED_DEFINITIONS)
    const users = checked.map((definition) => {
      if (!definition || !(outline().includes(definition) || lines().bytes.includes(definition.name))) return []
      const word = wholeWords(definition.name)
      return outline().filter((each) => each.kind === 'test' && (each === definition || word.test(lines().text(each))))
    })
    return users.every((found) => found.length > 0) ? unique(users.flat()) : []
  }

  #link(source: string, path: string): TestLink | undefined {
    const { graph } = this
    if (!this.holdsTests(path)) return undefined
    if (path === source)
      return graph.facts(path).hasTests() ? { path, strength: 0.9, via: 'is an inline test' } : undefined
    const isKin = familyOf(path) === familyOf(source)
    const twin = this.likenessOfNames(source, path)
    const isPackaged = languageOf(source)?.folderIsPackage ?? false
    const used = isKin ? this.#namesOf(source).find((name) => graph.facts(path).raw.identifiers().has(name)) : undefined
    // An import of a package says nothing about which of its files is meant.
    const imports = (!isPackaged || used !== undefined) && this.#imports(path, source)
    if (!imports && twin >= TWIN_STRENGTH && this.#hasCloserTwin(path, source)) return undefined
    const together = this.history.changedWith(source).get(path)?.together ?? 0
    const reasons: Array<[strength: number, via: string]> = [
      [twin >= TWIN_STRENGTH ? twin * (isKin ? 0.9 : 0.4) : 0, `is named for ${source}`],
      [imports ? 0.6 : 0, `imports ${source}`],
      [used ? (folderOf(path) === folderOf(source) ? 0.5 : 0.3) : 0, `contains ${used}, which ${source} defines`],
      [together >= 2 ? CO_CHANGE_STRENGTH : 0, `changed with ${source} in ${together} commits`],
    ]
    const strength = 1 - reasons.reduce((doubt, [strength]) => doubt * (1 - strength), 1)
    return strength > 0 ? { path, strength, via: reasons.sort((a, b) => b[0] - a[0])[0]?.[1] ?? '' } : undefined
  }

  /** Resolving all of a large test's imports is slow, so it must first contain the name of the module, or one of its names. */
  #imports(test: string, source: string): boolean {
    const { graph } = this
    if (graph.importsByName(test, source)) return true
    const isUsed = ({ name, parents }: Definition): boolean =>
      parents.length === 0 && graph.facts(test).raw.identifiers().has(name)
    const mayImport =
      graph.facts(test).raw.text().length < QUICKLY_RESOLVED || graph.facts(source).raw.outline().some(isUsed)
    return mayImport && graph.importedBy(test).has(source)
  }

  /** `s3/test_client.py` checks `s3/client.py`, however many names it shares with `ftp/client.py`. */
  #hasCloserTwin(test: string, source: string): boolean {
    const closest = this.namesakes.sourcesOf(test, this.graph.files.named(fileNameOf(source)))
    return closest.length > 0 && !closest.includes(source)
  }

  /** The names that are distinct enough not to turn up in a test by accident. */
  readonly #namesOf = memoize((source: string): string[] => {
    const isOwn = ({ name, parents }: Definition): boolean =>
      /[a-z\d][A-Z]|[a-z\d]_[a-z]/.test(name) ? name.length > 6 : parents.length === 0 && /^[A-Z]\w\w/.test(name)
    const own = this.graph.facts(source).raw.outline().filter(isNamed).filter(isOwn)
    return own.sort((a, b) => a.parents.length - b.parents.length).map(({ name }) => name)
  })

  /** The nearest tests that reach a file, also through other files. Only files that contain one of its names are opened. */
  #search(source: string): TestLink[] {
    const { files } = this.graph
    const kin = this.namesakes.paths.filter((path) => familyOf(path) === familyOf(source) && isCode(roleOf(path)))
    const routes = new Map<string, string[]>([[source, []]])
    for (let depth = 0, reached = [source]; depth < SEARCH.depth && reached.length > 0; depth++) {
      const words = new Map(reached.map((path) => [path, this.#wordsOfUsers(path)]))
      const { hits } = findWords([...words.values()].flat(), files, kin)
      const most = SEARCH.opened / reached.length
      const usersOf = (target: string, wantsTests: boolean): string[] => {
        const containing = nearestFirst(words.get(target)?.flatMap((word) => hits.get(word) ?? []) ?? [], target)
        const paths = unique(containing.flatMap(({ path }) => ((roleOf(path) === 'test') === wantsTests ? path : [])))
        const users = paths.slice(0, most).filter((path) => !routes.has(path) && this.#uses(path, target))
        for (const path of users) routes.set(path, target === source ? [] : [target, ...(routes.get(target) ?? [])])
        return users
      }
      const amongTests = reached.flatMap((target) => usersOf(target, true))
      const links = amongTests.flatMap((path): TestLink | [] => {
        if (!this.holdsTests(path)) return []
        const through = routes.get(path) ?? []
        // A test that is named for the file that it imports comes first.
        const strength = INDIRECT_STRENGTH + 0.1 * this.likenessOfNames(through[0] ?? source, path)
        const via = through.length > 0 ? `reaches ${source} through ${through.join(', ')}` : `uses ${source}`
        return (depth === 0 && this.#link(source, path)) || { path, strength, via }
      })
      if (links.length > 0) return links.sort((a, b) => b.strength - a.strength).slice(0, MAX_SEARCHED_TESTS)
      reached = [...amongTests, ...reached.flatMap((target) => usersOf(target, false))].slice(0, SEARCH.followed)
    }
    return []
  }

  /** What a file that uses this one is bound to contain. */
  #wordsOfUsers(path: string): string[] {
    const outline = this.graph.facts(path).raw.outline()
    const names = outline.flatMap(({ name, parents }) => (parents.length === 0 && /^\w{3,}$/.test(name) ? name : []))
    return [...(languageOf(path)?.folderIsPackage ? [] : [subjectOf(path)]), ...names.slice(0, SEARCH.names)]
  }

  /** `path` contains one of the target's names. The files of one package need no import. */
  #uses(path: string, target: string): boolean {
    const isSamePackage = languageOf(target)?.folderIsPackage && folderOf(path) === folderOf(target)
    return isSamePackage || this.graph.importedBy(path).has(target)
  }
}
