// The tools of the MCP server. A model reads the descriptions of the first three in every session, so they are short.
import type { CallToolResult } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { isJsonObject } from '../base/jsonl.js'
import type { OpenWorkspace } from '../library.js'
import { renderDoctorText } from '../output/checks-text.js'
import { renderRuleList } from '../output/guidance-text.js'
import { renderMap } from '../output/map-text.js'
import { renderPreviewText } from '../output/preview-text.js'
import { renderPrompt } from '../output/prompt.js'
import { renderSymbols } from '../output/symbol-text.js'
import { type Paint, paintFor } from '../output/terminal.js'
import type { PreviewRequest } from '../task/request.js'
import { logText, queryText } from './mcp-paths.js'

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
const categories = oneOrMore.optional().describe('The categories to check: config, workspace, swarm.')

/** Clients show a longer answer only in part, or save it to a file. */
const ANSWER_BYTES = 12_000

const contextArguments = z.strictObject({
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

const previewArguments = contextArguments.extend({
  max_items: cap('The most items to select (24).'),
  max_bytes: cap('The most bytes that the selected lines, or a whole prompt, may take (32768).'),
  excerpts: flag('Add the selected lines themselves.'),
  scope,
  session: text('The current session, which patterns leave out.'),
  strict: flag('Mark a degraded result as an error.'),
  now,
  format: z.enum(['json', 'text', 'prompt']).default('json').describe('"prompt" is compact Markdown for a model.'),
})

const symbolArguments = z.strictObject({
  name: z
    .union(oneOrMore.options, 'Give a name, or a list of names')
    .describe('One or several of: name, Owner.name, path:line, --flag.'),
  max_bytes: cap(`Default ${ANSWER_BYTES}.`),
  root,
})

export async function previewRequestOf(
  input: Partial<z.infer<typeof previewArguments>>,
  root: string,
): Promise<PreviewRequest> {
  const { query, query_file, failure_output, changed_paths, changed_since, failing_command, ...rest } = input
  const { max_items, max_bytes, root: _root, strict: _strict, format: _format, ...sameName } = rest
  const filed = query_file && (await queryText(root, query_file))
  return {
    ...sameName,
    query: [query, filed].filter(Boolean).join('\n') || undefined,
    changedPaths: changed_paths,
    changedSince: changed_since,
    failingCommand: failing_command,
    failureOutput: failure_output && (await logText(root, failure_output)),
    maxItems: max_items,
    maxBytes: max_bytes,
  }
}

interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  description: string
  input: Schema
  /** `now` is the server's own `--now`. */
  answer(input: z.infer<Schema>, workspace: OpenWorkspace, now: string | undefined): Promise<CallToolResult>
}

const tool = <Schema extends z.ZodObject>(definition: Tool<Schema>): Tool => definition

export const DAILY_TOOLS: Record<string, Tool> = {
  context: tool({
    description:
      'Quotes the code, tests and docs for a task, bead, failure or change, with the commands that check the work. ' +
      'For a change it says what breaks. Give at least one of the arguments from query to failure_output.',
    input: contextArguments,
    async answer(input, workspace, now) {
      const asked = { max_bytes: ANSWER_BYTES, ...input, excerpts: true, now }
      const request = await previewRequestOf(asked, workspace.root)
      return plain(renderPrompt(await workspace.preview(request, { withoutHashes: true })))
    },
  }),
  symbol: tool({
    description: "Shows a name's definition, uses and tests. Unlike grep, it follows imports and leaves out namesakes.",
    input: symbolArguments,
    answer: async ({ name, max_bytes: maxBytes = ANSWER_BYTES }, workspace, now) =>
      plain(renderSymbols(await workspace.symbols({ names: [name].flat(), maxBytes, excerpts: true, now }), 'prompt')),
  }),
  map: tool({
    description: 'A first look at a folder: its layout, entry points, main names and commands. Of a file, its outline.',
    input: z.strictObject({ path: text('A folder or a file.'), max_bytes: cap('Default 8192.'), root }),
    answer: async ({ path, max_bytes: maxBytes }, workspace, now) =>
      plain(renderMap(await workspace.map({ path, maxBytes, now }), 'prompt')),
  }),
}

export const ALL_TOOLS: Record<string, Tool> = {
  ...DAILY_TOOLS,
  context_preview: tool({
    description:
      'For scripts and evidence: the whole preview as JSON, with scores, hashes and exclusions. To read code, use context.',
    input: previewArguments,
    async answer(input, workspace, now) {
      const isPrompt = input.format === 'prompt'
      const request = await previewRequestOf({ now, ...input }, workspace.root)
      const preview = await workspace.preview(request, { withBeadText: input.excerpts || isPrompt })
      const result = resultOf(input.format, preview, isPrompt ? () => renderPrompt(preview) : renderPreviewText)
      return input.strict && preview.status === 'degraded' ? { ...result, isError: true } : result
    },
  }),
  doctor: tool({
    description: 'Checks that previews of this workspace can be trusted, and says what to do if not.',
    input: z.strictObject({ only: categories, now, format, root }),
    answer: async ({ only = [], format, ...input }, workspace, now) =>
      resultOf(format, await workspace.doctor({ only: [only].flat(), now: input.now ?? now }), renderDoctorText),
  }),
  rules: tool({
    description: 'Lists the lessons that the project has learned from corrections, for one domain or for all.',
    input: z.strictObject({ scope, all: flag('Add the lessons that have not graduated.'), format, root }),
    answer: async (input, workspace) =>
      resultOf(input.format, await (await workspace.guidance()).listRules(input), renderRuleList),
  }),
}

export const plain = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] })

/** Some clients drop the text of a result that has structured content, so only JSON comes as both. */
function resultOf<T extends Record<string, unknown>>(
  format: string,
  result: T,
  renderText: (result: T, paint: Paint) => string,
): CallToolResult {
  if (format === 'json') return { ...plain(JSON.stringify(result)), structuredContent: result }
  return plain(renderText(result, paintFor({})))
}
