import { folderOf, foldersAbove, joinPath } from '../../../paths.js'
import { type Locator, targetAt } from '../locator.js'
import type { Project } from '../project.js'

const INCLUDE_FOLDERS = ['', 'include', 'src']
/** A file of such a name in some far folder is a stand-in for another platform, not what is meant. */
const SYSTEM_HEADER =
  /^(?:sys\/.*|[^.]*|(?:assert|ctype|errno|fcntl|float|inttypes|limits|locale|math|pthread|signal|std[a-z]+|strings?|time|unistd|windows)\.h)$/

/** The include path is known only to the build, so the usual folders are tried, then the nearest file that fits. */
export function cLocator(project: Project): Locator {
  return (fromPath, { specifier }) => {
    const beside = project.firstFile([joinPath(folderOf(fromPath), specifier)])
    if (beside || SYSTEM_HEADER.test(specifier)) return targetAt(beside, [])
    const usual = foldersAbove(fromPath).flatMap((folder) =>
      INCLUDE_FOLDERS.map((root) => joinPath(folder, root, specifier)),
    )
    return targetAt(project.firstFile(usual) ?? project.endingIn(specifier, fromPath), [])
  }
}
