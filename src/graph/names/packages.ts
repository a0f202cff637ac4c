import { groupBy, lazy, memoize } from '../../base/collections.js'
import { extensionOf, folderOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { filesIn } from '../../languages/imports/files.js'
import { type Language, languageOf } from '../../languages/index.js'
import { type FileNames, isNamed, looksDeclared, occurrences } from '../../languages/names/file-names.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { FileFacts } from '../file-facts.js'
import type { Defined } from './meaning.js'

/** After this many searches of a folder, outlining all of it is cheaper. */
const MAX_SEARCHES = 40
const HEAD_LENGTH = 20_000

/** The definitions in the files that see each other without an import. */
export class Packages {
  readonly nameOf = memoize(
    (path: string) => languageOf(path)?.naming?.packageClause?.exec(this.facts(path).text().slice(0, HEAD_LENGTH))?.[1],
  )

  readonly #withTests = memoize((folder: string) => this.#tableOf(folder, true))
  readonly #withoutTests = memoize((folder: string) => this.#tableOf(folder, false))

  constructor(
    private readonly files: FileSource,
    private readonly facts: (path: string) => FileFacts,
  ) {}

  #tableOf(folder: string, withTests: boolean): (name: string) => Defined[] {
    const paths = filesIn(this.files, folder, '').filter((path) => {
      const language = languageOf(path)
      return language?.folderIsPackage && (withTests || !language.testFiles.test(path))
    })
    const all = lazy(() => groupBy(paths.flatMap(this.#definedIn), ({ definition }) => definition.name))
    let searches = 0
    return memoize((name: string): Defined[] =>
      ++searches > MAX_SEARCHES
        ? (all().get(name) ?? [])
        : paths
            .filter((path) => this.#mayDefine(path, name))
            .flatMap(this.#definedIn)
            .filter(({ definition }) => definition.name === name),
    )
  }

  /** The definitions of `name`, members too, that a file sees. */
  named({ path, language }: Pick<FileNames, 'path'> & { language: Language | undefined }, name: string): Defined[] {
    if (!language?.folderIsPackage) return []
    const own = this.nameOf(path)
    const tables = language.testFiles.test(path) ? this.#withTests : this.#withoutTests
    const beside = tables(folderOf(path))(name).filter(
      ({ path: other }) =>
        languageOf(other)?.family === language.family && (!language.naming?.isExact || this.nameOf(other) === own),
    )
    if (beside.length > 0 || language.naming?.isExact || own === undefined) return beside
    // A package may be spread over several source roots, and a namespace sees those around it.
    return this.files
      .named(`${name}.${extensionOf(path)}`)
      .filter((other) => `${own}.`.startsWith(`${this.nameOf(other)}.`))
      .flatMap(this.#definedIn)
      .filter(({ definition }) => definition.name === name)
  }

  #mayDefine(path: string, name: string): boolean {
    const text = this.facts(path).text()
    for (const at of occurrences(text, name))
      if (!languageOf(path)?.naming?.isExact || looksDeclared(text, at)) return true
    return false
  }

  readonly #definedIn = (path: string): Defined[] =>
    this.facts(path)
      .outline()
      .filter(isNamed)
      .map((definition: Definition) => ({ path, definition }))
}
