import { unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath, relativePath, stemOf } from '../base/paths.js'
import { wildcardMatcher, wildcardRegex } from '../base/patterns.js'
import type { Definition } from '../languages/definition.js'
import type { FileSource } from '../workspace/file-source.js'
import { evaluateCondition, wantedTermsOf } from './command-line/arguments.js'
import { type TestFilter, type TestRun, workspacePath } from './command-line/test-run.js'
import { commandIn, headOf, joinable, pathArgument, picking, testsIn } from './project-files.js'
import type { Builder, NameFilter, Project, Runner, Target } from './runner.js'

/** A skip with no condition, or one that holds until a variable of the environment is set. */
const SKIP = String.raw`\bskip(?:\(|$|Unless\(\s{0,40}os\.(?:environ|getenv)|[iI]f\(\s{0,40}(?:not os\.(?:environ|getenv)|["']\w+["'] not in os\.environ|os\.(?:environ\.get|getenv)\([^()]{0,80}\) (?:!=|is None)))`

const SETTINGS = ['pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'setup.py']

/** What the Python runners have in common. */
const PYTHON = {
  sources: /\.py$/,
  skipped: {
    test: new RegExp(String.raw`^[ \t]{0,40}@[\w.]{0,40}${SKIP}`, 'm'),
    file: new RegExp(String.raw`^(?:pytestmark = \[?\s{0,40}pytest\.mark|pytest)\.${SKIP}`, 'm'),
  },
  home: (files: FileSource, path: string): string => files.nearestFolderWith(path, ...SETTINGS) ?? '',
}

const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile']

/** Whether a file of one of these names, in a folder above `path`, has the pattern. */
const isMentioned = (files: FileSource, path: string, names: string[], pattern: RegExp): boolean =>
  foldersAbove(path).some((folder) => names.some((name) => pattern.test(files.textIn(folder, name))))

/** What enters the environment of a folder's project, by its lockfile. */
export function launcherIn(files: FileSource, folder: string): string[] {
  const [lockfile] = files.above(folder, ...LOCKFILES)
  return lockfile ? [stemOf(lockfile).replace('Pipfile', 'pipenv'), 'run'] : []
}

/** Runs Python in the project's environment. */
function pythonCommand({ files, folder, failed, prescribed }: Project, ...start: string[]): Builder {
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
const isInTestCase = (text: string, { parents: [owner, ...inner] }: Definition): boolean =>
  inner.length === 0 && /Test|Case/.test(basesOf(text, owner)) && !owner?.endsWith('Mixin')

/** The filter of `names`, a class and perhaps a method. The method may be inherited from another class. */
function namedBy(files: FileSource, names: string[]): TestFilter {
  return ({ parents, name }, path) => {
    if (names.every((each, index) => each === [...parents, name][index])) return true
    const bases = basesOf(files.textIn(path), names[0]).split(/\W+/)
    return bases.includes(parents[0] ?? '\0') && (names.length === 1 || names[1] === name)
  }
}

const holdsTests = (text: string): boolean => /^[ \t]{0,40}(?:async )?def test|^class \w{0,200}Test/m.test(text)

const PYTEST_FILE = /(?:^|\/)test_[^/]*\.py$|_test\.py$/
const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt', 'requirements/dev.txt']

export const pytest: Runner = {
  ...PYTHON,
  id: 'pytest',
  programs: ['pytest', 'python', 'python3'],
  starts: /^py\.?test(?:-[\d.]+)? /,
  valued: `-k -m -c -o -p -n -r -W --ignore --ignore-glob --deselect --rootdir --confcutdir --basetemp --tb --maxfail
    --durations --junitxml --junit-xml --cov --cov-report --cov-config --timeout --import-mode --ds --dist --color
    --capture --log-level --log-cli-level --override-ini --numprocesses --reruns`,
  kept: '--ds --import-mode -p',
  select(run, options) {
    for (const { file, names } of [...options.operands, ...options.passedOn].map(splitNodeId)) {
      run.addPaths([file], namedBy(run.files, names))
      run.nameFilters.push(...names)
    }
    for (const { file, names } of options.values('--deselect').map(splitNodeId))
      run.require([(test, path) => workspacePath(run, file) !== path || !namedBy(run.files, names)(test, path)])
    const ignored = options.values('--ignore').flatMap((path) => workspacePath(run, path) ?? [])
    run.excludes = (path) => ignored.some((folder) => isUnder(path, folder))
    const keywords = options.last('-k')?.match(/[()]|[^\s()]+/g) ?? []
    const hasKeywords: TestFilter = (test, path) => {
      const name = [...path.split('/').slice(-2), ...test.parents, test.name].join(' ').toLowerCase()
      return evaluateCondition(keywords, (keyword) => name.includes(keyword.toLowerCase().split('[')[0] ?? ''))
    }
    run.require([hasKeywords], wantedTermsOf(keywords))
  },
  log: () => ({
    // The summary, the verbose list and the heading of a failure.
    tests: [
      /^(?:\[gw\d+\] \[[ \d]+%\] )?(?:FAILED|ERROR) (?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)/u,
      /^(?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)(?:\[.*\])? (?:FAILED|ERROR)\b/u,
      /^_+ (?:ERROR at \w+ of )?(?:\w+\.)*(?<name>test[\p{L}\w]*)(?:\[.*\])? _+$/u,
    ],
    traceStart: /^(?:_{3,}|={3,}) \S/,
    messages: [/^E +(\S.*)/],
    folder: /^rootdir: ([^,']+)/,
  }),
  suggest(target) {
    const { files, path, folder, file, text, tests } = target
    if (tests.length === 0 && !holdsTests(text)) return undefined
    // Tests that are plain functions need pytest, whether or not the project says so.
    const needsPytest = !/unittest|TestCase|django/.test(text) || /^(?:import|from) pytest|^def test/m.test(text)
    if (!needsPytest && !usesPytest(target)) return undefined
    const [start, { marks, coverage }] = [pytestCommand(target), settingOverrides(target)]
    const command: Builder = (...picks) => start(...picks, ...(marks.length > 0 ? ['-m', ''] : []), ...coverage)
    // pytest reads a bracket in a path as the start of a test's parameters.
    if (path.includes('[')) return { file: command('-k', fileNameOf(path)) }
    const isCollected = (test: Definition): boolean =>
      test.parents.every((parent) => parent.startsWith('Test') && !parent.endsWith('Mixin')) || isInTestCase(text, test)
    const named = tests.every(isCollected)
      ? unique(tests.map((test) => [file, ...test.parents, test.name].join('::')))
      : [file, '-k', tests.map((test) => test.name).join(' or ')]
    const suite = PYTEST_FILE.test(path) ? start(pathArgument(folder, folderOf(path))) : undefined
    // The tests that a project deselects may be very slow, so a batch leaves them out unless the file has no others.
    const isMarked = (test: Definition): boolean => marks.some((mark) => headOf(files, path, test).includes(mark))
    const isOptIn =
      marks.length > 0 && (/^\s*pytestmark\b|^@.*\nclass /m.test(text) || testsIn(files, path).every(isMarked))
    const batch = isOptIn ? undefined : joinable((...picks) => start(...picks, ...coverage), [file])
    return { ...picking(command, named, [file]), batch, isOptIn, suite }
  },
  general(project) {
    const test = project.files.firstUnder(project.folder, PYTEST_FILE)
    if (test === undefined || (project.path === '' && !usesPytest(project))) return undefined
    const fits = usesPytest({ ...project, path: test }) || !/unittest|django/.test(project.files.textIn(test))
    return fits ? pytestCommand(project)() : undefined
  },
}

function splitNodeId(nodeId: string): { file: string; names: string[] } {
  const [file = '', ...rest] = nodeId.split('::')
  return { file, names: (rest.join('::').split('[')[0] ?? '').split('::').filter((name) => name !== '') }
}

function usesPytest({ files, path, failed, prescribed }: Project): boolean {
  if (failed || prescribed || files.nearestFolderWith(path, 'conftest.py', 'pytest.ini') !== undefined) return true
  return isMentioned(files, path, [...SETTINGS, ...REQUIREMENTS, 'Pipfile'], /pytest/)
}

function pytestCommand(project: Project): Builder {
  const { folder, failed, prescribed, kept } = project
  if (failed?.call.folder === folder && !failed.call.interpreter)
    return commandIn(folder, failed.call.programPath, ...kept)
  if (prescribed?.launcher.length && !prescribed.isModule) return commandIn(folder, 'pytest', ...kept)
  // With `python -m`, the current folder can be imported from, as a project that is not installed needs.
  return pythonCommand(project, '-m', 'pytest', ...kept)
}

/** `-m "not slow"` deselects a marked test even when it is named, and a coverage floor fails any small run. */
function settingOverrides({ files, folder, text }: Target): { marks: string[]; coverage: string[] } {
  const settings = SETTINGS.map((name) => files.textIn(folder, name)).join('\n')
  const expression = /^addopts[\s\S]{0,600}?-m["', =\\]{1,6}([^"'\n]{1,200})/m.exec(settings)?.[1] ?? ''
  const deselected = Array.from(expression.matchAll(/not (\w+)/g), ([, marker]) => `mark.${marker}`)
  const measures = /^addopts[\s\S]{0,600}?--cov\b/m.test(settings)
  const hasFloor = measures && /fail[-_]under/.test(settings + files.textIn(folder, '.coveragerc'))
  return { marks: deselected.filter((mark) => text.includes(mark)), coverage: hasFloor ? ['--no-cov'] : [] }
}

const UNITTEST_FILE = /(?:^|\/)test[^/]*\.py$/

/** The `-k` of unittest and Django. */
const KEYWORD: NameFilter = {
  only: '-k',
  repeated: 'some',
  asRegex: (pattern) => wildcardRegex(pattern.includes('*') ? pattern : `*${pattern}*`),
  namesOf: ({ parents, name }, path) => [[moduleName('', path), ...parents, name].join('.')],
}

export const unittest: Runner = {
  ...PYTHON,
  id: 'unittest',
  programs: ['python', 'python3'],
  starts(call) {
    if (call.program === 'unittest') return call.args
    const script = call.program.endsWith('.py') ? workspacePath(call, call.programPath) : undefined
    return script !== undefined && call.files.textIn(script).includes('unittest.main(') ? call.args : undefined
  },
  valued: '-s -p -t --start-directory --pattern --top-level-directory --durations',
  filter: KEYWORD,
  select(run, options) {
    const { operands } = options
    const { program, programPath } = run.call
    if (program !== 'unittest') {
      const module = moduleName(run.folder, workspacePath(run, programPath) ?? '')
      addLabels(run, operands.length > 0 ? operands.map((name) => `${module}.${name}`) : [programPath])
    } else if ((operands[0] ?? 'discover') === 'discover') {
      addLabels(run, [options.last('-s --start-directory') ?? operands[1] ?? '.'])
      const isDiscovered = wildcardMatcher(options.last('-p --pattern') ?? operands[2] ?? 'test*.py')
      run.excludes = (path) => !isDiscovered(fileNameOf(path))
    } else addLabels(run, operands)
  },
  log: () => ({
    tests: [/^(?:FAIL|ERROR): (?<name>test[\p{L}\w]*) \((?<dotted>[^()]+)\)/u],
    frames: [/^(?:[E|>+] +)?File "(?<file>[^"]+)", line (?<line>\d+)/],
    isNoFault: (line) => /\d: \w{1,40}Warning: /.test(line),
    traceStart: /^(?:Traceback \(|During handling|The above exception|ERROR:)/,
    isDeepestLast: true,
  }),
  suggest(target) {
    const { files, path, folder, text } = target
    if (!holdsTests(text) || !/^class [^\n(]{1,200}\(/m.test(text)) return undefined
    const discover = discoverIn(target, folderOf(path))
    const suite = UNITTEST_FILE.test(path) ? discover() : undefined
    const module = moduleName(folder, path)
    if (module !== undefined && (!module.includes('.') || files.has(joinPath(folderOf(path), '__init__.py'))))
      return { ...picking(pythonCommand(target, '-m', 'unittest'), labelsFor(target, module), [module]), suite }
    // Outside a package, discovery is what lets a test import the helpers beside it.
    const file = ['-p', fileNameOf(path).replace(/^-|\[/g, '?')]
    const named = methodsOf(target).flatMap((test) => ['-k', `*.${test.name}`])
    return { tests: discover(...file, ...named), file: discover(...file), suite }
  },
  general(project) {
    const test = project.files.firstUnder(project.folder, UNITTEST_FILE) ?? ''
    return project.files.textIn(test).includes('unittest') ? discoverIn(project, folderOf(test))() : undefined
  },
}

function discoverIn(project: Project, start: string): Builder {
  const { files, folder } = project
  const top = files.has(joinPath(start, '__init__.py')) && moduleName(folder, start) !== undefined ? ['-t', '.'] : []
  return pythonCommand(project, '-m', 'unittest', 'discover', '-s', pathArgument(folder, start), ...top)
}

/** `manage.py test`, and the runtests.py script with which a reusable app starts the same runner. */
export const django: Runner = {
  ...PYTHON,
  id: 'django',
  programs: ['python', 'python3', 'manage.py', 'runtests.py'],
  starts: /^(?:runtests\.py|(?:manage\.py|django-admin|django) test) /,
  valued: `-v --verbosity --settings --pythonpath --tag --exclude-tag -p --pattern -t --testrunner --start-at
    --start-after`,
  kept: '--settings',
  filter: KEYWORD,
  select(run, options) {
    const script = workspacePath(run, run.call.programPath) ?? ''
    const labels = options.operands.filter((label) => !/^(?:\d+|auto)$/.test(label))
    const isPath = (label: string): boolean =>
      label.includes('/') && run.files.isFolder(workspacePath(run, label.split('/')[0] ?? '') ?? '')
    // Dotted labels are imported from the script's folder, while paths start at the current one.
    if (run.files.has(script) && !labels.some(isPath)) run.folder = folderOf(script)
    addLabels(run, labels)
  },
  suggest(target) {
    const script = scriptFor(target.path, target)
    const module = script && moduleName(folderOf(script), target.path)
    if (!script || !module || !holdsTests(target.text)) return undefined
    const command = djangoCommand(script, target)
    return { ...picking(command, labelsFor(target, module), [module]), suite: command(...module.split('.', 1)) }
  },
  general(project) {
    const script = scriptFor(project.path, project) ?? scriptFor('tests/__init__.py', project)
    return script === undefined ? undefined : djangoCommand(script, project)()
  },
}

function scriptFor(path: string, { files, failed }: Project): string | undefined {
  const folder = files.nearestFolderWith(path, 'manage.py', 'runtests.py')
  if (folder === undefined) return undefined
  if (!failed && isMentioned(files, path, SETTINGS, /pytest-django|^DJANGO_SETTINGS_MODULE/m)) return undefined
  const runsDjango = (text: string): boolean => /django/i.test(text) && !/^import pytest/m.test(text)
  const scripts = ['runtests.py', 'manage.py'].map((name) => joinPath(folder, name))
  return scripts.find((script) => runsDjango(files.textIn(script)))
}

function djangoCommand(script: string, project: Project): Builder {
  const isManage = script.endsWith('manage.py')
  const folder = isManage ? folderOf(script) : PYTHON.home(project.files, script)
  const start = [pathArgument(folder, script), ...(isManage ? ['test'] : []), ...project.kept]
  const command = pythonCommand({ ...project, folder }, ...start)
  // Python puts only the script's own folder on its path, and the package under test lies above that.
  const needsPath = folder !== folderOf(script) && command().environment?.length === 0
  return needsPath ? (...labels) => ({ ...command(...labels), environment: ['PYTHONPATH=.'] }) : command
}

/** The dotted name of a file or folder, unless a part of its path cannot be in one. */
function moduleName(folder: string, path: string): string | undefined {
  const relative = relativePath(folder, path).replace(/(?:\/__init__)?\.py$/, '')
  return /^-|\./.test(relative) || relative === '' ? undefined : relative.replaceAll('/', '.')
}

function addLabels(run: TestRun, labels: string[]): void {
  run.nameFilters.unshift(...labels.flatMap((label) => addLabel(run, label)))
}

/** Adds a path or a dotted name, and returns the names of a class and a test that follow the module. */
function addLabel(run: TestRun, label: string): string[] {
  const { files, folder } = run
  if (/[\\/]|\.py$|^\.$/.test(label)) {
    if (!run.add(label)) run.addMissing(label)
    return []
  }
  const parts = label.split('.').slice(0, 40)
  for (let length = parts.length; length > 0; length--) {
    const module = parts.slice(0, length).join('/')
    const names = parts.slice(length)
    const here = joinPath(folder, module)
    if (names.length === 0 && files.isFolder(here)) {
      run.addMatching((path) => isUnder(path, here))
      return []
    }
    const inPackage = /^[A-Z]/.test(names[0] ?? '') ? [`${here}/__init__.py`] : []
    const elsewhere = files.isFolder(here) ? [] : files.endingIn(`${module}.py`)
    const file = files.first([`${here}.py`, ...inPackage, ...(elsewhere.length === 1 ? elsewhere : [])])
    if (file === undefined) continue
    run.addFile(file, namedBy(files, names))
    return names
  }
  run.addMatching((path) => `/${path}`.includes(`/${parts.join('/')}/`))
  return parts.slice(-1)
}

const methodsOf = ({ tests }: Target): Definition[] => tests.filter((test) => test.parents.length > 0)

/** The labels, or `-k` patterns, that run the tests of a target. */
function labelsFor(target: Target, module: string): string[] {
  const tests = methodsOf(target)
  if (tests.every((test) => isInTestCase(target.text, test)))
    return tests.map((test) => [module, ...test.parents, test.name].join('.'))
  return [module, ...tests.flatMap((test) => ['-k', test.name])]
}
