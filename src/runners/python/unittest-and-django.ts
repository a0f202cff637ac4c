import { fileNameOf, folderOf, isUnder, joinPath, relativePath } from '../../base/paths.js'
import { wildcardMatcher, wildcardRegex } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { type TestRun, workspacePath } from '../command-line/test-run.js'
import { pathArgument, picking } from '../project-files.js'
import type { Builder, NameFilter, Project, Runner, Target } from '../runner.js'
import { holdsTests, isInTestCase, isMentioned, namedBy, PYTHON, pythonCommand, SETTINGS } from './project.js'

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
