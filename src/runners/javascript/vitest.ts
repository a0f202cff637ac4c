import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, pathGlobMatcher } from '../../base/patterns.js'
import { firstFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { relativePath, spansLine } from '../project-files.js'
import type { Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import { argumentsOf, JAVASCRIPT, type Setup, settingsFileOf, setupsFor, suggestJavaScript } from './project.js'
import { matchesGlobs, Setting, settingsIn } from './settings.js'
import { titleFilter } from './titles.js'

const VALUED = `-t --testNamePattern -c --config -r --root --dir --project --reporter --outputFile --environment --pool --mode
  --shard --exclude --retry --bail --maxWorkers --testTimeout --workspace`

export const vitest: Runner = {
  id: 'vitest',
  programs: ['vitest'],
  ...JAVASCRIPT,
  log: {
    tests: [/^FAIL {1,3}(?:\|[^|]+\| {1,3})?(?<file>[^>]+\.[cm]?[jt]sx?) > (?:.* > )?(?<name>.+)$/],
    output: {
      opens: /^std(?:out|err) \| (.+)/,
      closes: /^FAIL {1,3}(?:\|[^|]+\| {1,3}|\S+ {2})?(.+)|^(?:⎯{3}|Test Files )/,
    },
    folder: /^RUN +v[\d.]+ ([^,']+)/,
  },

  read(call) {
    const args = argumentsOf(call, 'vitest')
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const place = enter(call, options.last('--dir') ?? options.last('-r', '--root'))
    const scope = new Scope(place, JAVASCRIPT.sources)
    const [verb = '', ...rest] = options.operands
    for (const operand of /^(?:run|watch|dev|related|bench)$/.test(verb) ? rest : options.operands) {
      const [, filter = operand, line] = /^(.*):(\d{1,9})$/.exec(operand) ?? []
      if (scope.add(filter, (_, test) => spansLine(test, line))) continue
      // Any part of a path is a filter.
      const matches = (path: string): boolean =>
        isUnder(path, place.folder) && path.toLowerCase().includes(filter.toLowerCase())
      if (call.files.paths.some(matches) || !JAVASCRIPT.sources.test(filter)) scope.addMatching(matches)
      else scope.addMissing(filter)
    }
    if (verb === 'related') scope.addMatching((path) => isUnder(path, place.folder))
    const pattern = options.last('-t', '--testNamePattern') ?? ''
    const isNamed = titleFilter(pattern)
    const selection = scope.selection(
      literalsOfRegex(pattern).flatMap((literal) => literal.split(' > ')),
      (_, test) => isNamed(test),
    )
    return {
      ...selection,
      keptOptions: options.keep('-c --config -r --root --dir --environment --globals --mode --workspace'),
    }
  },

  suggest(target, project) {
    const { files } = project
    const setups = setupsFor(vitest, target.path, project)
    const [first] = setups
    if (!first) return undefined
    const others = files.paths
      .filter((path) => folderOf(path) === first.folder && /^vitest\..*config\..*[jt]s$/.test(fileNameOf(path)))
      .map((path): Setup => ({ folder: first.folder, environment: [], options: [`--config=${fileNameOf(path)}`] }))
    const setup = [...setups, ...others].find((candidate) => includes(files, candidate, target.path))
    if (!setup) return undefined
    const start = [...packageProgram(files, setup.folder, 'vitest'), 'run']
    return suggestJavaScript(target, project, setup, {
      start,
      words: (paths, titles) => (titles ? [...paths, '-t', titles] : paths),
    })
  },
}

/** Whether the literal values in a setup's settings let it see a file. */
function includes(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const given = new Arguments(options, VALUED)
  const named = given.last('-c', '--config', '--workspace')
  const file = named ? joinPath(folder, named) : ownSettings(files, folder)
  const settings = settingsIn(files, file, given.last('--mode') ?? 'test')
  if (/^[ \t]*if \(import\.meta\.vitest\b/m.test(textIn(files, path))) return true
  const root = given.last('--dir', '-r', '--root')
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
  settingsFileOf(files, folder, 'vitest') ??
  firstFile(
    files,
    ['ts', 'js', 'mts', 'mjs'].map((end) => joinPath(folder, `vite.config.${end}`)),
  ) ??
  ''

function projectSees(project: Setting, folder: string, path: string, root?: string, parent?: Setting): boolean {
  const test = project.get('test') ?? new Setting()
  const home = joinPath(
    folder,
    root ?? (test.literal('dir') ?? test.literal('root') ?? project.literal('root'))?.[0] ?? '',
  )
  const lists = (key: string): Setting[] => [test, parent].flatMap((each) => each?.get(key) ?? [])
  const matches = (key: string): boolean =>
    matchesGlobs(
      lists(key).flatMap(({ strings }) => strings),
      relativePath(home, path),
    )
  if (!isUnder(path, home) || matches('exclude')) return false
  if (lists('include').length > 0) return matches('include') || lists('include').some(({ words }) => words.length > 0)
  return project.isOpen || test.isOpen || /\.(?:test|spec)\.\w+$/.test(path)
}
