import { firstOf } from '../../base/collections.js'
import { foldersAbove, isUnder, relativePath } from '../../base/paths.js'
import { literalsOfRegex } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import type { Definition } from '../../languages/definition.js'
import { jsonIn, stringsOf, tableOf } from '../../languages/imports/files.js'
import { callsOf, NODE_VALUED } from '../command-line/calls.js'
import { readRun, workspacePath } from '../command-line/test-run.js'
import type { FailedTest } from '../logs/log.js'
import { picking } from '../project-files.js'
import type { Builder, Invocation, Project, Runner } from '../runner.js'
import { DENO_SETTINGS, denoTasks, packageIn, packageProgram, packageScripts } from '../scripts.js'
import { fromRegexLiteral, titledTests, titleFilter, titlePattern } from '../titles.js'
import { importedRunner, JAVASCRIPT, packageRunner, setupsFor, suggestJavaScript } from './project.js'
import { matchesGlobs, settingsFileOf, settingsIn } from './settings.js'

// mocha, and the runners that come with Node, Bun and Deno.

export const mocha: Runner = {
  ...packageRunner('mocha'),
  valued: `-g --grep -f --fgrep -r --require -R --reporter -O --reporter-option -t --timeout -s --slow -u --ui
    --config --extension --file --ignore --exclude --spec --loader --import -n --node-option -j --jobs --retries`,
  kept: '-r --require -u --ui --config --file --loader --import -n --node-option -t --timeout --exit',
  select(run, options) {
    run.addPaths([...options.operands, ...options.values('--spec')])
    const pattern = fromRegexLiteral(options.last('-g --grep') ?? escapeRegExp(options.last('-f --fgrep') ?? ''))
    const [isNamed, inverted] = [titleFilter(pattern), options.has('-i --invert')]
    run.require([(test) => isNamed(test) !== inverted], inverted ? [] : literalsOfRegex(pattern))
  },
  log: () => ({
    // A failure's suites stand on lines of their own, down to a title that ends in a colon.
    follow(tests) {
      let within: 'failures' | 'heading' | undefined
      return {
        read(line) {
          if (/^\d+ failing$/.test(line)) within = 'failures'
          else if (within && /^\d+\) /.test(line)) within = 'heading'
          if (within !== 'heading' || !line.endsWith(':')) return
          tests.add(line.slice(0, -1).replace(/^\d+\) /, ''))
          within = 'failures'
        },
      }
    },
  }),
  suggest(target) {
    const { files, path } = target
    const [setup] = setupsFor(target)
    if (!setup) return undefined
    const settings = settingsIn(files, settingsFileOf(files, setup.folder, 'mocha') ?? '')
    const ignored = ['ignore', 'exclude'].flatMap((key) => settings.get(key)?.strings ?? [])
    if (matchesGlobs(ignored, relativePath(setup.folder, path))) return undefined
    return suggestJavaScript(target, setup, { start: packageProgram(files, setup.folder, 'mocha'), option: '--grep' })
  },
}

