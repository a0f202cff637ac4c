import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { regexMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import { folderAfter } from '../command-line/test-run.js'
import { relativePath } from '../project-files.js'
import type { Call, Runner } from '../runner.js'
import { packageProgram } from '../scripts/package-scripts.js'
import {
  addPathFilters,
  JAVASCRIPT,
  NODE_VALUED,
  packageArguments,
  pathsAnd,
  type Setup,
  settingsFileOf,
  setupsFor,
  suggestJavaScript,
} from './project.js'
import { matchesGlobs, Setting, settingsIn } from './settings.js'

export const jest: Runner = {
  ...JAVASCRIPT,
  id: 'jest',
  starts: (call) => (isPreset(call) ? call.args.slice(1) : packageArguments(call, 'jest')),
  valued: `-t --testNamePattern --test-name-pattern -c --config --rootDir --testPathPattern --testPathPatterns --env
    -w --testEnvironment --maxWorkers --reporters --selectProjects --projects --shard --testTimeout --outputFile
    --testMatch --testPathIgnorePatterns --coverageDirectory --collectCoverageFrom`,
  kept: '-c --config --rootDir --env --testEnvironment',
  filter: { only: '-t --testNamePattern --test-name-pattern', asRegex: (pattern) => `(?i)${pattern}` },
  select(run, options) {
    const folder = folderAfter(run, options.last('--rootDir'))
    const patterns = options.values('--testPathPattern --testPathPatterns')
    addPathFilters(run, [...options.operands, ...options.passedOn, ...patterns], 'regex', folder)
    if (options.has('--findRelatedTests')) run.addMatching((path) => isUnder(path, folder))
  },
  log: () => ({
    tests: [/^● (?!Test suite failed|Console$|Validation |Deprecation )(?:.* › )?(?<name>.+)$/],
    heading: /^FAIL {1,3}(?<file>.+\.[cm]?[jt]sx?)(?:$|:\d| \()/,
    hasTitles: true,
    output: { opens: /^PASS +(\S.*)/, closes: /^FAIL +(\S.*\.[cm]?[jt]sx?)\b|^Test Suites:/ },
    traceStart: /^●/,
    messages: [/^expect\(.+/],
  }),
  suggest(target) {
    const setup = setupsFor(target).find((each) => includes(target.files, each, target.path))
    // Without this option a path is a regular expression, and `[id].test.js` would match nothing.
    const wordsFor = (paths: string[], pattern?: string): string[] =>
      paths.length > 0 ? ['--runTestsByPath', ...pathsAnd('-t', paths, pattern)] : []
    return setup && suggestJavaScript(target, setup, startOf(target.files, setup), wordsFor)
  },
}

function startOf(files: FileSource, { folder, call }: Setup): string[] {
  if (call && isPreset(call)) return [...packageProgram(files, folder, call.program), 'test', '--watchAll=false']
  if (call?.program === 'node') return ['node', ...call.args.slice(0, leadingOptionCount(call.args, NODE_VALUED) + 1)]
  return packageProgram(files, folder, 'jest')
}

/** Tools that start jest with settings of their own. */
const isPreset = ({ program, args }: Call): boolean =>
  /^(?:react-scripts|craco|react-app-rewired)$/.test(program) && args[0] === 'test'

/** Whether the literal values in a setup's settings let it see a file. */
function includes(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const named = new Arguments(options, jest.valued).last('-c --config')
  const file = named ? joinPath(folder, named) : settingsFileOf(files, folder, 'jest')
  const settings = file ? settingsIn(files, file) : settingsIn(files, joinPath(folder, 'package.json')).get('jest')
  const projects = settings?.get('projects')
  if (projects && projects.strings.length + projects.words.length > 0) return true
  const home = file ? folderOf(file) : folder
  return (projects?.objects ?? [settings ?? new Setting()]).some((project) => projectSees(project, home, path))
}

function projectSees(project: Setting, folder: string, path: string): boolean {
  const fromRoot = (text: string): string => text.replace(/^<rootDir>\/?/, '')
  const root = joinPath(folder, fromRoot(project.literal('rootDir')?.[0] ?? ''))
  const local = relativePath(root, path)
  const fits = (pattern: string): boolean =>
    pattern.startsWith('<rootDir>') ? regexMatcher(`^${fromRoot(pattern)}`)(local) : regexMatcher(pattern)(`/${path}`)
  const ignored = ['testPathIgnorePatterns', 'modulePathIgnorePatterns'].flatMap(
    (key) => project.get(key)?.strings ?? [],
  )
  const isInRoots = project.literal('roots')?.some((each) => isUnder(path, joinPath(root, fromRoot(each)))) ?? true
  const globs = project.literal('testMatch')?.map(fromRoot)
  const isNamed = globs
    ? matchesGlobs(globs, local) || matchesGlobs(globs, path)
    : project.literal('testRegex')?.some(fits)
  return isInRoots && !ignored.some(fits) && (isNamed ?? true)
}
