import { isUnder, joinPath, stemOf } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { filesAbove, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { folderAfter } from '../command-line/test-run.js'
import { filesNamed, pathArgument, picking, relativePath } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import {
  classOf,
  fullClassesIn,
  hasJvmTests,
  inModules,
  JVM_SOURCES,
  methodsOf,
  packagePrefixOf,
  SKIPPED_JUNIT,
} from './classes.js'

const BUILD_FILES = ['build.gradle', 'build.gradle.kts']
const SETTINGS_FILES = ['settings.gradle', 'settings.gradle.kts']
const GRADLE_FILES = [...BUILD_FILES, ...SETTINGS_FILES]

const isTestTask = (task: string): boolean => /(?:^|:)(?:test|check|build)$|Test$/.test(task)

export const gradle: Runner = {
  id: 'gradle',
  programs: ['gradle', 'gradlew'],
  sources: /\.(?:java|kts?|groovy|scala|gradle)$/,
  testFile: JVM_SOURCES,
  starts: /^gradlew? /,
  runsTests: (options) => options.operands.some(isTestTask) && !options.values('-x').includes('test'),
  valued: '--tests -p --project-dir -x --exclude-task -D -P --console',
  kept: '--offline --no-daemon',
  folderOptions: '-p --project-dir',
  select(run, options) {
    const projects = options.operands.filter(isTestTask).map((task) => joinPath(...task.split(':').slice(0, -1)))
    const isInProjects = inModules(projects.map((project) => folderAfter(run, project)))
    const patterns = options.values('--tests')
    const classNames = patterns.flatMap((pattern) => pattern.split(/[.$*]/).filter((part) => /^[A-Z]/.test(part)))
    for (const path of filesNamed(run.files, classNames, 'java', 'kt', 'groovy').filter(isInProjects)) run.addFile(path)
    const mayMatchOthers = patterns.some((pattern) => /.\*.|[^.]\*$/.test(pattern))
    if (run.paths.length === 0 || mayMatchOthers) run.addMatching(isInProjects)
    // A pattern may name a package, a class or a method, and one that starts with a capital has no package.
    const matchers = patterns.map((pattern) => wildcardMatcher(`${/^[A-Z]/.test(pattern) ? '*.' : '?'}${pattern}`))
    const namesOf = (test: Definition, path: string): string[] => {
      const [prefix, owner] = [`.${packagePrefixOf(run.files, path)}`, classOf(test, path)]
      return [prefix.slice(0, -1), ...[stemOf(path), owner, `${owner}.${test.name}`].map((name) => prefix + name)]
    }
    run.require(
      matchers.map((matches) => (test, path) => namesOf(test, path).some(matches)),
      patterns.flatMap(literalsOfWildcard).flatMap((literal) => literal.split('.').filter(Boolean).slice(-2)),
    )
  },
  skipped: SKIPPED_JUNIT,
  log: () => ({
    // A Kotlin name may hold spaces and brackets, and a multiplatform build adds its target.
    tests: [
      /^(?<dotted>[\w.$]+)(?:\[\w+\])? > (?:[^>]+ > )*?(?<name>[^>[]+?)(?:\([\w ,[\]]*\))?(?:\[.*| > \[.*)? FAILED$/,
    ],
    errors: [/^e: (?<file>.+?\.kts?):(?: \()?(?<line>\d+)/],
    isNoFault: (line) => line.startsWith('w: '),
    traceStart: /^[\w.$]+ > /,
    messages: [/^e: .+?\.kts?:[\d:(), ]+(.+)/],
  }),
  home: GRADLE_FILES,
  suggest(target) {
    const { files, path } = target
    const named = methodsOf(target)?.map(({ owner, method }) => `${packagePrefixOf(files, path)}${owner}.${method}`)
    return named && picking((...patterns) => gradleCommand(target, patterns), named, fullClassesIn(files, path))
  },
  general(project) {
    const { files, path } = project
    // A module without tests of its own is checked by those of the others.
    const tested = [path, ...filesAbove(files, path, ...GRADLE_FILES)].find((each) =>
      hasJvmTests(files, moduleOf(files, each)),
    )
    return tested === undefined ? undefined : gradleCommand({ ...project, path: tested }, [])
  },
}

/** A subproject that its parent configures has no build file of its own. */
function moduleOf(files: FileSource, path: string): string {
  const built = nearestFolderWith(files, path, ...GRADLE_FILES) ?? ''
  const home = joinPath(/^(.*?)(?:^|\/)src\//.exec(path)?.[1] ?? built)
  return isUnder(home, built) ? home : built
}

function gradleCommand({ files, path, kept }: Project, patterns: string[]): Invocation {
  const built = nearestFolderWith(files, path, ...GRADLE_FILES) ?? ''
  const folder = nearestFolderWith(files, path, ...SETTINGS_FILES) ?? built
  const settings = SETTINGS_FILES.map((name) => textIn(files, folder, name)).join('\n')
  const name = relativePath(folder, moduleOf(files, path)).replaceAll('/', ':')
  const isAndroid = BUILD_FILES.some((file) => /^android ?\{/m.test(textIn(files, built, file)))
  const sourceSet = /(?:^|\/)src\/(test|\w+Test)\//.exec(path)?.[1]?.replace('commonTest', 'jvmTest') ?? 'test'
  const task = isAndroid ? 'testDebugUnitTest' : sourceSet
  const isListed = [`'${name}'`, `"${name}"`, `':${name}'`, `":${name}"`].some((quoted) => settings.includes(quoted))
  // Without the colon the task also runs in each subproject, where a filter that matches nothing is an error.
  const rootTask = patterns.length > 0 && settings.includes('include') ? `:${task}` : task
  const unlisted = built === folder ? [rootTask] : ['-p', pathArgument(folder, built), task]
  const tasks = isListed ? [`:${name}:${task}`] : unlisted
  const program = files.has(joinPath(folder, 'gradlew')) ? './gradlew' : 'gradle'
  return { folder, words: [program, ...kept, ...tasks, ...patterns.flatMap((pattern) => ['--tests', pattern])] }
}
