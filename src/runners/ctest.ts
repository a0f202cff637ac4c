import { unique } from '../base/collections.js'
import { fileNameOf, folderOf, isUnder, joinPath, relativePath, stemOf } from '../base/paths.js'
import { exactRegex, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { perFile } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { workspacePath } from './command-line/test-run.js'
import { joinable } from './project-files.js'
import type { Invocation, Project, Runner } from './runner.js'

const SOURCES = /\.(?:c|cc|cpp|cxx|cu)$/

export const ctest: Runner = {
  id: 'ctest',
  programs: ['ctest', 'cmake'],
  sources: /\.(?:c|cc|cpp|cxx|cu|h|hh|hpp|cmake)$|(?:^|\/)CMakeLists\.txt$/,
  valued: '-L -LE -C --build-config --test-dir --preset --timeout',
  filter: {
    only: '-R --tests-regex',
    except: '-E --exclude-regex',
    namesOf({ parents, name }, path, files) {
      const { names } = registrationOf(files, path)
      return names.length > 0 ? names : [stemOf(path), [...parents.slice(-1), name].join('.')]
    },
  },
  select(run, options) {
    const pattern = options.last('-R --tests-regex')
    const matches = regexMatcher(pattern ?? '')
    const tests = pattern ? run.files.paths.filter((path) => SOURCES.test(path) && /test/i.test(path)) : []
    for (const path of tests) if (registrationOf(run.files, path).names.some(matches)) run.addFile(path)
    run.addMatching((path) => SOURCES.test(path))
  },
  skipped: { test: /DISABLED_/ },
  log: () => ({
    // GoogleTest's line, and ctest's own summary.
    tests: [
      /^\[ {2}FAILED {2}\] [\w/]+\.(?<name>\w+)/,
      /^\d+ - (?<name>\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/,
    ],
    messages: [/: (Assertion .+)/],
  }),
  home(files, path) {
    const top = files.above(path, 'CMakeLists.txt').at(-1) ?? ''
    const isEnabled = /enable_testing|include ?\(CTest/i.test(files.textIn(top))
    return isEnabled && addsTests(files, folderOf(top)) ? folderOf(top) : undefined
  },
  suggest(target) {
    const { names, discovered } = registrationOf(target.files, target.path)
    if (names.length > 0) return { file: joinable((...all) => ctestCommand(target, '-R', exactRegex(all)), names) }
    // A typed or parameterised test gains a prefix and a suffix, so only its own name is certain.
    const patterns = unique(target.tests.map((test) => escapeRegExp(test.name)))
    return discovered ? { tests: ctestCommand(target, '-R', patterns.join('|')) } : {}
  },
  general: ctestCommand,
}

/** The commands of a CMakeLists.txt, each as its name and arguments. */
const commandsIn = perFile((files, folder): string[][] => {
  const text = files.textIn(folder, 'CMakeLists.txt').replace(/#.*/g, '')
  const calls = text.matchAll(/\b(\w{1,60}) ?\(([^()]*)\)/g)
  return Array.from(calls, ([, name = '', args = '']) => [name.toLowerCase(), ...(args.match(/[^\s"]+/g) ?? [])])
})

/** The `add_test` names that run the program built from a file, or whether its tests are listed at build time. */
function registrationOf(files: FileSource, path: string): { names: string[]; discovered: boolean } {
  const commands = commandsIn(files, files.nearestFolderWith(path, 'CMakeLists.txt') ?? '')
  const building = commands.filter(([, ...args]) => args.map(fileNameOf).includes(fileNameOf(path)))
  const programs = building.filter(([name]) => name === 'add_executable').map(([, program]) => program)
  const using = commands.filter(([, ...args]) => args.some((word) => programs.includes(word)))
  const added = using.filter(([name]) => name === 'add_test')
  const names = added.map(([, first, second]) => (first === 'NAME' ? second : first) ?? '')
  // Projects often wrap both steps in a function of their own, which is given the file's name.
  const isWrapped = commands.some(([name = '', first]) => name.includes('test') && first === stemOf(path))
  if (programs.length === 0 && isWrapped) names.push(stemOf(path))
  return {
    names: names.filter((name) => !name.includes('$')),
    discovered: using.some(([name = '']) => /_discover_tests$|^gtest_add_tests$/.test(name)),
  }
}

/** Whether any command registers a test, be it through a function of the project's own. */
const addsTests = perFile((files, folder): boolean => {
  const lists = files.under(folder).filter((path) => /(?:CMakeLists\.txt|\.cmake)$/.test(path))
  return lists.some((path) => /^[ \t]*(?!enable_testing)\w{0,60}test\w{0,60} ?\(/im.test(files.textIn(path)))
})

function ctestCommand({ files, folder, failed }: Project, ...filter: string[]): Invocation {
  const given = failed && new Arguments(failed.call.args, ctest.valued).last('--test-dir')
  const used = failed && given !== undefined ? workspacePath(failed.call, given) : undefined
  // A build folder is ignored by git, so one that is listed holds something else.
  const isTaken = files.isFolder(joinPath(folder, 'build')) && !files.has(joinPath(folder, 'build/CMakeCache.txt'))
  const build = (used && isUnder(used, folder) && relativePath(folder, used)) || (isTaken ? 'build-tests' : 'build')
  // ctest builds nothing, and would run the programs from before the change.
  const before = ['-B', '--build'].map((option) => ['cmake', option, build])
  return { folder, before, words: ['ctest', '--test-dir', build, '--output-on-failure', ...filter] }
}
