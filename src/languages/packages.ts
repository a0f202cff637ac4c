// The packages of a workspace, by their manifests, and which of them depend on which.
import { append, groupBy, memoizeWeakly, unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, stemOf } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { copiedFolderOf, isPeripheral } from './roles.js'

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|go\.mod|Cargo\.toml|pyproject\.toml|setup\.py|composer\.json|pubspec\.yaml|mix\.exs|Package\.swift|[^/]+\.(?:gemspec|cabal|[cf]sproj))$/
const OWN_NAME = /^(?:\s*"name"\s*:\s*"|\s*name\s*[=:]\s*["']?|module\s+)([^\s"',]+)/m

/** What a manifest says of its own package, and in JSON any value that is no relative path. */
const ABOUT_ITSELF =
  /^\s*(?:name|description|summary|keywords|homepage|repository|documentation)\s*[=:].*|(?<=": ?)(?:"(?![^"\n]*\.\.\/)[^"\n]*"|\[[^\]{]*\])/gm

export const isManifest = (path: string): boolean => MANIFEST.test(path)

const isOwnManifest = (path: string): boolean => isManifest(path) && !copiedFolderOf(path)
const manifestsAmong = (paths: readonly string[]): Map<string, string[]> =>
  groupBy(paths.filter(isOwnManifest), folderOf)

export const manifestsIn = (folder: string, files: FileSource): string[] =>
  files.fromPaths(manifestsAmong).get(folder) ?? []

/** The folder of the package that a file is in, or else the root. */
export const packageOf = (path: string, files: FileSource): string =>
  foldersAbove(path).find((folder) => files.fromPaths(manifestsAmong).has(folder)) ?? ''

/** Python and Cargo take `-` and `_` for the same. */
const keyOf = (name: string): string => name.replaceAll('_', '-')

/** A relative path counts as `../` and the name of its folder. */
const nameIn = (word: string): string =>
  word.startsWith('..') ? `../${word.replace(/[/\\][^/\\]*proj$|\/$/, '').replace(/^.*[/\\]/, '')}` : word

/** For each name, the packages whose manifests have it. */
const mentionsIn = memoizeWeakly((files: FileSource): Map<string, string[]> => {
  const mentions = new Map<string, string[]>()
  for (const [folder, paths] of files.fromPaths(manifestsAmong)) {
    const texts = isPeripheral(`${folder}/`, 'source') ? [] : paths.map((path) => files.textIn(path))
    const words = texts.flatMap((text) => text.replace(ABOUT_ITSELF, '').match(/[\w@./\\-]+/g) ?? [])
    for (const name of unique(words.map(nameIn).map(keyOf))) append(mentions, name, folder)
  }
  return mentions
})

/** These packages, and those whose manifests name one of them or its folder, however indirectly. */
export function withDependents(packages: readonly string[], files: FileSource): Set<string> {
  const all = new Set(packages)
  for (const folder of files.fromPaths(manifestsAmong).size > 1 ? all : []) {
    const names = manifestsIn(folder, files).flatMap((path) =>
      path.endsWith('.gemspec') ? stemOf(path) : (OWN_NAME.exec(files.textIn(path))?.[1] ?? []),
    )
    for (const name of [...names, `../${fileNameOf(folder)}`])
      for (const other of mentionsIn(files).get(keyOf(name)) ?? []) all.add(other)
  }
  return all
}
