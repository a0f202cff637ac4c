import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { pathGlobMatcher } from '../../base/patterns.js'
import { filesIn, firstFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { relativePath } from '../project-files.js'
import type { Runner } from '../runner.js'
import { packageProgram } from '../scripts/package-scripts.js'
import {
  addPathFilters,
  JAVASCRIPT,
  packageArguments,
  pathsAnd,
  type Setup,
  settingsFileOf,
  setupsFor,
  suggestJavaScript,
  viteSettingsIn,
} from './project.js'
import { matchesGlobs, Setting, settingsIn } from './settings.js'

const VALUED = `-t --testNamePattern -c --config -r --root --dir --project --reporter --outputFile --environment --pool --mode
  --shard --exclude --retry --bail --maxWorkers --testTimeout --workspace`

export const vitest: Runner = {
  ...JAVASCRIPT,
  id: 'vitest',
  starts: (call) => packageArguments(call, 'vitest'),
  valued: VALUED,
  kept: '-c --config -r --root --dir --environment --globals --mode --workspace',
  filter: { only: '-t --testNamePattern', separator: ' > ' },
  select(run, options) {
    run.enter(options.last('--dir') ?? options.last('-r --root'))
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
    const configs = filesIn(files, folder, '')
      .map(fileNameOf)
      .filter((name) => /^vitest\..*config\..*[jt]s$/.test(name))
    const others = configs.map((name) => ({ folder, options: [`--config=${name}`] }))
    const setup = [...setups, ...others].find((candidate) => includes(files, candidate, path))
    if (!setup) return undefined
    const start = [...packageProgram(files, setup.folder, 'vitest'), 'run']
    return suggestJavaScript(target, setup, start, (paths, pattern) => pathsAnd('-t', paths, pattern))
  },
}

/** Whether the literal values in a setup's settings let it see a file. */
function includes(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const given = new Arguments(options, VALUED)
  const named = given.last('-c --config --workspace')
  const file = named ? joinPath(folder, named) : ownSettings(files, folder)
  const settings = settingsIn(files, file, given.last('--mode') ?? 'test')
  if (/^[ \t]*if \(import\.meta\.vitest\b/m.test(textIn(files, path))) return true
  const root = given.last('--dir -r --root')
  if (root !== undefined) return projectSees(settings, joinPath(folder, root), path, '.')
  const test = settings.get('test')
  const projects = fileNameOf(file).includes('workspace') ? settings : (test?.get('projects') ?? test?.get('workspace'))
  if (!projects) return projectSees(settings, folder, path)
  const inline = projects.objects.filter((project) => project.get('test'))
  // Projects that are computed could hold anything.
  if (projects.words.includes('...') || inline.length + projects.strings.length === 0) return true
  const isListed = (entry: string): boolean =>
    projects.strings.some((glob) => pathGlobMatcher(joinPath(folder, glob))(entry))
  const members = [
    ...foldersAbove(path).flatMap((home) => (isListed(home) ? [{ home, own: ownSettings(files, home) }] : [])),
    ...files.paths.flatMap((own) => (own.includes('config') && isListed(own) ? [{ home: folderOf(own), own }] : [])),
  ]
  const inherited = (project: Setting): Setting | undefined =>
    project.get('extends')?.words[0] === 'true' ? test : undefined
  return (
    inline.some((project) => projectSees(project, folder, path, undefined, inherited(project))) ||
    members.some(({ home, own }) => projectSees(settingsIn(files, own), home, path))
  )
}

const ownSettings = (files: FileSource, folder: string): string =>
  settingsFileOf(files, folder, 'vitest') ?? firstFile(files, viteSettingsIn(folder)) ?? ''

function projectSees(project: Setting, folder: string, path: string, root?: string, parent?: Setting): boolean {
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
