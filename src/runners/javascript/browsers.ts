import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath, relativePath } from '../../base/paths.js'
import { regexLiteral, regexMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { folderAfter } from '../command-line/test-run.js'
import { commandIn, joinable, pathArgument, picking } from '../project-files.js'
import type { Project, Runner } from '../runner.js'
import { packageProgram } from '../scripts.js'
import { titlePattern, titlesOf } from '../titles.js'
import { addPathFilters, importedRunner, packageRunner, type Setup } from './project.js'
import { matchesGlobs, type Setting, settingsIn } from './settings.js'

// Playwright and Cypress, which run only the files that their settings name.

export const playwright: Runner = {
  ...packageRunner('playwright'),
  runsTests: ({ operands }) => operands[0] === 'test',
  valued: `-c --config --project --reporter -j --workers --retries --repeat-each --shard --timeout --output --trace
    --max-failures --browser --global-timeout --tsconfig`,
  kept: '--project --browser',
  filter: { only: '-g --grep', except: '--grep-invert', asRegex: (text) => `(?i)${regexLiteral(text).pattern}` },
  select: (run, { operands }) => addPathFilters(run, operands.slice(1), 'regex'),
  log: () => ({
    tests: [
      /^(?:\d+\)|✘ +\d+) (?:\[[^\]]*\] › )?(?<file>[^›]+):\d+:\d+ › (?:.* › )?(?<name>.+?)(?: \(retry #\d+\))?(?: \([\d.]+m?s?\)| ─+)?$/,
    ],
    // Where a test starts, be it one that passed.
    isNoFault: (line) => /:\d+:\d+ › /.test(line),
  }),
  suggest(target) {
    const { files, path, text, failed, kept } = target
    const imported = importedRunner(files, path)
    // Most projects extend `test` with fixtures, and import it from a file of their own.
    const hasOwnFixtures = imported === undefined && /import \{[^{}]{0,200}\btest\b/.test(text)
    if (imported !== 'playwright' && !hasOwnFixtures) return undefined
    const all = settingsFilesAbove(target)
    const settings = all.find((each) => includes(files, each, path, hasOwnFixtures))
    if (settings === undefined && (all.length > 0 || hasOwnFixtures)) return undefined
    const { folder, options } = setupOf(target, settings, '--config')
    const start = [...packageProgram(files, folder, 'playwright'), 'test', ...options]
    const command = commandIn(folder, ...start, ...(failed?.paths.includes(path) ? kept : []))
    // A path is a regular expression.
    const file = pathArgument(folder, path).replace(/[\\^$*+?()[\]{}|]/g, '\\$&')
    // A test's tags follow its title.
    const pattern = titlePattern(titlesOf(target), '( @|$)')
    return { ...picking(command, pattern ? [file, '-g', pattern] : [], [file]), suite: command() }
  },
}

/** Whether the literal values of a settings file let it see a file. With `mustName`, its defaults do not count. */
function includes(files: FileSource, file: string, path: string, mustName: boolean): boolean {
  const settings = settingsIn(files, file)
  const fits = (pattern: string): boolean =>
    pattern.startsWith('/')
      ? regexMatcher(regexLiteral(pattern).pattern)(`/${path}`)
      : matchesGlobs([`**/${pattern}`], path)
  const projects = settings.get('projects')
  return [...(projects?.objects ?? []), ...(projects?.words.length === 0 ? [] : [settings])].some((project) => {
    const entry = (key: string): Setting | undefined => project.get(key) ?? settings.get(key)
    const [folder, names] = [entry('testDir'), entry('testMatch')]
    const home = joinPath(folderOf(file), (folder?.words.length === 0 && folder.strings[0]) || '')
    if (!isUnder(path, home) || entry('testIgnore')?.strings.some(fits) || (mustName && !folder && !names)) return false
    return names
      ? names.words.length > 0 || names.strings.some(fits)
      : settings.isOpen || /\.(?:test|spec)\.\w+$/.test(path)
  })
}

/** End-to-end tests come first, as their files are no component tests. */
const DEFAULT_SPECS = { e2e: 'cypress/e2e/**/*.cy.*', component: '**/*.cy.*' }

/** It reports as mocha does, and cannot select a test by name. */
export const cypress: Runner = {
  ...packageRunner('cypress'),
  runsTests: ({ operands }) => operands[0] === 'run',
  valued: `-s --spec -b --browser -c --config -C --config-file -e --env -P --project -r --reporter -o
    --reporter-options -k --key --group -t --tag -p --port --ci-build-id`,
  kept: '-b --browser -e --env -c --config',
  select(run, options) {
    const specs = options.values('-s --spec').flatMap((list) => list.split(/,(?![^{]{0,200}\})/))
    const folder = folderAfter(run, options.last('-P --project'))
    if (specs.length > 0) run.addPaths(specs)
    else run.addMatching((path) => /\.cy\.|(?:^|\/)cypress\//.test(relativePath(folder, path)))
  },
  log: () => ({ frames: [/^at [^:]*\bwebpack:\/\/(?:[^:]*?\/\.)?\/(?<file>[^:]+):(?<line>\d+)/] }),
  suggest(target) {
    const { files, path, kept } = target
    if (importedRunner(files, path) !== 'cypress') return undefined
    const all = settingsFilesAbove(target)
    const settings = all.find((each) => kindOf(files, each, path))
    const { folder, options } = setupOf(target, settings, '--config-file')
    const file = pathArgument(folder, path)
    // Without any settings, only a file in the usual place is known to run.
    if (settings === undefined && (all.length > 0 || !file.startsWith('cypress/e2e/'))) return undefined
    const kind = settings && kindOf(files, settings, path) === 'component' ? ['--component'] : []
    const command = commandIn(folder, ...packageProgram(files, folder, 'cypress'), 'run', ...kind, ...options, ...kept)
    return { file: joinable((...specs) => command('--spec', specs.join(',')), [file]), suite: command() }
  },
}

/** The kind of test that a settings file takes a file for. `--spec` only chooses among those. */
function kindOf(files: FileSource, file: string, path: string): string | undefined {
  const [settings, local] = [settingsIn(files, file), relativePath(folderOf(file), path)]
  return Object.entries(DEFAULT_SPECS).find(([kind, usual]) => {
    const own = settings.get(kind)
    const excluded = own?.get('excludeSpecPattern')?.strings.flatMap((glob) => [glob, `**/${glob}`]) ?? []
    if ((!own && kind === 'component') || matchesGlobs(excluded, local)) return false
    const isComputed = own?.get('specPattern') ? !own.literal('specPattern') : kind === 'e2e' && own?.isOpen
    return isComputed || matchesGlobs(own?.literal('specPattern') ?? [usual], local)
  })?.[0]
}

/** The runner's settings files above a file: the nearest first, and there the usual name first. */
const settingsFilesAbove = ({ runner, files, path }: Project): string[] =>
  foldersAbove(path).flatMap((folder) =>
    files
      .inFolder(folder)
      .filter((each) => fileNameOf(each).startsWith(runner.id) && /\.config\.(?:\w+\.)?[cm]?[jt]s$/.test(each))
      .sort((a, b) => a.length - b.length),
  )

/** Where the runner is started, and the option for a settings file that it would not find by itself. */
function setupOf({ files, path }: Project, settings: string | undefined, option: string): Setup {
  if (settings === undefined) return { folder: files.nearestFolderWith(path, 'package.json') ?? '', options: [] }
  const name = fileNameOf(settings)
  return { folder: folderOf(settings), options: /^[a-z]+\.config\.\w+$/.test(name) ? [] : [`${option}=${name}`] }
}
