import { PassThrough } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { CtxError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { type OpenWorkspace, openForServer } from '../library.js'
import { renderDoctorText } from '../output/doctor-text.js'
import { renderRuleList } from '../output/guidance-text.js'
import { withoutLocalPaths } from '../output/local-paths.js'
import { renderMap } from '../output/map-text.js'
import { renderPreviewText } from '../output/preview-text.js'
import { renderPrompt } from '../output/prompt.js'
import { cut } from '../output/report.js'
import { renderSymbol } from '../output/symbol-text.js'
import { type Paint, paintFor, printable } from '../output/terminal.js'
import { redactAll } from '../privacy/redact.js'
import {
  ANSWER_BYTES,
  contextArguments,
  doctorArguments,
  fromClient,
  mapArguments,
  previewArguments,
  previewRequestOf,
  rulesArguments,
  symbolArguments,
} from './mcp-arguments.js'

const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
const MAX_ERROR_CHARACTERS = 700
/** The transport closes on a longer message. This leaves room for the largest log that a request may hold. */
const MAX_MESSAGE_BYTES = 4 * LIMITS.failureOutputBytes

const INSTRUCTIONS = `ctx reads this repository as it is now, with no index. Ask it before you search or open files.
- context: at the start of a task, bug or review. It gives the lines to read, their tests and the commands that check the work. After editing, call it with changed_since to learn what the change breaks. To go on, call it again with skip.
- symbol: for one name. It gives the definition, who uses it, what it calls and its tests, without namesakes.
- map: for a first look at the repository or a folder.
Quoted lines are numbered and current, so they need not be read again. Nothing is written or run.`

interface ServerOptions {
  root?: string
  now?: string
  version: string
}

/** Serves one workspace on stdin and stdout, in the revision that the client opens with, until it closes them. */
export function serve(options: ServerOptions): void {
  const workspace = openForServer(options.root)
  // The SDK drops unanswered calls when its input ends, and a script closes stdin as soon as it has written them.
  const input = process.stdin.pipe(new PassThrough(), { end: false })
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES })
  serveStdio(() => serverFor(workspace, options), { transport })
}

function serverFor(workspace: OpenWorkspace, options: ServerOptions): McpServer {
  const server = new McpServer({ name: 'ctx', version: options.version }, { instructions: INSTRUCTIONS })
  // Calls take turns: they share what has been read, and none would finish sooner beside another.
  let last: Promise<unknown> = Promise.resolve()
  const inTurn =
    <Input>(answer: (input: Input) => Promise<CallToolResult>) =>
    (input: Input, { mcpReq: { signal } }: ServerContext): Promise<CallToolResult> => {
      // The pause lets waiting cancellations be read. The SDK sends no reply to a cancelled call.
      const result = last
        .then(() => sleep(1))
        .then(() => (signal.aborted ? { content: [] } : answer(input)))
        .catch((error) => toolError(error, workspace.root))
      last = result
      return result
    }

  server.registerTool(
    'context',
    {
      title: 'Context for a task',
      description:
        'Finds the code, tests and docs to read for a task, bug, failing test or change, with numbered lines and the ' +
        'commands that check the work. For a change it also says what is affected or broken. Give at least one of ' +
        'query, bead, changed_paths, changed_since, failing_command and failure_output.',
      inputSchema: fromClient(contextArguments),
      annotations,
    },
    inTurn(async (input) => {
      const asked = { ...input, max_bytes: input.max_bytes ?? ANSWER_BYTES, excerpts: true, now: options.now }
      return markdown(renderPrompt(await workspace.preview(await previewRequestOf(asked, workspace.root))))
    }),
  )
  server.registerTool(
    'symbol',
    {
      title: 'Definition and uses of a name',
      description:
        'Shows the definition of a function, type, method or constant, the lines that use it, what it calls and the ' +
        'tests that reach it. Unlike a text search, it follows imports and aliases and leaves out namesakes.',
      inputSchema: fromClient(symbolArguments),
      annotations,
    },
    inTurn(async ({ name, max_bytes: maxBytes = ANSWER_BYTES }) =>
      markdown(renderSymbol(await workspace.symbol({ name, maxBytes, excerpts: true, now: options.now }), 'prompt')),
    ),
  )
  server.registerTool(
    'map',
    {
      title: 'First look at the repository',
      description:
        'Gives an overview of the repository or a folder: its folders, entry points, most used definitions, ' +
        'commands, rule files and ready issues.',
      inputSchema: fromClient(mapArguments),
      annotations,
    },
    inTurn(async ({ path, max_bytes: maxBytes }) =>
      markdown(renderMap(await workspace.map({ path, maxBytes, now: options.now }), 'prompt')),
    ),
  )
  server.registerTool(
    'context_preview',
    {
      title: 'A preview as data',
      description:
        'For scripts and evidence: the whole preview as JSON, with scores, hashes and exclusions. To read code for a ' +
        'task, use context. Give at least one of query, bead, changed_paths, changed_since, failing_command and ' +
        'failure_output. Nothing is written or run.',
      inputSchema: fromClient(previewArguments),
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
      inputSchema: fromClient(doctorArguments),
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
      inputSchema: fromClient(rulesArguments),
      annotations,
    },
    inTurn(async (input) =>
      resultOf(input.format, await (await workspace.guidance()).listRules(input), renderRuleList),
    ),
  )
  return server
}

const markdown = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] })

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
