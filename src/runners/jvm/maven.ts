import { groupBy } from '../../base/collections.js'
import { folderOf, foldersAbove, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, type Matcher, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { filesAbove, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { type TestRun, workspacePath } from '../command-line/test-run.js'
import { filesNamed, picking, relativePath } from '../project-files.js'
import type { Invocation, Place, Project, Runner } from '../runner.js'
import { classesIn, hasJvmTests, inModules, JVM_SOURCES, methodsOf, packagePrefixOf, SKIPPED_JUNIT } from './classes.js'

export const maven: Runner = {
  id: 'maven',
  programs: ['mvn', 'mvnw'],
  sources: /\.(?:java|kt|groovy|scala)$|(?:^|\/)pom\.xml$/,
  testFile: JVM_SOURCES,
  starts: /^mvn[wd]? /,
  runsTests: (options) =>
    options.operands.some((goal) => /(?:^|[:-])(?:test|verify|package|install)$/.test(goal)) &&
    !options.values('-D --define').some((word) => /^skipTests(?:=true)?$/.test(word)),
  valued: '-D --define -P --activate-profiles -pl --projects -f --file -s --settings -T --threads -rf',
  kept: '-o --offline -P --activate-profiles -s --settings',
  select(run, options) {
    run.enter(options.last('-f --file')?.replace(/[^/]{0,100}\.xml$/, ''))
    const names = options.values('-pl --projects').flatMap((list) => list.split(','))
    const modules = names.flatMap((name) => modulesNamed(run, name))
    const isInModules = inModules(modules.length > 0 ? modules : [run.folder])
    const lists = options.values('-D --define').flatMap((word) => /^(?:it\.)?test=(.+)/s.exec(word)?.[1] ?? [])
    const filters = lists.flatMap((list) => list.split(',', 50)).map((filter) => filter.trim())
    if (filters.every((filter) => filter.startsWith('!'))) run.addMatching(isInModules)
    for (const filter of filters) addFilter(run, filter, isInModules)
  },
  skipped: SKIPPED_JUNIT,
  log: () => ({
    tests: [
      /^(?:\[ERROR\] )?(?<name>[^.()]+)\((?<dotted>[\w$]+\.[\w.$]+|\w+Test)\) +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
      /^(?:\[ERROR\] )?(?:(?<dotted>[\w.$]+)\.)?(?<name>[^\s.:([{][^.:[{]*?)(?:(?<! )[([{]\S*(?: \S+){0,8}?(?<=[)\]}]))? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
    ],
    dottedExtensions: ['java', 'kt', 'scala', 'groovy'],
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
    const classes = classesIn(target.files, target.path).map(
      (name) => name + (target.text.includes('@Nested') ? '*' : ''),
    )
    return picking((...filters) => mavenCommand(target, target.folder, filters), named, classes)
  },
  general(project) {
    const { files, path } = project
    const tested = filesAbove(files, path, 'pom.xml')
      .map(folderOf)
      .find((folder) => hasJvmTests(files, folder))
    if (tested === undefined) return undefined
    // `-pl` leaves out the modules below the one that it names, so a parent's tests are run from the top.
    return mavenCommand(project, hasModules(files, tested) ? reactorOf(files, tested) : tested, [])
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
    /<artifactId>([^<]*)</.exec(textIn(place.files, pom).split('</parent>').at(-1) ?? '')?.[1]
  const poms = place.files.named('pom.xml')
  return poms.filter((pom) => artifactOf(pom) === name.split(':').at(-1)).map(folderOf)
}

const hasModules = (files: FileSource, folder: string): boolean => textIn(files, folder, 'pom.xml').includes('<module>')

/** The outermost project that builds `module`. */
function reactorOf(files: FileSource, module: string): string {
  let reactor = module
  for (const folder of foldersAbove(module)) {
    if (textIn(files, folder, 'pom.xml').includes(`<module>${relativePath(folder, reactor)}<`)) reactor = folder
  }
  return reactor
}

function mavenCommand({ files, kept }: Project, module: string, filters: string[]): Invocation {
  const folder = reactorOf(files, module)
  const words = [files.has(joinPath(folder, 'mvnw')) ? './mvnw' : 'mvn', ...kept, 'test']
  if (folder !== module) words.push('-pl', relativePath(folder, module), '-am')
  if (filters.length === 0) return { folder, words }
  words.push(`-Dtest=${filters.join(',')}`)
  // The other modules that are built have no test of that name, which is otherwise an error.
  if (hasModules(files, folder)) words.push('-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false')
  return { folder, words }
}
