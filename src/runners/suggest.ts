import { firstOf, groupBy, unique, uniqueBy } from '../base/collections.js'
import { contains } from '../base/lines.js'
import { fileNameOf, foldersAbove } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { outlineIn } from '../languages/outline/outline.js'
import type { FileSource } from '../workspace/file-source.js'
import { inFolder, isAssignment, quoteWords } from './command-line/arguments.js'
import type { FailingCommand } from './failing-command.js'
import { RUNNERS } from './index.js'
import { prescriptionFor } from './prescribed.js'
import { headOf, pathArgument, testsIn } from './project-files.js'
import type { Invocation, Project, Runner, Suggestions, TestTarget } from './runner.js'
import { scriptCommand } from './scripts.js'

export interface SuggestedCommand {
  command: string
  /** The test files that it runs, where known. */
  paths: string[]
}

interface SuggestionContext {
  files: FileSource
  /** Shell text to put before a program, such as `{"cargo": "rch exec --"}`. */
  wrappers: Record<string, string>
  failing?: FailingCommand
  sourcePaths: string[]
}

type Plan = Suggestions & { project: Project }
type Written = SuggestedCommand & { runner?: Runner | undefined }

/** Beyond the usual number, only a runner that has no command yet gets one. */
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
  const best = plans.find(({ tests, file }) => tests ?? file)
  const named = written(best?.tests, context, best?.project)
  const [narrowest] = written(best?.tests ?? best?.file, context, best?.project)
  const files = fileCommands(plans, context)
  const suites = plans.flatMap(({ suite, project }) => written(suite, context, project))
  // Tests that no narrower command runs, and sources with no known test, fall to a wide one.
  const isRun = (path: string): boolean => files.some(({ paths }) => paths.includes(path))
  const isPlanned = (path: string): boolean => plans.some(({ project }) => project.runner.sources.test(path))
  const unplanned = considered.map(({ path }) => path).filter((path) => !isPlanned(path))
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
function fileCommands(plans: Plan[], context: SuggestionContext): Written[] {
  const write = ({ file, project }: Plan, picks: string[]): Written | undefined =>
    written(file?.join?.build(...picks) ?? file, context, project)[0]
  return [...groupBy(plans, (plan) => write(plan, ['?'])?.command).values()].flatMap((group) => {
    let joined: Written[] = []
    for (let count = 1; count <= group.length; count++) {
      const members = group.slice(0, count)
      const next = write(group[0] as Plan, unique(members.flatMap(({ file }) => file?.join?.picks ?? [])))
      if (!next || (count > 1 && next.command.length > LONGEST_JOINED_COMMAND)) break
      joined = [{ ...next, paths: members.map(({ project }) => project.path) }]
    }
    return joined
  })
}

const programsOf = ({ id, programs = [id] }: Runner): string[] => programs

/** Undefined if the runner has no home for the path. */
function projectFor(runner: Runner, path: string, { files, failing }: SuggestionContext): Project | undefined {
  const { home = () => '' } = runner
  const folder = Array.isArray(home) ? files.nearestFolderWith(path, ...home) : home(files, path)
  if (folder === undefined) return undefined
  const failed = failing?.runs.find((run) => run.runner === runner.id)
  const rivals = RUNNERS.filter((other) => programsOf(other)[0] === programsOf(runner)[0])
  // The way in which the user ran it outranks what the project prescribes.
  const usual = failed ? undefined : prescriptionFor(path, rivals, files)
  const prescribed = usual?.runner === runner.id ? usual : undefined
  return { runner, files, path, folder, failed, prescribed, kept: failed?.kept ?? prescribed?.options ?? [] }
}

/** The runners for a file. The one that the user ran is asked first. */
function runnersFor(path: string, { failing }: SuggestionContext): Runner[] {
  const able = RUNNERS.filter((runner) => runner.sources.test(path))
  return unique([...able.filter((runner) => runner.id === failing?.runner), ...able])
}

function planFor(target: TestTarget, context: SuggestionContext): Plan | undefined {
  const { path } = target
  return firstOf(runnersFor(path, context), (runner) => {
    const project = runner.testFile?.test(path) === false ? undefined : projectFor(runner, path, context)
    if (!project) return undefined
    const running = withoutSkipped(target.tests, project)
    const tests = running?.slice(0, MOST_NAMED_TESTS) ?? []
    const [text, file] = [context.files.textIn(path), pathArgument(project.folder, path)]
    const found = runner.suggest({ ...project, tests, text, file })
    if (!found || !running) return found && { project }
    const suite = 'suite' in found ? found.suite : runner.general?.(project)
    return { project, tests: tests.length > 0 ? found.tests : undefined, file: found.file, suite }
  })
}

