import { groupBy, unique } from '../base/collections.js'
import { fileNameOf, folderOf, isUnder, joinPath, relativePath, stemOf } from '../base/paths.js'
import { literalsOfRegex, type Matcher, regexMatcher } from '../base/patterns.js'
import type { Definition } from '../languages/definition.js'
import { goPackageFolder } from '../languages/go.js'
import { perFile } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments, evaluateCondition, termsOf } from './command-line/arguments.js'
import { type TestFilter, type TestRun, workspacePath } from './command-line/test-run.js'
import type { FailedTests } from './logs/log.js'
import { type LogPaths, locateFolder } from './logs/log-paths.js'
import { hasTestFile, joinable } from './project-files.js'
import type { Builder, Call, Invocation, LogReader, Project, Runner } from './runner.js'

/** `go test` cannot take one file. More of its tests than this are named by how they start, and too many not at all. */
const MOST_LISTED_TESTS = 6
const MOST_LISTED_STARTS = 10
/** A package with no more test files than this takes little longer to run than to build. */
const SMALL_PACKAGE_FILES = 60

export const go: Runner = {
  id: 'go',
  programs: ['go', 'gotestsum'],
  sources: /\.go$|(?:^|\/)go\.mod$/,
  testFile: /_test\.go$/,
  starts: (call) =>
    testArguments(call)?.map((word) => word.replace(/^--?(?:test\.)?(?=\w)/, '-').replace(/^-p$/, '-parallel')),
  valued: `-run -skip -bench -fuzz -tags -timeout -count -parallel -cpu -coverprofile -coverpkg -covermode -shuffle
    -benchtime -fuzztime -ldflags -gcflags -mod -modfile -exec -vet -cpuprofile -memprofile -list`,
  kept: '-tags -race -mod',
  folderOptions: '-C',
  select(run, options) {
    for (const pattern of options.operands.length > 0 ? options.operands : ['.']) addPackages(run, pattern)
    const [only = '', bench, skip] = [options.last('-run -fuzz'), options.last('-bench'), options.last('-skip')]
    const [runs = [], benches = [], skips = []] = [only, bench ?? '^$', skip ?? '^$'].map(levelMatchers)
    const selects: TestFilter = (test, path) => {
      const names = runNames(run.files, path, test)
      const fits = (levels: Matcher[]): boolean => names.every((name, level) => levels[level]?.(name) ?? true)
      return fits(names[0]?.startsWith('Benchmark') ? benches : runs) && !(skips.length <= names.length && fits(skips))
    }
    run.require([selects], [only, bench ?? ''].flatMap(levelsOf).flatMap(literalsOfRegex))
  },
  log: () => ({
    passed: /^--- (?:PASS|SKIP): /,
    output: {
      opens: /^=== (?:RUN|CONT|NAME) +(\S+)/,
      closes: /^--- FAIL: (\S+)|^(?:FAIL|PASS$|ok\s|panic: |fatal error: )/,
    },
    traceStart: /^(?:goroutine \d|=== FAIL: )/,
    messages: [/^[^\s:]+\.go:\d+(?::\d+)?: (.+)/],
    follow: followPackages,
  }),
  home: ['go.mod'],
  suggest(target) {
    const { files, path, tests } = target
    const switchesOf = switchesIn(files, path)
    const running = functionsIn(files, path).filter((name) => switchesOf(name))
    const [home, command] = [packageOf(target), goCommand(target, running)]
    if (!command) return undefined
    const byPackage = joinable(command, [home])
    const isHelper = functionsIn(files, path).length === 0 && packageHasTests(target)
    if (running.length === 0) return isHelper ? { file: byPackage } : undefined
    const outermost = unique(tests.map((test) => runNames(files, path, test)[0] ?? ''))
    const named = outermost.filter((name) => running.includes(name))
    const starts = shortened(running)
    const fileCount = files.inFolder(folderOf(path), '_test.go').length
    // Among the picks, packages start with a dot, and tests do not.
    const filtered: Builder = (...picks) =>
      command(...picks.filter((pick) => pick[0] === '.'), ...filterWords(picks.filter((pick) => pick[0] !== '.')))
    const byName = joinable(filtered, [home, ...starts])
    const needsTags = tagsToBuild(files, path, tagsOf(target))?.length !== 0
    return {
      tests: named.length > 0 ? goCommand(target, named)?.(home, ...filterWords(named)) : undefined,
      file: starts.length <= MOST_LISTED_STARTS ? byName : byPackage,
      batch: fileCount > SMALL_PACKAGE_FILES ? byName : byPackage,
      isOptIn: needsTags || running.every((name) => switchesOf(name)?.length),
      suite: fileCount > 1 ? command(home) : undefined,
    }
  },
  general: (project) =>
    inModule(project, project.path.endsWith('.go') && packageHasTests(project) ? packageOf(project) : './...'),
  whole: (project) => inModule(project, './...'),
}

