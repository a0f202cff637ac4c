import { unique } from '../../base/collections.js'
import { fileNameOf, folderOf, isUnder } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { evaluateCondition, wantedTermsOf } from '../command-line/arguments.js'
import { type TestFilter, workspacePath } from '../command-line/test-run.js'
import { commandIn, headOf, joinable, pathArgument, picking, testsIn } from '../project-files.js'
import type { Builder, Project, Runner, Target } from '../runner.js'
import { holdsTests, isInTestCase, isMentioned, namedBy, PYTHON, pythonCommand, SETTINGS } from './project.js'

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
    if (!needsPytest && !isUsed(target)) return undefined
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
    if (test === undefined || (project.path === '' && !isUsed(project))) return undefined
    const fits = isUsed({ ...project, path: test }) || !/unittest|django/.test(project.files.textIn(test))
    return fits ? pytestCommand(project)() : undefined
  },
}

function splitNodeId(nodeId: string): { file: string; names: string[] } {
  const [file = '', ...rest] = nodeId.split('::')
  return { file, names: (rest.join('::').split('[')[0] ?? '').split('::').filter((name) => name !== '') }
}

function isUsed({ files, path, failed, prescribed }: Project): boolean {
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
  const marks = Array.from(expression.matchAll(/not (\w+)/g), ([, marker]) => `mark.${marker}`).filter((mark) =>
    text.includes(mark),
  )
  const measures = /^addopts[\s\S]{0,600}?--cov\b/m.test(settings)
  const hasFloor = measures && /fail[-_]under/.test(settings + files.textIn(folder, '.coveragerc'))
  return { marks, coverage: hasFloor ? ['--no-cov'] : [] }
}
