import { textIn } from '../../languages/imports/files.js'
import { fileNameOf, folderOf, isUnder, joinPath } from '../../paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { literalsOfRegex, pathGlobMatcher } from '../patterns.js'
import { relativePath } from '../project-files.js'
import type { Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import { argumentsOf, JAVASCRIPT_SOURCES, type Setup, settingsFileOf, setupsFor, suggestJavaScript } from './project.js'
import { titleFilter } from './titles.js'

const VALUED = `-t --testNamePattern -c --config -r --root --dir --project --reporter --outputFile --environment --pool --mode
  --shard --exclude --retry --bail --maxWorkers --testTimeout --workspace`

export const vitest: Runner = {
  id: 'vitest',
  programs: ['vitest'],
  sources: JAVASCRIPT_SOURCES,
  log: {
    tests: [/^FAIL {1,3}(?:\|[^|]+\| {1,3})?(?<file>[^>]+\.[cm]?[jt]sx?) > (?:.* > )?(?<name>.+)$/],
    folder: /^RUN +v[\d.]+ ([^,']+)/,
  },

  read(call) {
    const args = argumentsOf(call, 'vitest')
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const place = enter(call, options.last('--dir') ?? options.last('-r', '--root'))
    const scope = new Scope(place, JAVASCRIPT_SOURCES)
    const [verb = '', ...rest] = options.operands
    for (const operand of /^(?:run|watch|dev|related|bench)$/.test(verb) ? rest : options.operands) {
      const [, filter = operand, line] = /^(.*):(\d{1,9})$/.exec(operand) ?? []
      if (scope.add(filter, (_, test) => !line || (test.firstLine <= +line && +line <= test.lastLine))) continue
      // Any part of a path is a filter.
      const matches = (path: string): boolean =>
        isUnder(path, place.folder) && path.toLowerCase().includes(filter.toLowerCase())
      if (call.files.paths.some(matches) || !JAVASCRIPT_SOURCES.test(filter)) scope.addMatching(matches)
      else scope.addMissing(filter)
    }
    if (verb === 'related') scope.addMatching((path) => isUnder(path, place.folder))
    const pattern = options.last('-t', '--testNamePattern') ?? ''
    const isNamed = titleFilter(pattern)
    const selection = scope.selection(literalsOfRegex(pattern), (_, test) => isNamed(test))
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
    const setup = [...setups, ...others].find((candidate) => includes(files, candidate, target.path)) ?? first
    const start = [...packageProgram(files, setup.folder, 'vitest'), 'run']
    return suggestJavaScript(target, project, setup, {
      start,
      words: (file, titles) => (titles ? [file, '-t', titles] : [file]),
    })
  },
}

/** Whether the literal `include` and `exclude` lists of a setup's settings let it see a file. */
function includes(files: FileSource, { folder, options }: Setup, path: string): boolean {
  const given = new Arguments(options, VALUED)
  const named = given.last('-c', '--config')
  const settings = named ? textIn(files, folder, named) : textIn(files, settingsFileOf(files, folder, 'vitest') ?? '')
  const root = joinPath(
    folder,
    given.last('--dir', '-r', '--root') ?? /\b(?:root|dir): ?['"]([^'"\n]{1,200})/.exec(settings)?.[1] ?? '',
  )
  if (!isUnder(path, root)) return false
  // Coverage has lists of the same names.
  const ownSettings = settings.replace(/coverage: ?\{(?:[^{}]|\{[^{}]{0,2000}\}){0,4000}\}/, '')
  const globsOf = (key: string): string[] =>
    [
      ...ownSettings.matchAll(
        new RegExp(String.raw`\b${key}: ?\[((?:[^\]'"]|'[^'\n]{0,200}'|"[^"\n]{0,200}"){0,2000})\]`, 'g'),
      ),
    ].flatMap(([, list = '']) => [...list.matchAll(/['"]([^'"]+)['"]/g)].map(([, glob = '']) => joinPath(glob)))
  const matches = (glob: string): boolean => pathGlobMatcher(glob)(relativePath(root, path))
  const included = globsOf('include')
  return (included.length === 0 || included.some(matches)) && !globsOf('exclude').some(matches)
}
