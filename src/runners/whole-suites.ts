// The suites that together run every test which can reach some changed files.
import { firstOf, groupBy, unique, uniqueBy } from '../base/collections.js'
import { folderOf, isUnder } from '../base/paths.js'
import { familyOf, languageOf } from '../languages/index.js'
import { manifestsIn, packageOf, withDependents } from '../languages/packages.js'
import { isPeripheral, roleOf } from '../languages/roles.js'
import { generalCommand, planFor, projectFor, runnersFor, type SuggestionContext, written } from './plans.js'
import type { Invocation, Project } from './runner.js'

interface Suite {
  project: Project
  invocation: Invocation
}

/** These need a browser or a server, so another test file stands for a package if it has one. */
const END_TO_END = /e2e|cypress|playwright|browser|integration/
/** The folders of a package may have their own runners, so each is asked that has this share of the tests of the largest. */
const LEAST_FOLDER_SHARE = 0.1
const MOST = { folders: 4, triedInFolder: 6, changedFolders: 12 }

/** Those of the changed files' own packages come first. `users` are files that are known to use what changed. */
export function wholeSuites(
  changed: readonly string[],
  users: readonly string[],
  context: SuggestionContext,
): string[] {
  const { files } = context
  const own = unique([...changed, ...users].map((path) => packageOf(path, files)))
  const families = new Set(changed.flatMap((path) => (languageOf(path) ? familyOf(path) : [])))
  const isInSide = changed.some((path) => isPeripheral(path, roleOf(path)))
  const isKin = (path: string): boolean =>
    (families.size === 0 || families.has(familyOf(path))) && (isInSide || !isPeripheral(path, 'test'))
  const testsOf = groupBy(
    files.paths.filter((path) => roleOf(path) === 'test' && isKin(path)),
    (path) => packageOf(path, files),
  )
  // Tests that lie above a package may test it without saying so.
  const above = [...testsOf.keys()].filter((folder) => own.some((each) => isUnder(each, folder)))
  const some = uniqueBy(changed, folderOf).slice(0, MOST.changedFolders)
  const suites = [
    ...some.flatMap((path) => buildOf(path, context) ?? []),
    ...unique([...withDependents(own, files), ...above]).flatMap((folder) => {
      const found = samplesOf(folder, testsOf.get(folder) ?? []).flatMap(
        (tests) => firstOf(tests, (path) => suiteOf(path, context)) ?? [],
      )
      // A package may have only inline tests.
      return found.length > 0 ? found : manifestsIn(folder, files).flatMap((path) => buildOf(path, context) ?? [])
    }),
  ]
  const distinct = uniqueBy(suites, ({ invocation: { folder, words } }) => `${folder} ${words}`)
  const commands =
    distinct.length > 0
      ? distinct.flatMap(({ invocation, project }) => written(invocation, context, project))
      : some.flatMap((path) => generalCommand(path, context))
  return unique(commands.map(({ command }) => command))
}

/** A few test files from each of a package's main folders. */
function samplesOf(folder: string, tests: string[]): string[][] {
  const preferring = (all: string[], keeps: (path: string) => unknown): string[] =>
    all.some(keeps) ? all.filter(keeps) : all
  const usual = preferring(
    preferring(tests, (path) => languageOf(path)?.testFiles.test(path)),
    (path) => !END_TO_END.test(path),
  )
  const groups = [
    ...groupBy(usual, (path) => /^[^/]+\//.exec(path.slice(folder ? folder.length + 1 : 0))?.[0]).values(),
  ].sort((a, b) => b.length - a.length)
  const least = LEAST_FOLDER_SHARE * (groups[0]?.length ?? 0)
  return groups
    .slice(0, MOST.folders)
    .flatMap((group) => (group.length < least ? [] : [group.slice(0, MOST.triedInFolder)]))
}

/** The tests of the whole build that a file is in, for the runners that have builds of several modules. */
const buildOf = (path: string, context: SuggestionContext): Suite | undefined =>
  firstOf(runnersFor(path, context), (runner) => {
    const project = runner.whole && projectFor(runner, path, context)
    const invocation = project && runner.whole?.(project)
    return invocation && project && { project, invocation }
  })

function suiteOf(path: string, context: SuggestionContext): Suite | undefined {
  const { project, suite } = planFor({ path, tests: [] }, context) ?? {}
  const invocation = project && (project.runner.whole?.(project) ?? project.runner.general?.(project) ?? suite)
  return invocation && project && { project, invocation }
}
