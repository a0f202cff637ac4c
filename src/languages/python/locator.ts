import { groupBy, lazy, memoize, unique } from '../../base/collections.js'
import { fileNameOf, folderOf, foldersFrom, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { firstFile, perFile, textIn } from '../imports/files.js'
import { isSample, type Locator, nearest, nearestEndingIn, type Target, targetAt } from '../imports/locator.js'

const PACKAGE_FILE = '__init__.py'
const SOURCE_FOLDERS = ['', 'src', 'lib']

const SETTINGS = ['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg']
/** The keys with which pytest, type checkers and build tools name source folders, and a TOML or INI value. */
const ROOTS_SETTING =
  /^[ \t]*(?:[\w.]*\.)?(?:pythonpath|python_paths|mypy_path|extraPaths|where|python-source)[ \t]*[=:][ \t]*(\[[^\][]*|["'].*|.*(?:\n[ \t]+[^\s=]+(?=\n|$))*)/gm

/** The folders that the settings files of a folder put on the search path. */
const declaredRoots = perFile((files, folder): string[] =>
  SETTINGS.flatMap((name) => [...textIn(files, folder, name).replace(/#.*/g, '').matchAll(ROOTS_SETTING)])
    .flatMap(([, value = '']) => [...value.matchAll(/"([^"\n]*)"|'([^'\n]*)'|[^\s,[]+/g)])
    .map(([word, double, single]) => joinPath(folder, double ?? single ?? word)),
)

export function pythonLocator(files: FileSource): Locator {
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
  const rootsFor = memoize((folder: string) => {
    const [own = '', ...above] = foldersFrom(folder).filter((each) => each === '' || !isPackage(each))
    const declared = foldersFrom(folder).flatMap((each) => declaredRoots(files, each))
    const usual = [own, ...above].flatMap((each) => SOURCE_FOLDERS.map((source) => joinPath(each, source)))
    return unique([own, ...declared, ...usual]).filter((root) => root === '' || files.isFolder(root))
  })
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
