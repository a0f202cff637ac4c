import { lazy } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, filesIn, perFile, textIn } from '../imports/files.js'
import { isSample, type Locator } from '../imports/locator.js'

export const TEST_FILES = /_test\.go$/

/** The folders that an import path may mean, by the modules that these go.mod files declare, likeliest first. */
export function goPackageFolders(files: FileSource, manifests: readonly string[], importPath: string): string[] {
  return (
    manifests
      .map((manifest) => ({ name: moduleNameIn(files, manifest), folder: folderOf(manifest) }))
      .filter(({ name }) => name !== '' && isUnder(importPath, name))
      // A nested module's name is longer than that of the module around it.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name, folder }) => joinPath(folder, importPath.slice(name.length)))
  )
}

const moduleNameIn = perFile((files, path) => /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(textIn(files, path))?.[1] ?? '')

export function goLocator(files: FileSource): Locator {
  const allManifests = lazy(() => files.named('go.mod').filter((path) => !isSample(path)))
  const packageFiles = (manifests: string[], specifier: string): string[] | undefined =>
    goPackageFolders(files, manifests, specifier)
      .map((folder) => filesIn(files, folder, '.go').filter((path) => !TEST_FILES.test(path)))
      .find((paths) => paths.length > 0)

  return (fromPath, { specifier }) => {
    const own = packageFiles(filesAbove(files, fromPath, 'go.mod'), specifier)
    return (own ?? packageFiles(allManifests(), specifier) ?? []).map((path) => ({ path, names: [] }))
  }
}
