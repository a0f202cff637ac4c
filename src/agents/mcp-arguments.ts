import { z } from 'zod'
import { CtxError } from '../base/errors.js'
import { isJsonObject } from '../base/jsonl.js'
import { sensitiveClass, sensitiveClassOfContent } from '../privacy/sensitive.js'
import type { PreviewRequest } from '../task/request.js'
import { decodeText } from '../workspace/decode.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance/files.js'
import { listingOf } from '../workspace/settings/settings.js'
import { insideRoot } from '../workspace/user-paths.js'

const text = (description: string) => z.string().optional().describe(description)
const flag = (description: string) => z.boolean().optional().describe(description)
const cap = (description: string) => z.int().positive().optional().describe(description)

const now = text("The time to judge freshness by, in RFC 3339. The default is the clock's.")
const scope = text('Only the rules of this domain.')
const format = z.enum(['json', 'text']).default('json')

const LONGEST_PATH = 1024
/** A path from a root or a folder, or one that ends in an extension. A colon marks a line, a test or a message. */
const ONLY_A_PATH = [
  /^(?:file:\/\/|[a-z]:|~|\.\.?|\$\{?\w+\}?|%\w+%)?[\\/](?:[^\s:]+|[^:]+\.\w{1,5})$/i,
  /^[^\s:()]*\.(?:[a-z\d]{1,6}|LOG|TXT)$/,
]

/** Gemini CLI adds `wait_for_previous` to every tool for its own scheduling, and then passes it on. */
export const fromClient = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((input) => {
    if (!isJsonObject(input)) return input
    const { wait_for_previous: _, ...own } = input
    return own
  }, schema)

// The arguments are the flags in snake case. An unknown one is an error, as an unknown flag is.

const root = text('Another worktree, or a subfolder.')
const list = (description: string) => z.array(z.string()).optional().describe(description)
const oneOrMore = z.union([z.string(), z.array(z.string())])

/** Clients show a longer answer only in part, or save it to a file. */
export const ANSWER_BYTES = 12_000

export const contextArguments = z.strictObject({
  query: text('The task in words, or a whole bug report.'),
  query_file: text('A file that holds the task.'),
  grep: oneOrMore.optional().describe('Your guesses at names in the code, as ripgrep patterns.'),
  bead: text('A Beads issue id.'),
  changed_paths: list('Files or folders that have changed, or will.'),
  changed_since: text('A branch or commit to compare with.'),
  failing_command: text('A test command. It is not run.'),
  failure_output: text('The text of a test or compiler log.'),
  within: list('Only these folders, files or globs.'),
  skip: list('Files or path:10-40 already read.'),
  why: text("Explain this path's score."),
  max_bytes: cap(`Default ${ANSWER_BYTES}.`),
  root,
})

export const previewArguments = contextArguments.extend({
  max_items: cap('The most items to select (24).'),
  max_bytes: cap('The most bytes that the selected lines, or a whole prompt, may take (32768).'),
  excerpts: flag('Add the selected lines themselves.'),
  scope,
  session: text('The current session, which patterns leave out.'),
  strict: flag('Mark a degraded result as an error.'),
  now,
  format: z.enum(['json', 'text', 'prompt']).default('json').describe('"prompt" is compact Markdown for a model.'),
})

export const symbolArguments = z.strictObject({
  name: oneOrMore.describe('One or several of: name, Owner.name, path:line, --flag.'),
  max_bytes: cap(`Default ${ANSWER_BYTES}.`),
  root,
})

export const mapArguments = z.strictObject({ path: text('A folder or a file.'), max_bytes: cap('Default 8192.'), root })

export const doctorArguments = z.strictObject({
  only: oneOrMore.optional().describe('The categories to check: config, workspace, swarm.'),
  now,
  format,
  root,
})

export const rulesArguments = z.strictObject({
  scope,
  all: flag('Add the lessons that have not graduated.'),
  format,
  root,
})

export async function previewRequestOf(
  input: Omit<z.infer<typeof previewArguments>, 'format'>,
  root: string,
): Promise<PreviewRequest> {
  const { query, query_file: queryFile, failure_output: log } = input
  const filed = queryFile === undefined ? undefined : await workspaceText(root, queryFile, true)
  if (queryFile !== undefined && filed === undefined) {
    const message = `The query file "${queryFile}" is empty, private or not in the workspace. Give the task as query.`
    throw new CtxError('unreadable_input', message)
  }
  return {
    query: [query, filed].filter(Boolean).join('\n') || undefined,
    grep: input.grep,
    bead: input.bead,
    changedPaths: input.changed_paths,
    changedSince: input.changed_since,
    failingCommand: input.failing_command,
    failureOutput: log && (await logText(root, log)),
    within: input.within,
    skip: input.skip,
    maxItems: input.max_items,
    maxBytes: input.max_bytes,
    excerpts: input.excerpts,
    scope: input.scope,
    session: input.session,
    why: input.why,
    now: input.now,
  }
}

async function logText(root: string, given: string): Promise<string> {
  const named = given.trim().replace(/^(["'`])(.*)\1$/, '$2')
  if (named.length > LONGEST_PATH || named.includes('\n')) return given
  const filed = await workspaceText(root, named)
  if (filed !== undefined || !ONLY_A_PATH.some((form) => form.test(named))) return filed ?? given
  const fault = 'is a path, and that file is absent, empty, private or outside the workspace'
  throw new CtxError('unreadable_input', `failure_output ${fault}. Pass the text of the log itself.`)
}

/** A model names this file, and a query is echoed, so it may be neither outside the workspace nor private. */
async function workspaceText(root: string, named: string, isEchoed = false): Promise<string | undefined> {
  if (named.length > LONGEST_PATH || named.includes('\n')) return undefined
  const file = workspaceFile(root, named)
  const path = insideRoot(file.location, root) ?? ''
  const content = decodeText(readGuidanceFile(file).bytes)
  if (content === '') return undefined
  const { isSensitive, isExcluded } = await listingOf(file.location)
  const isPrivate =
    sensitiveClass(path) || sensitiveClassOfContent(path, content) || isSensitive || (isEchoed && isExcluded)
  return isPrivate ? undefined : content
}