export const nodeTest: Runner = {
  ...JAVASCRIPT,
  id: 'node:test',
  programs: ['node', 'tsx'],
  starts: /^(?:node|tsx) /,
  runsTests: (options, call) =>
    options.has('--test') ||
    importedRunner(call.files, workspacePath(call, options.operands[0] ?? '') ?? '') === 'node:test',
  valued: NODE_VALUED,
  kept: `-r --require --import --loader --experimental-loader --env-file -C --conditions --experimental-strip-types
    --experimental-transform-types --experimental-test-module-mocks --experimental-vm-modules --expose-gc`,
  filter: {
    only: '--test-name-pattern',
    except: '--test-skip-pattern',
    repeated: 'some',
    asRegex: fromRegexLiteral,
    // Node tries a pattern on the test's full name, on its own title and on that of each suite around it.
    eachTitle: true,
  },
  log: () => ({
    tests: [/^✖ (?<name>.+) \([\d.]+ms\)$/],
    heading: /^test at (?<file>.+\.[cm]?[jt]sx?)(?:$|:\d| \()/,
    frames: [/^at [^(]*\((?<file>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^:]+):(?<line>\d+):\d+\)/],
    isNoFault: (line) => /^(?:location: |test at )/.test(line),
    traceStart: /^(?:✖|not ok )/,
    announcement: /^error: \|-$/,
    // TAP gives a test's details after its name.
    follow(tests, paths) {
      let test: FailedTest | undefined
      return {
        read(line) {
          const name = /^not ok \d+ - ((?:[^#\\]|\\.)+)$/.exec(line)?.[1]
          if (name) test = tests.add(name.replace(/\\(.)/g, '$1'))
          if (!test) return
          const location = /^location: ['"`](.+):\d+:\d+['"`]$/.exec(line)?.[1]
          test.path = (location && paths.file(location)) || test.path
          const isSuite = line === "failureType: 'subtestsFailed'"
          if (isSuite) tests.found.delete(test)
          if (isSuite || line === '...') test = undefined
        },
      }
    },
  }),
  suggest(target) {
    const { files, path, text } = target
    const [setup] = setupsFor(target)
    if (!setup) return undefined
    const hasTsx = foldersAbove(path).some((above) => packageIn(files, above).dependencies.has('tsx'))
    const needsTsx = setup.call ? setup.call.program === 'tsx' : hasTsx && /tsx?$/.test(path)
    const start = needsTsx ? packageProgram(files, setup.folder, 'tsx') : ['node']
    // Node 22's runner drops the `./`, and its child then takes the path for an option. A test file also runs alone.
    const wordsFor = (paths: string[], filter: string[]): string[] => [
      ...(paths[0]?.startsWith('./-') ? [] : ['--test']),
      ...(filter.length > 0 ? [filter.join('=')] : []),
      ...paths,
    ]
    // A subtest is only reached when the test around it is selected too.
    const hasSubtests = /\w\.test\(\s{0,20}['"`]/.test(text)
    const titles = titledTests(target).flatMap(({ parents, name }) => (hasSubtests ? [...parents, name] : name))
    return suggestJavaScript(target, setup, { start, option: '--test-name-pattern', wordsFor }, titles)
  },
}

const BUN_TEST = /[._](?:test|spec)\.[cm]?[jt]sx?$/

export const bun: Runner = {
  ...JAVASCRIPT,
  id: 'bun',
  runsTests: ({ operands }) => operands[0] === 'test',
  valued: `--timeout --rerun-each --retry --seed -r --preload --reporter --reporter-outfile --coverage-reporter
    --coverage-dir --max-concurrency --env-file --conditions -d --define --tsconfig-override`,
  kept: '-r --preload --timeout --env-file --conditions --tsconfig-override',
  folderOptions: '--cwd',
  filter: { only: '-t --test-name-pattern' },
  select(run, { operands: [, ...filters] }) {
    const isFound = (path: string): boolean => isUnder(path, run.folder) && BUN_TEST.test(path)
    if (filters.length === 0) run.addMatching(isFound)
    for (const filter of filters) {
      // Only what starts like a path is one. Anything else is a part of a path.
      if (/^[./]/.test(filter)) run.addPaths([filter])
      else if (!run.add(filter)) run.addMatching((path) => isFound(path) && path.includes(filter))
    }
  },
  log: () => ({
    passed: /^\((?:pass|skip|todo)\) /,
    // A test is named after its trace.
    traceStart: /^(?:\(fail\)|✗) /,
    // The closing list repeats the failures of every file, so its heading names none.
    heading: /^(?<file>.+\.[cm]?[jt]sx?):$|^\d+ tests? failed:$/,
    tests: [/^\(fail\) (?:.* > )?(?<name>.+?)(?: \[[\d.]+m?s\])?$/, /^✗ (?:.* > )?(?<name>.+?)(?: \[[\d.]+m?s?\])?$/],
  }),
  suggest(target) {
    const [setup] = setupsFor(target)
    const asPath = (path: string): string => (path.startsWith('./') ? path : `./${path}`)
    const wordsFor = (paths: string[], filter: string[]): string[] => [...paths.map(asPath), ...filter]
    return setup && suggestJavaScript(target, setup, { start: ['bun', 'test'], option: '-t', wordsFor })
  },
  general({ files, path }) {
    const folder = files.nearestFolderWith(path, 'bun.lock', 'bun.lockb', 'bunfig.toml')
    const home = files.nearestFolderWith(path, 'package.json') ?? ''
    if (folder === undefined || [home, folder].some((each) => packageScripts.commandFor(files, each))) return undefined
    const first = files.firstUnder(folder, BUN_TEST)
    if (first === undefined || (importedRunner(files, first) ?? 'bun') !== 'bun') return undefined
    return { folder: files.firstUnder(home, BUN_TEST) ? home : folder, words: ['bun', 'test'] }
  },
}

/** Without the permissions that the project grants, a test fails for the wrong reason. */
const DENO_KEPT = /^(?:-[ARWNES]+|-P)(?:=|$)|^--(?:allow-|deny-|unstable|no-check|env-file|permission-set)/

export const deno: Runner = {
  ...JAVASCRIPT,
  id: 'deno',
  runsTests: ({ operands }) => operands[0] === 'test',
  valued: '-c --config --import-map --reporter --junit-path --seed --cert --location --ext --preload',
  kept: '-c --config --import-map --preload',
  filter: {
    only: '--filter',
    asRegex: (text) => /^\/(.*)\/$/s.exec(text)?.[1] ?? escapeRegExp(text),
    namesOf: (test) => [outermostTitle(test)],
  },
  select(run, { operands }) {
    run.addPaths(operands.slice(1))
    run.kept.unshift(...run.call.args.filter((word) => DENO_KEPT.test(word)))
  },
  log: () => ({
    tests: [/^(?<name>.+) \.\.\. FAILED (?:\(due to [\w ]+\) )?\(\w+\)$/],
    heading: /^running \d+ tests? from (?<file>.+)/,
    // Where a test that failed starts.
    isNoFault: (line) => / => \S+:\d+:\d+$/.test(line),
    traceStart: /^error: /,
    messages: [/^TS\d+ \[ERROR\]: .+/],
  }),
  home: (files, path) => files.nearestFolderWith(path, ...DENO_SETTINGS) ?? '',
  suggest(target) {
    const { files, path, folder, file } = target
    if (importedRunner(files, path) !== 'deno') return undefined
    const { exclude, test } = jsonIn(files, files.above(path, ...DENO_SETTINGS)[0] ?? '')
    if (matchesGlobs([exclude, tableOf(test).exclude].flatMap(stringsOf), relativePath(folder, path))) return undefined
    // Its expressions are Rust's, which have no `[^]`.
    const pattern = titlePattern(titledTests(target).map(outermostTitle)).replaceAll('[^]', '(?s:.)')
    const named = pattern ? [file, '--filter', `/${pattern}/`] : []
    return { ...picking(denoCommand(target), named, [file]), suite: denoSuite(target) }
  },
  general(project) {
    const has = (...names: string[]): boolean => project.files.above(project.path, ...names).length > 0
    return has(...DENO_SETTINGS) && !has('package.json') ? denoSuite(project) : undefined
  },
}

/** Deno's filter sees only this name, since everything inside it is a step. */
const outermostTitle = ({ parents, name }: Definition): string => parents[0] ?? name

function denoSuite(project: Project): Invocation | undefined {
  const hasTests = project.files.firstUnder(project.folder, /(?:^|[/._])test\.[cm]?[jt]sx?$|__tests__\//)
  return denoTasks.commandFor(project.files, project.folder) ?? (hasTests ? denoCommand(project)() : undefined)
}

function denoCommand({ files, folder, failed }: Project): Builder {
  const task = firstOf(callsOf('deno task test', { files, root: '', folder }), (call) => readRun(call, deno))
  const options = (failed ?? task)?.kept ?? []
  return (...picks) => ({ folder, environment: task?.call.environment, words: ['deno', 'test', ...options, ...picks] })
}
