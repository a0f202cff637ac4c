import { groupBy, unique, uniqueBy } from '../base/collections.js'
import type { FailingCommand } from './failing-command.js'
import { fileCommands, generalCommand, planFor, type SuggestionContext, type Written, written } from './plans.js'
import type { TestTarget } from './runner.js'

/** Beyond the usual number, only a runner that has no command yet gets one. */
const USUAL_COMMANDS = 3
export const MOST_COMMANDS = 5
/** A longer line is hard to read. */
const LONGEST_JOINED_COMMAND = 200
/** A command cannot be cut and still run, so a longer failing one is not repeated. */
const LONGEST_ECHOED_COMMAND = 2000
/** Each target and source path costs a few file reads, and later ones would not fit anyway. */
const MOST_PATHS = 12

/** The commands that check a piece of work, narrowest first, each for sh at the root. `targets` are best first. */
export function suggestCommands(targets: TestTarget[], context: SuggestionContext): Omit<Written, 'runner'>[] {
  const considered = targets.slice(0, MOST_PATHS)
  const plans = considered.flatMap((target) => planFor(target, context) ?? [])
  const best = plans.find(({ tests, file }) => tests ?? file)
  const named = written(best?.tests, context, best?.project)
  const [narrowest] = written(best?.tests ?? best?.file, context, best?.project)
  const files = fileCommands(plans, context, LONGEST_JOINED_COMMAND)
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

/** One entry for each command, with the paths of all its entries. */
function merge(commands: Written[]): Written[] {
  const groups = [...groupBy(commands, ({ command }) => command).values()]
  return groups.map((same) => ({ ...(same[0] as Written), paths: unique(same.flatMap(({ paths }) => paths)) }))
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
