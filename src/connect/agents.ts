// What each agent reads in a project. docs/agents.md names the versions on which this was seen.
import type { JsonObject } from '../base/jsonl.js'

export const AGENT_NAMES = ['claude', 'codex', 'gemini'] as const

export type AgentName = (typeof AGENT_NAMES)[number]

export interface Agent {
  title: string
  serverFile: string
  /** The hook is added to the first. The agent also runs the hooks of the others. */
  hookFiles: [string, ...string[]]
  /**
   * The events that run the hook, each with the `matcher` of its tools if it has one. Where the agent can send an event
   * to the server, `fields` are those that it passes on, beside `EVENT_FIELDS`.
   */
  hookEvents: Record<string, { matcher?: string; fields?: string[] }>
  /** In the agent's own unit. */
  hookTimeout: number
  /** The instructions files, in order of preference. `settings` are those of `serverFile`. */
  instructionFiles(settings: JsonObject): string[]
  /** The one to make where there is none, unless the settings rule it out. */
  usualInstructionFile: string
  /** It reads only the first instructions file that exists. */
  readsFirstOnly?: boolean
  /** Globs of more files that it reads. The lines are looked for there, and never added. */
  otherInstructionFiles?: string[]
  /** It reads this file only while none of `hiddenBy` lies in the project or in a folder above. */
  fallback?: { file: string; hiddenBy: string[] }
  /** `@path` in its instructions brings in that file. */
  followsImports: boolean
  /** Its JSON files may have comments. */
  readsComments?: boolean
  /** It cuts longer instructions short. */
  maxInstructionBytes?: number
  /** What no file of a project can do for the user. */
  serverStep: string
  hookStep?: string
}

export const SERVER = { command: 'ctx', args: ['mcp'] }

/** The reply to each request that an agent needs, for its hook to call a server without tools. Any other is refused. */
const EMPTY_REPLIES = {
  'tools/call': '"result":{"content":[]}',
  'tools/list': '"result":{"tools":[]}',
  initialize:
    '"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"no ctx","version":"0"}}',
  method: '"error":{"code":-32601,"message":"ctx is not installed"}',
}

const STAND_IN = [
  'while read -r line; do case $line in',
  ...Object.entries(EMPTY_REPLIES).map(([word, reply]) => `*'"${word}"'*) reply='${reply}';;`),
  '*) continue;; esac;',
  String.raw`printf '%s\n' "$line" | sed -n 's/.*[{,]"id":\([^,}]*\).*/{"jsonrpc":"2.0","id":\1,'"$reply"'}/p'; done`,
].join(' ')

/**
 * An agent reports a hook's missing server at each prompt. So where there is no ctx, a loop stands in for it, and
 * answers with nothing. Every teammate has git, which brings a POSIX shell even to Windows.
 */
export const GUARDED_SERVER = {
  command: 'git',
  args: ['-c', `alias.ctx-or-nothing=!command -v ctx >/dev/null && exec ctx mcp; ${STAND_IN}`, 'ctx-or-nothing'],
}

/** The variables that ctx reads, beside those that every agent gives to a server, such as PATH and HOME. */
export const SERVER_VARIABLES = [
  'BEADS_DIR',
  'BEADS_JSONL',
  'CTX_SCOPE_DOMAIN',
  'GRADATA_SCOPE_DOMAIN',
  'GRADATA_BRAIN_DIR',
  'BRAIN_DIR',
  'BRAIN_LESSONS_PATH',
  'LORE_DB_PATH',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'GIT_CONFIG_GLOBAL',
  'GIT_CONFIG_SYSTEM',
  'GIT_CONFIG_NOSYSTEM',
  'GIT_CONFIG_PARAMETERS',
  // With GIT_CONFIG_COUNT, git would refuse to start the server unless it got every pair.
  'GIT_CONFIG_KEY_0',
  'GIT_CONFIG_VALUE_0',
  'SUDO_UID',
]

/**
 * Runs `ctx hook` where ctx is installed, and is silent elsewhere. Teammates share this one line, and their agents give
 * it to a POSIX shell or to PowerShell, which have no `if` in common. So each shell sees the other's half as a comment:
 * PowerShell skips from `<#` to `#>`, and a POSIX shell stops at that last `#`. Without ctx the event is still read,
 * since an agent may report a write to a closed pipe as a failure.
 */
export const HOOK_COMMAND =
  'echo `# <#` >/dev/null; if command -v ctx >/dev/null; then ctx hook; else cat >/dev/null 2>&1; fi; exit 0 ' +
  '#> | Out-Null; try { ctx hook } catch { [void][Console]::In.ReadToEnd() }; exit 0'
