import { PassThrough } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CallToolResult, type JSONRPCMessage, McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import { type JsonObject, parseJson } from '../base/jsonl.js'
import { LIMITS } from '../base/limits.js'
import { type OpenWorkspace, openForServer } from '../library.js'
import { failureOf } from '../output/report.js'
import { type Opener, replyTo } from './hook.js'
import { locateCall, rootFor } from './mcp-paths.js'
import { ALL_TOOLS, DAILY_TOOLS, fromClient, plain } from './mcp-tools.js'

const annotations = { readOnlyHint: true, openWorldHint: false }
/** Claude Code otherwise shows a model only the tool's name, until the model searches for it. */
const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true }
/** The transport closes on a longer message. This leaves room for the largest log that a request may hold. */
const MAX_MESSAGE_BYTES = 4 * LIMITS.failureOutputBytes

/** By then the client has had its first replies. */
const WARM_UP_AFTER_MS = 100
const HOOK_TOOL = 'hook'

const INSTRUCTIONS = `ctx reads this repository as it is now. Plain grep is fine for a name that you know.
- context: for unfamiliar code, a bead, a failure or a review. Add the names that you guess as grep. After editing, changed_since says what you broke.
- symbol: before a rename or a change of signature.
- map: for a first look.
Quoted lines are numbered and current, so they need not be read again. In another worktree, pass it as root.`

interface ServerOptions {
  root?: string
  now?: string
  tools: 'daily' | 'all'
  version: string
}

/** Serves one workspace on stdin and stdout, in the revision that the client opens with, until it closes them. */
export function serve(options: ServerOptions): void {
  const workspace = openForServer(options.root)
  // The SDK drops unanswered calls when its input ends, and a script closes stdin as soon as it has written them.
  const input = process.stdin.pipe(new PassThrough(), { end: false })
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES })
  const send = transport.send.bind(transport)
  transport.send = (message) => send(withoutHookTool(message))
  let isAsked = false
  const onCall = (): void => {
    isAsked = true
  }
  serveStdio(() => serverFor(workspace, options, onCall), { transport })
  // A request would report the same fault.
  setTimeout(() => workspace.warmUp(() => isAsked).catch(() => {}), WARM_UP_AFTER_MS).unref()
}

/** The hook's tool is for the agent and not for its model. The SDK lists each tool that can be called. */
function withoutHookTool(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message) || !Array.isArray(message.result.tools)) return message
  const tools = message.result.tools.filter(({ name }) => name !== HOOK_TOOL)
  return { ...message, result: { ...message.result, tools } }
}

function serverFor(served: OpenWorkspace, { version, tools, now }: ServerOptions, onCall: () => void): McpServer {
  const server = new McpServer({ name: 'ctx', version }, { instructions: INSTRUCTIONS })
  // Each open workspace keeps files in memory, so only the last other root stays open.
  let other = served
  const workspaceAt = (root: string): OpenWorkspace => {
    if (root === served.root) return served
    if (root !== other.root) other = openForServer(root)
    return other
  }
  // Calls take turns: they share what has been read, and none would finish sooner beside another.
  let last: Promise<CallToolResult> = Promise.resolve({ content: [] })
  function inTurn(signal: AbortSignal, answer: () => Promise<CallToolResult>): Promise<CallToolResult> {
    onCall()
    // The pause lets waiting cancellations be read. The SDK sends no reply to a cancelled call.
    last = last
      .then(() => sleep(1))
      .then(() => (signal.aborted ? { content: [] } : answer()))
      .catch((error) => toolError(error, served.root))
    return last
  }
  for (const [name, { description, input, answer }] of Object.entries(tools === 'all' ? ALL_TOOLS : DAILY_TOOLS)) {
    const listed = { description, inputSchema: fromClient(input), annotations }
    server.registerTool(name, name === 'context' ? { ...listed, _meta: ALWAYS_LOAD } : listed, (given, { mcpReq }) =>
      inTurn(mcpReq.signal, async () => {
        const call = await locateCall(served.root, given)
        return answer(call.input, workspaceAt(call.root), now)
      }),
    )
  }
  const opener: Opener = async (rootOfEvent) => workspaceAt(await rootFor(served.root, rootOfEvent()))
  server.registerTool(HOOK_TOOL, { inputSchema: z.looseObject({}), annotations }, (given, { mcpReq }) =>
    inTurn(mcpReq.signal, async () => {
      const event = eventOf(given, mcpReq._meta?.threadId)
      const reply = await replyTo(event, opener, now)
        // As with the command, a fault goes to stderr. An agent would show a tool's error at each prompt.
        .catch((error) => void process.stderr.write(`ctx hook: ${failureOf(error, served.root).message}\n`))
      return plain(reply ?? '')
    }),
  )
  return server
}

/** Claude Code sends each field as a string. Codex cannot pass on `agent_id`, but gives a sub-agent its own thread. */
function eventOf(given: JsonObject, thread: unknown): JsonObject {
  const { tool_input: input, session_id: session } = given
  const isSubAgent = typeof thread === 'string' && session !== undefined && thread !== session
  return {
    ...(isSubAgent && { agent_id: thread }),
    ...given,
    tool_input: typeof input === 'string' ? parseJson(input).value : input,
  }
}

function toolError(error: unknown, root: string): CallToolResult {
  const { code, message } = failureOf(error, root)
  return { ...plain(`${code}: ${inToolWords(message)}`), isError: true }
}

/** The library's errors name flags, and the caller knows them as arguments. */
const inToolWords = (message: string): string =>
  message.replace(/(?<= |^)--([a-z-]+)/g, (flag, name: string) => {
    const argument = name === 'changed-path' ? 'changed_paths' : name.replaceAll('-', '_')
    return Object.values(ALL_TOOLS).some(({ input }) => Object.hasOwn(input.shape, argument)) ? argument : flag
  })
