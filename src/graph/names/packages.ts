import { append, lazy, memoize } from '../../base/collections.js'
import { extensionOf, folderOf } from '../../base/paths.js'
import { filesIn } from '../../languages/imports/files.js'
import { familyOf, languageOf } from '../../languages/index.js'
import type { Declaration } from '../../languages/names/reading.js'
import { outlineOf } from '../../languages/outline/outline.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { FileFacts } from '../file-facts.js'

/** After this many searches of a folder, sketching all of it is cheaper. */
const MAX_SEARCHES = 40
const HEAD_LENGTH = 20_000
/** A sketch has only the first name of `var a, b`. */
const LISTED_NAMES = /^(?:var |const |\t)\w+((?:, \w+)+)(?=[ \t]*(?:$|=| [\w*[]))/gm

/** The definitions in the files that see each other without an import. Only a file that defines a name is parsed. */
export class Packages {
  readonly nameOf = memoize(
    (path: string) => languageOf(path)?.grammar?.packageClause?.exec(this.#textOf(path).slice(0, HEAD_LENGTH))?.[1],
  )

  /** These names only choose the files to parse, so they are taken from the plain text. Masking costs far more. */
  readonly #sketched = memoize((path: string) => {
    const text = this.#textOf(path)
    const listed = path.endsWith('.go') ? [...text.matchAll(LISTED_NAMES)] : []
    return new Set([
      ...outlineOf(path, text).map(({ name }) => name),
      ...listed.flatMap(([, more = '']) => more.split(', ')),
    ])
  })
  readonly #textOf = memoize((path: string) => this.files.text(path) ?? '')

  readonly #definersIn = memoize((folder: string) => {
    const paths = this.filesIn(folder)
    const all = lazy(() => {
      const byName = new Map<string, string[]>()
      for (const path of paths) for (const name of this.#sketched(path)) append(byName, name, path)
      return byName
    })
    let searches = 0
    return memoize((name: string): string[] =>
      ++searches > MAX_SEARCHES
        ? (all().get(name) ?? [])
        : paths.filter((path) => this.#textOf(path).includes(name) && this.#sketched(path).has(name)),
    )
  })

  constructor(
    private readonly files: FileSource,
    private readonly facts: (path: string) => FileFacts,
  ) {}

  filesIn(folder: string): string[] {
    return filesIn(this.files, folder, '').filter((path) => languageOf(path)?.folderIsPackage)
  }

  /** The declarations of `name` outside functions, members too, that a file sees. */
  named(path: string, name: string): Declaration[] {
    return this.definers(path, name)
      .flatMap((other) => this.facts(other).names()?.declared(name) ?? [])
      .filter(({ definition, isLocal }) => definition && !isLocal)
  }

  /** The files that a file sees, and whose sketch has the name. */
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
      beside.length > 0 || isStrict || own === undefined ? [] : this.files.named(`${name}.${extensionOf(path)}`)
    return [...beside, ...apart.filter((other) => `${own}.`.startsWith(`${this.nameOf(other)}.`))]
  }
}
