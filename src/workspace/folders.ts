import type { Dirent } from 'node:fs'
import { memoize } from '../base/collections.js'
import { depthOf, folderOf, joinPath } from '../base/paths.js'
import { entriesIn, exists, statOf } from './read-file.js'
import type { Snapshot } from './snapshot.js'

/** What is asked of many folders. Each answer holds for as long as the listing does. */
export class Folders {
  constructor(readonly root: string) {}

  /** Git may still list files under a folder that has since been replaced by a link to somewhere else. */
  readonly isReal: (folder: string) => boolean = memoize(
    (folder) => folder === '' || (this.isReal(folderOf(folder)) && !statOf(`${this.root}/${folder}`)?.isSymbolicLink()),
  )

  readonly entriesOf = memoize((folder: string): Dirent[] => entriesIn(`${this.root}/${folder}`))

  readonly holdsOwnFolder = memoize((folder: string): boolean => exists(`${this.root}/${folder}/.ctx`))
}

/** Clones in these are a tool's own, not the user's work. */
const TOOL_FOLDER = /^(?:[._]|(?:node_modules|vendor|deps|Pods|Carthage|build|dist|target|venv)$)/
const MAX_DEPTH = 4
/** Every preview runs this search, so it must be quick. */
const MAX_READ_FOLDERS = 150

/** The repositories near the root that lie in ignored folders, and so have no listed file. */
export function ignoredRepositories({ root, files, settings }: Snapshot): string[] {
  const found: string[] = []
  const [listed, unlisted] = [[''], [] as string[]]
  for (let read = 0; read < MAX_READ_FOLDERS; read++) {
    // The two kinds take turns, so that neither a wide tree nor a large ignored one hides the other.
    const folder = read % 3 === 0 ? (listed.shift() ?? unlisted.shift()) : (unlisted.shift() ?? listed.shift())
    if (folder === undefined) break
    const entries = files.isFolder(folder) ? files.folders.entriesOf(folder) : entriesIn(`${root}/${folder}`)
    const git = entries.find(({ name }) => name === '.git')
    if (git && folder !== '' && !files.isFolder(folder)) {
      // A file of that name marks a second work tree of some repository.
      if (git.isDirectory()) found.push(folder)
    } else if (depthOf(folder) < MAX_DEPTH) {
      for (const { name } of entries.filter((entry) => entry.isDirectory() && !TOOL_FOLDER.test(entry.name))) {
        const path = joinPath(folder, name)
        if (files.isFolder(path)) listed.push(path)
        else if (![path, `${path}/file`].some((each) => settings.isExcluded(each) || settings.isSensitive(each)))
          unlisted.push(path)
      }
    }
  }
  return found.sort()
}
