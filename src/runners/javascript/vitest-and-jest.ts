import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath, relativePath } from '../../base/paths.js'
import { pathGlobMatcher, regexMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import { NODE_VALUED, packageArguments } from '../command-line/calls.js'
import { folderAfter } from '../command-line/test-run.js'
import type { Call, Runner } from '../runner.js'
import { packageProgram } from '../scripts.js'
import { addPathFilters, packageRunner, type Setup, setupsFor, suggestJavaScript } from './project.js'
import { matchesGlobs, Setting, settingsFileOf, settingsIn, viteSettingsIn } from './settings.js'

export const vitest: Runner = {
  ...packageRunner('vitest'),
  valued: `-c --config -r --root --dir --project --reporter --outputFile --environment --pool --mode --shard --exclude
    --retry --bail --maxWorkers --testTimeout --workspace`,
  kept: '-c --config -r --root --dir --environment --globals --mode --workspace',
  filter: { only: '-t --testNamePattern', split: (literal) => literal.split(' > ') },
  select(run, options) {
    run.folder = folderAfter(run, options.last('--dir') ?? options.last('-r --root'))
    const [verb = '', ...rest] = options.operands
    addPathFilters(run, /^(?:run|watch|dev|related|bench)$/.test(verb) ? rest : options.operands, 'part')
    if (verb === 'related') run.add('.')
  },
  log: () => ({
    tests: [/^FAIL {1,3}(?:\|[^|]+\| {1,3})?(?<file>[^>]+\.[cm]?[jt]sx?) > (?:.* > )?(?<name>.+)$/],
    output: {
      opens: /^std(?:out|err) \| (.+)/,
      closes: /^FAIL {1,3}(?:\|[^|]+\| {1,3}|\S+ {2})?(.+)|^(?:⎯{3}|Test Files )/,
    },
    folder: /^RUN +v[\d.]+ ([^,']+)/,
  }),
  suggest(target) {
    const { files, path } = target
    const setups = setupsFor(target)
    const folder = setups[0]?.folder
    if (folder === undefined) return undefined
    const names = files.inFolder(folder).map(fileNameOf)
    const configs = names.filter((name) => /^vitest\..*config\..*[jt]s$/.test(name))
    const others = configs.map((name) => ({ folder, options: [`--config=${name}`] }))
    const setup = [...setups, ...others].find((candidate) => vitestSees(files, candidate, path))
    if (!setup) return undefined
    const start = [...packageProgram(files, setup.folder, 'vitest'), 'run']
    return suggestJavaScript(target, setup, { start, option: '-t' })
  },
}

/** Whether the literal values in a setup's settings let it see a file. */
function vitestSees(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const given = new Arguments(options, vitest.valued)
  const named = given.last('-c --config --workspace')
  const file = named ? joinPath(folder, named) : ownSettings(files, folder)
  const settings = settingsIn(files, file, given.last('--mode') ?? 'test')
  if (/^[ \t]*if \(import\.meta\.vitest\b/m.test(files.textIn(path))) return true
  const root = given.last('--dir -r --root')
  if (root !== undefined) return vitestProjectSees(settings, joinPath(folder, root), path, '.')
  const test = settings.get('test')
  const projects = fileNameOf(file).includes('workspace') ? settings : (test?.get('projects') ?? test?.get('workspace'))
  if (!projects) return vitestProjectSees(settings, folder, path)
  const inline = projects.objects.filter((project) => project.get('test'))
  // Projects that are computed could hold anything.
  if (projects.words.includes('...') || inline.length + projects.strings.length === 0) return true
  const matchers = projects.strings.map((glob) => pathGlobMatcher(joinPath(folder, glob)))
  const isListed = (entry: string): boolean => matchers.some((matches) => matches(entry))
  const members = [
    ...foldersAbove(path).flatMap((home) => (isListed(home) ? [{ home, own: ownSettings(files, home) }] : [])),
    ...files.paths.flatMap((own) => (own.includes('config') && isListed(own) ? [{ home: folderOf(own), own }] : [])),
  ]
  const inherited = (project: Setting): Setting | undefined =>
    project.get('extends')?.words[0] === 'true' ? test : undefined
  if (inline.some((project) => vitestProjectSees(project, folder, path, undefined, inherited(project)))) return true
  return members.some(({ home, own }) => vitestProjectSees(settingsIn(files, own), home, path))
}

const ownSettings = (files: FileSource, folder: string): string =>
  settingsFileOf(files, folder, 'vitest') ?? files.first(viteSettingsIn(folder)) ?? ''

function vitestProjectSees(project: Setting, folder: string, path: string, root?: string, parent?: Setting): boolean {
  const test = project.get('test') ?? new Setting()
  const [own = ''] = test.literal('dir') ?? test.literal('root') ?? project.literal('root') ?? []
  const home = joinPath(folder, root ?? own)
  const lists = (key: string): Setting[] => [test, parent].flatMap((each) => each?.get(key) ?? [])
  const globsOf = (key: string): string[] => lists(key).flatMap(({ strings }) => strings)
  const matches = (key: string): boolean => matchesGlobs(globsOf(key), relativePath(home, path))
  if (!isUnder(path, home) || matches('exclude')) return false
  if (lists('include').length > 0) return matches('include') || lists('include').some(({ words }) => words.length > 0)
  return project.isOpen || test.isOpen || /\.(?:test|spec)\.\w+$/.test(path)
}

export const jest: Runner = {
  ...packageRunner('jest'),
  starts: (call) => (isPreset(call) ? call.args.slice(1) : packageArguments(call, 'jest')),
  valued: `-c --config --rootDir --testPathPattern --testPathPatterns --env -w --testEnvironment --maxWorkers
    --reporters --selectProjects --projects --shard --testTimeout --outputFile --testMatch --testPathIgnorePatterns
    --coverageDirectory --collectCoverageFrom`,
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
    const setup = setupsFor(target).find((each) => jestSees(target.files, each, target.path))
    // Without this option a path is a regular expression, and `[id].test.js` would match nothing.
    const wordsFor = (paths: string[], filter: string[]): string[] =>
      paths.length > 0 ? ['--runTestsByPath', ...paths, ...filter] : []
    return setup && suggestJavaScript(target, setup, { start: startOf(target.files, setup), option: '-t', wordsFor })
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
function jestSees(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const named = new Arguments(options, jest.valued).last('-c --config')
  const file = named ? joinPath(folder, named) : settingsFileOf(files, folder, 'jest')
  const settings = file ? settingsIn(files, file) : settingsIn(files, joinPath(folder, 'package.json')).get('jest')
  const projects = settings?.get('projects')
  if (projects && projects.strings.length + projects.words.length > 0) return true
  const home = file ? folderOf(file) : folder
  return (projects?.objects ?? [settings ?? new Setting()]).some((project) => jestProjectSees(project, home, path))
}

function jestProjectSees(project: Setting, folder: string, path: string): boolean {
  const fromRoot = (text: string): string => text.replace(/^<rootDir>\/?/, '')
  const root = joinPath(folder, fromRoot(project.literal('rootDir')?.[0] ?? ''))
  const local = relativePath(root, path)
  const fits = (pattern: string): boolean =>
    pattern.startsWith('<rootDir>') ? regexMatcher(`^${fromRoot(pattern)}`)(local) : regexMatcher(pattern)(`/${path}`)
  const ignoring = ['testPathIgnorePatterns', 'modulePathIgnorePatterns']
  const ignored = ignoring.flatMap((key) => project.get(key)?.strings ?? [])
  const isInRoots = project.literal('roots')?.some((each) => isUnder(path, joinPath(root, fromRoot(each)))) ?? true
  const globs = project.literal('testMatch')?.map(fromRoot)
  const isNamed = globs
    ? matchesGlobs(globs, local) || matchesGlobs(globs, path)
    : project.literal('testRegex')?.some(fits)
  return isInRoots && !ignored.some(fits) && (isNamed ?? true)
}
