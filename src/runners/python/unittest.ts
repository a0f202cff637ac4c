import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { filesEndingIn, firstFile, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { Arguments } from '../command-line/arguments.js'
import { type TestRun, workspacePath } from '../command-line/test-run.js'
import { firstFileUnder, pathArgument, picking, relativePath } from '../project-files.js'
import type { Builder, Project, Runner, Target } from '../runner.js'
import { holdsTests, isInTestCase, namedBy, PYTHON, pythonCommand, SETTINGS } from './project.js'

const TEST_FILE = /(?:^|\/)test[^/]*\.py$/

export const unittest: Runner = {
  ...PYTHON,
  id: 'unittest',
  programs: ['python', 'python3'],
  starts(call) {
    if (call.program === 'unittest') return call.args
    const script = call.program.endsWith('.py') ? workspacePath(call, call.programPath) : undefined
    return script !== undefined && textIn(call.files, script).includes('unittest.main(') ? call.args : undefined
  },
  valued: '-k -s -p -t --start-directory --pattern --top-level-directory --durations',
  select(run, options) {
    const { operands } = options
    const { program, programPath } = run.call
    if (program !== 'unittest') {
      const module = moduleName(run.folder, workspacePath(run, programPath) ?? '')
      addLabels(run, operands.length > 0 ? operands.map((name) => `${module}.${name}`) : [programPath], options)
    } else if ((operands[0] ?? 'discover') === 'discover') {
      addLabels(run, [options.last('-s --start-directory') ?? operands[1] ?? '.'], options)
      const isDiscovered = wildcardMatcher(options.last('-p --pattern') ?? operands[2] ?? 'test*.py')
      run.excludes = (path) => !isDiscovered(fileNameOf(path))
    } else addLabels(run, operands, options)
  },
  log: () => ({
    tests: [/^(?:FAIL|ERROR): (?<name>test[\p{L}\w]*) \((?<dotted>[^()]+)\)/u],
    dottedExtensions: ['py'],
    frames: [/^(?:[E|>+] +)?File "(?<file>[^"]+)", line (?<line>\d+)/],
    isNoFault: (line) => /\d: \w{1,40}Warning: /.test(line),
    traceStart: /^(?:Traceback \(|During handling|The above exception|ERROR:)/,
    isDeepestLast: true,
  }),
  suggest(target) {
    const { files, path, folder, text } = target
    if (!holdsTests(text) || !/^class [^\n(]{1,200}\(/m.test(text)) return undefined
    const discover = discoverIn(target, folderOf(path))
    const suite = TEST_FILE.test(path) ? discover() : undefined
    const module = moduleName(folder, path)
    if (module !== undefined && (!module.includes('.') || files.has(joinPath(folderOf(path), '__init__.py'))))
      return { ...picking(pythonCommand(target, '-m', 'unittest'), labelsFor(target, module), [module]), suite }
    // Outside a package, discovery is what lets a test import the helpers beside it.
    const file = ['-p', fileNameOf(path).replace(/^-|\[/g, '?')]
    const named = methodsOf(target).flatMap((test) => ['-k', `*.${test.name}`])
    return { tests: discover(...file, ...named), file: discover(...file), suite }
  },
  general(project) {
    const test = firstFileUnder(project.files, project.folder, TEST_FILE) ?? ''
    return textIn(project.files, test).includes('unittest') ? discoverIn(project, folderOf(test))() : undefined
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
  valued: `-k -v --verbosity --settings --pythonpath --tag --exclude-tag -p --pattern -t --testrunner --start-at
    --start-after`,
  kept: '--settings',
  select(run, options) {
    const script = workspacePath(run, run.call.programPath) ?? ''
    const labels = options.operands.filter((label) => !/^(?:\d+|auto)$/.test(label))
    const isPath = (label: string): boolean =>
      label.includes('/') && run.files.isFolder(workspacePath(run, label.split('/')[0] ?? '') ?? '')
    // Dotted labels are imported from the script's folder, while paths start at the current one.
    if (run.files.has(script) && !labels.some(isPath)) run.folder = folderOf(script)
    addLabels(run, labels, options)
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
  const folder = nearestFolderWith(files, path, 'manage.py', 'runtests.py')
  if (folder === undefined) return undefined
  const usesPytest = foldersAbove(path).some((above) =>
    SETTINGS.some((name) => /pytest-django|^DJANGO_SETTINGS_MODULE/m.test(textIn(files, above, name))),
  )
  if (usesPytest && !failed) return undefined
  const runsDjango = (text: string): boolean => /django/i.test(text) && !/^import pytest/m.test(text)
  const scripts = ['runtests.py', 'manage.py'].map((name) => joinPath(folder, name))
  return scripts.find((script) => runsDjango(textIn(files, script)))
}

function djangoCommand(script: string, project: Project): Builder {
  if (script.endsWith('manage.py'))
    return pythonCommand({ ...project, folder: folderOf(script) }, 'manage.py', 'test', ...project.kept)
  const folder = PYTHON.home(project.files, script)
  const command = pythonCommand({ ...project, folder }, pathArgument(folder, script), ...project.kept)
  // Python puts only the script's own folder on its path, and the package under test lies above that.
  const needsPath = folder !== folderOf(script) && command().environment?.length === 0
  return needsPath ? (...labels) => ({ ...command(...labels), environment: ['PYTHONPATH=.'] }) : command
}

/** The dotted name of a file or folder, unless a part of its path cannot be in one. */
function moduleName(folder: string, path: string): string | undefined {
  const relative = relativePath(folder, path).replace(/(?:\/__init__)?\.py$/, '')
  return /^-|\./.test(relative) || relative === '' ? undefined : relative.replaceAll('/', '.')
}

/** Adds dotted labels and `-k` patterns, which unittest and Django share. */
function addLabels(run: TestRun, labels: string[], options: Arguments): void {
  for (const label of labels) run.nameFilters.push(...addLabel(run, label))
  const patterns = options.values('-k').map((pattern) => (pattern.includes('*') ? pattern : `*${pattern}*`))
  const nameOf = ({ parents, name }: Definition, path: string): string =>
    [moduleName('', path), ...parents, name].join('.')
  run.require(
    patterns.map(wildcardMatcher).map((matches) => (test, path) => matches(nameOf(test, path))),
    patterns.flatMap(literalsOfWildcard),
  )
}

/** Returns the class and test names that follow the module in the label. */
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
    const elsewhere = files.isFolder(here) ? [] : filesEndingIn(files, `${module}.py`)
    const file = firstFile(files, [`${here}.py`, ...inPackage, ...(elsewhere.length === 1 ? elsewhere : [])])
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
