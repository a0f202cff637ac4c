import { textIn } from '../../languages/imports/files.js'
import { fileNameOf, folderOf, isUnder, joinPath } from '../../paths.js'
import { Arguments } from '../command-line/arguments.js'
import { workspacePath } from '../command-line/scope.js'
import { wildcardMatcher } from '../patterns.js'
import { pathArgument, testsToName } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import {
  holdsPythonTests,
  labelSelection,
  labelsFor,
  moduleName,
  PYTHON_SOURCES,
  pythonCommand,
  pythonFolderOf,
  SKIPPED_IN_PYTHON,
} from './project.js'

const VALUED = '-k -s -p -t --start-directory --pattern --top-level-directory --durations'
const TEST_FILE = /(?:^|\/)test[^/]*\.py$/

export const unittest: Runner = {
  id: 'unittest',
  programs: ['python', 'python3'],
  sources: PYTHON_SOURCES,
  log: {
    tests: [/^(?:FAIL|ERROR): (?<name>test[\p{L}\w]*) \((?<dotted>[^()]+)\)/u],
    dottedExtensions: ['py'],
    frames: [/^(?:[E|>+] +)?File "(?<file>[^"]+)", line (?<line>\d+)/],
    isNoFault: (line) => /\d: \w{1,40}Warning: /.test(line),
    traceStart: /^(?:Traceback \(|During handling|The above exception|ERROR:)/,
    isDeepestLast: true,
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const patterns = options.values('-k')
    if (call.program !== 'unittest') {
      const script = call.program.endsWith('.py') ? workspacePath(call, call.programPath) : undefined
      if (script === undefined || !textIn(call.files, script).includes('unittest.main(')) return undefined
      const labels = options.operands.map((name) => `${moduleName(call.folder, script)}.${name}`)
      return labelSelection(call, labels.length > 0 ? labels : [call.programPath], patterns)
    }
    const [first, start, pattern] = options.operands
    if (first !== undefined && first !== 'discover') return labelSelection(call, options.operands, patterns)
    const selection = labelSelection(call, [options.last('-s', '--start-directory') ?? start ?? '.'], patterns)
    const isDiscovered = wildcardMatcher(options.last('-p', '--pattern') ?? pattern ?? 'test*.py')
    return { ...selection, covers: (path) => selection.covers(path) && isDiscovered(fileNameOf(path)) }
  },

  suggest(target, project) {
    const { files } = project
    const { path } = target
    if (!holdsPythonTests(files, path) || !/^class [^\n(]{1,200}\(/m.test(textIn(files, path))) return undefined
    const folder = pythonFolderOf(files, path)
    const tests = testsToName(files, target, SKIPPED_IN_PYTHON).filter((test) => test.parents.length > 0)
    const suite = TEST_FILE.test(path) ? discover(project, folder, path, []) : undefined
    const module = moduleName(folder, path)
    // Outside a package, discovery is what lets a test import the helpers beside it.
    if (module === undefined || (module.includes('.') && !files.has(joinPath(folderOf(path), '__init__.py')))) {
      const file = ['-p', fileNameOf(path).replace(/^-|\[/g, '?')]
      const named = tests.flatMap((test) => ['-k', `*.${test.name}`])
      return {
        tests: discover(project, folder, path, [...file, ...named]),
        file: discover(project, folder, path, file),
        suite,
      }
    }
    const run = (labels: string[]): Invocation => pythonCommand(project, folder, ['-m', 'unittest', ...labels])
    return {
      tests: tests.length > 0 ? run(labelsFor(files, path, module, tests)) : undefined,
      file: run([module]),
      suite,
    }
  },

  general(path, project) {
    const { files } = project
    const folder = pythonFolderOf(files, path)
    const test = files.paths.find((other) => isUnder(other, folder) && TEST_FILE.test(other))
    return test !== undefined && textIn(files, test).includes('unittest')
      ? discover(project, folder, test, [])
      : undefined
  },
}

function discover(project: Project, folder: string, testPath: string, words: string[]): Invocation {
  const start = folderOf(testPath)
  const isPackage = project.files.has(joinPath(start, '__init__.py')) && moduleName(folder, start) !== undefined
  return pythonCommand(project, folder, [
    '-m',
    'unittest',
    'discover',
    '-s',
    pathArgument(folder, start),
    ...(isPackage ? ['-t', '.'] : []),
    ...words,
  ])
}
