// Which folder a call is answered for. A model names it, so it must be part of the served repository.
import { dirname, isAbsolute, resolve } from 'node:path'
import { unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import type { JsonObject } from '../base/jsonl.js'
import { sensitiveClass } from '../privacy/sensitive.js'
import { isIgnored } from '../workspace/git/listing.js'
import { exists } from '../workspace/read-file.js'
import { commonFolderOf, gitTopLevel } from '../workspace/root.js'
import { insideRoot, realLocation } from '../workspace/user-paths.js'
import { mayBePath, unquoted } from './mcp-files.js'

/** The arguments that may hold a path, alone or with lines after it. */
const PATH_ARGUMENTS = ['query_file', 'changed_paths', 'failure_output', 'within', 'skip', 'why', 'path']

/**
 * The folder that `root` names, or else the worktree that the call's paths lie in. A client leaves its server where it
 * started when the agent enters a worktree. Paths that lead there are rewritten for the new root.
 */
export async function locateCall(served: string, given: JsonObject): Promise<{ root: string; input: JsonObject }> {
  if (typeof given.root === 'string') return { root: await allowedRoot(served, given.root), input: given }
  const worktrees: string[] = []
  const located = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(located)
    const path = unquoted(String(value))
    if (!mayBePath(path)) return value
    const location = realLocation(resolve(served, path))
    const worktree = otherWorktreeOf(location, served)
    // A relative path that stays in the served folder could be meant for any worktree.
    if (worktree || (isAbsolute(path) && insideRoot(location, served) !== undefined)) worktrees.push(worktree ?? served)
    if (!worktree) return value
    // A relative path is first tried from the server's own folder, if that lies inside the root.
    return insideRoot(served, worktree) ? location : insideRoot(location, worktree) || location
  }
  const input = { ...given }
  for (const name of PATH_ARGUMENTS) if (name in input) input[name] = located(input[name])
  // The name of a symbol may also be that of a worktree's folder.
  if (Array.isArray(input.name)) input.name = input.name.map((name) => (/[\\/]/.test(name) ? located(name) : name))
  const [root = served, second] = unique(worktrees)
  if (second) throw new CtxError('bad_root', 'The paths lie in different worktrees. Ask about one at a time.')
  return { root, input }
}

async function allowedRoot(served: string, named: string): Promise<string> {
  const folder = realLocation(resolve(served, named))
  const base = otherWorktreeOf(folder, served) ?? served
  const path = insideRoot(folder, base)
  if (path === undefined || !exists(`${folder}/.`))
    throw new CtxError('bad_root', 'root must be a folder of the workspace, or another worktree of its repository.')
  // Some files are withheld for the folder that they lie in, such as `.aws/`, and its name would not show from inside.
  if (/(?:^|\/)\./.test(path) || sensitiveClass(`${path}/any.json`))
    throw new CtxError('bad_root', 'root is a hidden or private folder. Leave it out, and give the folder as within.')
  if (path !== '' && (await isIgnored(folder, base)))
    throw new CtxError('bad_root', 'root is a folder that git ignores, or an empty one. Ignored files may be private.')
  return folder
}

/** The top of the worktree that holds `location`, if that is another one of the served repository. */
function otherWorktreeOf(location: string, served: string): string | undefined {
  const [top, servedTop] = [gitTopLevel(location), gitTopLevel(served)]
  if (!top || !servedTop || top === servedTop) return undefined
  if (realLocation(commonFolderOf(top)) === realLocation(commonFolderOf(servedTop))) return top
  // This may be a submodule of a worktree.
  return dirname(top) === top ? undefined : otherWorktreeOf(dirname(top), served)
}
