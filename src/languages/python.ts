import { groupBy, lazy, memoize } from '../base/collections.js'
import { fileNameOf, folderOf, foldersFrom, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { firstFile } from './imports/files.js'
import { isSample, type Locator, nearest, nearestEndingIn, type Target, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { pythonNaming } from './names/python.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  DOUBLE_QUOTED,
  HASH_COMMENT,
  NAME,
  readNames,
  SINGLE_QUOTED,
  starting,
  TRIPLE_QUOTED,
} from './syntax/patterns.js'

const TEST_FILES = /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?)\.py$/

export const python: Language = {
  id: 'python',
  family: 'python',
  extensions: ['py', 'pyi', 'pyw'],
  testFiles: TEST_FILES,
  folderStems: ['__init__'],
  folderIsPackage: false,
  syntax: {
    blocks: 'indentation',
    openers: '#"\'',
    comment: HASH_COMMENT,
    literal: anyOf(TRIPLE_QUOTED, new RegExp(TRIPLE_QUOTED.source.replaceAll('"', "'")), DOUBLE_QUOTED, SINGLE_QUOTED),
    attribute: AT_ATTRIBUTE,
    continuation: /[)\]}]/y,
    outsideBrackets: /(?:async )?def |class |@\w/y,
  },
  rules: [
    { kind: 'function', pattern: starting`(?:async\s+)?def\s+${NAME}` },
    { kind: 'container', opens: 'member', pattern: starting`class\s+${NAME}` },
    { opens: 'same', pattern: /^(?:if|elif|else|try|except|finally|with)\b/ },
    { kind: 'type', within: ['top'], pattern: starting`type\s+${NAME}` },
    { kind: 'value', within: ['top'], pattern: starting`${NAME}[ \t]*(?::[^=\n]+)?=(?!=)` },
  ],
  isTest: ({ path, name, parents, preamble }) =>
    name.startsWith('test') &&
    !/@[\w.]*(?:fixture|property)\b/.test(preamble) &&
    (TEST_FILES.test(path) ||
      (parents.length === 0 ? name.startsWith('test_') : /Test/.test(parents.join()) || /(?:^|\/)tests?\//.test(path))),
  locator: pythonLocator,
  naming: pythonNaming,
  hasReexports: true,
  imports: [
    {
      pattern: /\bfrom[ \t]+([\w.]+)[ \t]+import\b[ \t]*(?:\(((?:[^()#]|#[^\n]*)*)|((?:[^\n#;\\]|\\\n)*))/g,
      read: ([, specifier = '', wrapped, plain], path) => [
        {
          specifier,
          ...readNames((wrapped ?? plain ?? '').replace(/#.*|\\/g, '')),
          reexport: /(?:^|\/)__init__\.pyi?$/.test(path) || plain?.startsWith('*') === true,
        },
      ],
    },
    {
      pattern: /\bimport(?<=(?:^|[\n:;])[ \t]{0,80}import)[ \t]+((?:[\w., \t]|\\\n)+)/g,
      read: ([, list = '']) =>
        list
          .split(',')
          .flatMap((item) => /[\w.]+/.exec(item) ?? [])
          .map((specifier) => ({ specifier })),
    },
    { pattern: /\b(?:import_module|importorskip)\(\s*['"]([\w.]+)['"]\s*[,)]/g },
  ],
}

const PACKAGE_FILE = '__init__.py'
const SOURCE_FOLDERS = ['', 'src', 'lib']

function pythonLocator(files: FileSource): Locator {
  const isPackage = (folder: string): boolean => files.has(joinPath(folder, PACKAGE_FILE))
  const moduleAt = memoize((path: string) =>
    firstFile(files, [
      joinPath(path, PACKAGE_FILE),
      `${path}.py`,
      `${path}.pyi`,
      `${path}.pyx`,
      joinPath(path, '__init__.pyi'),
    ]),
  )

  /** The folders that may be on the search path. One inside a package is not, or its `json.py` would hide the real one. */
  const rootsFor = memoize((folder: string) =>
    foldersFrom(folder)
      .filter((above) => above === '' || !isPackage(above))
      .flatMap((above) => SOURCE_FOLDERS.map((source) => joinPath(above, source)))
      .filter((root) => root === '' || files.isFolder(root)),
  )
  /** Packages elsewhere in the workspace, as the other members of a monorepo are. */
  const outermostPackages = lazy(() => {
    const folders = files
      .named(PACKAGE_FILE)
      .filter((path) => !isSample(path))
      .map(folderOf)
    return groupBy(
      folders.filter((folder) => !isPackage(folderOf(folder))),
      fileNameOf,
    )
  })

  /** A name is a submodule if there is such a file, and otherwise something in the module. */
  function targetsAt(path: string, names: string[]): Target[] {
    const modules = names.map((name) => (files.isFolder(path) ? moduleAt(joinPath(path, name)) : undefined))
    const submodules = modules.flatMap((module) => targetAt(module, []))
    const others = names.filter((_, at) => !modules[at])
    return names.length > 0 && others.length === 0 ? submodules : [...targetAt(moduleAt(path), others), ...submodules]
  }

  return (fromPath, { specifier, names }) => {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0
    const segments = specifier.slice(dots).split('.')
    const relative = segments.join('/')
    if (dots > 0) return targetsAt(joinPath(fromPath, '../'.repeat(dots), relative), names)
    for (const root of rootsFor(folderOf(fromPath))) {
      const targets = targetsAt(joinPath(root, relative), names)
      if (targets.length > 0) return targets
    }
    const elsewhere = nearest(outermostPackages().get(segments[0] ?? '') ?? [], fromPath)
    if (elsewhere) return targetsAt(joinPath(folderOf(elsewhere), relative), names)
    // A namespace package has no `__init__.py` at its top, so it is known only by a longer path.
    const namespaced =
      segments.length > 1 &&
      (nearestEndingIn(files, `${relative}.py`, fromPath) ??
        nearestEndingIn(files, `${relative}/${PACKAGE_FILE}`, fromPath))
    const root = namespaced ? namespaced.slice(0, namespaced.lastIndexOf(relative)) : undefined
    return root === undefined || isPackage(root) || isSample(root) ? [] : targetsAt(joinPath(root, relative), names)
  }
}
