import { groupBy, unique, uniqueBy } from '../base/collections.js'
import { fileNameOf, foldersAbove } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { SCRIPT_TOOLS } from './command-line/calls.js'
import { inFolder, isAssignment, quoteWords } from './command-line/shell.js'
import type { FailingCommand } from './failing-command.js'
import { RUNNERS } from './index.js'
import { prescriptionFor } from './prescribed.js'
import type { Invocation, Project, Runner, Suggestions, TestTarget } from './runner.js'
import { withoutSkipped } from './skipped.js'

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

interface Plan extends Suggestions {
  path: string
  runner: Runner
  write(invocation: Invocation | undefined): string | undefined
}

type Written = SuggestedCommand & { runner?: Runner | undefined }

/** A runner that has no command among these still gets one. */
const USUAL_COMMANDS = 3
const MOST_COMMANDS = 5
/** More names, or a longer line, make a command hard to read. */
const MOST_NAMED_TESTS = 3
const LONGEST_JOINED_COMMAND = 200
/** A command cannot be cut and still run, so a longer failing one is not repeated. */
const LONGEST_ECHOED_COMMAND = 2000
/** Each target and source path costs a few file reads, and later ones would not fit anyway. */
const MOST_PATHS = 12

/** The commands that check a piece of work, narrowest first, each for sh at the root. `targets` are best first. */
export function suggestCommands(targets: TestTarget[], context: SuggestionContext): SuggestedCommand[] {
  const considered = targets.slice(0, MOST_PATHS)
  const plans = considered.flatMap((target) => planFor(target, context) ?? [])
  const first = plans.filter(({ tests, file }) => tests ?? file).slice(0, 1)
  const named = first.flatMap((plan) => written(plan, plan.tests))
  const [narrowest] = first.flatMap((plan) => written(plan, plan.tests ?? plan.file))
  const files = fileCommands(plans)
  const suites = plans.flatMap((plan) => written(plan, plan.suite))
  // Tests that no narrower command runs, and sources with no known test, fall to a wide one.
  const isRun = (path: string): boolean => files.some(({ paths }) => paths.includes(path))
  const unplanned = considered
    .map(({ path }) => path)
    .filter((path) => !plans.some(({ runner }) => runner.sources.test(path)))
  const sources = files.length + suites.length === 0 ? [...context.sourcePaths, ...unplanned] : unplanned
  if (targets.length + sources.length === 0) sources.push('')
  const rest = [
    ...suites.filter(({ paths }) => !paths.some(isRun)),
    ...sources.slice(0, MOST_PATHS).flatMap((path) => generalCommand(path, context)),
  ]

  // The suite of the best file would run that file's tests over again.
  const isRepeat = ({ command }: Written): boolean => command === suites[0]?.command && command !== files[0]?.command
  const narrow = merge([...named, ...[...files, ...rest].filter((each) => files.length === 0 || !isRepeat(each))])
  const chosen = afterFailure(context.failing, narrowest, [...files, ...rest], suites) ?? [
    ...narrow,
    // Two steps are enough: the tests and their file, or the file and its suite.
    ...(narrow.length === 1 ? suites.slice(0, 1) : []),
  ]
  return merge(unique([...chosen.slice(0, USUAL_COMMANDS), ...uniqueBy(chosen, ({ runner }) => runner)]))
    .slice(0, MOST_COMMANDS)
    .map(({ command, paths }) => ({ command, paths }))
}

/** The failing command itself, and the narrowest that runs more. After a whole suite, a quick one serves better. */
function afterFailure(
  failing: FailingCommand | undefined,
  narrowest: Written | undefined,
  files: Written[],
  suites: Written[],
): Written[] | undefined {
  const command = failing?.text.trim().replace(/^\$ /, '') ?? ''
  if (failing?.runner === undefined || command.length > LONGEST_ECHOED_COMMAND || /[\r\n]/.test(command))
    return undefined
  const isFiltered = failing.nameFilters.length > 0
  const isWhole = !isFiltered && failing.paths.length === 0
  // Go runs a file by the names of its tests, which may be only the one that failed.
  const isSame = (other: Written): boolean => other.command.replace(/'\^(\w+)\$'$/, '$1') === command
  const others = [
    ...(isWhole && narrowest?.paths.some(failing.covers) ? [narrowest] : []),
    ...files.filter(({ paths }) => isFiltered || !paths.every(failing.covers)),
    ...(isWhole ? [] : suites),
  ].filter((other) => other.command !== command && !isSame(other))
  return [{ command, paths: failing.paths }, ...others.slice(0, 1)]
}

/** One command for the files whose own commands would differ only in what they pick. */
function fileCommands(plans: Plan[]): Written[] {
  const shapeOf = ({ file, write }: Plan): string | undefined => write(file?.join?.build('?') ?? file)
  return [...groupBy(plans, shapeOf).values()].flatMap((group) => {
    let joined: Written[] = []
    for (let count = 1; count <= group.length; count++) {
      const [members, plan] = [group.slice(0, count), group[0] as Plan]
      const picks = unique(members.flatMap(({ file }) => file?.join?.picks ?? []))
      const [next] = written(plan, plan.file?.join?.build(...picks) ?? plan.file)
      if (!next || (count > 1 && next.command.length > LONGEST_JOINED_COMMAND)) break
      joined = [{ ...next, paths: members.map(({ path }) => path) }]
    }
    return joined
  })
}

