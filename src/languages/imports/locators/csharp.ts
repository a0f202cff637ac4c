import { groupBy, lazy } from '../../../collections.js'
import { type Locator, targetAt } from '../locator.js'
import type { Project } from '../project.js'

/** Any file may declare any namespace, but those of a folder nearly always share one. So one file a folder is read. */
export function csharpLocator(project: Project): Locator {
  const declaredIn = (path: string): string | undefined =>
    /^[ \t]*namespace\s+([\w.]+)/m.exec(project.files.text(path) ?? '')?.[1]
  const foldersByNamespace = lazy(() =>
    groupBy(project.folders(), (folder) => {
      // The first may be a file such as AssemblyInfo.cs, which has no namespace.
      for (const path of project.filesIn(folder, '.cs').slice(0, 3)) {
        const namespace = declaredIn(path)
        if (namespace) return namespace
      }
      return undefined
    }),
  )
  const filesOf = (namespace: string): string[] =>
    (foldersByNamespace().get(namespace) ?? []).flatMap((folder) => project.filesIn(folder, '.cs'))

  return (fromPath, { specifier }) => {
    if (/^System(?:\.|$)/.test(specifier)) return []
    const inNamespace = filesOf(specifier)
    if (inNamespace.length > 0) return project.classesUsed(inNamespace, fromPath)
    // `using static` and aliases name a class.
    const dot = specifier.lastIndexOf('.')
    const name = specifier.slice(dot + 1)
    return targetAt(
      project.files.named(`${name}.cs`).find((path) => declaredIn(path) === specifier.slice(0, dot)),
      [name],
    )
  }
}
