import { z } from 'zod'
import { isJsonObject } from '../base/jsonl.js'
import type { PreviewRequest } from '../task/request.js'
import { logText, queryText } from './mcp-files.js'

const text = (description: string) => z.string().optional().describe(description)
const flag = (description: string) => z.boolean().optional().describe(description)
const cap = (description: string) => z.int().positive().optional().describe(description)

const now = text("The time to judge freshness by, in RFC 3339. The default is the clock's.")
const scope = text('Only the rules of this domain.')
const format = z.enum(['json', 'text']).default('json')

const isBlank = (value: unknown): boolean => value === null || (typeof value === 'string' && value.trim() === '')

/** Models send `null` or "" for an argument that they mean to leave out, and one string for a list of one. */
export const fromClient = (schema: z.ZodObject) =>
  z.preprocess((input) => {
    if (!isJsonObject(input)) return input
    // Gemini CLI adds `wait_for_previous` to every tool for its own scheduling, and then passes it on.
    const { wait_for_previous: _, ...own } = input
    const entries = Object.entries(own).flatMap(([name, value]) => {
      const values = [value].flat().filter((each) => !isBlank(each))
      const takesList = Object.hasOwn(schema.shape, name) && z.safeParse(schema.shape[name], []).success
      return values.length === 0 ? [] : [[name, takesList ? values : value]]
    })
    return Object.fromEntries(entries)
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
  name: z
    .union(oneOrMore.options, 'Give a name, or a list of names')
    .describe('One or several of: name, Owner.name, path:line, --flag.'),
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
  const filed = queryFile && (await queryText(root, queryFile))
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
