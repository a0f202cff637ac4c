// The tools of the MCP server. A model reads the first three in every session, so each word of theirs must earn its place.
import type { CallToolResult } from '@modelcontextprotocol/server'
import type { z } from 'zod'
import type { OpenWorkspace } from '../library.js'
import { renderDoctorText } from '../output/checks-text.js'
import { renderRuleList } from '../output/guidance-text.js'
import { renderMap } from '../output/map-text.js'
import { renderPreviewText } from '../output/preview-text.js'
import { renderPrompt } from '../output/prompt.js'
import { renderSymbols } from '../output/symbol-text.js'
import { type Paint, paintFor } from '../output/terminal.js'
import {
  ANSWER_BYTES,
  contextArguments,
  doctorArguments,
  mapArguments,
  previewArguments,
  previewRequestOf,
  rulesArguments,
  symbolArguments,
} from './mcp-arguments.js'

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
      return plain(renderPrompt(await workspace.preview(request, { withoutId: true })))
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
    input: mapArguments,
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
    input: doctorArguments,
    answer: async ({ only = [], format, ...input }, workspace, now) =>
      resultOf(format, await workspace.doctor({ only: [only].flat(), now: input.now ?? now }), renderDoctorText),
  }),
  rules: tool({
    description: 'Lists the lessons that the project has learned from corrections, for one domain or for all.',
    input: rulesArguments,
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
  return format === 'json'
    ? { ...plain(JSON.stringify(result)), structuredContent: result }
    : plain(renderText(result, paintFor({})))
}
