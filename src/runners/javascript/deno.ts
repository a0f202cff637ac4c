import { folderOf } from '../../base/paths.js'
import { literalsOfRegex, regexMatcher } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import { filesAbove, jsonIn, nearestFolderWith, stringsOf, tableOf } from '../../languages/imports/files.js'
import { Arguments } from '../command-line/arguments.js'
import { callsOf } from '../command-line/calls.js'
import { Scope } from '../command-line/scope.js'
import { hasFileUnder, joinable, pathArgument, relativePath } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import { DENO_SETTINGS, denoTasks } from '../scripts/deno-tasks.js'
import { importedRunner, JAVASCRIPT } from './project.js'
import { matchesGlobs } from './settings.js'
import { titledTests, titlePattern } from './titles.js'

const VALUED = '--filter -c --config --import-map --reporter --junit-path --seed --cert --location --ext --preload'
/** Without the permissions that the project grants, a test fails for the wrong reason. */
const KEPT = /^(?:-[ARWNES]+|-P)(?:=|$)|^--(?:allow-|deny-|unstable|no-check|env-file|permission-set)/

export const deno: Runner = {
  id: 'deno',
  programs: ['deno'],
  ...JAVASCRIPT,
  log: {
    tests: [/^(?<name>.+) \.\.\. FAILED (?:\(due to [\w ]+\) )?\(\w+\)$/],
    testFile: /^running \d+ tests? from (.+)/,
    // Where a test that failed starts.
    isNoFault: (line) => / => \S+:\d+:\d+$/.test(line),
    traceStart: /^error: /,
    messages: [/^TS\d+ \[ERROR\]: .+/],
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const [verb, ...operands] = options.operands
    if (call.program !== 'deno' || verb !== 'test') return undefined
    const scope = new Scope(call, JAVASCRIPT.sources).addPaths(operands)
    const filter = options.last('--filter') ?? ''
    const pattern = /^\/(.*)\/$/s.exec(filter)?.[1] ?? escapeRegExp(filter)
    const matches = regexMatcher(pattern)
    return {
      ...scope.selection(literalsOfRegex(pattern), (_, { parents, name }) => matches(parents[0] ?? name)),
      keptOptions: [
        ...call.args.filter((word) => KEPT.test(word)),
        ...options.keep('-c --config --import-map --preload'),
      ],
    }
  },

  suggest(target, project) {
    const { files } = project
    const [settings = ''] = filesAbove(files, target.path, ...DENO_SETTINGS)
    const folder = folderOf(settings)
    const { exclude, test } = jsonIn(files, settings)
    const excluded = [...stringsOf(exclude), ...stringsOf(tableOf(test).exclude)]
    if (importedRunner(files, target.path) !== 'deno' || matchesGlobs(excluded, relativePath(folder, target.path)))
      return undefined
    const file = pathArgument(folder, target.path)
    // The filter sees only the outermost name, since everything inside it is a step.
    const titles = titledTests(files, target).map(({ parents, name }) => parents[0] ?? name)
    // Its expressions are Rust's, which have no `[^]`.
    const filter = `/${titlePattern(titles).replaceAll('[^]', '(?s:.)')}/`
    return {
      tests: titles.length > 0 ? denoCommand(project, folder, [file, '--filter', filter]) : undefined,
      file: joinable([file], (...all) => denoCommand(project, folder, all)),
      suite: suiteCommand(project, folder),
    }
  },

  general(path, project) {
    const folder = nearestFolderWith(project.files, path, ...DENO_SETTINGS)
    const isOnlyDeno = folder !== undefined && nearestFolderWith(project.files, path, 'package.json') === undefined
    return isOnlyDeno ? suiteCommand(project, folder) : undefined
  },
}

function suiteCommand(project: Project, folder: string): Invocation | undefined {
  const hasTests = hasFileUnder(project.files, folder, /(?:^|[/._])test\.[cm]?[jt]sx?$|__tests__\//)
  return denoTasks.commandFor(project.files, folder) ?? (hasTests ? denoCommand(project, folder, []) : undefined)
}

function denoCommand({ files, failed, kept }: Project, folder: string, words: string[]): Invocation {
  const task = callsOf('deno task test', { files, root: '', folder }).find((call) => deno.read(call))
  const options = failed ? kept : ((task && deno.read(task)?.keptOptions) ?? [])
  return { folder, environment: task?.environment, words: ['deno', 'test', ...options, ...words] }
}
