import { setTimeout as sleep } from 'node:timers/promises'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { CtxError } from '../errors.js'
import { openForServer } from '../library.js'
import { LIMITS } from '../limits.js'
import { renderDoctorText } from '../output/doctor-text.js'
import { renderRuleList } from '../output/guidance-text.js'
import { withoutLocalPaths } from '../output/local-paths.js'
import { renderPreviewText } from '../output/preview-text.js'
import { renderPrompt } from '../output/prompt.js'
import { cut } from '../output/report.js'
import { type Paint, paintFor, printable } from '../output/terminal.js'
import { redactAll } from '../privacy/redact.js'
import { doctorArguments, previewArguments, previewRequestOf, rulesArguments } from './mcp-arguments.js'

const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
const MAX_ERROR_CHARACTERS = 700
/** The transport closes on a longer message. This leaves room for the largest log that a request may hold. */
const MAX_MESSAGE_BYTES = 4 * LIMITS.failureOutputBytes

/** Serves one workspace on stdin and stdout, until the client closes them. */
export async function serve(options: { root?: string; now?: string; version: string }): Promise<void> {
  const workspace = openForServer(options.root)
  const server = new McpServer({ name: 'ctx', version: options.version })
  // Calls take turns: they share what has been read, and none would finish sooner beside another.
  let last: Promise<unknown> = Promise.resolve()
  const inTurn =
    <Input>(answer: (input: Input) => Promise<CallToolResult>) =>
    (input: Input, { signal }: { signal: AbortSignal }): Promise<CallToolResult> => {
      // The pause lets waiting cancellations be read. The SDK sends no reply to a cancelled call.
      const result = last
        .then(() => sleep(1))
        .then(() => (signal.aborted ? { content: [] } : answer(input)))
        .catch((error) => toolError(error, workspace.root))
      last = result
      return result
    }

  server.registerTool(
    'context_preview',
    {
      title: 'Context for a task',
      description:
        'Finds the code, tests, docs and issues to read for a task, the commands that check it, and the rules that ' +
        'apply. Give at least one of query, bead, changed_paths, changed_since, failing_command and failure_output. ' +
        'The result is advisory. Nothing is written or run.',
      inputSchema: previewArguments,
      annotations,
    },
    inTurn(async (input) => {
      const preview = await workspace.preview(await previewRequestOf({ now: options.now, ...input }, workspace.root), {
        withBeadText: input.excerpts || input.format === 'prompt',
      })
      const result = resultOf(
        input.format,
        preview,
        input.format === 'prompt' ? () => renderPrompt(preview) : renderPreviewText,
      )
      return input.strict && preview.status === 'degraded' ? { ...result, isError: true } : result
    }),
  )
  server.registerTool(
    'doctor',
    {
      title: 'Health of the workspace',
      description: 'Checks that previews of this workspace can be trusted, and says what to do if not.',
      inputSchema: doctorArguments,
      annotations,
    },
    inTurn(async ({ only, now = options.now, format }) =>
      resultOf(
        format,
        await workspace.doctor({ only: only === undefined ? only : [only].flat(), now }),
        renderDoctorText,
      ),
    ),
  )
  server.registerTool(
    'rules',
    {
      title: 'Rules of the project',
      description: 'Lists the lessons that the project has learned from corrections, for one domain or for all.',
      inputSchema: rulesArguments,
      annotations,
    },
    inTurn(async (input) =>
      resultOf(input.format, await (await workspace.guidance()).listRules(input), renderRuleList),
    ),
  )
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }))
}

/** Some clients drop the text of a result that has structured content, so only JSON comes as both. */
function resultOf<T extends Record<string, unknown>>(
  format: string,
  result: T,
  renderText: (result: T, paint: Paint) => string,
): CallToolResult {
  if (format !== 'json') return { content: [{ type: 'text', text: renderText(result, paintFor({})) }] }
  return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result }
}

async function toolError(error: unknown, root: string): Promise<CallToolResult> {
  const isKnown = error instanceof CtxError
  const [redacted = ''] = await redactAll([isKnown ? error.message : ((error as Error).stack ?? String(error))])
  if (!isKnown) process.stderr.write(`ctx: this is a bug in ctx.\n${redacted}\n`)
  const message = isKnown ? `${error.code}: ${inToolWords(redacted)}` : `internal_error: ${redacted.split('\n')[0]}`
  const text = cut(printable(withoutLocalPaths(message, root)), MAX_ERROR_CHARACTERS)
  return { content: [{ type: 'text', text }], isError: true }
}

/** The library's errors name flags, and the caller knows them as arguments. */
const inToolWords = (message: string): string =>
  message.replace(/(?<= |^)--([a-z-]+)/g, (flag, name: string) => {
    const argument = name === 'changed-path' ? 'changed_paths' : name.replaceAll('-', '_')
    return Object.hasOwn(previewArguments.shape, argument) || Object.hasOwn(doctorArguments.shape, argument)
      ? argument
      : flag
  })
