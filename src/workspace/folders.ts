import { type Dirent, readdirSync } from 'node:fs'
import { memoize } from '../base/collections.js'
import { folderOf } from '../base/paths.js'
import { statOf } from './stamp.js'
import { exists } from './user-paths.js'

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

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}
