import { append, lazy, memoize } from '../../base/collections.js'
import { extensionOf, folderOf } from '../../base/paths.js'
import { familyOf, languageOf } from '../../languages/index.js'
import type { Declaration } from '../../languages/names/reading.js'
import type { Binder } from './binder.js'
import type { Sources } from './modules.js'

/** After this many searches of a folder, outlining all of it is cheaper. */
const MAX_SEARCHES = 40
const HEAD_LENGTH = 20_000
/** An outline has only the first name of `var a, b`. */
const LISTED_NAMES = /^(?:var |const |\t)\w+((?:, \w+)+)(?=[ \t]*(?:$|=| [\w*[]))/gm

/** The definitions in the files that see each other without an import. Only a file that defines a name is parsed. */
export class Packages {
  readonly nameOf = memoize(
    (path: string) => languageOf(path)?.grammar?.packageClause?.exec(this.#textOf(path).slice(0, HEAD_LENGTH))?.[1],
  )

  readonly #outlined = memoize((path: string) => {
    const text = this.#textOf(path)
    const listed = path.endsWith('.go') ? [...text.matchAll(LISTED_NAMES)] : []
    return new Set([
      ...this.sources
        .facts(path)
        .raw.outline()
        .map(({ name }) => name),
      ...listed.flatMap(([, more = '']) => more.split(', ')),
    ])
  })
  readonly #textOf = memoize((path: string) => this.sources.files.text(path) ?? '')

  readonly #definersIn = memoize((folder: string) => {
    const paths = this.filesIn(folder)
    const all = lazy(() => {
      const byName = new Map<string, string[]>()
      for (const path of paths) for (const name of this.#outlined(path)) append(byName, name, path)
      return byName
    })
    let searches = 0
    return memoize((name: string): string[] =>
      ++searches > MAX_SEARCHES
        ? (all().get(name) ?? [])
        : paths.filter((path) => this.#textOf(path).includes(name) && this.#outlined(path).has(name)),
    )
  })

  constructor(
    private readonly sources: Sources,
    private readonly binder: Binder,
  ) {}

  filesIn(folder: string): string[] {
    return this.sources.files.inFolder(folder).filter((path) => languageOf(path)?.folderIsPackage)
  }

  /** The declarations of `name` outside functions, members too, that a file sees. */
  named(path: string, name: string): Declaration[] {
    return this.definers(path, name)
      .flatMap((other) => this.binder.fileAt(other)?.declared(name) ?? [])
      .filter(({ definition, isLocal }) => definition && !isLocal)
  }

  /** The files that a file sees, and whose outline has the name. */
  definers(path: string, name: string): string[] {
    const language = languageOf(path)
    if (!language?.folderIsPackage) return []
    const own = this.nameOf(path)
    const isStrict = language.grammar?.hasStaticModules
    const seesTests = language.testFiles.test(path)
    const beside = this.#definersIn(folderOf(path))(name).filter((other) => {
      const { testFiles } = languageOf(other) ?? language
      return (
        familyOf(other) === familyOf(path) &&
        (seesTests || !testFiles.test(other)) &&
        (!isStrict || this.nameOf(other) === own)
      )
    })
    // A package may be spread over several source roots, and a namespace sees those around it.
    const apart =
      beside.length > 0 || isStrict || own === undefined ? [] : this.sources.files.named(`${name}.${extensionOf(path)}`)
    return [...beside, ...apart.filter((other) => `${own}.`.startsWith(`${this.nameOf(other)}.`))]
  }
}
