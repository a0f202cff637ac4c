import { fileNameOf, folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { filesEndingIn, firstFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope, workspacePath } from '../command-line/scope.js'
import { joinable, pathArgument, relativePath } from '../project-files.js'
import type { Call, Invocation, Project, Runner, Selection } from '../runner.js'
import { holdsTests, isInTestCase, isNamedBy, pythonCommand, pythonFolderOf, SKIPPED, SOURCES } from './project.js'

const VALUED = '-k -s -p -t --start-directory --pattern --top-level-directory --durations'
const TEST_FILE = /(?:^|\/)test[^/]*\.py$/

export const unittest: Runner = {
  id: 'unittest',
  programs: ['python', 'python3'],
  sources: SOURCES,
  skipped: SKIPPED,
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
    if (!holdsTests(files, path) || !/^class [^\n(]{1,200}\(/m.test(textIn(files, path))) return undefined
    const folder = pythonFolderOf(files, path)
    const tests = target.tests.filter((test) => test.parents.length > 0)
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
      file: joinable([module], (...all) => run(all)),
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
  const where = ['-s', pathArgument(folder, start), ...(isPackage ? ['-t', '.'] : [])]
  return pythonCommand(project, folder, ['-m', 'unittest', 'discover', ...where, ...words])
}

/** The dotted name of a file or folder, unless a part of its path cannot be in one. */
export function moduleName(folder: string, path: string): string | undefined {
  const relative = relativePath(folder, path).replace(/(?:\/__init__)?\.py$/, '')
  return /^-|\./.test(relative) || relative === '' ? undefined : relative.replaceAll('/', '.')
}

/** The selection of dotted labels and `-k` patterns, which unittest and Django share. */
export function labelSelection(call: Call, labels: string[], patterns: string[]): Selection {
  const scope = new Scope(call, SOURCES)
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

/** The labels, or `-k` patterns, that run some tests of a module. */
export function labelsFor(files: FileSource, path: string, module: string, tests: Definition[]): string[] {
  if (tests.every((test) => isInTestCase(files, path, test)))
    return tests.map((test) => [module, ...test.parents, test.name].join('.'))
  return [module, ...tests.flatMap((test) => ['-k', test.name])]
}