const inModule = (project: Project, packages: string): Invocation | undefined =>
  hasTestFile(project) ? goCommand({ ...project, path: joinPath(project.folder, 'go.mod') }, [])?.(packages) : undefined

function testArguments({ program, args }: Call): string[] | undefined {
  if (program === 'gotestsum') return args.includes('--') ? args.slice(args.indexOf('--') + 1) : ['./...']
  const at = args[0] === '-C' ? 2 : 0
  if (program !== 'go' || args[at] !== 'test') return undefined
  return args.slice(0, args.includes('-args') ? args.indexOf('-args') : undefined).filter((_, index) => index !== at)
}

function addPackages(run: TestRun, pattern: string): void {
  const { files } = run
  const start = pattern.replace(/\/?\.\.\.$/, '')
  const folder = /^(?:[./]|$)/.test(start) ? workspacePath(run, start) : goPackageFolder(files, run.folder, start)
  const moduleOf = (path: string): string | undefined => files.nearestFolderWith(path, 'go.mod')
  if (pattern.endsWith('.go')) run.addPaths([pattern])
  else if (folder === undefined) run.addMatching(() => false)
  else if (!files.isFolder(folder)) run.addMissing(start)
  else if (start === pattern) run.addMatching((path) => folderOf(path) === folder)
  else {
    // `./...` stops at a nested module.
    const module = files.has('go.work') ? undefined : moduleOf(folder)
    run.addMatching((path) => isUnder(path, folder) && (module === undefined || moduleOf(path) === module))
  }
}

/** `-run` has one expression for each level of subtests. */
const levelsOf = (pattern: string): string[] => pattern.slice(0, 4096).match(/(?:\([^()]*\)|\[[^[\]]*\]|[^/])+/g) ?? []

const levelMatchers = (pattern: string): Matcher[] =>
  levelsOf(pattern).map((level) => regexMatcher(level.replaceAll(' ', '_')))

/** The names under which go runs a test. A suite's method is a subtest of the function that starts the suite. */
function runNames(files: FileSource, path: string, { parents, name }: Definition): string[] {
  const names = [...parents, name].map((part) => part.replaceAll(' ', '_'))
  const [outermost = '', ...inner] = names
  if (inner.length === 0 || functionsIn(files, path).includes(outermost)) return names
  const startsSuite = ([name, source]: [string, string]): boolean =>
    name.startsWith('Test') && source.includes('.Run(') && source.includes(outermost)
  return [[...functionsOf(files, path)].find(startsSuite)?.[0] ?? `Test${outermost}`, ...inner]
}

/** The functions of a file that `go test` starts. */
const functionsIn = perFile((files, path): string[] =>
  [...functionsOf(files, path)].flatMap(([name, source]) => {
    if (name === 'TestMain' || !/^(?:Test|Fuzz|Benchmark|Example)(?!\p{Ll})/u.test(name)) return []
    // An example without an output comment is only compiled.
    return name.startsWith('Example') && !/\/\/ ?(?:unordered )?output:/i.test(source) ? [] : name
  }),
)

/** Patterns for the names, with as many of their first words as leave the list short. */
function shortened(names: string[]): string[] {
  let patterns = names
  for (let count = 6; count >= 2 && patterns.length > MOST_LISTED_TESTS; count--) {
    const groups = groupBy(names, (name) => name.split(/(?<=[a-z\d])(?=[A-Z_])|(?<=[a-z])(?=\d)/, count).join(''))
    patterns = Array.from(groups, ([start, same]) => (same.length > 1 ? `${start}.*` : same.join()))
  }
  return patterns
}

function filterWords(patterns: string[]): string[] {
  const anyOf = (list: string[]): string => (list.length > 1 ? `^(${list.join('|')})$` : `^${list[0]}$`)
  const tests = patterns.filter((name) => !name.startsWith('Benchmark'))
  return tests.length > 0 ? ['-run', anyOf(tests)] : ['-run', '^$', '-bench', anyOf(patterns), '-benchtime', '1x']
}

