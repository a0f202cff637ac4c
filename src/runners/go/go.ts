import { groupBy, unique } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, type Matcher, regexMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { goPackageFolder } from '../../languages/go.js'
import { filesIn, nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope, workspacePath } from '../command-line/scope.js'
import { hasFileUnder, joinable, relativePath } from '../project-files.js'
import type { Call, Invocation, Project, Runner } from '../runner.js'
import { tagsToBuild } from './constraints.js'
import { functionsOf, switchesFor } from './guards.js'
import { goLog } from './log.js'

const VALUED = `-run -skip -bench -fuzz -tags -timeout -count -parallel -cpu -coverprofile -coverpkg -covermode -shuffle
  -benchtime -fuzztime -ldflags -gcflags -mod -modfile -exec -vet -cpuprofile -memprofile -list`

/** `go test` cannot take one file. More of its tests than this are named by how they start, and too many not at all. */
const MOST_LISTED_TESTS = 6
const MOST_LISTED_STARTS = 10

export const go: Runner = {
  id: 'go',
  programs: ['go', 'gotestsum'],
  sources: /\.go$|(?:^|\/)go\.mod$/,
  log: goLog,

  read(call) {
    const args = testArguments(call)
    if (!args) return undefined
    const options = new Arguments(
      args.map((word) => word.replace(/^--?(?:test\.)?(?=\w)/, '-').replace(/^-p$/, '-parallel')),
      `${VALUED} -C`,
    )
    const place = enter(call, options.last('-C'))
    const scope = new Scope(place, /_test\.go$/)
    for (const pattern of options.operands.length > 0 ? options.operands : ['.']) addPackages(scope, place, pattern)
    const [run, bench, skip] = [options.last('-run', '-fuzz'), options.last('-bench'), options.last('-skip')]
    const [runs = [], benches = [], skips = []] = [run ?? '', bench ?? '^$', skip ?? '^$'].map(levelMatchers)
    const selection = scope.selection(
      [run, bench].flatMap((pattern) => levelsOf(pattern ?? '').flatMap(literalsOfRegex)),
      (path, test) => {
        const names = runNames(call.files, path, test)
        const fits = (levels: Matcher[]): boolean => names.every((name, level) => levels[level]?.(name) ?? true)
        return (
          fits(names[0]?.startsWith('Benchmark') ? benches : runs) && !(skips.length <= names.length && fits(skips))
        )
      },
    )
    return { ...selection, keptOptions: options.keep('-tags -race -mod') }
  },

  suggest({ path, tests }, project) {
    const { files } = project
    const command = commandFor(path, project)
    if (!command || !path.endsWith('_test.go')) return undefined
    const running = runningIn(files, path)
    const home = packageOf(files, path)
    if (running.length === 0) {
      const isHelper = functionsIn(files, path).length === 0 && packageHasTests(path, project)
      return isHelper ? { file: joinable([home], (...packages) => command([], packages)) } : undefined
    }
    const named = unique(tests.map((test) => runNames(files, path, test)[0] ?? '')).filter((name) =>
      running.includes(name),
    )
    const starts = shortened(running)
    // Packages start with a dot, and tests do not.
    const filtered = (names: string[], picks: string[]): Invocation =>
      command(names, [
        ...picks.filter((pick) => pick.startsWith('.')),
        ...filterWords(picks.filter((pick) => !pick.startsWith('.'))),
      ])
    return {
      tests: named.length > 0 ? filtered(named, [home, ...named]) : undefined,
      file:
        starts.length <= MOST_LISTED_STARTS
          ? joinable([home, ...starts], (...picks) => filtered(running, picks))
          : joinable([home], (...packages) => command(running, packages)),
      suite: filesIn(files, folderOf(path), '_test.go').length > 1 ? command(running, [home]) : undefined,
    }
  },

  general(path, project) {
    const { files } = project
    const isTested = path.endsWith('.go') && packageHasTests(path, project)
    const folder = nearestFolderWith(files, path, 'go.mod')
    if (folder === undefined || !hasFileUnder(files, folder, /_test\.go$/)) return undefined
    return commandFor(joinPath(folder, 'go.mod'), project)?.([], [isTested ? packageOf(files, path) : './...'])
  },
}

function testArguments({ program, args }: Call): string[] | undefined {
  if (program === 'gotestsum') return args.includes('--') ? args.slice(args.indexOf('--') + 1) : ['./...']
  const at = args[0] === '-C' ? 2 : 0
  if (program !== 'go' || args[at] !== 'test') return undefined
  return args.slice(0, args.includes('-args') ? args.indexOf('-args') : undefined).filter((_, index) => index !== at)
}

function addPackages(scope: Scope, place: Call, pattern: string): void {
  const { files } = place
  const start = pattern.replace(/\/?\.\.\.$/, '')
  const folder = /^(?:[./]|$)/.test(start) ? workspacePath(place, start) : goPackageFolder(files, place.folder, start)
  const moduleOf = (path: string): string | undefined => nearestFolderWith(files, path, 'go.mod')
  if (pattern.endsWith('.go')) scope.addPath(pattern)
  else if (folder === undefined) scope.addMatching(() => false)
  else if (folder !== '' && !files.isFolder(folder)) scope.addMissing(start)
  else if (start === pattern) scope.addMatching((path) => folderOf(path) === folder)
  else {
    // `./...` stops at a nested module.
    const module = files.has('go.work') ? undefined : moduleOf(joinPath(folder, 'go.mod'))
    scope.addMatching((path) => isUnder(path, folder) && (module === undefined || moduleOf(path) === module))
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

const runningIn = (files: FileSource, path: string): string[] =>
  functionsIn(files, path).filter((name) => switchesFor(files, path, name))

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
function packageHasTests(path: string, project: Project): boolean {
  const { files } = project
  return filesIn(files, folderOf(path), '_test.go').some(
    (other) =>
      tagsToBuild(files, other, tagsOf(project))?.length === 0 &&
      functionsIn(files, other).some((name) => switchesFor(files, other, name)?.length === 0),
  )
}

function packageOf(files: FileSource, path: string): string {
  const inModule = relativePath(nearestFolderWith(files, path, 'go.mod') ?? '', folderOf(path))
  return inModule ? `./${inModule}` : '.'
}

/** Writes commands that build a file, and in which those of its tests that are given do not skip themselves. */
function commandFor(path: string, project: Project): ((tests: string[], words: string[]) => Invocation) | undefined {
  const { files, kept, prescribed } = project
  const folder = nearestFolderWith(files, path, 'go.mod')
  // A file may be built only without the project's usual tags.
  const usual = tagsToBuild(files, path, tagsOf(project)) ? tagsOf(project) : []
  const needed = tagsToBuild(files, path, usual)
  if (folder === undefined || !needed) return undefined
  const tags = unique([...usual, ...needed]).join(',')
  const options = [...(tags ? ['-tags', tags] : []), ...new Arguments(kept, VALUED).keep('-race -mod')]
  const lacksCgo =
    prescribed?.environment.includes('CGO_ENABLED=0') && /^\/\/go:build.*(?<!!)cgo/m.test(textIn(files, path))
  return (tests, words) => ({
    folder,
    environment: [
      ...(lacksCgo ? ['CGO_ENABLED=1'] : []),
      ...tests.flatMap((name) => switchesFor(files, path, name) ?? []),
    ],
    words: ['go', 'test', ...options, ...words],
  })
}
