import { unique } from '../../base/collections.js'
import { folderOf, isUnder, joinPath, relativePath, stemOf } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher, wildcardRegex } from '../../base/patterns.js'
import { packagePrefixOf } from '../../languages/imports/declarations.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, shellWords } from '../command-line/arguments.js'
import { folderAfter } from '../command-line/test-run.js'
import { pathArgument, picking } from '../project-files.js'
import type { Builder, Invocation, Project, Runner } from '../runner.js'
import { PLACEHOLDER } from '../titles.js'
import { classOf, filesNamed, fullClassesIn, hasJvmTests, inModules, JVM, methodsOf } from './classes.js'

const BUILD_FILES = ['build.gradle', 'build.gradle.kts']
const SETTINGS_FILES = ['settings.gradle', 'settings.gradle.kts']
const GRADLE_FILES = [...BUILD_FILES, ...SETTINGS_FILES]

const isTestTask = (task: string): boolean => /(?:^|:)(?:test|check|build)$|Test$/.test(task)

export const gradle: Runner = {
  ...JVM,
  id: 'gradle',
  programs: ['gradle', 'gradlew'],
  sources: /\.(?:java|kts?|groovy|scala|gradle)$/,
  starts: /^gradlew? /,
  runsTests: (options) => options.operands.some(isTestTask) && !options.values('-x').includes('test'),
  valued: '-x --exclude-task -D -P --console',
  kept: '--offline --no-daemon',
  folderOptions: '-p --project-dir',
  filter: {
    only: '--tests',
    repeated: 'some',
    // A pattern may name a package, a class or a method, and one that starts with a capital has no package.
    asRegex: (pattern) => wildcardRegex(`${/^[A-Z]/.test(pattern) ? '*.' : '?'}${pattern}`),
    namesOf(test, path, files) {
      const [prefix, owner] = [`.${packagePrefixOf(files, path)}`, classOf(test, path)]
      return [prefix.slice(0, -1), ...[stemOf(path), owner, `${owner}.${test.name}`].map((name) => prefix + name)]
    },
    split: (literal) => literal.split('.').filter(Boolean).slice(-2),
  },
  select(run, options) {
    const projects = options.operands.filter(isTestTask).map((task) => joinPath(...task.split(':').slice(0, -1)))
    const isInProjects = inModules(projects.map((project) => folderAfter(run, project)))
    const patterns = options.values('--tests')
    const classNames = patterns.flatMap((pattern) => pattern.split(/[.$*]/).filter((part) => /^[A-Z]/.test(part)))
    for (const path of filesNamed(run.files, classNames, 'java', 'kt', 'groovy').filter(isInProjects)) run.addFile(path)
    const mayMatchOthers = patterns.some((pattern) => /.\*.|[^.]\*$/.test(pattern))
    if (run.paths.length === 0 || mayMatchOthers) run.addMatching(isInProjects)
  },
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
    const builds = files.above(path, ...GRADLE_FILES)
    const tested = [path, ...builds].find((each) => hasJvmTests(files, moduleOf(files, each)))
    return tested === undefined ? undefined : gradleCommand({ ...project, path: tested }, [])
  },
  whole(project) {
    const [settings] = project.files.above(project.path, ...SETTINGS_FILES)
    if (!settings || !hasJvmTests(project.files, folderOf(settings))) return undefined
    return gradleCommand({ ...project, path: settings }, [])
  },
}

