import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, regexLiteral, regexMatcher } from '../../base/patterns.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope } from '../command-line/scope.js'
import { joinable, pathArgument, spansLine } from '../project-files.js'
import type { Invocation, Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import { argumentsOf, homeOf, importedRunner, JAVASCRIPT, settingsFilesAbove } from './project.js'
import { matchesExpression, matchesGlobs, type Setting, settingsIn } from './settings.js'
import { titledTests, titleFilter, titlePattern } from './titles.js'

const VALUED = `-g --grep --grep-invert -c --config --project --reporter -j --workers --retries --repeat-each --shard --timeout
  --output --trace --max-failures --browser --global-timeout --tsconfig`

export const playwright: Runner = {
  id: 'playwright',
  programs: ['playwright'],
  ...JAVASCRIPT,
  log: {
    tests: [
      /^(?:\d+\)|✘ +\d+) (?:\[[^\]]*\] › )?(?<file>[^›]+):\d+:\d+ › (?:.* › )?(?<name>.+?)(?: \(retry #\d+\))?(?: \([\d.]+m?s?\)| ─+)?$/,
    ],
    // Where a test starts, be it one that passed.
    isNoFault: (line) => /:\d+:\d+ › /.test(line),
  },

  read(call) {
    const options = new Arguments(argumentsOf(call, 'playwright') ?? [], VALUED)
    const [verb, ...operands] = options.operands
    if (verb !== 'test') return undefined
    const scope = new Scope(call, JAVASCRIPT.sources)
    for (const operand of operands) {
      const [, filter = operand, line] = /^(.*?):(\d{1,9})(?::\d+)?$/.exec(operand) ?? []
      if (!/[*\\]/.test(filter) && scope.add(filter, (_, test) => spansLine(test, line))) continue
      const fits = regexMatcher(filter, true)
      scope.addMatching((path) => isUnder(path, call.folder) && fits(`/${path}`))
    }
    const { pattern } = regexLiteral(options.last('-g', '--grep') ?? '')
    const [isNamed, isLeftOut] = [titleFilter(pattern, true), titleFilter(options.last('--grep-invert') ?? '^$', true)]
    return {
      ...scope.selection(literalsOfRegex(pattern), (_, test) => isNamed(test) && !isLeftOut(test)),
      keptOptions: options.keep('--project --browser'),
    }
  },

  suggest(target, { files, failed, kept }) {
    const { path } = target
    const imported = importedRunner(files, path)
    // Most projects extend `test` with fixtures, and import it from a file of their own.
    const hasOwnFixtures = imported === undefined && /import \{[^{}]{0,200}\btest\b/.test(textIn(files, path))
    if (imported !== 'playwright' && !hasOwnFixtures) return undefined
    const all = settingsFilesAbove(files, path, 'playwright')
    const settings = all.find((each) => includes(files, each, path, hasOwnFixtures))
    if (settings === undefined && (all.length > 0 || hasOwnFixtures)) return undefined
    const { folder, options } = homeOf(files, path, settings, '--config')
    const start = [...packageProgram(files, folder, 'playwright'), 'test', ...options]
    const command = (...words: string[]): Invocation => ({
      folder,
      words: [...start, ...(failed?.selection.paths.includes(path) ? kept : []), ...words],
    })
    // A path is a regular expression.
    const file = pathArgument(folder, path).replace(/[\\^$*+?()[\]{}|]/g, '\\$&')
    const titles = titledTests(files, target).map(({ name }) => name)
    return {
      // A test's tags follow its title.
      tests: titles.length > 0 ? command(file, '-g', titlePattern(titles, '( @|$)')) : undefined,
      file: joinable([file], command),
      suite: command(),
    }
  },
}

/** Whether the literal values of a settings file let it see a file. One that `mustName` it does not do so by default. */
function includes(files: FileSource, file: string, path: string, mustName: boolean): boolean {
  const settings = settingsIn(files, file)
  const fits = (pattern: string): boolean =>
    pattern.startsWith('/') ? matchesExpression(pattern, path) : matchesGlobs([`**/${pattern}`], path)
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
