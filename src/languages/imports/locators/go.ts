import { lazy, memoize } from '../../../collections.js'
import { folderOf, isUnder, joinPath } from '../../../paths.js'
import type { Locator } from '../locator.js'
import { isSample, type Project } from '../project.js'

export function goLocator(project: Project): Locator {
  const moduleOf = memoize((manifest: string) => ({
    name: /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(project.files.text(manifest) ?? '')?.[1],
    folder: folderOf(manifest),
  }))
  const allManifests = lazy(() => project.files.named('go.mod').filter((path) => !isSample(path)))

  function packageFiles(manifests: string[], specifier: string): string[] {
    const folders = manifests
      .map(moduleOf)
      .flatMap(({ name, folder }) => (name && isUnder(specifier, name) ? [{ name, folder }] : []))
      // A nested module's name is longer than that of the module around it.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name, folder }) => joinPath(folder, specifier.slice(name.length)))
    const packages = folders.map((folder) =>
      project.filesIn(folder, '.go').filter((path) => !path.endsWith('_test.go')),
    )
    return packages.find((paths) => paths.length > 0) ?? []
  }

  return (fromPath, { specifier }) => {
    const own = packageFiles(project.above(fromPath, 'go.mod'), specifier)
    return (own.length > 0 ? own : packageFiles(allManifests(), specifier)).map((path) => ({ path, names: [] }))
  }
}