/** A subproject that its parent configures has no build file of its own. */
function moduleOf(files: FileSource, path: string): string {
  const built = files.nearestFolderWith(path, ...GRADLE_FILES) ?? ''
  const home = joinPath(/^(.*?)(?:^|\/)src\//.exec(path)?.[1] ?? built)
  return isUnder(home, built) ? home : built
}

function gradleCommand({ files, path, kept }: Project, patterns: string[]): Invocation {
  const built = files.nearestFolderWith(path, ...GRADLE_FILES) ?? ''
  const folder = files.nearestFolderWith(path, ...SETTINGS_FILES) ?? built
  const settings = SETTINGS_FILES.map((name) => files.textIn(folder, name)).join('\n')
  const name = relativePath(folder, moduleOf(files, path)).replaceAll('/', ':')
  const isAndroid = BUILD_FILES.some((file) => /^android ?\{/m.test(files.textIn(built, file)))
  const sourceSet = /(?:^|\/)src\/(test|\w+Test)\//.exec(path)?.[1]?.replace('commonTest', 'jvmTest') ?? 'test'
  const task = isAndroid ? 'testDebugUnitTest' : sourceSet
  const isListed = [`'${name}'`, `"${name}"`, `':${name}'`, `":${name}"`].some((quoted) => settings.includes(quoted))
  // Without the colon the task also runs in each subproject, where a filter that matches nothing is an error.
  const rootTask = patterns.length > 0 && settings.includes('include') ? `:${task}` : task
  const unlisted = built === folder ? [rootTask] : ['-p', pathArgument(folder, built), task]
  const tasks = isListed ? [`:${name}:${task}`] : unlisted
  const program = files.firstIn(folder, 'gradlew') ? './gradlew' : 'gradle'
  return { folder, words: [program, ...kept, ...tasks, ...patterns.flatMap((pattern) => ['--tests', pattern])] }
}

/** An optional project and configuration, the task, and its arguments. */
const TEST_TASK = /^\+? ?(?:([\w-]+) ?\/ ?)?(?:\w+ ?[/:] ?)?test(?:Only|Quick|Full|-only)?(?: (.*))?$/s

export const sbt: Runner = {
  ...JVM,
  id: 'sbt',
  programs: ['sbt', 'sbtn'],
  sources: /\.(?:scala|java|sbt)$/,
  // The first test task is read as a command of its own, with its project as the first operand.
  starts({ program, args }) {
    const commands = /^sbt[nx]?$/.test(program) ? args.flatMap((word) => word.split(';')) : []
    const [task, id = '', rest = ''] = commands.map((command) => TEST_TASK.exec(command.trim())).find(Boolean) ?? []
    return task === undefined ? undefined : [id, ...shellWords(rest)]
  },
  select(run, { operands: [id, ...patterns], passedOn }) {
    const { files, folder } = run
    const isInProject = inModules([projectsIn(files, folder).find((project) => project.id === id)?.folder ?? folder])
    if (patterns.length === 0) run.addMatching(isInProject)
    for (const pattern of patterns) {
      const [fits, word = ''] = [wildcardMatcher(pattern), pattern.match(/\w+/g)?.at(-1)]
      const covers = (path: string): boolean =>
        isInProject(path) && files.textIn(path).includes(word) && fullClassesIn(files, path).some(fits)
      run.addMatching(covers)
      run.paths.push(...files.named(`${word}.scala`).filter(covers))
    }
    const framework = new Arguments(passedOn, '-z -t -n -l')
    const titles = [...framework.values('-z -t'), ...framework.operands.flatMap(literalsOfWildcard)]
    // ScalaTest puts the subject and its verb before a title.
    run.requireAny(titles, (title, { name }) => name.includes(title) || title.endsWith(name))
  },
  skipped: { test: /\bignore[ (]|\.ignore\b|@Ignore\b/ },
  log: () => ({
    // ScalaTest's line, and munit's.
    tests: [
      /^(?:\[info\] +)?(?:- )?(?<name>.+) \*\*\* FAILED \*\*\*/,
      /^==> X (?<dotted>(?:[a-z]\w*\.)*\w+)\.(?<name>.+?) +[\d.]+s(?: |$)/,
    ],
    hasTitles: true,
    errors: [/^\[error\] (?:-- [^:]*: )?(?<file>(?:[A-Za-z]:)?[^:]+\.scala):(?<line>\d+):\d+/],
    isNoFault: (line) => line.startsWith('[warn] '),
    traceStart: /^(?:==> X |\[info\] +- )/,
    announcement: /\*\*\* FAILED \*\*\*(?: \([\w ,]+\))?$/,
    messages: [/^==> X .*?\ds ([\w.$]+: .*)/],
  }),
  home: ['build.sbt'],
  suggest(target) {
    const { files, path, folder, text, tests } = target
    const classes = fullClassesIn(files, path)
    if (classes.length === 0 || !hasJvmTests(files, folder)) return undefined
    const frameworksIn = (source: string): string[] => unique(source.match(/munit|scalatest/g) ?? [])
    const [framework, other] = frameworksIn(frameworksIn(text).length > 0 ? text : files.textIn(folder, 'build.sbt'))
    const canName = framework && !other && tests.every(({ name }) => name.search(PLACEHOLDER) < 0)
    const [option, start] = framework === 'munit' ? ['', '*'] : ['-z ', '']
    const filters = tests.map(({ name }) => option + JSON.stringify(start + name))
    const only: Builder = (...words) => sbtCommand(target, `testOnly ${words.join(' ')}`)
    return picking(only, canName ? [...classes, '--', ...filters] : [], classes)
  },
  general(project) {
    if (!hasJvmTests(project.files, project.folder)) return undefined
    const properties = project.files.textIn(project.folder, 'project/build.properties')
    const major = Number(/^[ \t]*sbt\.version[ \t]*[=:][ \t]*(\d+)/m.exec(properties)?.[1])
    // From sbt 2, `test` passes over the tests that succeeded before.
    return sbtCommand(project, major >= 2 ? 'testFull' : 'test')
  },
}

/** The subprojects that build.sbt gives a name and a folder. Of one for several platforms, the JVM's is taken. */
function projectsIn(files: FileSource, build: string): { id: string; folder: string }[] {
  const definitions = files.textIn(build, 'build.sbt').split(/^lazy val /m)
  return definitions.flatMap((text) => {
    const [, id, kind] = /^`?([\w-]+)`?(?:: \w+)? {0,20}=\s{0,20}\(?(project|crossProject)\b/.exec(text) ?? []
    if (id === undefined) return []
    const folder = joinPath(build, /\bin[ (]\s{0,20}file\("([^"]*)"\)/.exec(text)?.[1] ?? id)
    return [{ id: kind === 'crossProject' ? `${id}JVM` : id, folder }]
  })
}

function sbtCommand({ files, path, folder }: Project, task: string): Invocation {
  const [project] = projectsIn(files, folder)
    .filter((each) => each.folder !== folder && isUnder(path, each.folder) && hasJvmTests(files, each.folder))
    .sort((a, b) => b.folder.length - a.folder.length)
  return { folder, words: ['sbt', project ? `${project.id}/${task}` : task] }
}
