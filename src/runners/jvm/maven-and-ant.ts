import { groupBy } from '../../base/collections.js'
import { folderOf, foldersAbove, isUnder, relativePath, stemOf } from '../../base/paths.js'
import { literalsOfWildcard, type Matcher, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { packagePrefixOf } from '../../languages/imports/declarations.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Arguments } from '../command-line/arguments.js'
import { folderAfter, type TestRun, workspacePath } from '../command-line/test-run.js'
import { picking } from '../project-files.js'
import type { Invocation, Place, Project, Runner } from '../runner.js'
import { classesIn, filesNamed, fullClassesIn, hasJvmTests, inModules, JVM, methodsOf } from './classes.js'

export const maven: Runner = {
  ...JVM,
  id: 'maven',
  programs: ['mvn', 'mvnw'],
  sources: /\.(?:java|kt|groovy|scala)$|(?:^|\/)pom\.xml$/,
  starts: /^mvn[wd]? /,
  runsTests: (options) =>
    options.operands.some((goal) => /(?:^|[:-])(?:test|verify|package|install)$/.test(goal)) &&
    !options.values('-D --define').some((word) => /^skipTests(?:=true)?$/.test(word)),
  valued: '-D --define -P --activate-profiles -pl --projects -f --file -s --settings -T --threads -rf',
  kept: '-o --offline -P --activate-profiles -s --settings',
  select(run, options) {
    run.folder = folderAfter(run, options.last('-f --file')?.replace(/[^/]{0,100}\.xml$/, ''))
    const names = options.values('-pl --projects').flatMap((list) => list.split(','))
    const modules = names.flatMap((name) => modulesNamed(run, name))
    const isInModules = inModules(modules.length > 0 ? modules : [run.folder])
    const lists = options.values('-D --define').flatMap((word) => /^(?:it\.)?test=(.+)/s.exec(word)?.[1] ?? [])
    const filters = lists.flatMap((list) => list.split(',', 50)).map((filter) => filter.trim())
    if (filters.every((filter) => filter.startsWith('!'))) run.addMatching(isInModules)
    for (const filter of filters) addFilter(run, filter, isInModules)
  },
  log: () => ({
    tests: [
      /^(?:\[ERROR\] )?(?<name>[^.()]+)\((?<dotted>[\w$]+\.[\w.$]+|\w+Test)\) +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
      /^(?:\[ERROR\] )?(?:(?<dotted>[\w.$]+)\.)?(?<name>[^\s.:([{][^.:[{]*?)(?:(?<! )[([{]\S*(?: \S+){0,8}?(?<=[)\]}]))? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
    ],
    frames: [
      /^(?:\[\w+\] +)?(?:at )?(?:[\w.@-]*\/\/?)?(?<className>[A-Za-z][\w.$]*)\.[^.:[]+\((?<file>[\w$]+\.\w+):(?<line>\d+)\)/,
    ],
    errors: [/^\[ERROR\] (?<file>[^[]+):(?:\[| \()(?<line>\d+), ?\d+[\])]/],
    traceStart: /^(?:Caused by:|Exception in |(?:\[\w+\] )?Tests run: )/,
  }),
  home: ['pom.xml'],
  suggest(target) {
    const methods = methodsOf(target)
    if (!methods) return undefined
    // The signs that join filters may also stand in a Kotlin name.
    const named = [...groupBy(methods, ({ owner }) => owner)].map(
      ([owner, own]) => `${owner}#${own.map(({ method }) => method.replace(/[,+#!%]/g, '?')).join('+')}`,
    )
    const suffix = target.text.includes('@Nested') ? '*' : ''
    const classes = classesIn(target.files, target.path).map((name) => name + suffix)
    return picking((...filters) => mavenCommand(target, target.folder, filters), named, classes)
  },
  general(project) {
    const { files, path } = project
    const modules = files.above(path, 'pom.xml').map(folderOf)
    const tested = modules.find((folder) => hasJvmTests(files, folder))
    if (tested === undefined) return undefined
    // `-pl` leaves out the modules below the one that it names, so a parent's tests are run from the top.
    return mavenCommand(project, hasModules(files, tested) ? reactorOf(files, tested) : tested, [])
  },
  whole(project) {
    const reactor = reactorOf(project.files, project.folder)
    return hasJvmTests(project.files, reactor) ? mavenCommand(project, reactor, []) : undefined
  },
}

/** Adds one entry of `-Dtest`, such as `!com.shop.Tax*Test#adds+rounds`. */
function addFilter(run: TestRun, filter: string, isInModules: Matcher): void {
  const { files } = run
  const [classes = '', methods = ''] = filter.replace(/^!/, '').split('#')
  const slashed = classes.replace(/\.(?:java|class)$|\$.*/, '').replaceAll('**/', '')
  const dotted = slashed.replaceAll('/', '.') || '*'
  const className = dotted.split('.').at(-1) ?? ''
  const [fitsName, fitsClass] = [wildcardMatcher(className), wildcardMatcher(`*.${dotted}`)]
  const covers = (path: string): boolean =>
    isInModules(path) &&
    classesIn(files, path).some((name) => fitsName(name) && fitsClass(`.${packagePrefixOf(files, path)}${name}`))
  const names = methods.split('+').map((name) => name.split('[')[0] || '*')
  const matchers = names.map(wildcardMatcher)
  const selects = ({ name }: Definition): boolean => matchers.some((matches) => matches(name))
  if (filter.startsWith('!')) run.require([(test, path) => !(covers(path) && selects(test))])
  else {
    run.nameFilters.push(...[className, ...names].flatMap(literalsOfWildcard))
    run.addMatching(covers, selects)
    run.paths.push(...filesNamed(files, [className], 'java', 'kt').filter(covers))
  }
}

/** The folders for an entry of `-pl`, which is a path or `:artifactId`. */
function modulesNamed(place: Place, name: string): string[] {
  if (/^[!-]/.test(name)) return []
  if (!name.includes(':')) return [workspacePath(place, name) ?? place.folder]
  const artifactOf = (pom: string): string | undefined =>
    /<artifactId>([^<]*)</.exec(place.files.textIn(pom).split('</parent>').at(-1) ?? '')?.[1]
  const poms = place.files.named('pom.xml')
  return poms.filter((pom) => artifactOf(pom) === name.split(':').at(-1)).map(folderOf)
}

const hasModules = (files: FileSource, folder: string): boolean => files.textIn(folder, 'pom.xml').includes('<module>')

/** The outermost project that builds `module`. */
function reactorOf(files: FileSource, module: string): string {
  let reactor = module
  for (const folder of foldersAbove(module)) {
    if (files.textIn(folder, 'pom.xml').includes(`<module>${relativePath(folder, reactor)}<`)) reactor = folder
  }
  return reactor
}

function mavenCommand({ files, kept }: Project, module: string, filters: string[]): Invocation {
  const folder = reactorOf(files, module)
  const words = [files.firstIn(folder, 'mvnw') ? './mvnw' : 'mvn', ...kept, 'test']
  if (folder !== module) words.push('-pl', relativePath(folder, module), '-am')
  if (filters.length === 0) return { folder, words }
  words.push(`-Dtest=${filters.join(',')}`)
  // The other modules that are built have no test of that name, which is otherwise an error.
  if (hasModules(files, folder)) words.push('-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false')
  return { folder, words }
}

const MOST_IMPORTS = 40

export const ant: Runner = {
  ...JVM,
  id: 'ant',
  sources: /\.java$|(?:^|\/)build\.xml$/,
  runsTests(options, call) {
    const known = testTargets(buildIn(call.files, folderAfter(call, antFolderOf(options)))).map(([name]) => name)
    return options.operands.some((target) => /test|junit/i.test(target) || known.includes(target))
  },
  valued: '-D -f -file -buildfile -lib -l -logfile -logger -listener -propertyfile',
  kept: '-lib',
  select(run, options) {
    run.folder = folderAfter(run, antFolderOf(options))
    // Each build has its own property for choosing a class.
    const words = options.values('-D').flatMap((property) => property.split(/\W/).slice(1, 20))
    for (const path of filesNamed(run.files, words, 'java')) if (isUnder(path, run.folder)) run.addFile(path)
  },
  log: () => ({
    tests: [/^Testcase: (?<name>\w+)(?:\[.*\])?\((?<dotted>[\w.$]+)\):\s+(?:FAILED|Caused an ERROR)/],
    traceStart: /^Testcase: /,
    // The plain formatter lists every test, and gives the verdict of one that failed on the next line.
    twoLineTests: [/^Testcase: (?<name>\w+)\b.* took .*\n(?:FAILED|Caused an ERROR)$/],
    heading: /^Testsuite: (?<dotted>\S+)$/,
  }),
  home: ['build.xml'],
  suggest(target) {
    const { files, path, folder, kept } = target
    if (!antSuite(target) || !methodsOf(target)) return undefined
    for (const [name, body] of testTargets(buildIn(files, folder))) {
      const byClass = /<test\s[^<>]{0,400}?\bname="\$\{([\w.-]+)\}"/.exec(body)?.[1]
      const byFile = /"\*\*\/\$\{([\w.-]+)\}\.(?:java|class)"/.exec(body)?.[1]
      const choice = byClass ? `-D${byClass}=${fullClassesIn(files, path)[0]}` : byFile && `-D${byFile}=${stemOf(path)}`
      if (choice) return { file: { folder, words: ['ant', ...kept, name, choice] } }
    }
    return {}
  },
  general: antSuite,
}

const antFolderOf = (options: Arguments): string | undefined =>
  options.last('-f -file -buildfile')?.replace(/[^/]{0,100}\.xml$/, '.')

/** The text of build.xml and of the files that it imports. */
function buildIn(files: FileSource, folder: string): string {
  const own = files.textIn(folder, 'build.xml')
  const imported = [...own.matchAll(/<import\s{1,9}file="([^"]{1,200})"/g)].slice(0, MOST_IMPORTS)
  return [own, ...imported.map(([, path = '']) => files.textIn(folder, path))].join('\n')
}

/** The name and text of each target that runs tests. */
function testTargets(build: string): [string, string][] {
  const [, ...bodies] = build.split(/<target\s/)
  const running = bodies.filter((body) => /<(?:junit|junitlauncher|testng)[\s>]/.test(body))
  return running.map((body) => [/\bname="([^"]*)"/.exec(body)?.[1] ?? '', body])
}

function antSuite({ files, folder, kept }: Project): Invocation | undefined {
  const build = buildIn(files, folder)
  // A target whose name starts with a dash cannot be called from outside.
  const name =
    /<target\s[^<>]{0,400}?\bname="(test)"/.exec(build)?.[1] ??
    testTargets(build).find(([each]) => /^\w/.test(each))?.[0]
  return name !== undefined && hasJvmTests(files, folder) ? { folder, words: ['ant', ...kept, name] } : undefined
}