function tagsOf({ kept }: Project): string[] {
  const lists = new Arguments(kept, go.valued).values('-tags')
  return lists.flatMap((list) => list.split(/[ ,]/)).filter((tag) => /^\w[\w.]*$/.test(tag))
}

/** Whether the package runs a test with no further tag or switch. */
function packageHasTests(project: Project): boolean {
  const { files, path } = project
  const runsOne = (other: string): boolean =>
    functionsIn(files, other).some((name) => switchesIn(files, other)(name)?.length === 0)
  const others = files.inFolder(folderOf(path), '_test.go')
  return others.some((other) => tagsToBuild(files, other, tagsOf(project))?.length === 0 && runsOne(other))
}

function packageOf({ folder, path }: Project): string {
  const inModule = relativePath(folder, folderOf(path))
  return inModule ? `./${inModule}` : '.'
}

/** Writes commands that build a file, and in which the given tests do not skip themselves. */
function goCommand(project: Project, tests: string[]): Builder | undefined {
  const { files, path, folder, kept, prescribed } = project
  // A file may be built only without the project's usual tags.
  const usual = tagsToBuild(files, path, tagsOf(project)) ? tagsOf(project) : []
  const needed = tagsToBuild(files, path, usual)
  if (!needed) return undefined
  const tags = unique([...usual, ...needed]).join(',')
  const options = [...(tags ? ['-tags', tags] : []), ...new Arguments(kept, go.valued).keep('-race -mod')]
  const lacksCgo =
    prescribed?.environment.includes('CGO_ENABLED=0') && /^\/\/go:build.*(?<!!)cgo/m.test(files.textIn(path))
  const switches = tests.flatMap((name) => switchesIn(files, path)(name) ?? [])
  const environment = lacksCgo ? ['CGO_ENABLED=1', ...switches] : switches
  return (...words) => ({ folder, environment, words: ['go', 'test', ...options, ...words] })
}

