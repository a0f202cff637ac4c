import { fileNameOf, isUnder, joinPath } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { filesAbove, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Invocation, Project } from '../runner.js'

export const SOURCES = /\.py$/
/** A skip with no condition, or one that holds until a variable of the environment is set. */
const SKIP = String.raw`\bskip(?:\(|$|Unless\(\s{0,40}os\.(?:environ|getenv)|[iI]f\(\s{0,40}(?:not os\.(?:environ|getenv)|["']\w+["'] not in os\.environ|os\.(?:environ\.get|getenv)\([^()]{0,80}\) (?:!=|is None)))`
export const SKIPPED = {
  test: new RegExp(String.raw`^[ \t]{0,40}@[\w.]{0,40}${SKIP}`, 'm'),
  file: new RegExp(String.raw`^(?:pytestmark = \[?\s{0,40}pytest\.mark|pytest)\.${SKIP}`, 'm'),
}

export const SETTINGS = ['pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'setup.py']

export const pythonFolderOf = (files: FileSource, path: string): string =>
  nearestFolderWith(files, path, ...SETTINGS) ?? ''

const LAUNCHERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv' }

function launcherIn(files: FileSource, folder: string): string[] {
  const [file] = filesAbove(files, joinPath(folder, 'setup.py'), ...Object.keys(LAUNCHERS))
  return file ? [LAUNCHERS[fileNameOf(file) as keyof typeof LAUNCHERS], 'run'] : []
}

/** Runs Python with `args` in the project's environment. */
export function pythonCommand({ files, failed, prescribed }: Project, folder: string, args: string[]): Invocation {
  // Whoever ran the failing command without a launcher has the environment active already.
  const launcher = failed ? [] : prescribed?.launcher.length ? prescribed.launcher : launcherIn(files, folder)
  const launched = launcher.length > 0 || failed?.call.launched === true
  const spelled = failed?.call.interpreter ?? failed?.call.programPath.match(/^.*\/bin\//)?.[0].concat('python')
  const usable =
    spelled?.includes('/') && !spelled.startsWith('/') && failed?.call.folder !== folder ? undefined : spelled
  const source = joinPath(folder, 'src')
  const isSourceLayout =
    !files.has(`${source}/__init__.py`) &&
    files.isFolder(source) &&
    files.paths.some((path) => isUnder(path, source) && path.endsWith('.py'))
  const isOnPath =
    SETTINGS.some((name) => /^pythonpath\b/m.test(textIn(files, folder, name))) && args.includes('pytest')
  // A launcher installs the project. Without one, its src folder may not be importable.
  const environment = isSourceLayout && !launched && !isOnPath ? ['PYTHONPATH=src'] : []
  return { folder, environment, launcher, words: [usable ?? (launched ? 'python' : 'python3'), ...args] }
}

/** Whether a test's class has a base that makes it a test case. A mixin's tests run under other classes' names. */
export function isInTestCase(files: FileSource, path: string, { parents }: Definition): boolean {
  const text = textIn(files, path)
  const start = parents.length === 1 ? text.indexOf(`class ${parents[0]}(`) : -1
  return (
    start >= 0 && /^[^(]*\([^)]*(?:Test|Case)/.test(text.slice(start, start + 400)) && !/Mixin$/.test(parents[0] ?? '')
  )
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

export const holdsTests = (files: FileSource, path: string): boolean =>
  /^[ \t]{0,40}(?:async )?def test|^class \w{0,200}Test/m.test(textIn(files, path))