const HOOK_SECONDS = 15

const namesIn = (setting: unknown): string[] => [setting].flat().filter((name) => typeof name === 'string')

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    title: 'Claude Code',
    serverFile: '.mcp.json',
    hookFiles: ['.claude/settings.json', '.claude/settings.local.json'],
    // A sub-agent gets its rules with its bundle, so `SubagentStart` would repeat them.
    hookEvents: {
      UserPromptSubmit: { fields: ['prompt'] },
      PreToolUse: { matcher: 'Agent|Task', fields: ['tool_name', 'tool_input'] },
      Stop: { fields: ['stop_hook_active'] },
      SubagentStop: { fields: ['stop_hook_active', 'agent_id', 'agent_type', 'agent_transcript_path'] },
    },
    hookTimeout: HOOK_SECONDS,
    instructionFiles: () => ['CLAUDE.md', '.claude/CLAUDE.md'],
    usualInstructionFile: 'CLAUDE.md',
    otherInstructionFiles: ['CLAUDE.local.md', '.claude/rules/**/*.md'],
    fallback: { file: 'AGENTS.md', hiddenBy: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] },
    followsImports: true,
    serverStep: 'Start Claude Code here, and accept the server "ctx" when it asks.',
    hookStep:
      'Tell teammates to accept the server too, even without ctx: a hook whose server was declined shows an error.',
  },
  codex: {
    title: 'Codex',
    serverFile: '.codex/config.toml',
    hookFiles: ['.codex/hooks.json', '.codex/config.toml'],
    hookEvents: {
      UserPromptSubmit: { fields: ['prompt'] },
      Stop: { fields: ['stop_hook_active'] },
      SubagentStop: { fields: ['stop_hook_active', 'agent_id', 'agent_transcript_path'] },
    },
    hookTimeout: HOOK_SECONDS,
    instructionFiles: (settings) => [
      'AGENTS.override.md',
      'AGENTS.md',
      ...namesIn(settings.project_doc_fallback_filenames),
    ],
    usualInstructionFile: 'AGENTS.md',
    readsFirstOnly: true,
    followsImports: false,
    maxInstructionBytes: 32 * 1024,
    serverStep: 'Start Codex here, and trust the folder when it asks. Until then it ignores .codex/.',
    hookStep: 'Accept the hook at "Hooks need review". Until then Codex skips it without a warning.',
  },
  gemini: {
    title: 'Gemini CLI',
    serverFile: '.gemini/settings.json',
    hookFiles: ['.gemini/settings.json'],
    hookEvents: { BeforeAgent: {}, AfterAgent: {} },
    // Gemini CLI counts in milliseconds.
    hookTimeout: 1000 * HOOK_SECONDS,
    instructionFiles: ({ context }) => namesIn((context as JsonObject | undefined)?.fileName ?? 'GEMINI.md'),
    usualInstructionFile: 'GEMINI.md',
    readsComments: true,
    followsImports: true,
    serverStep:
      'Start Gemini CLI here, and trust the folder when it asks. With -p it cannot ask to use a tool, so add --allowed-mcp-server-names ctx.',
  },
}

/** Every event has these. Codex fails a hook that asks for a field which its event lacks. */
const EVENT_FIELDS = ['hook_event_name', 'cwd', 'session_id', 'transcript_path']

export const commandHandler = (agent: Agent, command = HOOK_COMMAND): JsonObject => ({
  type: 'command',
  command,
  timeout: agent.hookTimeout,
})

/** The handler that sends an event to the server, or else the one that starts a command. */
export function handlerOf(agent: Agent, event: string, viaServer: boolean): JsonObject {
  const fields = agent.hookEvents[event]?.fields
  if (!viaServer || !fields) return commandHandler(agent)
  const input = Object.fromEntries([...EVENT_FIELDS, ...fields].map((field) => [field, `\${${field}}`]))
  return { type: 'mcp_tool', server: 'ctx', tool: 'hook', input, timeout: agent.hookTimeout }
}

export function hookEntryOf(agent: Agent, event: string, handler: JsonObject): JsonObject {
  const matcher = agent.hookEvents[event]?.matcher
  return { ...(matcher && { matcher }), hooks: [handler] }
}

/** The hook's settings, as they stand in the agent's file. */
export const hookSettingsOf = (agent: Agent, viaServer = false): JsonObject => ({
  hooks: Object.fromEntries(
    Object.keys(agent.hookEvents).map((event) => [
      event,
      [hookEntryOf(agent, event, handlerOf(agent, event, viaServer))],
    ]),
  ),
})
