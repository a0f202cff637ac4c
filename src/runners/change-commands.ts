// The commands that check a change: first the likeliest to fail, and together all that can.
import { firstOf, groupBy, unique, uniqueBy } from '../base/collections.js'
import { folderOf, foldersAbove, isUnder } from '../base/paths.js'
import { familyOf, languageOf } from '../languages/index.js'
import { manifestsIn, packageOf, withDependents } from '../languages/packages.js'
import { isPeripheral, roleOf } from '../languages/roles.js'
import { buildOf, fileCommands, generalCommand, type Plan, planFor, type SuggestionContext, written } from './plans.js'
import { projectCommand } from './project-commands.js'
import type { TestTarget } from './runner.js'
import { MOST_COMMANDS, suggestCommands } from './suggest.js'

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

const commandsOf = (all: { command: string }[]): string[] => all.map(({ command }) => command)
const chained = (commands: string[]): string[] => (commands.length > 0 ? [commands.join(' && ')] : [])

export function changeCommands(change: CheckedChange, context: SuggestionContext): string[] {
  const { tests, edited, paths, users, interfaces } = change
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
  const source = taken.length > 0 ? undefined : paths.find(languageOf)
  const own = source === undefined ? [] : generalCommand(source, context)
  const failing = context.failing?.runner ? suggestCommands([], context).slice(0, 1) : []
  const first = [...commandsOf([...failing, ...named, ...own]), ...chained(commandsOf(taken))]

  const unrun = plans.flatMap(({ project: { path } }) => (taken.some((step) => step.paths.includes(path)) ? [] : path))
  const reached = [...paths, ...unrun]
  const suites = reached.length > 0 ? unique(wholeSuites(reached, users, context)) : []
  const before = unique([...first, ...typeChecks(interfaces, context)]).slice(0, MOST_COMMANDS - 1)
  const wide = suites.filter((command) => !before.includes(command))
  // The suites that find no room of their own share the last command.
  const room = MOST_COMMANDS - before.length - 1
  return [...before, ...wide.slice(0, room), ...chained(wide.slice(room))]
}

/** A script at the root checks the packages that depend on this one too. Any other check is the nearest one. */
function typeChecks(paths: readonly string[], { files }: SuggestionContext): string[] {
  const checkIn = (folder: string): string | undefined => projectCommand('typecheck', folder, files)
  const ofRoot = checkIn('')
  const isScript = ofRoot !== undefined && !ofRoot.startsWith('npx ')
  const checks = paths.flatMap((path) => {
    const command = isScript ? ofRoot : firstOf(foldersAbove(path), checkIn)
    return command && isCheckedBy(command, path) ? command : []
  })
  return unique(checks).slice(0, 2)
}

function isCheckedBy(command: string, path: string): boolean {
  if (/\bmypy|pyright/.test(command)) return /\.pyi?$/.test(path)
  return /^(?:make|just) /.test(command) || /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(path)
}

/** These need a browser or a server, so another test file stands for a package if it has one. */
const END_TO_END = /e2e|cypress|playwright|browser|integration/
/** The folders of a package may have their own runners, so each is asked that has this share of the tests of the largest. */
const LEAST_FOLDER_SHARE = 0.1
const MOST = { folders: 4, triedInFolder: 6, changedFolders: 12 }

/**
 * The suites that together run every test which can reach some changed files. Those of the files' own packages come
 * first. `users` are files that are known to use what changed.
 */
function wholeSuites(changed: string[], users: string[], context: SuggestionContext): string[] {
  const { files } = context
  const own = unique([...changed, ...users].map((path) => packageOf(path, files)))
  const families = new Set(changed.flatMap((path) => (languageOf(path) ? familyOf(path) : [])))
  const isInSide = changed.some((path) => isPeripheral(path, roleOf(path)))
  const isKin = (path: string): boolean =>
    (families.size === 0 || families.has(familyOf(path))) && (isInSide || !isPeripheral(path, 'test'))
  const allTests = files.paths.filter((path) => roleOf(path) === 'test' && isKin(path))
  const testsOf = groupBy(allTests, (path) => packageOf(path, files))
  // Tests that lie above a package may test it without saying so.
  const above = [...testsOf.keys()].filter((folder) => own.some((each) => isUnder(each, folder)))
  const some = uniqueBy(changed, folderOf).slice(0, MOST.changedFolders)
  const buildsOf = (paths: string[]): Plan[] => paths.flatMap((path) => buildOf(path, context) ?? [])
  const ofPackages = unique([...withDependents(own, files), ...above]).flatMap((folder) => {
    const samples = samplesOf(folder, testsOf.get(folder) ?? [])
    const found = samples.flatMap((tests) => firstOf(tests, (path) => suiteOf(path, context)) ?? [])
    // A package may have only inline tests.
    return found.length > 0 ? found : buildsOf(manifestsIn(folder, files))
  })
  const distinct = uniqueBy([...buildsOf(some), ...ofPackages], ({ suite }) => `${suite?.folder} ${suite?.words}`)
  if (distinct.length === 0) return commandsOf(some.flatMap((path) => generalCommand(path, context)))
  return commandsOf(distinct.flatMap(({ suite, project }) => written(suite, context, project)))
}

/** A few test files from each of a package's main folders. */
function samplesOf(folder: string, tests: string[]): string[][] {
  const preferring = (all: string[], keeps: (path: string) => unknown): string[] =>
    all.some(keeps) ? all.filter(keeps) : all
  const named = preferring(tests, (path) => languageOf(path)?.testFiles.test(path))
  const usual = preferring(named, (path) => !END_TO_END.test(path))
  const byFolder = groupBy(usual, (path) => /^[^/]+\//.exec(path.slice(folder ? folder.length + 1 : 0))?.[0])
  const groups = [...byFolder.values()].sort((a, b) => b.length - a.length).slice(0, MOST.folders)
  const least = LEAST_FOLDER_SHARE * (groups[0]?.length ?? 0)
  return groups.filter((group) => group.length >= least).map((group) => group.slice(0, MOST.triedInFolder))
}

function suiteOf(path: string, context: SuggestionContext): Plan | undefined {
  const { project, suite: own } = planFor({ path, tests: [] }, context) ?? {}
  const suite = project && (project.runner.whole?.(project) ?? project.runner.general?.(project) ?? own)
  return suite && project && { project, suite }
}