function written({ path, runner, write }: Plan, invocation: Invocation | undefined): Written[] {
  const command = write(invocation)
  return command === undefined ? [] : [{ command, paths: [path], runner }]
}

function projectFor(runner: Runner, path: string, { files, failing }: SuggestionContext): Project {
  const failed = failing?.runs.find((run) => run.runner === runner.id)
  // The way in which the user ran it outranks what the project prescribes.
  const rivals = failed ? [] : RUNNERS.filter(({ programs }) => programs[0] === runner.programs[0])
  const usual = rivals.length > 0 ? prescriptionFor(path, rivals, files) : undefined
  const prescribed = usual?.runner === runner.id ? usual : undefined
  return { files, failed, prescribed, kept: failed?.selection.keptOptions ?? prescribed?.options ?? [] }
}

/** The runners for a file. The one that the user ran is asked first. */
function runnersFor(path: string, { failing }: SuggestionContext): Runner[] {
  const able = RUNNERS.filter((runner) => runner.sources.test(path))
  return unique([...able.filter((runner) => runner.id === failing?.runner), ...able])
}

function planFor(target: TestTarget, context: SuggestionContext): Plan | undefined {
  const { path } = target
  for (const runner of runnersFor(path, context)) {
    const running = withoutSkipped(target, runner.skipped, context.files)
    const tests = running?.slice(0, MOST_NAMED_TESTS) ?? []
    const project = projectFor(runner, path, context)
    const suggestions = runner.suggest({ path, tests }, project)
    if (!suggestions) continue
    return {
      ...(running && {
        suite: 'suite' in suggestions ? undefined : runner.general?.(path, project),
        ...suggestions,
        tests: tests.length > 0 ? suggestions.tests : undefined,
      }),
      path,
      runner,
      write: (invocation) => invocation && commandOf(invocation, context, runner, project),
    }
  }
  return undefined
}

function generalCommand(path: string, context: SuggestionContext): Written[] {
  const byRunner = (runner: Runner, subject: string): Written | undefined => {
    const project = projectFor(runner, subject, context)
    const invocation = runner.general?.(subject, project)
    const command = invocation && commandOf(invocation, context, runner, project)
    return command === undefined ? undefined : { command, paths: [], runner }
  }
  const byScript = (folder: string): Written | undefined => {
    const invocation = SCRIPT_TOOLS.map((tool) => tool.commandFor(context.files, folder)).find(Boolean)
    const command = invocation && commandOf(invocation, context)
    return command === undefined ? undefined : { command, paths: [] }
  }
  const ways = [
    ...runnersFor(path, context).map((runner) => () => byRunner(runner, path)),
    ...foldersAbove(path).map((folder) => () => byScript(folder)),
    // The path has no test command of its own kind, so the project's main one will have to do.
    ...RUNNERS.map((runner) => () => byRunner(runner, '')),
  ]
  for (const way of ways) {
    const found = way()
    if (found) return [found]
  }
  return []
}

function commandOf(
  { folder, environment = [], launcher: usual = [], before = [], words }: Invocation,
  { failing, wrappers }: SuggestionContext,
  runner?: Runner,
  { failed: run, prescribed }: Partial<Project> = {},
): string | undefined {
  const launcher = prescribed?.launcher.length ? prescribed.launcher : usual
  const programs = [
    ...(runner ? [runner.id, ...runner.programs] : []),
    fileNameOf(words[0] ?? ''),
    ...launcher.slice(0, 1),
  ]
  const failed = run?.call ?? failing?.calls.find((call) => programs.includes(call.program))
  const kept = failed?.wrapper ?? []
  const setting = programs.map((program) => (Object.hasOwn(wrappers, program) ? wrappers[program] : '')).find(Boolean)
  const configured = setting && !` ${kept.join(' ')} `.includes(` ${setting.trim()} `) ? setting.trim() : ''

  const nameOf = (word: string): string => word.slice(0, word.indexOf('=') + 1)
  const assignments = uniqueBy([...environment, ...(prescribed?.environment ?? [])], nameOf).filter(
    (word) => !kept.some((other) => other.startsWith(nameOf(word))),
  )
  const prefix = [...assignments, ...kept, ...(failed?.launched ? [] : launcher)]
  // Only the shell reads assignments, so behind another program they need `env`.
  if (configured && isAssignment(prefix[0] ?? '')) prefix.unshift('env')
  const steps = [...before, words].map((step) => `${configured} ${quoteWords([...prefix, ...step])}`.trimStart())
  return inFolder(folder, steps.join(' && '))
}

const merge = (commands: Written[]): Written[] =>
  Array.from(
    groupBy(commands, ({ command }) => command),
    ([command, same]) => ({
      command,
      paths: unique(same.flatMap(({ paths }) => paths)),
      runner: same[0]?.runner,
    }),
  )
