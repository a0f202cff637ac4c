import { foldersAbove, joinPath, stemOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { TestFilter } from '../command-line/test-run.js'
import type { Builder, Project } from '../runner.js'

/** A skip with no condition, or one that holds until a variable of the environment is set. */
const SKIP = String.raw`\bskip(?:\(|$|Unless\(\s{0,40}os\.(?:environ|getenv)|[iI]f\(\s{0,40}(?:not os\.(?:environ|getenv)|["']\w+["'] not in os\.environ|os\.(?:environ\.get|getenv)\([^()]{0,80}\) (?:!=|is None)))`

export const SETTINGS = ['pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'setup.py']

/** What the Python runners have in common. */
export const PYTHON = {
  sources: /\.py$/,
  skipped: {
    test: new RegExp(String.raw`^[ \t]{0,40}@[\w.]{0,40}${SKIP}`, 'm'),
    file: new RegExp(String.raw`^(?:pytestmark = \[?\s{0,40}pytest\.mark|pytest)\.${SKIP}`, 'm'),
  },
  home: (files: FileSource, path: string): string => files.nearestFolderWith(path, ...SETTINGS) ?? '',
}

const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile']

/** Whether a file of one of these names, in a folder above `path`, has the pattern. */
export const isMentioned = (files: FileSource, path: string, names: string[], pattern: RegExp): boolean =>
  foldersAbove(path).some((folder) => names.some((name) => pattern.test(files.textIn(folder, name))))

/** What enters the environment of a folder's project, by its lockfile. */
export function launcherIn(files: FileSource, folder: string): string[] {
  const [lockfile] = files.above(folder, ...LOCKFILES)
  return lockfile ? [stemOf(lockfile).replace('Pipfile', 'pipenv'), 'run'] : []
}

/** Runs Python in the project's environment. */
export function pythonCommand({ files, folder, failed, prescribed }: Project, ...start: string[]): Builder {
  // Whoever ran the failing command without a launcher has the environment active already.
  const launcher = failed ? [] : prescribed?.launcher.length ? prescribed.launcher : launcherIn(files, folder)
  const launched = launcher.length > 0 || failed?.call.launched === true
  const used = failed?.call.interpreter ?? failed?.call.programPath.match(/^.*\/bin\//)?.[0].concat('python')
  const isElsewhere = used?.includes('/') && !used.startsWith('/') && failed?.call.folder !== folder
  const python = (!isElsewhere && used) || (launched ? 'python' : 'python3')
  const source = joinPath(folder, 'src')
  const isSourceLayout = !files.has(`${source}/__init__.py`) && files.firstUnder(source, PYTHON.sources)
  const isOnPath =
    start.includes('pytest') && SETTINGS.some((name) => /^pythonpath\b/m.test(files.textIn(folder, name)))
  // A launcher installs the project. Without one, its src folder may not be importable.
  const environment = isSourceLayout && !launched && !isOnPath ? ['PYTHONPATH=src'] : []
  return (...picks) => ({ folder, environment, launcher, words: [python, ...start, ...picks] })
}

/** The text between the brackets of `class Name(…)`. */
function basesOf(text: string, name: string | undefined): string {
  const start = text.indexOf(`class ${name}(`)
  return start < 0 ? '' : (/\(([^)]*)/.exec(text.slice(start, start + 400))?.[1] ?? '')
}

/** Whether a test's class has a base that makes it a test case. A mixin's tests run under other classes' names. */
export const isInTestCase = (text: string, { parents: [owner, ...inner] }: Definition): boolean =>
  inner.length === 0 && /Test|Case/.test(basesOf(text, owner)) && !owner?.endsWith('Mixin')

/** The filter of `names`, a class and perhaps a method. The method may be inherited from another class. */
export function namedBy(files: FileSource, names: string[]): TestFilter {
  return ({ parents, name }, path) => {
    if (names.every((each, index) => each === [...parents, name][index])) return true
    const bases = basesOf(files.textIn(path), names[0]).split(/\W+/)
    return bases.includes(parents[0] ?? '\0') && (names.length === 1 || names[1] === name)
  }
}

export const holdsTests = (text: string): boolean => /^[ \t]{0,40}(?:async )?def test|^class \w{0,200}Test/m.test(text)
