import { memoize } from '../../../collections.js'
import { type Locator, targetAt } from '../locator.js'
import type { Project } from '../project.js'

export function javaLocator(project: Project): Locator {
  /** A package is often spread over several source roots, such as `main` and `test`. */
  const packageFiles = memoize((path: string) =>
    [...project.folders()]
      .filter((folder) => `/${folder}`.endsWith(`/${path}`))
      .flatMap((folder) => project.filesIn(folder, '.java')),
  )

  return (fromPath, { specifier, names }) => {
    const segments = specifier.split('.')
    // A nested class is in the file of the outermost one, whose name is the first with a capital.
    const outermost = segments.findIndex((segment) => /^[A-Z]/.test(segment))
    for (const length of [segments.length, outermost + 1]) {
      const file = project.endingIn(`${segments.slice(0, length).join('/')}.java`, fromPath)
      if (file) return targetAt(file, names)
    }
    return names.length === 0 ? project.classesUsed(packageFiles(segments.join('/')), fromPath) : []
  }
}
