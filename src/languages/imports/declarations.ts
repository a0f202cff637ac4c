import { append, groupBy } from '../../base/collections.js'
import { stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Language } from '../language.js'
import { scanNames } from '../names/pattern-reader.js'
import { perFile, textIn } from './files.js'
import { nearest, type Target } from './locator.js'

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

/** The first group of each match of a global pattern in a file. */
export const capturedIn = (files: FileSource, path: string, pattern: RegExp): string[] =>
  Array.from(textIn(files, path).matchAll(pattern), ([, name = '']) => name)

/** For each name, the nearest file that declares it, unless `fromPath` does so itself. */
export function declaring(declarations: Declarations, names: Iterable<string>, fromPath: string): Target[] {
  return [...names].flatMap((name) => {
    const paths = declarations.get(name)
    const path = paths && !paths.includes(fromPath) && nearest(paths, fromPath)
    return path ? [{ path, names: [name] }] : []
  })
}

/** The names in a file's code that may come from another file. A plain word counts only where it is called. */
export const namesUsedIn = (language: () => Language): ((files: FileSource, path: string) => Set<string>) =>
  perFile((files, path) => {
    const { names } = scanNames(textIn(files, path), language())
    return new Set(names.flatMap(({ text, role, of }) => (/[A-Z]/.test(text) || (role === 'call' && !of) ? text : [])))
  })
