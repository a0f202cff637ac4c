import { unique } from '../../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { importsOf } from '../../languages/imports/extract.js'
import { filesIn, nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { leadingOptionCount } from '../command-line/arguments.js'
import { callsOf } from '../command-line/calls.js'
import { joinable, pathArgument } from '../project-files.js'
import type { Call, Invocation, Project, Runner, Selection, Suggestions, TestTarget } from '../runner.js'
import { packageScripts } from '../scripts/package-scripts.js'
import { packageIn, packageManagerOf } from './package-json.js'
import { SKIPPED, titledTests, titlePattern } from './titles.js'

/** What the JavaScript runners have in common. */
export const JAVASCRIPT = { sources: /\.[cm]?[jt]sx?$/, skipped: SKIPPED }

export const NODE_VALUED = `-r --require --import --loader --experimental-loader --env-file -C --conditions --test-name-pattern
  --test-skip-pattern --test-reporter --test-reporter-destination --test-concurrency --test-timeout --test-shard`

/** How a project starts a runner. */
export interface Setup {
  folder: string
  environment: string[]
  options: string[]
  /** The call in a package script or the failing command that this was learnt from. */
  call?: Call
  /** Whether the package's `test` script runs the file in this way. */
  isUsual?: boolean
}

/** The arguments of a package's program, whether it is started by name or through node. */
export function argumentsOf(call: Call, program: string): string[] | undefined {
  if (call.program.split('@')[0] === program) return call.args
  if (call.program !== 'node') return undefined
  const [script = '', ...args] = call.args.slice(leadingOptionCount(call.args, NODE_VALUED))
  return script.includes('node_modules') && fileNameOf(script).replace(/^_|\.[cm]?js$/g, '') === program
    ? args
    : undefined
}

const RUNNER_PACKAGE =
  /^(?:jsr:|npm:)?(vitest|@jest\/globals|node:test|mocha|@playwright\/test|bun:test|@std\/testing|ava|tape?|uvu)(?:$|(?<=testing)[/@])/
const RUNNER_IDS: Record<string, string> = {
  '@jest/globals': 'jest',
  '@playwright/test': 'playwright',
  'bun:test': 'bun',
  '@std/testing': 'deno',
}

/** The runner that a test file imports or whose globals it uses, which may be one that is not known here. */
export const importedRunner = perFile((files, path): string | undefined => {
  const text = textIn(files, path)
  // Only real imports count: a test of a tool may hold another runner's tests as strings.
  const name = importsOf(path, text).flatMap(({ specifier }) => RUNNER_PACKAGE.exec(specifier)?.[1] ?? [])[0]
  if (name) return RUNNER_IDS[name] ?? name
  if (/^[ \t]*Deno\.test\b/m.test(text)) return 'deno'
  return /\.cy\.\w+$|(?:^|\/)cypress\//.test(path) || /^[ \t]*cy\.(?:visit|get|mount)\(/m.test(text)
    ? 'cypress'
    : undefined
})

/** The settings files of Playwright or Cypress above a file: the nearest first, and there the usual name first. */
export const settingsFilesAbove = (files: FileSource, path: string, id: string): string[] =>
  foldersAbove(path).flatMap((folder) =>
    filesIn(files, folder, '')
      .filter((each) => fileNameOf(each).startsWith(id) && /\.config\.(?:\w+\.)?[cm]?[jt]s$/.test(each))
      .sort((a, b) => a.length - b.length),
  )

/** Where such a runner is started, and the option for a settings file that it would not find by itself. */
export function homeOf(
  files: FileSource,
  path: string,
  settings: string | undefined,
  option: string,
): Pick<Setup, 'folder' | 'options'> {
  if (settings === undefined) return { folder: nearestFolderWith(files, path, 'package.json') ?? '', options: [] }
  const name = fileNameOf(settings)
  return { folder: folderOf(settings), options: /^[a-z]+\.config\.\w+$/.test(name) ? [] : [`${option}=${name}`] }
}

/** The calls of a package's test scripts, those of `test` first. */
const scriptCalls = perFile((files, folder): { script: string; call: Call }[] => {
  const scripts = [...packageIn(files, folder).scripts].filter(([name]) => /test|spec|unit|e2e|jest|mocha/.test(name))
  scripts.sort(([a], [b]) => Number(b === 'test') - Number(a === 'test'))
  return scripts
    .slice(0, 20)
    .flatMap(([script, line]) => callsOf(line, { files, root: '', folder }).map((call) => ({ script, call })))
})

const RIVALS = ['vitest', 'jest', 'mocha']
const OWN_SETTINGS = /^(?:(vitest|jest)\.(?:config|workspace)\.\w+|\.(mocha)rc\.\w+)$/

const settingsByFolder = perFile((files): Map<string, string> => {
  const found = files.paths.filter((path) => /vitest|jest|mocha/.test(path) && OWN_SETTINGS.test(fileNameOf(path)))
  return new Map(
    found.map((path) => [joinPath(folderOf(path), /vitest|jest|mocha/.exec(fileNameOf(path))?.[0] ?? ''), path]),
  )
})

/** The settings file that a runner finds by itself in a folder. */
export const settingsFileOf = (files: FileSource, folder: string, id: string): string | undefined =>
  settingsByFolder(files, '').get(joinPath(folder, id))

/**
 * The ways in which the project may run `path` with `runner`, likeliest first. They come from the nearest folder that
 * sets up any runner, so that a member's jest is not overruled by the root's vitest.
 */
export function setupsFor(runner: Runner, path: string, { files, failed }: Project): Setup[] {
  const imported = importedRunner(files, path)
  const holdsTests = /\b(?:it|test|describe|suite)(?:\.\w{1,20}){0,3}[(`]|[a-z]Test\(/.test(textIn(files, path))
  if ((imported !== undefined && imported !== runner.id) || !holdsTests) return []
  const setupOf = (call: Call, selection: Selection): Setup => ({
    folder: call.folder,
    // Coverage thresholds would fail any run of a few tests.
    environment: call.environment.filter((word) => !/^\w*COVERAGE\w*=/.test(word)),
    options: selection.keptOptions ?? [],
    call,
  })
  const ran =
    failed?.selection.covers(path) && (imported || failed.selection.paths.includes(path))
      ? [setupOf(failed.call, failed.selection)]
      : []
  const folders = foldersAbove(path)
  for (const folder of folders) {
    const runs = scriptCalls(files, folder).flatMap(({ script, call }) => {
      const selection = runner.read(call)
      if (!selection || !folders.includes(call.folder)) return []
      const covers = selection.covers(path)
      const names = covers && !selection.covers(joinPath(call.folder, 'any other.test.js'))
      return [{ ...setupOf(call, selection), covers, names, isUsual: covers && script === 'test' }]
    })
    const isClaimed = scriptCalls(files, folder).some(({ call }) => !runner.read(call) && testsByPath(call, path))
    if (!imported && isClaimed && !runs.some(({ names }) => names)) return ran
    const hasRival = !imported && RIVALS.some((other) => other !== runner.id && isSetUp(files, folder, other))
    const hasSettings = isConfigured(files, folder, runner.id)
    if (hasSettings || runs.some(({ covers }) => covers || !hasRival)) {
      const plain = { folder, environment: [], options: [] }
      return unique([
        ...ran.filter((setup) => setup.folder === folder),
        ...runs.filter(({ names }) => names),
        ...runs.filter(({ isUsual }) => isUsual),
        // Another script's settings are for other tests, unless the runner's own leave the file out.
        ...runs.filter(({ covers, options }) => covers && options.length === 0),
        ...(hasSettings ? [plain] : []),
        ...runs.filter(({ covers }) => covers),
        ...runs,
        plain,
      ])
    }
    if (hasRival) return ran
  }
  // Bun's runner comes with Bun.
  const declaring = folders.find((folder) =>
    runner.id === 'bun'
      ? files.has(joinPath(folder, 'package.json')) && packageManagerOf(files, folder) === 'bun'
      : packageIn(files, folder).dependencies.has(runner.id),
  )
  const folder = declaring ?? (imported && (folders.find((above) => files.has(joinPath(above, 'package.json'))) ?? ''))
  return folder === undefined ? ran : [...ran, { folder, environment: [], options: [] }]
}

/** Whether a call gives some runner the file, or a folder that holds it. */
const testsByPath = ({ program, args, folder }: Call, path: string): boolean =>
  (RIVALS.includes(program) || (program === 'bun' && args[0] === 'test')) &&
  args.some((word) => joinPath(word) !== '' && isUnder(path, joinPath(folder, word)))

function isConfigured(files: FileSource, folder: string, id: string): boolean {
  if (settingsFileOf(files, folder, id) !== undefined || Object.hasOwn(packageIn(files, folder).fields, id)) return true
  return (
    id === 'vitest' &&
    ['ts', 'js', 'mts', 'mjs'].some((end) => /\btest:/.test(textIn(files, folder, `vite.config.${end}`)))
  )
}

const isSetUp = (files: FileSource, folder: string, id: string): boolean =>
  isConfigured(files, folder, id) || scriptCalls(files, folder).some(({ call }) => argumentsOf(call, id))

/** How one JavaScript runner is started, and told which file and which titles to run. */
interface Dialect {
  start: string[]
  words(paths: string[], titles?: string): string[]
  /** What it needs to run all tests. */
  suite?: string[]
  /** The titles around a test must be selected too. */
  needsParents?: boolean
}

export function suggestJavaScript(target: TestTarget, { files }: Project, setup: Setup, dialect: Dialect): Suggestions {
  const { folder, environment, options } = setup
  const { start, words, suite = [], needsParents } = dialect
  const file = pathArgument(folder, target.path)
  const command = (last: string[]): Invocation => ({ folder, environment, words: [...start, ...options, ...last] })
  const titles = titledTests(files, target).flatMap(({ parents, name }) => (needsParents ? [...parents, name] : name))
  return {
    tests: titles.length > 0 ? command(words([file], titlePattern(titles))) : undefined,
    // Node runs a file whose name starts with a dash only by itself.
    file: file.startsWith('./-') ? command(words([file])) : joinable([file], (...all) => command(words(all))),
    suite: (setup.isUsual ? packageScripts.commandFor(files, folder) : undefined) ?? command(suite),
  }
}
