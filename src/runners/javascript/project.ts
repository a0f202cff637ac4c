import { unique } from '../../base/collections.js'
import { foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { regexMatcher } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import { perFile } from '../../languages/imports/files.js'
import { importsOf } from '../../languages/imports/resolver.js'
import type { FileSource } from '../../workspace/file-source.js'
import { callsOf, packageArguments } from '../command-line/calls.js'
import { atLines, readRun, type TestRun } from '../command-line/test-run.js'
import { joinable, pathArgument } from '../project-files.js'
import type { Call, Invocation, Suggestions, Target } from '../runner.js'
import { packageIn, packageManagerOf, packageScripts } from '../scripts.js'
import { SKIPPED_TITLE, titlePattern, titlesOf } from '../titles.js'
import { settingsFileOf, viteSettingsIn } from './settings.js'

/** What the JavaScript runners have in common. */
export const JAVASCRIPT = { sources: /\.[cm]?[jt]sx?$/, skipped: SKIPPED_TITLE }

/** The same for a runner that is the program of a package. */
export const packageRunner = (id: string) => ({ ...JAVASCRIPT, id, starts: (call: Call) => packageArguments(call, id) })

/** How a project starts a runner. */
export interface Setup {
  folder: string
  environment?: string[]
  options: string[]
  /** The call in a package script or the failing command that this was learnt from. */
  call?: Call
  /** Whether the package's `test` script runs the file in this way. */
  isUsual?: boolean
}

/** Adds operands that are each a path, perhaps with a line, or else a part of a path or a regular expression. */
export function addPathFilters(run: TestRun, operands: string[], kind: 'part' | 'regex', folder = run.folder): void {
  for (const operand of operands) {
    const [, filter = operand, line] = (run.runner !== 'jest' && /^(.*?):(\d{1,9})(?::\d+)?$/.exec(operand)) || []
    if (!(kind === 'regex' && filter.includes('*')) && run.add(filter, atLines(line ? [line] : []))) continue
    const fits = regexMatcher(kind === 'regex' ? filter : escapeRegExp(filter), true)
    const matches = (path: string): boolean => isUnder(path, folder) && fits(`/${path}`)
    const isFileName = JAVASCRIPT.sources.test(filter) && (kind === 'part' || /^[\w./-]+$/.test(filter))
    if (isFileName && !run.files.under(folder).some(matches)) run.addMissing(filter)
    else run.addMatching(matches)
  }
}

const RUNNER_PACKAGE =
  /^(?:jsr:|npm:)?(vitest|@jest\/globals|node:test|mocha|@playwright\/test|bun:test|@std\/testing|ava|tape?|uvu)(?:$|(?<=testing)[/@])/

/** The runner that a test file imports or whose globals it uses, which may be one that is not known here. */
export const importedRunner = perFile((files, path): string | undefined => {
  const text = files.textIn(path)
  // Only real imports count: a test of a tool may hold another runner's tests as strings.
  const name = importsOf(path, text).flatMap(({ specifier }) => RUNNER_PACKAGE.exec(specifier)?.[1] ?? [])[0]
  if (name) return name === '@std/testing' ? 'deno' : (/jest|playwright|bun/.exec(name)?.[0] ?? name)
  if (/^[ \t]*Deno\.test\b/m.test(text)) return 'deno'
  const isCypress = /\.cy\.\w+$|(?:^|\/)cypress\//.test(path) || /^[ \t]*cy\.(?:visit|get|mount)\(/m.test(text)
  return isCypress ? 'cypress' : undefined
})

/** The calls of a package's test scripts, those of `test` first. */
const scriptCalls = perFile((files, folder): { script: string; call: Call }[] => {
  const scripts = [...packageIn(files, folder).scripts].filter(([name]) => /test|spec|unit|e2e|jest|mocha/.test(name))
  scripts.sort(([a], [b]) => Number(b === 'test') - Number(a === 'test'))
  const place = { files, root: '', folder }
  return scripts.slice(0, 20).flatMap(([script, line]) => callsOf(line, place).map((call) => ({ script, call })))
})

const RIVALS = ['vitest', 'jest', 'mocha']

/**
 * The ways in which the project may run `path` with `runner`, likeliest first. They come from the nearest folder that
 * sets up any runner, so that a member's jest is not overruled by the root's vitest.
 */
export function setupsFor({ runner, files, path, text, failed }: Target): Setup[] {
  const imported = importedRunner(files, path)
  const holdsTests = /\b(?:it|test|describe|suite)(?:\.\w{1,20}){0,3}[(`]|[a-z]Test\(/.test(text)
  if ((imported !== undefined && imported !== runner.id) || !holdsTests) return []
  const setupOf = ({ call, kept }: TestRun): Setup => {
    // Coverage thresholds would fail any run of a few tests.
    const environment = call.environment.filter((word) => !/^\w*COVERAGE\w*=/.test(word))
    return { folder: call.folder, environment, options: kept, call }
  }
  const ran = failed?.covers(path) && (imported || failed.paths.includes(path)) ? [setupOf(failed)] : []
  const folders = foldersAbove(path)
  for (const folder of folders) {
    const calls = scriptCalls(files, folder)
    const runs = calls.flatMap(({ script, call }) => {
      const run = readRun(call, runner)
      if (!run || !folders.includes(call.folder)) return []
      const covers = run.covers(path)
      const names = covers && !run.covers(joinPath(call.folder, 'any other.test.js'))
      return [{ ...setupOf(run), covers, names, isUsual: covers && script === 'test' }]
    })
    const isForAnother = calls.some(({ call }) => testsByPath(call, path) && !readRun(call, runner))
    if (!imported && isForAnother && !runs.some(({ names }) => names)) return ran
    const hasRival = !imported && RIVALS.some((other) => other !== runner.id && isSetUp(files, folder, other))
    const hasSettings = isConfigured(files, folder, runner.id)
    if (hasSettings || runs.some(({ covers }) => covers || !hasRival)) {
      return unique([
        ...ran.filter((setup) => setup.folder === folder),
        ...runs.filter(({ names }) => names),
        ...runs.filter(({ isUsual }) => isUsual),
        // Another script's settings are for other tests, unless the runner's own leave the file out.
        ...runs.filter(({ covers, options }) => covers && options.length === 0),
        ...(hasSettings ? [{ folder, options: [] }] : []),
        ...runs.filter(({ covers }) => covers),
        ...runs,
        { folder, options: [] },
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
  const folder = declaring ?? (imported && (files.nearestFolderWith(path, 'package.json') ?? ''))
  return folder === undefined ? ran : [...ran, { folder, options: [] }]
}

/** Whether a call of any JavaScript runner names the file, or a folder that holds it. */
const testsByPath = ({ program, args, folder }: Call, path: string): boolean =>
  (RIVALS.includes(program) || (program === 'bun' && args[0] === 'test')) &&
  args.some((word) => joinPath(word) !== '' && isUnder(path, joinPath(folder, word)))

function isConfigured(files: FileSource, folder: string, id: string): boolean {
  if (settingsFileOf(files, folder, id) !== undefined || Object.hasOwn(packageIn(files, folder).fields, id)) return true
  return id === 'vitest' && viteSettingsIn(folder).some((path) => /\btest:/.test(files.textIn(path)))
}

const isSetUp = (files: FileSource, folder: string, id: string): boolean =>
  isConfigured(files, folder, id) || scriptCalls(files, folder).some(({ call }) => packageArguments(call, id))

/** How a runner is told what to run. */
interface Usage {
  start: string[]
  /** The option that takes a pattern for titles. */
  option: string
  /** The words for some files, or for all, and for that option with its pattern. By default, these in that order. */
  wordsFor?(paths: string[], filter: string[]): string[]
}

export function suggestJavaScript(target: Target, setup: Setup, usage: Usage, titles = titlesOf(target)): Suggestions {
  const { folder, environment, options, isUsual } = setup
  const file = pathArgument(folder, target.path)
  const command = (paths: string[], filter: string[] = []): Invocation => {
    const last = usage.wordsFor?.(paths, filter) ?? [...paths, ...filter]
    return { folder, environment, words: [...usage.start, ...options, ...last] }
  }
  return {
    tests: titles.length > 0 ? command([file], [usage.option, titlePattern(titles)]) : undefined,
    // Node runs a file whose name starts with a dash only by itself.
    file: file.startsWith('./-') ? command([file]) : joinable((...all) => command(all), [file]),
    suite: (isUsual && packageScripts.commandFor(target.files, folder)) || command([]),
  }
}
