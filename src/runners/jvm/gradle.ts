import { isUnder, joinPath, stemOf } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import { filesAbove, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { joinable, pathArgument, relativePath } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import {
  classesIn,
  classOf,
  hasJvmTests,
  JVM_SOURCES,
  jvmTestsOf,
  methodSuffixOf,
  packagePrefixOf,
  SKIPPED,
  TEST_SOURCE_SET,
} from './classes.js'

const VALUED = '--tests -p --project-dir -x --exclude-task -D -P --console'
const BUILD_FILES = ['build.gradle', 'build.gradle.kts']
const SETTINGS_FILES = ['settings.gradle', 'settings.gradle.kts']

export const gradle: Runner = {
  id: 'gradle',
  programs: ['gradle', 'gradlew'],
  sources: /\.(?:java|kts?|groovy|scala|gradle)$/,
  skipped: SKIPPED,
  log: {
    // A Kotlin name may hold spaces and brackets, and a multiplatform build adds its target.
    tests: [
      /^(?<dotted>[\w.$]+)(?:\[\w+\])? > (?:[^>]+ > )*?(?<name>[^>[]+?)(?:\([\w ,[\]]*\))?(?:\[.*| > \[.*)? FAILED$/,
    ],
    errors: [/^e: (?<file>.+?\.kts?):(?: \()?(?<line>\d+)/],
    isNoFault: (line) => line.startsWith('w: '),
    traceStart: /^[\w.$]+ > /,
    messages: [/^e: .+?\.kts?:[\d:(), ]+(.+)/],
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const tasks = options.operands.filter((task) => /(?:^|:)(?:test|check|build)$|Test$/.test(task))
    if (!/^gradlew?$/.test(call.program) || tasks.length === 0 || options.values('-x').includes('test'))
      return undefined
    const place = enter(call, options.last('-p', '--project-dir'))
    const folders = tasks.map((task) => enter(place, task.split(':').slice(0, -1).filter(Boolean).join('/')).folder)
    const isInProjects = (path: string): boolean =>
      !/(?:^|\/)src\/main\//.test(path) && folders.some((folder) => isUnder(path, folder))
    const patterns = options.values('--tests')
    const scope = new Scope(place, JVM_SOURCES)
    const classNames = patterns.flatMap((pattern) => pattern.split(/[.$*]/).filter((part) => /^[A-Z]/.test(part)))
    const named = classNames.flatMap((name) =>
      ['java', 'kt', 'groovy'].flatMap((end) => call.files.named(`${name}.${end}`)),
    )
    const hasFiles =
      named.some(isInProjects) && patterns.every((pattern) => !/\*./.test(pattern.slice(1)) && !/[^.]\*$/.test(pattern))
    for (const path of named.filter(isInProjects)) scope.addFile(path)
    if (!hasFiles) scope.addMatching(isInProjects)
    // A pattern may name a package, a class or a method, and one that starts with a capital has no package.
    const matchers = patterns.map((pattern) => wildcardMatcher(`${/^[A-Z]/.test(pattern) ? '*.' : '?'}${pattern}`))
    const selection = scope.selection(
      patterns.flatMap(literalsOfWildcard).flatMap((literal) => literal.split('.').filter(Boolean).slice(-2)),
      (path, test) => {
        const prefix = `.${packagePrefixOf(call.files, path)}`
        const names = [
          prefix.slice(0, -1),
          prefix + stemOf(path),
          prefix + classOf(path, test),
          `${prefix}${classOf(path, test)}.${test.name}`,
        ]
        return matchers.length === 0 || matchers.some((matches) => names.some(matches))
      },
    )
    return { ...selection, keptOptions: options.keep('--offline --no-daemon') }
  },

  suggest(target, project) {
    const { path } = target
    const tests = jvmTestsOf(project.files, target)
    if (!gradleCommand(path, project, []) || !tests) return undefined
    const prefix = packagePrefixOf(project.files, path)
    const classes = classesIn(project.files, path).map((name) => prefix + name)
    const named = tests.map(
      (test) => `${prefix}${classOf(path, test)}.${test.name}${methodSuffixOf(project.files, path)}`,
    )
    return {
      tests: named.length > 0 ? gradleCommand(path, project, named) : undefined,
      file: classes.length > 0 ? joinable(classes, (...all) => gradleCommand(path, project, all)) : undefined,
    }
  },

  general(path, project) {
    // A module without tests of its own is checked by those of the others.
    const builds = filesAbove(project.files, path, ...BUILD_FILES, ...SETTINGS_FILES)
    const modulePath = [path, ...builds].find((each) => hasJvmTests(project.files, moduleOf(project.files, each)))
    return modulePath === undefined ? undefined : gradleCommand(modulePath, project, [])
  },
}

/** A subproject that its parent configures has no build file of its own. */
function moduleOf(files: FileSource, path: string): string {
  const built = nearestFolderWith(files, path, ...BUILD_FILES, ...SETTINGS_FILES) ?? ''
  const home = joinPath(/^(.*?)(?:^|\/)src\//.exec(path)?.[1] ?? built)
  return isUnder(home, built) ? home : built
}

function gradleCommand(path: string, { files, kept }: Project, patterns: string[]): Invocation | undefined {
  const built = nearestFolderWith(files, path, ...BUILD_FILES, ...SETTINGS_FILES)
  if (built === undefined) return undefined
  const folder = nearestFolderWith(files, path, ...SETTINGS_FILES) ?? built
  const settings = SETTINGS_FILES.map((name) => textIn(files, folder, name)).join('\n')
  const name = relativePath(folder, moduleOf(files, path)).replaceAll('/', ':')
  const isAndroid = BUILD_FILES.some((file) => /^android ?\{/m.test(textIn(files, built, file)))
  const sourceSet = TEST_SOURCE_SET.exec(path)?.[1]?.replace('commonTest', 'jvmTest') ?? 'test'
  const task = isAndroid ? 'testDebugUnitTest' : sourceSet
  const isListed = [`'${name}'`, `"${name}"`, `':${name}'`, `":${name}"`].some((quoted) => settings.includes(quoted))
  // Without the colon the task also runs in each subproject, where a filter that matches nothing is an error.
  const rootTask = patterns.length > 0 && settings.includes('include') ? `:${task}` : task
  const tasks = isListed
    ? [`:${name}:${task}`]
    : built === folder
      ? [rootTask]
      : ['-p', pathArgument(folder, built), task]
  const program = files.has(joinPath(folder, 'gradlew')) ? './gradlew' : 'gradle'
  return { folder, words: [program, ...kept, ...tasks, ...patterns.flatMap((pattern) => ['--tests', pattern])] }
}
