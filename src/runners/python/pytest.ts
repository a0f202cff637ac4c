import { unique } from '../../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { evaluateCondition, wantedTermsOf } from '../command-line/conditions.js'
import { Scope, workspacePath } from '../command-line/scope.js'
import { joinable, pathArgument } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import {
  holdsTests,
  isInTestCase,
  isNamedBy,
  pythonCommand,
  pythonFolderOf,
  SETTINGS,
  SKIPPED,
  SOURCES,
} from './project.js'

const VALUED = `-k -m -c -o -p -n -r -W --ignore --ignore-glob --deselect --rootdir --confcutdir --basetemp --tb --maxfail
  --durations --junitxml --junit-xml --cov --cov-report --cov-config --timeout --import-mode --ds --dist --color --capture
  --log-level --log-cli-level --override-ini --numprocesses --reruns`

const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|_test\.py$/

export const pytest: Runner = {
  id: 'pytest',
  programs: ['pytest', 'python', 'python3'],
  sources: SOURCES,
  skipped: SKIPPED,
  log: {
    // The summary, the verbose list and the heading of a failure.
    tests: [
      /^(?:\[gw\d+\] \[[ \d]+%\] )?(?:FAILED|ERROR) (?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)/u,
      /^(?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)(?:\[.*\])? (?:FAILED|ERROR)\b/u,
      /^_+ (?:ERROR at \w+ of )?(?:\w+\.)*(?<name>test[\p{L}\w]*)(?:\[.*\])? _+$/u,
    ],
    traceStart: /^(?:_{3,}|={3,}) \S/,
    messages: [/^E +(\S.*)/],
    folder: /^rootdir: ([^,']+)/,
  },

  read(call) {
    if (!/^py\.?test(?:-[\d.]+)?$/.test(call.program)) return undefined
    const options = new Arguments(call.args, VALUED)
    const scope = new Scope(call, SOURCES)
    const nameFilters = [...options.operands, ...options.passedOn].flatMap((nodeId) => {
      const { file, names } = splitNodeId(nodeId)
      scope.addPath(file, (path, test) => isNamedBy(names, test, call.files, path))
      return names
    })
    const keywords = options.last('-k')?.match(/[()]|[^\s()]+/g) ?? []
    const ignored = options.values('--ignore').flatMap((path) => workspacePath(call, path) ?? [])
    const deselected = options.values('--deselect').map(splitNodeId)
    const selection = scope.selection(
      [...nameFilters, ...wantedTermsOf(keywords)],
      (path, test) => {
        const name = [...path.split('/').slice(-2), ...test.parents, test.name].join(' ').toLowerCase()
        return (
          evaluateCondition(keywords, (keyword) => name.includes(keyword.toLowerCase().split('[')[0] ?? '')) &&
          !deselected.some(
            ({ file, names }) => workspacePath(call, file) === path && isNamedBy(names, test, call.files, path),
          )
        )
      },
      (path) => ignored.some((folder) => isUnder(path, folder)),
    )
    return { ...selection, keptOptions: options.keep('--ds --import-mode -p') }
  },

  suggest(target, project) {
    const { files } = project
    const { path, tests } = target
    if (tests.length === 0 && !holdsTests(files, path)) return undefined
    // Tests that are plain functions need pytest, whether or not the project says so.
    const needsPytest =
      !/unittest|TestCase|django/.test(textIn(files, path)) ||
      /^(?:import|from) pytest|^def test/m.test(textIn(files, path))
    if (!needsPytest && !isUsed(path, project)) return undefined
    const folder = pythonFolderOf(files, path)
    const command = (...words: string[]): Invocation =>
      pycommandFor(project, folder, [...words, ...settingOverrides(files, folder, path)])
    const suite = TEST_FILE.test(path)
      ? pycommandFor(project, folder, [pathArgument(folder, folderOf(path))])
      : undefined
    // pytest reads a bracket in a path as the start of a test's parameters.
    if (path.includes('[')) return { file: command('-k', fileNameOf(path)) }
    const file = pathArgument(folder, path)
    const isCollected = (test: Definition): boolean =>
      test.parents.every((parent) => parent.startsWith('Test') && !parent.endsWith('Mixin')) ||
      isInTestCase(files, path, test)
    const named = tests.every(isCollected)
      ? unique(tests.map((test) => [file, ...test.parents, test.name].join('::')))
      : [file, '-k', tests.map((test) => test.name).join(' or ')]
    return { tests: command(...named), file: joinable([file], command), suite }
  },

  general(path, project) {
    const folder = pythonFolderOf(project.files, path)
    const test = project.files.paths.find((other) => isUnder(other, folder) && TEST_FILE.test(other))
    if (test === undefined || (path === '' && !isUsed(path, project))) return undefined
    return isUsed(test, project) || !/unittest|django/.test(textIn(project.files, test))
      ? pycommandFor(project, folder, [])
      : undefined
  },
}

function splitNodeId(nodeId: string): { file: string; names: string[] } {
  const [file = '', ...rest] = nodeId.split('::')
  return { file, names: (rest.join('::').split('[')[0] ?? '').split('::').filter((name) => name !== '') }
}

const DEPENDENCY_LISTS = [
  ...SETTINGS,
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
  'requirements/dev.txt',
  'Pipfile',
]

function isUsed(path: string, { files, failed, prescribed }: Project): boolean {
  if (failed || prescribed || nearestFolderWith(files, path, 'conftest.py', 'pytest.ini') !== undefined) return true
  return foldersAbove(path).some((folder) =>
    DEPENDENCY_LISTS.some((name) => textIn(files, folder, name).includes('pytest')),
  )
}

function pycommandFor(project: Project, folder: string, words: string[]): Invocation {
  const call = project.failed?.call
  const args = [...project.kept, ...words]
  if (call?.folder === folder && call.interpreter === undefined) return { folder, words: [call.programPath, ...args] }
  if (project.prescribed?.launcher.length && !project.prescribed.isModule) return { folder, words: ['pytest', ...args] }
  // With `python -m`, the current folder can be imported from, as a project that is not installed needs.
  return pythonCommand(project, folder, ['-m', 'pytest', ...args])
}

/** `-m "not slow"` deselects a marked test even when it is named, and a coverage floor fails any small run. */
function settingOverrides(files: FileSource, folder: string, path: string): string[] {
  const settings = SETTINGS.map((name) => textIn(files, folder, name)).join('\n')
  const expression = /^addopts[\s\S]{0,600}?-m["', =\\]{1,6}([^"'\n]{1,200})/m.exec(settings)?.[1] ?? ''
  const excluded = [...expression.matchAll(/not (\w+)/g)]
  const isDeselected = excluded.some(([, marker]) => textIn(files, path).includes(`mark.${marker}`))
  const hasFloor =
    /^addopts[\s\S]{0,600}?--cov\b/m.test(settings) &&
    /fail[-_]under/.test(settings + textIn(files, folder, '.coveragerc'))
  return [...(isDeselected ? ['-m', ''] : []), ...(hasFloor ? ['--no-cov'] : [])]
}
