// The packages of a workspace, by their manifests, and which of them depend on which.
import { groupBy, memoize } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, stemOf } from '../base/paths.js'
import { escapeRegExp } from '../base/words.js'
import type { FileSource } from '../workspace/file-source.js'
import { copiedFolderOf, isPeripheral } from './roles.js'

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|go\.mod|Cargo\.toml|pyproject\.toml|setup\.py|composer\.json|pubspec\.yaml|mix\.exs|Package\.swift|[^/]+\.(?:gemspec|cabal|[cf]sproj))$/
const OWN_NAME = /^(?:\s*"name"\s*:\s*"|\s*name\s*[=:]\s*["']?|module\s+)([^\s"',]+)/m

const manifestsAmong = (paths: readonly string[]): Map<string, string[]> =>
  groupBy(
    paths.filter((path) => MANIFEST.test(path) && !copiedFolderOf(path)),
    folderOf,
  )

export const manifestsIn = (folder: string, files: FileSource): string[] =>
  files.fromPaths(manifestsAmong).get(folder) ?? []

/** The folder of the package that a file is in, or else the root. */
export const packageOf = (path: string, files: FileSource): string =>
  foldersAbove(path).find((folder) => files.fromPaths(manifestsAmong).has(folder)) ?? ''

/** These packages, and those whose manifests name one of them or its folder, however indirectly. */
export function withDependents(packages: readonly string[], files: FileSource): Set<string> {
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