/** The tests that the source does not mark as skipped. Undefined if no test of the file would run. */
function withoutSkipped(tests: Definition[], { runner, files, path }: Project): Definition[] | undefined {
  const [marks, text] = [runner.skipped, files.textIn(path)]
  if (marks?.file?.test(text)) return undefined
  if (!marks?.test.test(text)) return tests
  // A mark stands above or beside the name of a test, or of the class or suite around it.
  const isMarked = (definition: Definition): boolean => {
    const lines = headOf(files, path, definition).split('\n')
    const named = lines.findIndex((line) => line.includes(definition.name) && !/^\s*(?:\/[/*]|[#*])/.test(line))
    const isBodyRead = marks.inBody && definition.kind === 'test'
    return marks.test.test(lines.slice(0, Math.max(0, named) + (isBodyRead ? 2 : 1)).join('\n'))
  }
  const groups = outlineIn(files, path).filter((each) => each.kind !== 'test' && isMarked(each))
  const runs = (test: Definition): boolean => !isMarked(test) && !groups.some((group) => contains(group, test))
  const all = testsIn(files, path)
  return all.length > 0 && !all.some(runs) ? undefined : tests.filter(runs)
}

function generalCommand(path: string, context: SuggestionContext): Written[] {
  const byRunner = (runner: Runner, subject: string): Written | undefined => {
    const project = runner.general && projectFor(runner, subject, context)
    return written(project && runner.general?.(project), context, project)[0]
  }
  const found =
    firstOf(runnersFor(path, context), (runner) => byRunner(runner, path)) ??
    firstOf(foldersAbove(path), (folder) => written(scriptCommand(context.files, folder), context)[0]) ??
    // The path has no test command of its own kind, so the project's main one will have to do.
    firstOf(RUNNERS, (runner) => byRunner(runner, ''))
  return found ? [{ ...found, paths: [] }] : []
}

/** The command for an invocation, if there is one, with the wrappers of the failing command and of the settings. */
function written(invocation: Invocation | undefined, context: SuggestionContext, project?: Project): Written[] {
  if (!invocation) return []
  const { folder, environment = [], before = [], words } = invocation
  const { failing, wrappers } = context
  const { runner, prescribed } = project ?? {}
  const launcher = prescribed?.launcher.length ? prescribed.launcher : (invocation.launcher ?? [])
  const own = runner ? [runner.id, ...programsOf(runner)] : []
  const programs = [...own, fileNameOf(words[0] ?? ''), ...launcher.slice(0, 1)]
  const failed = project?.failed?.call ?? failing?.calls.find((call) => programs.includes(call.program))
  const kept = failed?.wrapper ?? []
  const setting = programs.map((program) => (Object.hasOwn(wrappers, program) ? wrappers[program] : '')).find(Boolean)
  const configured = setting && !` ${kept.join(' ')} `.includes(` ${setting.trim()} `) ? setting.trim() : ''

  const nameOf = (word: string): string => word.slice(0, word.indexOf('=') + 1)
  const wanted = uniqueBy([...environment, ...(prescribed?.environment ?? [])], nameOf)
  const assignments = wanted.filter((word) => !kept.some((other) => other.startsWith(nameOf(word))))
  const prefix = [...assignments, ...kept, ...(failed?.launched ? [] : launcher)]
  // Only the shell reads assignments, so behind another program they need `env`.
  if (configured && isAssignment(prefix[0] ?? '')) prefix.unshift('env')
  const steps = [...before, words].map((step) => `${configured} ${quoteWords([...prefix, ...step])}`.trimStart())
  const command = inFolder(folder, steps.join(' && '))
  return command === undefined ? [] : [{ command, paths: project ? [project.path] : [], runner }]
}

/** One entry for each command, with the paths of all its entries. */
function merge(commands: Written[]): Written[] {
  const groups = [...groupBy(commands, ({ command }) => command).values()]
  return groups.map((same) => ({ ...(same[0] as Written), paths: unique(same.flatMap(({ paths }) => paths)) }))
}
