import { groupBy, unique } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, type Matcher, regexMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { goPackageFolder } from '../../languages/go.js'
import { filesIn, nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { type TestFilter, type TestRun, workspacePath } from '../command-line/test-run.js'
import { ifTested, joinable, relativePath } from '../project-files.js'
import type { Builder, Call, Project, Runner } from '../runner.js'
import { functionsOf, switchesFor, tagsToBuild } from './conditions.js'
import { goLog } from './log.js'

const VALUED = `-run -skip -bench -fuzz -tags -timeout -count -parallel -cpu -coverprofile -coverpkg -covermode -shuffle
  -benchtime -fuzztime -ldflags -gcflags -mod -modfile -exec -vet -cpuprofile -memprofile -list -C`

/** `go test` cannot take one file. More of its tests than this are named by how they start, and too many not at all. */
const MOST_LISTED_TESTS = 6
const MOST_LISTED_STARTS = 10

export const go: Runner = {
  id: 'go',
  programs: ['go', 'gotestsum'],
  sources: /\.go$|(?:^|\/)go\.mod$/,
  testFile: /_test\.go$/,
  starts: (call) =>
    testArguments(call)?.map((word) => word.replace(/^--?(?:test\.)?(?=\w)/, '-').replace(/^-p$/, '-parallel')),
  valued: VALUED,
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
  log: goLog,
  home: ['go.mod'],
  suggest(target) {
    const { files, path, tests } = target
    const commandFor = commandsFor(target)
    if (!commandFor) return undefined
    const running = functionsIn(files, path).filter((name) => switchesFor(files, path, name))
    const [home, command] = [packageOf(target), commandFor(running)]
    if (running.length === 0) {
      const isHelper = functionsIn(files, path).length === 0 && packageHasTests(target)
      return isHelper ? { file: joinable(command, [home]) } : undefined
    }
    const named = unique(tests.map((test) => runNames(files, path, test)[0] ?? '')).filter((name) =>
      running.includes(name),
    )
    const starts = shortened(running)
    // Among the picks, packages start with a dot, and tests do not.
    const filtered: Builder = (...picks) =>
      command(...picks.filter((pick) => pick[0] === '.'), ...filterWords(picks.filter((pick) => pick[0] !== '.')))
    return {
      tests: named.length > 0 ? commandFor(named)(home, ...filterWords(named)) : undefined,
      file: starts.length <= MOST_LISTED_STARTS ? joinable(filtered, [home, ...starts]) : joinable(command, [home]),
      suite: filesIn(files, folderOf(path), '_test.go').length > 1 ? command(home) : undefined,
    }
  },
  general(project) {
    const packages = project.path.endsWith('.go') && packageHasTests(project) ? packageOf(project) : './...'
    return (
      ifTested(project, []) && commandsFor({ ...project, path: joinPath(project.folder, 'go.mod') })?.([])(packages)
    )
  },
}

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
  const moduleOf = (path: string): string | undefined => nearestFolderWith(files, path, 'go.mod')
  if (pattern.endsWith('.go')) run.addPaths([pattern])
  else if (folder === undefined) run.addMatching(() => false)
  else if (!files.isFolder(folder)) run.addMissing(start)
  else if (start === pattern) run.addMatching((path) => folderOf(path) === folder)
  else {
    // `./...` stops at a nested module.
    const module = files.has('go.work') ? undefined : moduleOf(joinPath(folder, 'go.mod'))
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
  const starter = textIn(files, path)
    .split(/^func /m)
    .find((body) => body.startsWith('Test') && body.includes('.Run(') && body.includes(outermost))
  return [/^\w+/.exec(starter ?? `Test${outermost}`)?.[0] ?? '', ...inner]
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

const tagsOf = ({ kept }: Project): string[] =>
  new Arguments(kept, VALUED)
    .values('-tags')
    .flatMap((tags) => tags.split(/[ ,]/))
    .filter((tag) => /^\w[\w.]*$/.test(tag))

/** Whether the package runs a test with no further tag or switch. */
function packageHasTests(project: Project): boolean {
  const { files, path } = project
  return filesIn(files, folderOf(path), '_test.go').some(
    (other) =>
      tagsToBuild(files, other, tagsOf(project))?.length === 0 &&
      functionsIn(files, other).some((name) => switchesFor(files, other, name)?.length === 0),
  )
}

function packageOf({ folder, path }: Project): string {
  const inModule = relativePath(folder, folderOf(path))
  return inModule ? `./${inModule}` : '.'
}

/** Writes commands that build a file, and in which the given tests do not skip themselves. */
function commandsFor(project: Project): ((tests: string[]) => Builder) | undefined {
  const { files, path, folder, kept, prescribed } = project
  // A file may be built only without the project's usual tags.
  const usual = tagsToBuild(files, path, tagsOf(project)) ? tagsOf(project) : []
  const needed = tagsToBuild(files, path, usual)
  if (!needed) return undefined
  const tags = unique([...usual, ...needed]).join(',')
  const options = [...(tags ? ['-tags', tags] : []), ...new Arguments(kept, VALUED).keep('-race -mod')]
  const lacksCgo =
    prescribed?.environment.includes('CGO_ENABLED=0') && /^\/\/go:build.*(?<!!)cgo/m.test(textIn(files, path))
  return (tests) =>
    (...words) => {
      const switches = tests.flatMap((name) => switchesFor(files, path, name) ?? [])
      const environment = lacksCgo ? ['CGO_ENABLED=1', ...switches] : switches
      return { folder, environment, words: ['go', 'test', ...options, ...words] }
    }
}
