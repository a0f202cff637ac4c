import { memoize } from '../../../collections.js'
import { folderOf, joinPath } from '../../../paths.js'
import { type Locator, targetAt } from '../locator.js'
import { type Project, stringsOf, tableOf } from '../project.js'

export function phpLocator(project: Project): Locator {
  /** Composer's PSR-4 map from a namespace to its folders, the most specific namespace first. */
  const rootsOf = memoize((manifest: string) =>
    ['autoload', 'autoload-dev']
      .flatMap((section) => Object.entries(tableOf(tableOf(project.json(manifest)[section])['psr-4'])))
      .flatMap(([prefix, folders]) =>
        stringsOf(folders).map((folder) => ({
          prefix: prefix.replaceAll('\\', '/'),
          folder: joinPath(folderOf(manifest), folder),
        })),
      )
      .sort((a, b) => b.prefix.length - a.prefix.length),
  )

  function classFile(fromPath: string, qualifiedName: string): string | undefined {
    const file = `${qualifiedName.replaceAll('\\', '/')}.php`
    const mappedBy = (manifests: readonly string[]): string | undefined =>
      project.firstFile(
        manifests
          .flatMap(rootsOf)
          .flatMap(({ prefix, folder }) =>
            file.startsWith(prefix) ? [joinPath(folder, file.slice(prefix.length))] : [],
          ),
      )
    // A bare name is a trait from the same namespace, or a built-in class.
    if (!file.includes('/')) return project.firstFile([joinPath(folderOf(fromPath), file)])
    const namesakes = project.files.named(file.slice(file.lastIndexOf('/') + 1))
    return (
      mappedBy(project.above(fromPath, 'composer.json')) ??
      mappedBy(namesakes.flatMap((path) => project.above(path, 'composer.json'))) ??
      project.endingIn(file, fromPath)
    )
  }

  return (fromPath, { specifier, names }) => {
    if (specifier.endsWith('.php'))
      return targetAt(project.firstFile([joinPath(folderOf(fromPath), specifier), joinPath(specifier)]), [])
    if (names.length === 0) return targetAt(classFile(fromPath, specifier), [specifier])
    return names.flatMap((name) => targetAt(classFile(fromPath, `${specifier}\\${name}`), [name]))
  }
}