/** Subtests are named at run time, so the function stands for them. gotestsum gives the package first. */
const TEST_LINE = /^(?:(?<failed>--- FAIL:|=== FAIL: (?<home>\S+))|=== (?:RUN|CONT|NAME)) +(?<name>[^\s/]+)/
const PACKAGE_RESULT = /^(?:FAIL|ok)\s+(\S+)(?:$|\s+[\d([])/
const MOST_SAME_NAMES = 50

/** Go prints bare names of tests and files, which many packages may share. The package is named after its output. */
function followPackages(tests: FailedTests, paths: LogPaths, lines: readonly string[]): LogReader {
  const { files } = paths
  let test = ''
  /** The index of the line that ends the package being read. */
  let end = -1
  const declares = (path: string): boolean => files.contains(path, `func ${test}(`)
  const declaring = (name: string): string | undefined => files.named(name).slice(0, MOST_SAME_NAMES).find(declares)
  const packageFolder = (name: string): string | undefined =>
    paths.remember(`package ${name}`, () => goPackageFolder(files, '', name) ?? locateFolder(name, files))
  return {
    read(line, index) {
      if (index === end) paths.folder = ''
      const { failed, home, name } = TEST_LINE.exec(line)?.groups ?? {}
      if (name === undefined) return
      test = name
      while (end < index || (end < lines.length && !PACKAGE_RESULT.test(lines[end] ?? ''))) end++
      const printed = home ?? PACKAGE_RESULT.exec(lines[end] ?? '')?.[1]
      const folder = printed && packageFolder(printed)
      paths.folder = folder ?? ''
      const find = (): string | undefined => files.inFolder(paths.folder, '_test.go').find(declares)
      if (failed) tests.add(name, folder === undefined ? undefined : paths.remember(`test ${folder} ${name}`, find))
    },
    locate: (file) => (file.endsWith('.go') ? paths.remember(`go ${file} ${test}`, () => declaring(file)) : undefined),
  }
}

// The output may not depend on the machine, so one platform is assumed.
const HOLDS = /^(?:linux|unix|amd64|cgo|gc|go1\.\d+)$/
const OTHER_PLATFORM =
  /^(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)$/
const MOST_TAGS = 6

/** The fewest build tags, beyond `given`, with which a file is compiled. Undefined if none will do. */
function tagsToBuild(files: FileSource, path: string, given: string[] = []): string[] | undefined {
  const [, ...suffixes] = stemOf(path.replace(/_test\.go$/, '.go')).split('_')
  const platform = HOLDS.test(suffixes.at(-1) ?? '') ? suffixes.slice(-2) : suffixes.slice(-1)
  if (platform.some((word) => OTHER_PLATFORM.test(word))) return undefined
  const tokens = constraintOf(files.textIn(path)).match(/[\w.]+|&&|\|\||[!()]/g) ?? []
  const isFree = (tag: string): boolean => !HOLDS.test(tag) && !OTHER_PLATFORM.test(tag) && tag !== 'ignore'
  let choices: string[][] = [[]]
  const free = unique(termsOf(tokens)).filter(isFree).slice(0, MOST_TAGS)
  for (const tag of free) choices = [...choices, ...choices.map((tags) => [...tags, tag])]
  const builds = (tags: string[]): boolean => evaluateCondition(tokens, (tag) => HOLDS.test(tag) || tags.includes(tag))
  return choices.sort((a, b) => a.length - b.length).find((tags) => builds([...tags, ...given]))
}

function constraintOf(text: string): string {
  const header = text.slice(0, Math.max(0, text.search(/^package /m)))
  const current = /^\/\/go:build (.*)/m.exec(header)?.[1]
  if (current !== undefined) return current
  const older = [...header.matchAll(/^\/\/ \+build (.*)/gm)]
  return older.map(([, line = '']) => `(${line.trim().replace(/\s+/g, '||').replaceAll(',', '&&')})`).join('&&')
}

const MOST_DEPTH = 3
/** A variable with such a name may turn on a test that costs money or data, so it is left for a person to set. */
const RISKY = /LIVE|REAL|PROD|DESTR|DANGER|NETWORK|ONLINE|REMOTE|CLOUD|PAID|ACC$|UPDATE|KEY|TOKEN/
/** At the top level of a function: a skip, a skip on a condition, or a call that is handed the test. */
const STEP =
  /^\t(?:\w+\.Skip(?:f|Now)?\(|if (?<condition>.*) \{\s+(?:\/\/.*\s+)?\w+\.Skip(?<why>.*)|(?:[\w, ]+ :?= )?(?<helper>\w+)\((?:t|b|f|tb)\b)/gm

/** The source of each function of a file, by its name. */
const functionsOf = perFile((files, path) => {
  const [, ...sources] = files.textIn(path).split(/^func /m)
  return new Map(sources.map((source) => [/^[\p{L}\p{N}_]*/u.exec(source)?.[0] ?? '', source]))
})

/** For each test of a file, the variables to set so that it does not skip itself. Undefined if it skips regardless. */
const switchesIn = perFile((files, path) => {
  const known = new Map<string, string[] | undefined>()
  return function visit(name: string, depth = 0): string[] | undefined {
    if (known.has(name) || depth > MOST_DEPTH) return known.has(name) ? known.get(name) : []
    const source = functionsOf(files, path).get(name) ?? sharedHelper(files, folderOf(path), name) ?? ''
    const needs = Array.from(source.matchAll(STEP), ({ groups: { condition, why = '', helper } = {} }) =>
      helper ? visit(helper, depth + 1) : condition === undefined ? undefined : switchOf(condition, why),
    )
    known.set(name, needs.includes(undefined) ? undefined : unique(needs.flatMap((each) => each ?? [])))
    return known.get(name)
  }
})

function sharedHelper(files: FileSource, folder: string, name: string): string | undefined {
  const tests = files.inFolder(folder, '_test.go')
  const likelyFirst = [...tests.filter((path) => /helper|util|common|setup/.test(fileNameOf(path))), ...tests]
  const home = likelyFirst.find((path) => files.contains(path, `func ${name}(`) && functionsOf(files, path).has(name))
  return home && functionsOf(files, home).get(name)
}

function switchOf(condition: string, why: string): string[] | undefined {
  const [, name, test = ''] = /^(?:\w+ := )?os\.Getenv\("(\w+)"\)(?:; \w+)? (!= "\w+"|== "")$/.exec(condition) ?? []
  if (name === undefined) return []
  // One that only has to be set may be an address or a key, unless the message gives its value.
  const value = /\w+/.exec(test)?.[0] ?? (why.includes(`${name}=1`) ? '1' : '')
  return /^(?:1|true|yes|on)$/.test(value) && !RISKY.test(name) ? [`${name}=${value}`] : undefined
}
