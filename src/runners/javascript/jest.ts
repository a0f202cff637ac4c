import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, regexMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { relativePath } from '../project-files.js'
import type { Call, Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import {
  argumentsOf,
  JAVASCRIPT,
  NODE_VALUED,
  type Setup,
  settingsFileOf,
  setupsFor,
  suggestJavaScript,
} from './project.js'
import { matchesGlobs, Setting, settingsIn } from './settings.js'
import { titleFilter } from './titles.js'

const VALUED = `-t --testNamePattern --test-name-pattern -c --config --rootDir --testPathPattern --testPathPatterns --env -w
  --testEnvironment --maxWorkers --reporters --selectProjects --projects --shard --testTimeout --outputFile --testMatch
  --testPathIgnorePatterns --coverageDirectory --collectCoverageFrom`

export const jest: Runner = {
  id: 'jest',
  programs: ['jest'],
  ...JAVASCRIPT,
  log: {
    tests: [/^● (?!Test suite failed|Console$|Validation |Deprecation )(?:.* › )?(?<name>.+)$/],
    testFile: /^FAIL {1,3}(.+\.[cm]?[jt]sx?)(?:$|:\d| \()/,
    hasTitles: true,
    output: { opens: /^PASS +(\S.*)/, closes: /^FAIL +(\S.*\.[cm]?[jt]sx?)\b|^Test Suites:/ },
    traceStart: /^●/,
    messages: [/^expect\(.+/],
  },

  read(call) {
    const args = isPreset(call) ? call.args.slice(1) : argumentsOf(call, 'jest')
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const scope = new Scope(call, JAVASCRIPT.sources)
    const { folder } = enter(call, options.last('--rootDir'))
    for (const operand of [
      ...options.operands,
      ...options.passedOn,
      ...options.values('--testPathPattern', '--testPathPatterns'),
    ]) {
      if (!operand.includes('*') && scope.add(operand)) continue
      const fits = regexMatcher(operand, true)
      const matches = (path: string): boolean => isUnder(path, folder) && fits(`/${path}`)
      if (/^[\w./-]+$/.test(operand) && JAVASCRIPT.sources.test(operand) && !call.files.paths.some(matches))
        scope.addMissing(operand)
      else scope.addMatching(matches)
    }
    if (options.has('--findRelatedTests')) scope.addMatching((path) => isUnder(path, folder))
    const pattern = options.last('-t', '--testNamePattern', '--test-name-pattern') ?? ''
    const isNamed = titleFilter(pattern, true)
    const selection = scope.selection(literalsOfRegex(pattern), (_, test) => isNamed(test))
    return { ...selection, keptOptions: options.keep('-c --config --rootDir --env --testEnvironment') }
  },

  suggest(target, project) {
    const setup = setupsFor(jest, target.path, project).find((each) => includes(project.files, each, target.path))
    if (!setup) return undefined
    const { call, folder } = setup
    const start =
      call && isPreset(call)
        ? [...packageProgram(project.files, folder, call.program), 'test', '--watchAll=false']
        : call?.program === 'node'
          ? ['node', ...call.args.slice(0, leadingOptionCount(call.args, NODE_VALUED) + 1)]
          : packageProgram(project.files, folder, 'jest')
    // Without this option a path is a regular expression, and `[id].test.js` would match nothing.
    return suggestJavaScript(target, project, setup, {
      start,
      words: (paths, titles) => ['--runTestsByPath', ...paths, ...(titles ? ['-t', titles] : [])],
    })
  },
}

/** Tools that start jest with settings of their own. */
const isPreset = ({ program, args }: Call): boolean =>
  /^(?:react-scripts|craco|react-app-rewired)$/.test(program) && args[0] === 'test'

/** Whether the literal values in a setup's settings let it see a file. */
function includes(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const named = new Arguments(options, VALUED).last('-c', '--config')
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
