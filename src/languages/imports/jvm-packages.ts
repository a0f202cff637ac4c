import { append, lazy, memoize, unique } from '../../base/collections.js'
import { stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Language } from '../language.js'
import { capturedIn, declarationsOf, declaring, namesUsedIn } from './declarations.js'
import { filesIn, foldersOf, perFile } from './files.js'
import type { Locator } from './locator.js'

const PACKAGE = /^package[ \t]+(?!object\b)([\w.`]+)/gm
/** At the left margin, and not private. An extension's receiver stands before its name. */
const DECLARED =
  /^(?:(?!private )[a-z]+(?:\[\w+\])? ){0,5}(?:class|interface|object|trait|enum|typealias|type|fun|def|va[lr]) (?:<.{1,100}?> )?(?:[\w.]{1,100}(?:<.{1,100}?>)?\??\.)?(\w+)/gm
/** The files of a folder nearly always share a package, so only the first few are read to learn it. */
const SAMPLED_FILES = 3

/** The packages whose names a file sees, innermost first. Scala's `package a` then `package b` opens `a.b` and `a`. */
const packagesOf = perFile((files, path) => {
  const clauses = capturedIn(files, path, PACKAGE).slice(0, 8)
  return clauses.map((_, at) =>
    clauses
      .slice(0, clauses.length - at)
      .join('.')
      .replaceAll('`', ''),
  )
})

/** Kotlin and Scala, where any file may declare any name of any package. Their Java neighbours are found too. */
export function packageLocator(files: FileSource, language: Language): Locator {
  const namesUsed = namesUsedIn(() => language)
  const filesByPackage = lazy(() => {
    const packages = new Map<string, string[][]>()
    for (const folder of foldersOf(files)) {
      const paths = ['.kt', '.scala', '.java'].flatMap((ending) => filesIn(files, folder, ending))
      const names = paths.slice(0, SAMPLED_FILES).map((path) => packagesOf(files, path)[0] ?? '')
      for (const name of unique(names)) append(packages, name, paths)
    }
    return packages
  })
  const declaredIn = memoize((name: string) =>
    declarationsOf((filesByPackage().get(name) ?? []).flat(), (path) => {
      if ((packagesOf(files, path)[0] ?? '') !== name) return []
      return path.endsWith('.java') ? [stemOf(path)] : capturedIn(files, path, DECLARED)
    }),
  )

  return (fromPath, { specifier, names }) => {
    const own = packagesOf(files, fromPath)
    const from = (name: string, taken: Iterable<string>) => declaring(declaredIn(name), taken, fromPath)
    if (specifier === '') return (own.length > 0 ? own : ['']).flatMap((name) => from(name, namesUsed(files, fromPath)))
    for (const full of [specifier, ...own.map((name) => `${name}.${specifier}`)]) {
      if (filesByPackage().has(full)) return from(full, names.length > 0 ? names : namesUsed(files, fromPath))
      // What follows the package is a class or an object, whose members are taken.
      const segments = full.split('.')
      for (let at = segments.length - 1; at > 0; at--) {
        const [outer] = from(segments.slice(0, at).join('.'), segments.slice(at, at + 1))
        if (outer) return [{ path: outer.path, names }]
      }
    }
    return []
  }
}
