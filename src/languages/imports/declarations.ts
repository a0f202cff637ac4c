import { append, groupBy, unique } from '../../base/collections.js'
import { stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import } from '../definition.js'
import { languageOf } from '../index.js'
import type { Language } from '../language.js'
import { scanNames } from '../names/pattern-reader.js'
import { capturedIn, foldersOf, nearest, perFile, perSource, type Target, targetAt } from './files.js'

/** The files of a package or module by the names that they declare. */
export type Declarations = Map<string, string[]>

/** In a larger package, each file is taken to declare only the name that it bears. */
const MAX_READ_FILES = 1000

export function declarationsOf(paths: readonly string[], namesIn: (path: string) => string[]): Declarations {
  if (paths.length > MAX_READ_FILES) return groupBy(paths, stemOf)
  const declarations: Declarations = new Map()
  for (const path of paths) for (const name of new Set(namesIn(path))) append(declarations, name, path)
  return declarations
}

/** For each name, the nearest file that declares it, unless `fromPath` does so itself. */
export function declaring(declarations: Declarations, names: Iterable<string>, fromPath: string): Target[] {
  return [...names].flatMap((name) => {
    const paths = declarations.get(name)
    return paths && !paths.includes(fromPath) ? targetAt(nearest(paths, fromPath), [name]) : []
  })
}

/** The names in a file's code that may come from another file. A plain word counts only where it is called. */
export const namesUsed = perFile((files, path) => {
  const { names } = scanNames(files.textIn(path), languageOf(path) as Language)
  return new Set(names.flatMap(({ text, role, of }) => (/[A-Z]/.test(text) || (role === 'call' && !of) ? text : [])))
})

const PACKAGE = /^package[ \t]+(?!object\b)([\w.`]+)/gm
/** At the left margin, and not private. An extension's receiver stands before its name. */
const DECLARED =
  /^(?:(?!private )[a-z]+(?:\[\w+\])? ){0,5}(?:class|interface|object|trait|enum|typealias|type|fun|def|va[lr]) (?:<.{1,100}?> )?(?:[\w.]{1,100}(?:<.{1,100}?>)?\??\.)?(\w+)/gm
/** The files of a folder nearly always share a package, so only the first few are read to learn it. */
const SAMPLED_FILES = 3

/** The packages whose names a file sees, innermost first. Scala's `package a` then `package b` opens `a.b` and `a`. */
const packagesOf = perFile((files, path) => {
  const clauses = capturedIn(files, path, PACKAGE)
    .slice(0, 8)
    .map((clause) => clause.replaceAll('`', ''))
  return clauses.map((_, at) => clauses.slice(0, clauses.length - at).join('.'))
})

/** The package that a file declares, or else the one that its place implies, with a closing dot. */
export function packagePrefixOf(files: FileSource, path: string): string {
  const [declared] = packagesOf(files, path)
  const folder = /(?:^|\/)src\/\w+\/(?:java|kotlin|groovy|scala)\/(.*\/)/.exec(path)?.[1] ?? ''
  return declared ? `${declared}.` : folder.replaceAll('/', '.')
}

const filesByPackage = perSource((files) => {
  const packages = new Map<string, string[][]>()
  for (const folder of foldersOf(files)) {
    const paths = ['.kt', '.scala', '.java'].flatMap((ending) => files.inFolder(folder, ending))
    const names = paths.slice(0, SAMPLED_FILES).map((path) => packagesOf(files, path)[0] ?? '')
    for (const name of unique(names)) append(packages, name, paths)
  }
  return packages
})

const declaredIn = perFile((files, name) =>
  declarationsOf((filesByPackage(files).get(name) ?? []).flat(), (path) => {
    if ((packagesOf(files, path)[0] ?? '') !== name) return []
    return path.endsWith('.java') ? [stemOf(path)] : capturedIn(files, path, DECLARED)
  }),
)

/** For Kotlin and Scala, where any file may declare any name of any package. Their Java neighbours are found too. */
export function locateInPackage(files: FileSource, fromPath: string, { specifier, names }: Import): Target[] {
  const own = packagesOf(files, fromPath)
  const from = (name: string, taken: Iterable<string>): Target[] => declaring(declaredIn(files, name), taken, fromPath)
  if (specifier === '') return (own.length > 0 ? own : ['']).flatMap((name) => from(name, namesUsed(files, fromPath)))
  for (const full of [specifier, ...own.map((name) => `${name}.${specifier}`)]) {
    if (filesByPackage(files).has(full)) return from(full, names.length > 0 ? names : namesUsed(files, fromPath))
    // What follows the package is a class or an object, whose members are taken.
    const segments = full.split('.')
    for (let at = segments.length - 1; at > 0; at--) {
      const [outer] = from(segments.slice(0, at).join('.'), segments.slice(at, at + 1))
      if (outer) return targetAt(outer.path, names)
    }
  }
  return []
}
