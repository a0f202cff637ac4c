// The commands that check a change: first the likeliest to fail, and together all that can.
import { firstOf, unique } from '../base/collections.js'
import { foldersAbove } from '../base/paths.js'
import { languageOf } from '../languages/index.js'
import { fileCommands, generalCommand, planFor, type SuggestionContext, written } from './plans.js'
import { projectCommand } from './project-commands.js'
import type { TestTarget } from './runner.js'
import { MOST_COMMANDS, suggestCommands } from './suggest.js'
import { wholeSuites } from './whole-suites.js'

export interface CheckedChange {
  /** The likeliest to fail first. Single tests are given only where the change edits nothing else. */
  tests: TestTarget[]
  /** The changed files that hold tests. */
  edited: string[]
  /** The changed files that are not tests themselves. */
  paths: string[]
  /** The files that are known to use what changed. */
  users: string[]
  /** The files in which a name or a signature changed. */
  interfaces: string[]
}

/** The first command chains at most this many, and takes in no more files once it is this long. */
const FIRST = { steps: 3, length: 500 }

export function changeCommands(
  { tests, edited, paths, users, interfaces }: CheckedChange,
  context: SuggestionContext,
): string[] {
  const all = tests.flatMap((target) => planFor(target, context) ?? [])
  // What the usual suite leaves out may not run here at all.
  const plans = all.filter(({ isOptIn, project }, at) => !isOptIn || at === 0 || edited.includes(project.path))
  const batches = plans.map((plan) => ({ ...plan, file: (paths.length > 0 && plan.batch) || plan.file }))
  const steps = fileCommands(batches, context, FIRST.length)
  let length = 0
  const taken = steps.slice(0, FIRST.steps).filter(({ command }, at) => {
    length += command.length
    return at === 0 || length <= FIRST.length
  })
  const [only, other] = plans
  const named = only && !other ? written(only.tests, context, only.project) : []
  // With no likely test, the tests of the file's own package are the next best.
  const own =
    taken.length > 0
      ? []
      : paths
          .filter(languageOf)
          .slice(0, 1)
          .flatMap((path) => generalCommand(path, context))
  const first = [...named, ...own]
    .map(({ command }) => command)
    .concat(taken.map(({ command }) => command).join(' && ') || [])

  const unrun = plans.flatMap(({ project: { path } }) => (taken.some((step) => step.paths.includes(path)) ? [] : path))
  const reached = paths.length > 0 ? [...paths, ...unrun] : unrun
  const suites = reached.length > 0 ? wholeSuites(reached, users, context) : []
  const failing = context.failing?.runner
    ? suggestCommands([], context)
        .slice(0, 1)
        .map(({ command }) => command)
    : []
  const before = unique([...failing, ...first, ...typeChecks(interfaces, context)]).slice(0, MOST_COMMANDS - 1)
  const wide = suites.filter((command) => !before.includes(command))
  // The suites that find no room of their own share the last command.
  const room = MOST_COMMANDS - before.length - 1
  return [...before, ...wide.slice(0, room), ...(wide.length > room ? [wide.slice(room).join(' && ')] : [])]
}

/** A script at the root checks the packages that depend on this one too. Any other check is the nearest one. */
function typeChecks(paths: readonly string[], { files }: SuggestionContext): string[] {
  const ofRoot = projectCommand('typecheck', '', files)
  const isScript = ofRoot !== undefined && !ofRoot.startsWith('npx ')
  const checks = paths.flatMap((path) => {
    const command = isScript
      ? ofRoot
      : firstOf(foldersAbove(path), (folder) => projectCommand('typecheck', folder, files))
    const isPython = /\bmypy|pyright/.test(command ?? '')
    return command &&
      (isPython ? /\.pyi?$/ : /^(?:make|just) /.test(command) ? /./ : /\.(?:[cm]?[jt]sx?|vue|svelte)$/).test(path)
      ? command
      : []
  })
  return unique(checks).slice(0, 2)
}
