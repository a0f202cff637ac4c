// The files that a call names for the server to read. A model chooses them, so none may be private.
import { dirname } from 'node:path'
import { CtxError } from '../base/errors.js'
import { sensitiveClass, sensitiveClassOfContent } from '../privacy/sensitive.js'
import { decodeText } from '../workspace/file-content.js'
import { isIgnored } from '../workspace/git/listing.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance/files.js'
import { listingOf } from '../workspace/settings/settings.js'
import { insideRoot } from '../workspace/user-paths.js'

const LONGEST_PATH = 1024
/** A path from a root or a folder, or one that ends in an extension. A colon marks a line, a test or a message. */
const ONLY_A_PATH = [
  /^(?:file:\/\/|[a-z]:|~|\.\.?|\$\{?\w+\}?|%\w+%)?[\\/](?:[^\s:]+|[^:]+\.\w{1,5})$/i,
  /^[^\s:()]*\.(?:[a-z\d]{1,6}|LOG|TXT)$/,
]
/** Most projects ignore their logs by name, which says nothing about their privacy. */
const LOG_NAME = /\.(?:log|out)$/i

export const mayBePath = (text: string): boolean => text.length <= LONGEST_PATH && !text.includes('\n')

export const unquoted = (text: string): string => text.trim().replace(/^(["'`])(.*)\1$/, '$2')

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

async function readUnlessPrivate(
  root: string,
  named: string,
): Promise<{ content: string; location: string; isExcluded: boolean } | undefined> {
  if (!mayBePath(named)) return undefined
  const file = workspaceFile(root, named)
  const path = insideRoot(file.location, root) ?? ''
  const content = decodeText(readGuidanceFile(file).bytes)
  if (content === '') return undefined
  const { isSensitive, isExcluded } = await listingOf(file.location)
  const isPrivate = sensitiveClass(path) || sensitiveClassOfContent(path, content) || isSensitive
  return isPrivate ? undefined : { content, location: file.location, isExcluded }
}
