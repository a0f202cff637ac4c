import { unique } from '../base/collections.js'
import { fileNameOf, foldersAbove, isUnder, joinPath, stemOf } from '../base/paths.js'
import { exactRegex, literalsOfRegex, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { nearestFolderWith, perFile, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope, workspacePath } from './command-line/scope.js'
import { joinable, relativePath } from './project-files.js'
import type { Invocation, Project, Runner } from './runner.js'

const SOURCES = /\.(?:c|cc|cpp|cxx|cu)$/
const VALUED = '-R --tests-regex -E --exclude-regex -L -LE -C --build-config --test-dir --preset --timeout'

export const ctest: Runner = {
  id: 'ctest',
  programs: ['ctest', 'cmake'],
  sources: /\.(?:c|cc|cpp|cxx|cu|h|hh|hpp|cmake)$|(?:^|\/)CMakeLists\.txt$/,
  skipped: { test: /DISABLED_/ },
  log: {
    // GoogleTest's line, and ctest's own summary.
    tests: [
      /^\[ {2}FAILED {2}\] [\w/]+\.(?<name>\w+)/,
      /^\d+ - (?<name>\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/,
    ],
    messages: [/: (Assertion .+)/],
  },

  read(call) {
    if (call.program !== 'ctest') return undefined
    const options = new Arguments(call.args, VALUED)
    const pattern = options.last('-R', '--tests-regex')
    const matches = regexMatcher(pattern ?? '')
    const isExcluded = regexMatcher(options.last('-E', '--exclude-regex') ?? '^$')
    const selection = new Scope({ ...call, folder: '' }, SOURCES).selection(
      literalsOfRegex(pattern ?? ''),
      (path, test) => {
        const { names } = registrationOf(call.files, path)
        const all = names.length > 0 ? names : [stemOf(path), discoveredName(test)]
        return all.some(matches) && !all.some(isExcluded)
      },
    )
    const isNamed = (path: string): boolean =>
      SOURCES.test(path) && /test/i.test(path) && registrationOf(call.files, path).names.some(matches)
    return { ...selection, paths: pattern ? call.files.paths.filter(isNamed) : [] }
  },

  suggest(target, project) {
    const suite = ccommandFor(target.path, project, [])
    if (!suite) return undefined
    const { names, discovered } = registrationOf(project.files, target.path)
    const command = (pattern: string): Invocation | undefined => ccommandFor(target.path, project, ['-R', pattern])
    if (names.length > 0) return { file: joinable(names, (...all) => command(exactRegex(all))), suite }
    // A typed or parameterised test gains a prefix and a suffix, so only its own name is certain.
    const patterns = target.tests.map((test) => escapeRegExp(test.name))
    return { tests: discovered ? command(unique(patterns).join('|')) : undefined, suite }
  },

  general: (path, project) => ccommandFor(path, project, []),
}

const discoveredName = (test: Definition): string => [...test.parents.slice(-1), test.name].join('.')

/** The commands of a CMakeLists.txt, each as its name and arguments. */
const commandsIn = perFile((files, folder): string[][] => {
  const text = textIn(files, folder, 'CMakeLists.txt').replace(/#.*/g, '')
  return [...text.matchAll(/\b(\w{1,60}) ?\(([^()]*)\)/g)].map(([, name = '', args = '']) => [
    name.toLowerCase(),
    ...(args.match(/[^\s"]+/g) ?? []),
  ])
})

/** The `add_test` names that run the program built from a file, or whether its tests are listed at build time. */
function registrationOf(files: FileSource, path: string): { names: string[]; discovered: boolean } {
  const commands = commandsIn(files, nearestFolderWith(files, path, 'CMakeLists.txt') ?? '')
  const programs = commands
    .filter(
      ([name, ...args]) => name === 'add_executable' && args.some((word) => fileNameOf(word) === fileNameOf(path)),
    )
    .map(([, program]) => program)
  const using = commands.filter(([, ...args]) => args.some((word) => programs.includes(word)))
  const names = using.flatMap(([name, first, second]) =>
    name === 'add_test' ? [(first === 'NAME' ? second : first) ?? ''] : [],
  )
  // Projects often wrap both steps in a function of their own, which is given the file's name.
  const isWrapped = commands.some(([name = '', first]) => name.includes('test') && first === stemOf(path))
  if (programs.length === 0 && isWrapped) names.push(stemOf(path))
  return {
    names: names.filter((name) => !name.includes('$')),
    discovered: using.some(([name = '']) => /_discover_tests$|^gtest_add_tests$/.test(name)),
  }
}

/** Whether any command registers a test, be it through a function of the project's own. */
const addsTests = perFile((files, folder): boolean =>
  files.paths.some(
    (path) =>
      /(?:CMakeLists\.txt|\.cmake)$/.test(path) &&
      isUnder(path, folder) &&
      /^[ \t]*(?!enable_testing)\w{0,60}test\w{0,60} ?\(/im.test(textIn(files, path)),
  ),
)

function ccommandFor(path: string, { files, failed }: Project, filter: string[]): Invocation | undefined {
  const folder = foldersAbove(path).findLast((above) => files.has(joinPath(above, 'CMakeLists.txt')))
  if (folder === undefined || !/enable_testing|include ?\(CTest/i.test(textIn(files, folder, 'CMakeLists.txt')))
    return undefined
  if (!addsTests(files, folder)) return undefined
  const given = failed && new Arguments(failed.call.args, VALUED).last('--test-dir')
  const used = failed && given !== undefined ? workspacePath(failed.call, given) : undefined
  // A build folder is ignored by git, so one that is listed holds something else.
  const fresh =
    files.isFolder(joinPath(folder, 'build')) && !files.has(joinPath(folder, 'build/CMakeCache.txt'))
      ? 'build-tests'
      : 'build'
  const build = used && isUnder(used, folder) ? relativePath(folder, used) || fresh : fresh
  return {
    folder,
    // ctest builds nothing, and would run the programs from before the change.
    before: [
      ['cmake', '-B', build],
      ['cmake', '--build', build],
    ],
    words: ['ctest', '--test-dir', build, '--output-on-failure', ...filter],
  }
}
