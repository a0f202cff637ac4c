import { accessSync, constants } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path'
import { attempt } from '../base/errors.js'
import { statOf } from './read-file.js'
import { gitTopLevel } from './root.js'
import { currentFolder, insideRoot, realLocation, realPath } from './user-paths.js'

export interface Program {
  file: string
  /** The PATH to give it, since it may be a script that starts other programs. */
  searchPath: string
}

const isProgram = (file: string): boolean =>
  statOf(file, true)?.isFile() === true && attempt(() => accessSync(file, constants.X_OK) ?? true) === true

/**
 * The first program of that name on PATH that lies neither in the current folder nor anywhere in the repository of `workspace`.
 * Windows looks for a bare program name in the folder where it is to run, and a relative entry of PATH does the same
 * on every system. It is therefore started by its absolute path, so that a repository cannot supply its own.
 */
export function findProgram(name: string, workspace: string): Program | undefined {
  const top = gitTopLevel(workspace) ?? workspace
  // People install programs below their home folder, which some of them keep in git.
  const isProject = dirname(top) !== top && top !== realPath(homedir())
  const here = currentFolder() ?? top
  const isTrusted = (folder: string): boolean =>
    relative(here, folder) !== '' && !(isProject && insideRoot(folder, top) !== undefined)
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder) && isTrusted(folder))
  const file = folders
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find((each) => isProgram(each) && [realLocation(dirname(each)), dirname(realLocation(each))].every(isTrusted))
  return file === undefined ? undefined : { file, searchPath: folders.join(delimiter) }
}
