import { folderOf, foldersAbove, joinPath } from '../../../paths.js'
import { type Locator, targetAt } from '../locator.js'
import type { Project } from '../project.js'

const LOAD_PATH = ['lib', 'spec', 'test']

export function rubyLocator(project: Project): Locator {
  return (fromPath, { specifier }) => {
    const file = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`
    if (specifier.startsWith('.'))
      return targetAt(project.firstFile([joinPath(folderOf(fromPath), file), joinPath(file)]), [])
    const usual = foldersAbove(fromPath).flatMap((folder) => LOAD_PATH.map((root) => joinPath(folder, root, file)))
    return targetAt(project.firstFile([...usual, file]) ?? project.endingIn(`lib/${file}`, fromPath), [])
  }
}
