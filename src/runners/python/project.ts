import type { Definition } from '../../languages/definition.js'
import { filesEndingIn, firstFile, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import { foldersAbove, isUnder, joinPath } from '../../paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Scope } from '../command-line/scope.js'
import { literalsOfWildcard, wildcardMatcher } from '../patterns.js'
import { relativePath } from '../project-files.js'
import type { Call, Invocation, Project, Selection } from '../runner.js'

export const PYTHON_SOURCES = /\.py$/
export const SKIPPED_IN_PYTHON = /^[ \t]{0,40}@[\w.]{0,40}\bskip(?:\(|$)/m

export const PYTHON_SETTINGS = ['pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'setup.py']

export const pythonFolderOf = (files: FileSource, path: string): string =>
  nearestFolderWith(files, path, ...PYTHON_SETTINGS) ?? ''

const LAUNCHERS = [
  ['uv.lock', 'uv'],
  ['poetry.lock', 'poetry'],
  ['pdm.lock', 'pdm'],
  ['Pipfile', 'pipenv'],
] as const

function launcherIn(files: FileSource, folder: string): string[] {
  for (const above of foldersAbove(joinPath(folder, 'setup.py'))) {
    const tool = LAUNCHERS.find(([name]) => files.has(joinPath(above, name)))?.[1]
    if (tool) return [tool, 'run']
  }
  return []
}

/** Runs Python with `args` in the project's environment. */
export function pythonCommand({ files, failed }: Project, folder: string, args: string[]): Invocation {
  // Whoever ran the failing command without a launcher has the environment active already.
  const launcher = failed ? [] : launcherIn(files, folder)
  const launched = launcher.length > 0 || failed?.call.launched === true
  const spelled = failed?.call.interpreter ?? failed?.call.programPath.match(/^.*\/bin\//)?.[0].concat('python')
  const usable =
    spelled?.includes('/') && !spelled.startsWith('/') && failed?.call.folder !== folder ? undefined : spelled
  const source = joinPath(folder, 'src')
  const isSourceLayout =
    !files.has(`${source}/__init__.py`) && files.paths.some((path) => isUnder(path, source) && path.endsWith('.py'))
  const isOnPath =
    PYTHON_SETTINGS.some((name) => /^pythonpath\b/m.test(textIn(files, folder, name))) && args.includes('pytest')
  // A launcher installs the project. Without one, its src folder may not be importable.
  const environment = isSourceLayout && !launched && !isOnPath ? ['PYTHONPATH=src'] : []
  return { folder, environment, launcher, words: [usable ?? (launched ? 'python' : 'python3'), ...args] }
}

/** The dotted name of a file or folder, unless a part of its path cannot be in one. */
export function moduleName(folder: string, path: string): string | undefined {
  const relative = relativePath(folder, path).replace(/(?:\/__init__)?\.py$/, '')
  return /^-|\./.test(relative) || relative === '' ? undefined : relative.replaceAll('/', '.')
}

/** Whether a test's class has a base that makes it a test case. A mixin's tests run under other classes' names. */
export function isInTestCase(files: FileSource, path: string, { parents }: Definition): boolean {
  const text = textIn(files, path)
  const start = parents.length === 1 ? text.indexOf(`class ${parents[0]}(`) : -1
  return (
    start >= 0 && /^[^(]*\([^)]*(?:Test|Case)/.test(text.slice(start, start + 400)) && !/Mixin$/.test(parents[0] ?? '')
  )
}

/** The selection of dotted labels and `-k` patterns, which unittest and Django share. */
export function labelSelection(call: Call, labels: string[], patterns: string[]): Selection {
  const scope = new Scope(call, PYTHON_SOURCES)
  const names = labels.flatMap((label) => addLabel(scope, call, label))
  const matchers = patterns.map((pattern) => wildcardMatcher(pattern.includes('*') ? pattern : `*${pattern}*`))
  return scope.selection([...names, ...patterns.flatMap(literalsOfWildcard)], (path, test) => {
    const name = [moduleName('', path), ...test.parents, test.name].join('.')
    return matchers.length === 0 || matchers.some((matches) => matches(name))
  })
}

/** Returns the class and test names that follow the module in the label. */
function addLabel(scope: Scope, { files, folder }: Call, label: string): string[] {
  if (/[\\/]|\.py$|^\.$/.test(label)) {
    if (!scope.add(label)) scope.addMissing(label)
    return []
  }
  const parts = label.split('.').slice(0, 40)
  for (let length = parts.length; length > 0; length--) {
    const module = parts.slice(0, length).join('/')
    const names = parts.slice(length)
    const here = joinPath(folder, module)
    if (names.length === 0 && files.isFolder(here)) {
      scope.addMatching((path) => isUnder(path, here))
      return []
    }
    const inPackage = /^[A-Z]/.test(names[0] ?? '') ? [`${here}/__init__.py`] : []
    const elsewhere = files.isFolder(here) ? [] : filesEndingIn(files, `${module}.py`)
    const file = firstFile(files, [`${here}.py`, ...inPackage, ...(elsewhere.length === 1 ? elsewhere : [])])
    if (file === undefined) continue
    scope.addFile(file, (_, test) => isNamedBy(names, test, files, file))
    return names
  }
  scope.addMatching((path) => `/${path}`.includes(`/${parts.join('/')}/`))
  return parts.slice(-1)
}

/** Whether `names`, a class and perhaps a method, select a test. The method may be inherited from another class. */
export function isNamedBy(names: string[], test: Definition, files: FileSource, path: string): boolean {
  const own = [...test.parents, test.name]
  if (names.every((name, index) => name === own[index])) return true
  const text = textIn(files, path)
  const start = text.indexOf(`class ${names[0]}(`)
  const bases = start < 0 ? [] : (text.slice(start, start + 400).split(')')[0] ?? '').split(/\W+/).slice(2)
  return bases.includes(test.parents[0] ?? '\0') && (names.length === 1 || names[1] === test.name)
}

/** The labels, or `-k` patterns, that run some tests of a module. */
export function labelsFor(files: FileSource, path: string, module: string, tests: Definition[]): string[] {
  if (tests.every((test) => isInTestCase(files, path, test)))
    return tests.map((test) => [module, ...test.parents, test.name].join('.'))
  return [module, ...tests.flatMap((test) => ['-k', test.name])]
}

export const holdsPythonTests = (files: FileSource, path: string): boolean =>
  /^[ \t]{0,40}(?:async )?def test|^class \w{0,200}Test/m.test(textIn(files, path))
