// The suites that together run every test which can reach some changed files.
import { firstOf, groupBy, memoize, unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../base/paths.js'
import { escapeRegExp } from '../base/words.js'
import { familyOf, languageOf } from '../languages/index.js'
import { copiedFolderOf, isPeripheral, roleOf } from '../languages/roles.js'
import type { FileSource } from '../workspace/file-source.js'
import {
  generalCommand,
  merge,
  planFor,
  projectFor,
  runnersFor,
  type SuggestionContext,
  type Written,
  written,
} from './plans.js'

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|go\.mod|Cargo\.toml|pyproject\.toml|setup\.py|composer\.json|pubspec\.yaml|mix\.exs|Package\.swift|[^/]+\.(?:gemspec|cabal|[cf]sproj))$/
const OWN_NAME = /^(?:\s*"name"\s*:\s*"|\s*name\s*[=:]\s*["']?|module\s+)([^\s"',]+)/m
/** These need a browser or a server, so another test file stands for a package if it has one. */
const END_TO_END = /e2e|cypress|playwright|browser|integration/
/** A package's tests may have several runners or settings, so a file from each of this many folders is asked for its suite. */
const FOLDERS_OF_PACKAGE = 3

const manifestsAmong = (paths: readonly string[]): Map<string, string[]> =>
  groupBy(
    paths.filter((path) => MANIFEST.test(path) && !copiedFolderOf(path)),
    folderOf,
  )

/** The folder of the package that a file is in, or else the root. */
export const packageOf = (path: string, files: FileSource): string =>
  foldersAbove(path).find((folder) => files.fromPaths(manifestsAmong).has(folder)) ?? ''

/** These packages, and those whose manifests name one of them or its folder, however indirectly. */
function withDependents(packages: readonly string[], files: FileSource): Set<string> {
  const manifests = files.fromPaths(manifestsAmong)
  const textOf = memoize(
    (folder: string) =>
      manifests
        .get(folder)
        ?.map((path) => files.textIn(path))
        .join('\n') ?? '',
  )
  const all = new Set(packages)
  for (const folder of manifests.size > 1 ? all : []) {
    const names = (manifests.get(folder) ?? []).flatMap((path) =>
      /proj$|gemspec$/.test(path) ? stemOf(path) : (OWN_NAME.exec(files.textIn(path))?.[1] ?? []),
    )
    const forms = [
      ...names.map((name) => escapeRegExp(name).replace(/[-_]/g, '[-_]')),
      ...(folder ? [`\\.\\.[/\\\\](?:[\\w-]+[/\\\\])*${escapeRegExp(fileNameOf(folder))}`] : []),
    ]
    const mention = new RegExp(`(?<![\\w@/-])(?:${forms.join('|') || '(?!)'})(?![\\w-])`)
    for (const other of manifests.keys())
      if (!isPeripheral(`${other}/`, 'source') && mention.test(textOf(other))) all.add(other)
  }
  return all
}

/** Those of the changed files' own packages come first. `users` are files that are known to use what changed. */
export function wholeSuites(
  changed: readonly string[],
  users: readonly string[],
  context: SuggestionContext,
): Written[] {
  const { files } = context
  const own = unique([...changed, ...users].map((path) => packageOf(path, files)))
  const dependents = withDependents(own, files)
  const families = new Set(changed.flatMap((path) => (languageOf(path) ? familyOf(path) : [])))
  const isInSide = changed.some((path) => isPeripheral(path, roleOf(path)))
  const tests = files.paths.filter(
    (path) =>
      roleOf(path) === 'test' &&
      (families.size === 0 || families.has(familyOf(path))) &&
      (isInSide || !isPeripheral(path, 'test')),
  )
  const testsOf = groupBy(tests, (path) => packageOf(path, files))
  // A folder of tests above a package, or one in no package, may test it without saying so.
  const above = [...testsOf.keys()].filter((folder) => own.some((each) => isUnder(each, folder)))
  const wholeOf = (path: string): Written | undefined =>
    firstOf(runnersFor(path, context), (runner) => {
      const project = runner.whole && projectFor(runner, path, context)
      return written(project && runner.whole?.(project), context, project)[0]
    })
  const suiteOf = (path: string): Written[] => {
    const plan = planFor({ path, tests: [] }, context)
    const { runner } = plan?.project ?? {}
    // The general command of dotnet picks one project, where a suite is that of the file itself.
    const invocation =
      plan &&
      (runner?.whole?.(plan.project) ??
        (runner?.id === 'dotnet' ? undefined : runner?.general?.(plan.project)) ??
        plan.suite)
    return written(invocation, context, plan?.project)
  }
  const ofPackages = unique([...dependents, ...above]).flatMap((folder) => {
    const named = (testsOf.get(folder) ?? []).filter((path) => languageOf(path)?.testFiles.test(path))
    const all = named.length > 0 ? named : (testsOf.get(folder) ?? [])
    const usual = all.some((path) => !END_TO_END.test(path)) ? all.filter((path) => !END_TO_END.test(path)) : all
    const byFolder = [...groupBy(usual, (path) => path.slice(folder.length + 1).split('/', 1)[0]).values()].sort(
      (a, b) => b.length - a.length,
    )
    const suites = byFolder
      .slice(0, FOLDERS_OF_PACKAGE)
      .flatMap((some) => firstOf(some.slice(0, 2 * FOLDERS_OF_PACKAGE), (path) => suiteOf(path)[0]) ?? [])
    return suites.length > 0
      ? suites
      : (files.fromPaths(manifestsAmong).get(folder) ?? []).flatMap((path) => wholeOf(path) ?? [])
  })
  const ofChanged = unique(changed.map(folderOf))
    .slice(0, 12)
    .flatMap((folder) => wholeOf(changed.find((path) => folderOf(path) === folder) as string) ?? [])
  const found = merge([...ofChanged, ...ofPackages])
  return found.length > 0 ? found : merge(changed.slice(0, 12).flatMap((path) => generalCommand(path, context)))
}
