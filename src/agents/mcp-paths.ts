// The folder and the files that a call names. A model chooses them, so they must lie in the served repository, and may
// not be private.
import { dirname, isAbsolute, resolve } from 'node:path'
import { unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import type { JsonObject } from '../base/jsonl.js'
import { sensitiveClass, sensitiveClassOfContent } from '../privacy/sensitive.js'
import { decodeText } from '../workspace/file-content.js'
import { isIgnored } from '../workspace/git/listing.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance/files.js'
import { exists } from '../workspace/read-file.js'
import { commonFolderOf, gitTopLevel } from '../workspace/root.js'
import { listingOf } from '../workspace/settings/settings.js'
import { insideRoot, realLocation } from '../workspace/user-paths.js'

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

/** The root for a hook's event, given the git top level above the agent's folder. */
export const rootFor = async (served: string, top: string | undefined): Promise<string> =>
  top === undefined || top === (gitTopLevel(served) ?? served) ? served : allowedRoot(served, top)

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

const LONGEST_PATH = 1024
/** A path from a root or a folder, or one that ends in an extension. A colon marks a line, a test or a message. */
const ONLY_A_PATH = [
  /^(?:file:\/\/|[a-z]:|~|\.\.?|\$\{?\w+\}?|%\w+%)?[\\/](?:[^\s:]+|[^:]+\.\w{1,5})$/i,
  /^[^\s:()]*\.(?:[a-z\d]{1,6}|LOG|TXT)$/,
]
/** Most projects ignore their logs by name, which says nothing about their privacy. */
const LOG_NAME = /\.(?:log|out)$/i

const mayBePath = (text: string): boolean => text.length <= LONGEST_PATH && !text.includes('\n')

const unquoted = (text: string): string => text.trim().replace(/^(["'`])(.*)\1$/, '$2')

export async function queryText(root: string, named: string): Promise<string> {
  const refusal = (cause: string): CtxError =>
    new CtxError('unreadable_input', `The query file "${named}" is ${cause}. Give the task as query.`)
  const file = await readUnlessPrivate(root, named)
  // The answer repeats the query, so a file that the settings exclude would be shown.
  if (!file || file.isExcluded) throw refusal('empty, private or not in the workspace')
  if (await isIgnored(file.location, root)) throw refusal('ignored by git, so it may be private')
  return file.content
}

/** `given` is the log, or its path. */
export async function logText(root: string, given: string): Promise<string> {
  const refusal = (cause: string): CtxError =>
    new CtxError('unreadable_input', `failure_output is a path, and ${cause}. Pass the text of the log itself.`)
  const named = unquoted(given)
  const file = await readUnlessPrivate(root, named)
  if (!file) {
    if (!mayBePath(named) || !ONLY_A_PATH.some((form) => form.test(named))) return given
    throw refusal('that file is absent, empty, private or outside the workspace')
  }
  if (await isIgnored(LOG_NAME.test(file.location) ? dirname(file.location) : file.location, root))
    throw refusal('that file is ignored by git, so it may be private')
  return file.content
}

type NamedFile = { content: string; location: string; isExcluded: boolean }

async function readUnlessPrivate(root: string, named: string): Promise<NamedFile | undefined> {
  if (!mayBePath(named)) return undefined
  const file = workspaceFile(root, named)
  const path = insideRoot(file.location, root) ?? ''
  const content = decodeText(readGuidanceFile(file).bytes)
  if (content === '') return undefined
  const { isSensitive, isExcluded } = await listingOf(file.location)
  const isPrivate = sensitiveClass(path) || sensitiveClassOfContent(path, content) || isSensitive
  return isPrivate ? undefined : { content, location: file.location, isExcluded }
}
