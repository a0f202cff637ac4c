import { resolve } from 'node:path'
import { CtxError } from '../base/errors.js'
import { sensitiveClass } from '../privacy/sensitive.js'
import { commonFolderOf, gitTopLevel } from '../workspace/root.js'
import { exists, insideRoot, realLocation } from '../workspace/user-paths.js'

/** A model names this folder, so it may be only one of the served workspace or of its repository's other worktrees. */
export function allowedRoot(served: string, named: string): string {
  const folder = realLocation(resolve(served, named))
  const [top, servedTop] = [gitTopLevel(folder), gitTopLevel(served)]
  const isWorktree =
    top &&
    servedTop &&
    top !== servedTop &&
    realLocation(commonFolderOf(top)) === realLocation(commonFolderOf(servedTop))
  const path = insideRoot(folder, isWorktree ? top : served)
  if (path === undefined || !exists(`${folder}/.`))
    throw new CtxError('bad_root', 'root must be a folder of the workspace, or another worktree of its repository.')
  // Some files are withheld for the folder that they lie in, such as `.aws/`, and its name would not show from inside.
  if (/(?:^|\/)\./.test(path) || sensitiveClass(`${path}/any.json`))
    throw new CtxError('bad_root', 'root is a hidden or private folder. Leave it out, and give the folder as within.')
  return folder
}
