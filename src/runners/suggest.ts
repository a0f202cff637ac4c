import { unique } from '../base/collections.js'
import { fileNameOf, foldersAbove } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { SCRIPT_TOOLS } from './command-line/calls.js'
import { isAssignment, quoteWords } from './command-line/shell.js'
import type { FailingCommand } from './failing-command.js'
import { RUNNERS } from './index.js'
import { pathArgument } from './project-files.js'
import type { Invocation, Project, Runner, Suggestions, TestTarget } from './runner.js'

export type { TestTarget }

export interface SuggestedCommand {
  command: string
  /** The test files that it runs, where known. */
  paths: string[]
}

export interface SuggestionContext {
  files: FileSource
  /** Shell text to put before a program, such as `{"cargo": "rch exec --"}`. */
  wrappers: Record<string, string>
  failing?: FailingCommand | undefined
  sourcePaths: string[]
}

const MOST_COMMANDS = 5
/** A command cannot be cut and still run, so a longer failing one is not repeated. */
const LONGEST_ECHOED_COMMAND = 2000
/** Each target and source path costs a few file reads, and later ones would not fit anyway. */
const MOST_PATHS = 12

/** The commands that check a piece of work, narrowest first, each for sh at the root. `targets` are best first. */
export function suggestCommands(targets: TestTarget[], context: SuggestionContext): SuggestedCommand[] {
  const plans = targets.slice(0, MOST_PATHS).map((target) => ({ path: target.path, ...planFor(target, context) }))
  const at = (level: keyof Suggestions): SuggestedCommand[] =>
    plans.flatMap(({ path, runner, suggestions }) => write(suggestions?.[level], runner, [path], context))
  const first = plans.find(({ suggestions }) => suggestions?.tests ?? suggestions?.file)
  const named = first ? write(first.suggestions?.tests, first.runner, [first.path], context) : []
  const narrow = merge([...failingItself(context.failing), ...named, ...at('file')])

  const unplanned = plans.filter(({ suggestions }) => !suggestions).map(({ path }) => path)
  const lacksTests = unplanned.length > 0 || plans.length === 0
  const sources = lacksTests ? [...context.sourcePaths, ...unplanned] : []
  if (plans.length === 0 && sources.length === 0) sources.push('')
  const general = sources.slice(0, MOST_PATHS).flatMap((path) => generalCommand(path, context))
  const wide = merge([...at('suite'), ...general])

  // One place is held for a wide command, which catches what the chosen tests miss.
  return merge([...narrow.slice(0, MOST_COMMANDS - 1), ...wide, ...narrow]).slice(0, MOST_COMMANDS)
}

function failingItself(failing: FailingCommand | undefined): SuggestedCommand[] {
  if (failing?.runner === undefined) return []
  const command = failing.text.trim().replace(/^\$ /, '')
  return command.length > LONGEST_ECHOED_COMMAND || /[\r\n]/.test(command) ? [] : [{ command, paths: failing.paths }]
}

function projectFor(runner: Runner, { files, failing }: SuggestionContext): Project {
  const failed = failing?.runs.find((run) => run.runner === runner.id)
  return { files, failed, kept: failed?.selection.keptOptions ?? [] }
}

/** The runners for a file. The one that the user ran is asked first. */
function runnersFor(path: string, { failing }: SuggestionContext): Runner[] {
  const able = RUNNERS.filter((runner) => runner.sources.test(path))
  return unique([...able.filter((runner) => runner.id === failing?.runner), ...able])
}

function planFor(target: TestTarget, context: SuggestionContext): { runner?: Runner; suggestions?: Suggestions } {
  for (const runner of runnersFor(target.path, context)) {
    const suggestions = runner.suggest(target, projectFor(runner, context))
    if (suggestions) return { runner, suggestions }
  }
  return {}
}

function generalCommand(path: string, context: SuggestionContext): SuggestedCommand[] {
  for (const runner of runnersFor(path, context)) {
    const invocation = runner.general?.(path, projectFor(runner, context))
    if (invocation) return write(invocation, runner, [], context)
  }
  for (const folder of foldersAbove(path)) {
    const invocation = SCRIPT_TOOLS.map((tool) => tool.testCommand(context.files, folder)).find(Boolean)
    if (invocation) return write(invocation, undefined, [], context)
  }
  // The path has no test command of its own kind, so the project's main one will have to do.
  for (const runner of RUNNERS) {
    const invocation = runner.general?.('', projectFor(runner, context))
    if (invocation) return write(invocation, runner, [], context)
  }
  return []
}

function write(
  invocation: Invocation | undefined,
  runner: Runner | undefined,
  paths: string[],
  { failing, wrappers }: SuggestionContext,
): SuggestedCommand[] {
  if (!invocation) return []
  const { folder, environment = [], launcher = [], before = [], words } = invocation
  const programs = [
    ...(runner ? [runner.id, ...runner.programs] : []),
    fileNameOf(words[0] ?? ''),
    ...launcher.slice(0, 1),
  ]
  const failed =
    failing?.runs.find((run) => run.runner === runner?.id)?.call ??
    failing?.calls.find((call) => programs.includes(call.program))
  const kept = failed?.wrapper ?? []
  const setting = programs.map((program) => (Object.hasOwn(wrappers, program) ? wrappers[program] : '')).find(Boolean)
  const configured = setting && !` ${kept.join(' ')} `.includes(` ${setting.trim()} `) ? setting.trim() : ''

  const isSet = (word: string): boolean => kept.some((other) => other.startsWith(word.slice(0, word.indexOf('=') + 1)))
  const assignments = environment.filter((word) => !isSet(word))
  const prefix = [...assignments, ...kept, ...(failed?.launched ? [] : launcher)]
  // Only the shell reads assignments, so behind another program they need `env`.
  if (configured && isAssignment(prefix[0] ?? '')) prefix.unshift('env')
  const line = [...before, words]
    .map((step) => `${configured} ${quoteWords([...prefix, ...step])}`.trimStart())
    .join(' && ')
  const command = folder === '' ? line : `(cd ${quoteWords([pathArgument('', folder)])} && ${line})`
  // A control character could not be printed as it is, and the command would then name another file.
  return /\p{Cc}/u.test(command) ? [] : [{ command, paths }]
}

function merge(commands: SuggestedCommand[]): SuggestedCommand[] {
  const merged = new Map<string, string[]>()
  for (const { command, paths } of commands) merged.set(command, unique([...(merged.get(command) ?? []), ...paths]))
  return [...merged].map(([command, paths]) => ({ command, paths }))
}
