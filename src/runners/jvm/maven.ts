import { groupBy } from '../../base/collections.js'
import { folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, type Matcher, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { filesAbove, nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope, workspacePath } from '../command-line/scope.js'
import { joinable, relativePath } from '../project-files.js'
import type { Call, Invocation, Project, Runner } from '../runner.js'
import {
  classesIn,
  classOf,
  hasJvmTests,
  JVM_SOURCES,
  jvmTestsOf,
  methodSuffixOf,
  packagePrefixOf,
  SKIPPED,
} from './classes.js'

const VALUED = '-D --define -P --activate-profiles -pl --projects -f --file -s --settings -T --threads -rf'

export const maven: Runner = {
  id: 'maven',
  programs: ['mvn', 'mvnw'],
  sources: /\.(?:java|kt|groovy|scala)$|(?:^|\/)pom\.xml$/,
  skipped: SKIPPED,
  log: {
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
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const runsTests = options.operands.some((goal) => /(?:^|[:-])(?:test|verify|package|install)$/.test(goal))
    const properties = options.values('-D', '--define')
    if (!/^mvn[wd]?$/.test(call.program) || !runsTests || properties.some((word) => /^skipTests(?:=true)?$/.test(word)))
      return undefined
    const place = enter(call, options.last('-f', '--file')?.replace(/[^/]{0,100}\.xml$/, '') ?? '.')
    const modules = options
      .values('-pl', '--projects')
      .flatMap((list) => list.split(','))
      .flatMap((name) => modulesNamed(place, name))
    const isInModules = (path: string): boolean =>
      !/(?:^|\/)src\/main\//.test(path) &&
      (modules.length > 0 ? modules : [place.folder]).some((folder) => isUnder(path, folder))
    const filters = properties
      .flatMap((word) => /^(?:it\.)?test=(.+)/s.exec(word)?.[1]?.split(',').slice(0, 50) ?? [])
      .map((text) => readFilter(call.files, text))
    const wanted = filters.filter(({ excludes }) => !excludes)
    const scope = new Scope(place, JVM_SOURCES)
    if (wanted.length === 0) scope.addMatching(isInModules)
    for (const { className, fitsFile, fitsTest } of wanted) {
      const covers = (path: string): boolean => isInModules(path) && fitsFile(path)
      const selects = (_: string, test: Definition): boolean => fitsTest(test.name)
      scope.addMatching(covers, selects)
      for (const path of ['java', 'kt'].flatMap((end) => call.files.named(`${className}.${end}`)).filter(covers))
        scope.addFile(path, selects)
    }
    const selection = scope.selection(
      wanted.flatMap(({ literals }) => literals),
      (path, test) =>
        !filters.some(({ excludes, fitsFile, fitsTest }) => excludes && fitsFile(path) && fitsTest(test.name)),
    )
    return { ...selection, keptOptions: options.keep('-o --offline -P --activate-profiles -s --settings') }
  },

  suggest(target, project) {
    const { files } = project
    const tests = jvmTestsOf(files, target)
    if (!mavenCommand(target.path, project) || !tests) return undefined
    const suffix = methodSuffixOf(files, target.path)
    // The signs that join filters may also stand in a Kotlin name.
    const byClass = [...groupBy(tests, (test) => classOf(target.path, test))]
    const named = byClass.map(
      ([name, methods]) => `${name}#${methods.map((test) => test.name.replace(/[,+#!%]/g, '?') + suffix).join('+')}`,
    )
    const classes = classesIn(files, target.path).map(
      (name) => name + (textIn(files, target.path).includes('@Nested') ? '*' : ''),
    )
    const command = (...filters: string[]): Invocation | undefined =>
      filters.length > 0 ? mavenCommand(target.path, project, filters.join(',')) : undefined
    return {
      tests: command(...named),
      file: joinable(classes, command),
    }
  },

  general(path, project) {
    const tested = filesAbove(project.files, path, 'pom.xml').find((pom) => hasJvmTests(project.files, folderOf(pom)))
    if (tested === undefined) return undefined
    // `-pl` leaves out the modules below the one that it names, so a parent's tests are run from the top.
    const isOwn = !textIn(project.files, tested).includes('<module>')
    return mavenCommand(isOwn ? tested : joinPath(reactorOf(project.files, folderOf(tested)), 'pom.xml'), project)
  },
}

interface Filter {
  excludes: boolean
  className: string
  literals: string[]
  fitsFile: Matcher
  fitsTest: Matcher
}

/** One entry of `-Dtest`, such as `!com.shop.Tax*Test#adds+rounds`. */
function readFilter(files: FileSource, text: string): Filter {
  const [classes = '', methods = ''] = text.trim().replace(/^!/, '').split('#')
  const dotted =
    classes
      .replace(/\.(?:java|class)$|\$.*/, '')
      .replaceAll('**/', '')
      .replaceAll('/', '.') || '*'
  const fitsClass = wildcardMatcher(`*.${dotted}`)
  const names = methods.split('+').map((name) => name.split('[')[0] || '*')
  const matchers = names.map(wildcardMatcher)
  const className = dotted.split('.').at(-1) ?? ''
  const fitsName = wildcardMatcher(className)
  return {
    excludes: text.trim().startsWith('!'),
    className,
    literals: [className, ...names].flatMap(literalsOfWildcard),
    fitsFile: (path) =>
      classesIn(files, path).some((name) => fitsName(name) && fitsClass(`.${packagePrefixOf(files, path)}${name}`)),
    fitsTest: (name) => matchers.some((matches) => matches(name)),
  }
}

/** The folders for an entry of `-pl`, which is a path or `:artifactId`. */
function modulesNamed(place: Call, name: string): string[] {
  if (/^[!-]/.test(name)) return []
  if (!name.includes(':')) return [workspacePath(place, name) ?? place.folder]
  const artifactOf = (pom: string): string | undefined =>
    /<artifactId>([^<]*)</.exec(textIn(place.files, pom).split('</parent>').at(-1) ?? '')?.[1]
  return place.files
    .named('pom.xml')
    .filter((pom) => artifactOf(pom) === name.split(':').at(-1))
    .map((pom) => joinPath(pom, '..'))
}

/** The outermost project that builds `module`. */
function reactorOf(files: FileSource, module: string): string {
  let reactor = module
  for (const folder of foldersAbove(module)) {
    if (textIn(files, folder, 'pom.xml').includes(`<module>${relativePath(folder, reactor)}<`)) reactor = folder
  }
  return reactor
}

function mavenCommand(path: string, { files, kept }: Project, filter?: string): Invocation | undefined {
  const module = nearestFolderWith(files, path, 'pom.xml')
  if (module === undefined) return undefined
  const folder = reactorOf(files, module)
  const words = [files.has(joinPath(folder, 'mvnw')) ? './mvnw' : 'mvn', ...kept, 'test']
  if (folder !== module) words.push('-pl', relativePath(folder, module), '-am')
  if (filter !== undefined) words.push(`-Dtest=${filter}`)
  // The other modules that are built have no test of that name, which is otherwise an error.
  const buildsOthers = folder !== module || textIn(files, folder, 'pom.xml').includes('<module>')
  if (filter !== undefined && buildsOthers)
    words.push('-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false')
  return { folder, words }
}
