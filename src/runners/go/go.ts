import { unique } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { exactRegex, literalsOfRegex, type Matcher, regexMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { goPackageFolder } from '../../languages/go/locator.js'
import { filesIn, nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope, workspacePath } from '../command-line/scope.js'
import { hasFileUnder, relativePath, testsToName } from '../project-files.js'
import type { Call, Invocation, Project, Runner } from '../runner.js'
import { tagsToBuild } from './constraints.js'
import { goLog } from './log.js'

const VALUED = `-run -skip -bench -fuzz -tags -timeout -count -parallel -cpu -coverprofile -coverpkg -covermode -shuffle
  -benchtime -fuzztime -ldflags -gcflags -mod -modfile -exec -vet -cpuprofile -memprofile -list`

/** A file with more tests than this is run through its package, since `go test` cannot take one file. */
const MOST_LISTED_TESTS = 6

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
    return { ...selection, keptOptions: options.values('-tags').flatMap((tags) => tags.split(/[ ,]/)) }
  },

  suggest(target, project) {
    const { files } = project
    const tags = tagsToBuild(files, target.path, project.kept)
    if (!tags || !target.path.endsWith('_test.go')) return undefined
    const command = (...words: string[]): Invocation | undefined => packageCommand(target.path, project, tags, words)
    const declared = functionsIn(files, target.path)
    const chains = target.tests.map((test) => ({ test, names: runNames(files, target.path, test) }))
    const usable = chains.filter(({ names }) => declared.includes(names[0] ?? ''))
    const best = testsToName(files, { path: target.path, tests: usable.map(({ test }) => test) })
    const named = unique(best.map((test) => runNames(files, target.path, test)[0] ?? ''))
    if (declared.length === 0 && !packageHasTests(files, target.path)) return undefined
    const suite = command()
    const listed = declared.length > 0 && declared.length <= MOST_LISTED_TESTS
    return (
      suite && {
        tests: named.length > 0 ? command(...filterWords(named)) : undefined,
        file: listed ? command(...filterWords(declared)) : suite,
        suite,
      }
    )
  },

  general(path, project) {
    const { files } = project
    if (path.endsWith('.go') && packageHasTests(files, path)) return packageCommand(path, project, [], [])
    const folder = nearestFolderWith(files, path, 'go.mod')
    return folder !== undefined && hasFileUnder(files, folder, /_test\.go$/)
      ? { folder, words: ['go', 'test', './...'] }
      : undefined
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

/** The functions of a file that `go test` can run. */
const functionsIn = perFile((files, path): string[] => {
  const text = textIn(files, path)
  const declared = [...text.matchAll(/^func ((?:Test|Fuzz|Benchmark|Example)(?!\p{Ll})[\p{L}\p{N}_]*)\(/gmu)]
  // An example without an output comment is only compiled.
  const runsExamples = /\/\/ ?(?:unordered )?output:/i.test(text)
  return declared
    .map(([, name = '']) => name)
    .filter((name) => name !== 'TestMain' && (runsExamples || !name.startsWith('Example')))
})

function filterWords(names: string[]): string[] {
  const tests = names.filter((name) => !name.startsWith('Benchmark'))
  return tests.length > 0
    ? ['-run', exactRegex(tests)]
    : ['-run', '^$', '-bench', exactRegex(names), '-benchtime', '1x']
}

const packageHasTests = (files: FileSource, path: string): boolean =>
  filesIn(files, folderOf(path), '_test.go').some(
    (other) => tagsToBuild(files, other)?.length === 0 && functionsIn(files, other).length > 0,
  )

function packageCommand(
  path: string,
  { files, kept }: Project,
  tags: string[],
  words: string[],
): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'go.mod')
  if (folder === undefined) return undefined
  const allTags = unique([...kept, ...tags])
  const inModule = relativePath(folder, folderOf(path))
  const tagWords = allTags.length > 0 ? ['-tags', allTags.join(',')] : []
  return { folder, words: ['go', 'test', ...tagWords, inModule ? `./${inModule}` : '.', ...words] }
}
