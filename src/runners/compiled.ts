import { unique } from '../base/collections.js'
import { fileNameOf, folderOf, isUnder, joinPath, relativePath, stemOf } from '../base/paths.js'
import { escapeRegExp } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { capturedIn, perSource } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments, shellWords } from './command-line/arguments.js'
import { commandIn, joinable, picking, testsIn } from './project-files.js'
import type { Builder, Invocation, Project, Runner } from './runner.js'

// The runners of Swift, Zig and Haskell.

const SWIFT_TEST = /(?:^|\/)\w*Tests?\/.*\.swift$|Tests?\.swift$/

export const swift: Runner = {
  id: 'swift',
  sources: /\.swift$/,
  starts: /^swift test /,
  valued: '-c --configuration --scratch-path --num-workers --xunit-output -j --jobs -Xswiftc -Xcc -Xlinker --traits',
  kept: '-c --configuration --traits',
  folderOptions: '--package-path',
  filter: {
    only: '--filter',
    except: '--skip',
    repeated: 'some',
    namesOf: swiftIdsOf,
    split: (literal) => literal.split('/'),
  },
  select: (run) => run.addMatching((path) => isUnder(path, run.folder) && SWIFT_TEST.test(path)),
  skipped: { test: /\.disabled\(/ },
  log: () => ({
    // XCTest on Apple's systems and on others, and swift-testing, whose first character depends on the terminal.
    tests: [
      /^Test [Cc]ase '(?:-\[)?(?:\w+\.)?(?<dotted>\w+)[. ](?<name>\w+)(?:\]|\(\))?' failed/,
      /^[^ -~]{1,2} +Test "?(?<name>.+?)(?:"|\([\w:]*\)) recorded an issue .*?\bat (?<file>[^:]+\.swift):\d/,
    ],
    frames: [
      /^[^ -~]{1,2} +Test .+ recorded an issue .*?\bat (?<file>[^:]+\.swift):(?<line>\d+)/,
      /^(?:\w+\/)?(?<file>[^/:]+\.swift):(?<line>\d+): (?:Fatal error|Precondition failed|Assertion failed)/,
    ],
    passed: /^Test [Cc]ase '.*' passed|^[^ -~]{1,2} +Test .* (?:passed after|recorded a known issue)/,
    traceStart: /^(?:Test [Cc]ase '|[^ -~]{1,2} +Test )/,
    messages: [/^[^ -~]{1,2} +Test .+?\.swift:\d+:\d+: (.+)/, /\.swift:\d+: ((?:Fatal error|Precondition failed).*)/],
  }),
  home(files, path) {
    const [manifest = ''] = files.above(path, 'Package.swift')
    if (!files.textIn(manifest).includes('.testTarget')) return undefined
    return files.firstUnder(folderOf(manifest), SWIFT_TEST) ? folderOf(manifest) : undefined
  },
  suggest({ files, path, folder, tests, kept }) {
    const patternOf = ({ parents, name }: Definition): string =>
      parents.length > 0 ? `${escapeRegExp(`${parents.at(-1)}/${name}`)}\\b` : `\\.${escapeRegExp(name)}\\(`
    const all = testsIn(files, path).map((test) => (test.parents[0] ? escapeRegExp(test.parents[0]) : patternOf(test)))
    // Swift's versions differ in how they write a name that is in backticks.
    const named = tests.filter(({ name }) => /^\w+$/.test(name)).map(patternOf)
    const command = commandIn(folder, 'swift', 'test', ...kept, '--filter')
    return all.length > 0 ? picking((...patterns) => command(unique(patterns).join('|')), named, all) : undefined
  },
  general: ({ folder, kept }) => ({ folder, words: ['swift', 'test', ...kept] }),
}

/** As `swift test list` prints a test, where the target is named for its folder. */
function swiftIdsOf({ parents, name }: Definition, path: string): string[] {
  const id = `${/(?:^|\/)Tests\/([^/]+)\//.exec(path)?.[1] ?? stemOf(path)}.${[...parents, name].join('/')}`
  return [id, `${id}()`]
}

const MOST_IMPORTED_FILES = 200
/** Zig names a test by the path of its file, `test` or `decltest`, and its title. */
const ZIG_NAME = String.raw`(?<dotted>[\w.-]+?)\.(?:decl)?test\.(?<name>.+?)`

export const zig: Runner = {
  id: 'zig',
  sources: /\.zig$/,
  runsTests: ({ operands: [verb, ...steps] }) => verb === 'test' || (verb === 'build' && /test/.test(steps.join())),
  valued: '--test-filter -O -D -I -L -l -target --dep --summary --cache-dir --build-file --seed',
  select(run, options) {
    if (options.operands[0] === 'test') run.addPaths(options.operands.slice(1))
    const defined = options.values('-D').flatMap((option) => /^test-filter=(.+)/s.exec(option)?.[1] ?? [])
    run.requireAny([...options.values('--test-filter'), ...defined], (filter, { name }) => name.includes(filter))
  },
  log: () => ({
    // What a test prints comes between its name and the verdict.
    heading: new RegExp(String.raw`^\d+/\d+ ${ZIG_NAME}\.\.\.`),
    tests: [
      /^(?:\d+\/\d+ \S+test\..*?\.\.\.)?(?:FAIL \(|thread \d+ panic)/,
      // "While executing" also names the last test of a run that only ended badly.
      new RegExp(`^error: (?:while executing test )?'${ZIG_NAME}'(?: failed|(?:, the following command)? terminated)`),
    ],
    frames: [/^(?:error: '.+' failed: )?(?<file>(?:[A-Za-z]:)?[^:]+\.zig):(?<line>\d+):\d+: 0x/],
    passed: /^\d+\/\d+ \S+test\..*\.\.\.(?:OK|SKIP)$/,
    traceStart: /^(?:\d+\/\d+ \S+test\.|thread \d+ panic)/,
    messages: [/^(?:\d+\/\d+ \S+test\..*?\.\.\.)?thread \d+ panic: (.+)/, /^\d+\/\d+ \S+test\..*?\.\.\.(?:FAIL )?(.+)/],
  }),
  suggest(target) {
    const { files, path, file, tests } = target
    if (testsIn(files, path).length === 0) return undefined
    // A block without a name runs whatever the filter.
    const titles = tests.flatMap(({ name }) => (name === 'test' ? [] : name))
    if (standsAlone(files, path)) {
      const [command, filters] = [commandIn('', 'zig', 'test', file), titles.flatMap((each) => ['--test-filter', each])]
      return { tests: titles.length > 0 ? command(...filters) : undefined, file: command() }
    }
    const suite = zigBuild(target)
    if (!suite) return undefined
    const canName = titles.length === 1 && files.textIn(suite.folder, 'build.zig').includes('"test-filter"')
    return canName ? { tests: { ...suite, words: [...suite.words, `-Dtest-filter=${titles[0]}`] } } : {}
  },
  general: zigBuild,
}

/** `zig test` knows no module of build.zig, and reaches no file above the folder of the one that it is given. */
function standsAlone(files: FileSource, path: string): boolean {
  const reached = new Set([path])
  for (const each of reached) {
    if (files.textIn(each).includes('@cImport') || reached.size > MOST_IMPORTED_FILES) return false
    for (const name of capturedIn(files, each, /@import\("([^"\n]{1,300})"\)/g)) {
      const imported = joinPath(folderOf(each), name)
      if (files.has(imported) && isUnder(imported, folderOf(path))) reached.add(imported)
      else if (!/^(?:std|builtin|root)$/.test(name)) return false
    }
  }
  return true
}

function zigBuild({ files, path }: Project): Invocation | undefined {
  const [build = ''] = files.above(path, 'build.zig')
  const steps = capturedIn(files, build, /\.step\(\s{0,40}"([\w:-]{0,40}test[\w:-]{0,40})"/g)
  const step = steps.includes('test') ? 'test' : steps[0]
  return step === undefined ? undefined : { folder: folderOf(build), words: ['zig', 'build', step] }
}

const HASKELL_FILTERS = '-m --match -p --pattern'

/** A test program of a Haskell package. Its `text` is its part of the manifest. */
type Suite = { packageName: string; name: string; home: string; folders: string[]; text: string }

/** Cabal and Stack, which start a program that uses hspec or tasty. */
export const haskell: Runner = {
  id: 'cabal',
  programs: ['cabal', 'stack'],
  sources: /\.(?:hs|cabal)$/,
  testFile: /\.hs$/,
  starts: /^(?:cabal|stack) /,
  runsTests: (options) => /^(?:v2-|new-)?test$/.test(options.operands[0] ?? '') || options.has('--test'),
  valued: `--test-option --test-options --test-arguments --ta --test-show-details -w --with-compiler -f --flags --flag
    --ghc-options --project-file --stack-yaml --resolver --snapshot`,
  select(run, options) {
    const names = options.operands.slice(1).map((target) => target.split(':').at(-1))
    const suites = suitesIn(run.files)
    const named = suites.filter(({ name, packageName }) => names.includes(name) || names.includes(packageName))
    for (const suite of named.length > 0 ? named : suites) run.addMatching((path) => isInSuite(path, suite))
    const lists = options.values('--test-options --test-arguments --ta').flatMap(shellWords)
    const passed = new Arguments([...options.values('--test-option'), ...lists], HASKELL_FILTERS)
    const filters = passed.values(HASKELL_FILTERS).flatMap((filter) => filter.split(' || '))
    const titles = filters.flatMap((filter) => filter.split('/').findLast(Boolean) ?? [])
    run.requireAny(titles, (title, { parents, name }, path) =>
      [path.replaceAll('/', '.'), ...parents, name].join('/').includes(title),
    )
  },
  skipped: { test: /^[ \t]*x(?:it|specify|describe)\b|\bpending(?:With)?\b/m, inBody: true },
  log: () => ({
    // hspec's line in old and new versions, and tasty's.
    tests: [/^(?<name>.+) (?:FAILED \[\d+\]|\[✘\])$/, /^(?<name>[^:].*): +FAIL(?: \([\d.]+s\))?$(?<!^Test suite .*)/],
    hasTitles: true,
    traceStart: /^(?:CallStack \(|To rerun use: |Use -p )/,
    announcement: /^uncaught exception: /,
    messages: [/^Exception: .+/],
  }),
  suggest(target) {
    const { files, path, tests } = target
    const suite = suitesIn(files).find((each) => isInSuite(path, each))
    if (!suite) return undefined
    const command = suiteCommand(target, suite.home, `${suite.packageName}:test:${suite.name}`)
    const whole = { file: command(), suite: command() }
    const titles = tests.map(({ name }) => name)
    // tasty can run hspec's tests, and its options are then the ones that count.
    if (suite.text.includes('tasty')) {
      const canName = titles.every((title) => /^[\w ,()-]+$/.test(title) && !/^\w+_/.test(title))
      return canName ? { ...whole, tests: command(`--pattern=/${titles.join('/ || /')}/`) } : whole
    }
    // hspec-discover puts the tests of `Shop/TaxSpec.hs` under `Shop.Tax`.
    const folder = suite.folders.find((each) => files.textIn(each, 'Spec.hs').includes('hspec-discover'))
    const module = folder === undefined ? undefined : /^(\w.*)Spec\.hs$/.exec(relativePath(folder, path))?.[1]
    return {
      tests: suite.text.includes('hspec') ? command(...titles.map((title) => `--match=${title}`)) : undefined,
      file: module ? joinable(command, [`--match=/${module.replaceAll('/', '.')}/`]) : whole.file,
      suite: whole.suite,
    }
  },
  general(project) {
    const suite = suitesIn(project.files).findLast(({ home }) => isUnder(project.path, home))
    return suite && suiteCommand(project, suite.home, suite.packageName)()
  },
}

const isInSuite = (path: string, { folders }: Suite): boolean => folders.some((folder) => isUnder(path, folder))

/** From Cabal files, or else from the package.yaml that they are made from. */
const suitesIn = perSource((files): Suite[] =>
  files.paths.flatMap((path) => {
    const isCabal = path.endsWith('.cabal')
    if (!isCabal && fileNameOf(path) !== 'package.yaml') return []
    const [home, manifest] = [folderOf(path), files.textIn(path)]
    const packageName = /^name: *(\S+)/im.exec(manifest)?.[1] ?? ''
    const sections = manifest.split(/^(?=[A-Za-z])/m)
    const texts = isCabal
      ? sections.flatMap((section) => /^test-suite +(.*)/is.exec(section)?.[1] ?? [])
      : (sections.find((section) => section.startsWith('tests:')) ?? '').split(/^ {2}(?=\w)/m).slice(1)
    return texts.map((text) => {
      const listed = /source-dirs: *(?:\n *(?:- )?)?(.*)/i.exec(text)?.[1]?.match(/[\w./-]+/g) ?? ['.']
      const name = /^[\w-]*/.exec(text)?.[0] ?? ''
      return { packageName, name, home, folders: listed.map((folder) => joinPath(home, folder)), text }
    })
  }),
)

function suiteCommand({ files, failed }: Project, folder: string, target: string): Builder {
  const has = (name: string): boolean => files.above(folder, name).length > 0
  const usesStack = failed ? failed.call.program === 'stack' : has('stack.yaml') && !has('cabal.project')
  const cabal = commandIn(folder, 'cabal', 'test', target, '--test-show-details=direct')
  return (...options) => {
    if (!usesStack) return cabal(...options.map((option) => `--test-option=${option}`))
    const passed = options.map((option) => `"${option.replace(/["\\]/g, '\\$&')}"`).join(' ')
    return { folder, words: ['stack', 'test', target, ...(passed ? [`--test-arguments=${passed}`] : [])] }
  }
}
