// What each agent reads in a project. docs/agents.md names the versions on which this was seen.
import type { JsonObject } from '../base/jsonl.js'
import type { PartName } from '../schemas/checks.js'

export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'cursor', 'vscode', 'opencode', 'pi'] as const

export type AgentName = (typeof AGENT_NAMES)[number]

export interface Hook {
  /** The hook is added to the first. The agent also runs the hooks of the others. */
  files: [string, ...string[]]
  /**
   * The events that run the hook, each with the `matcher` of its tools if it has one. Where the agent can send an event
   * to the server, `fields` are those that it passes on, beside `EVENT_FIELDS`.
   */
  events: Record<string, { matcher?: string; fields?: string[] }>
  /** In the agent's own unit. */
  timeout: number
  step?: string
  /** One more step, for a hook that calls the server. */
  viaServerStep?: string
}

/** Why a part that is in place will not always work, and how to mend it by hand. */
export interface Flaw {
  cause: string
  fix: string
}

export type PartFiles = Partial<Record<PartName, string>>

export interface Agent {
  title: string
  /** The server is added to the first that exists, or else to the first. */
  serverFiles: [string, ...string[]]
  /** The key that holds the servers, and the one inside it that does so in a newer layout. */
  serverKeys: [outer: string, inner?: string]
  /** The server's entry, if that is not `SERVER`. */
  server?: JsonObject
  flawOfServer?(entry: JsonObject): Flaw | undefined
  /** Absent where ctx has no hook for the agent. */
  hook?: Hook
  /** The instructions files, in order of preference. `settings` are those of the first of `serverFiles`. */
  instructionFiles(settings: JsonObject): string[]
  /** The one to make where there is none, unless the settings rule it out. By default, AGENTS.md. */
  usualInstructionFile?: string
  /** It reads only the first instructions file that exists. */
  readsFirstOnly?: boolean
  /** Globs of more files that it reads. The lines are looked for there, and never added. */
  otherInstructionFiles?: string[]
  /** It reads this file only while none of `hiddenBy` lies in the project or in a folder above. */
  fallback?: { file: string; hiddenBy: string[] }
  /** `@path` in its instructions brings in that file. */
  followsImports?: boolean
  /** Its JSON files may have comments. */
  readsComments?: boolean
  /** It cuts longer instructions short. */
  maxInstructionBytes?: number
  /** The files of a project that are each user's own. */
  personalFiles?: PartFiles
  /** Where a user keeps a part outside the project, or the agent's commands that put it there and take it out. */
  userPlaces: Partial<Record<PartName, string | { add: string; remove: string }>>
  /** What the user must do for the agent to use the project's server. */
  serverSteps: string[]
  /** What a run needs in which nobody can answer a question. */
  unattendedStep?: string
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
    serverFiles: ['.mcp.json'],
    serverKeys: ['mcpServers'],
    hook: {
      files: ['.claude/settings.json', '.claude/settings.local.json'],
      // A sub-agent gets its rules with its bundle, so `SubagentStart` would repeat them.
      events: {
        UserPromptSubmit: { fields: ['prompt'] },
        PreToolUse: { matcher: 'Agent|Task', fields: ['tool_name', 'tool_input'] },
        Stop: { fields: ['stop_hook_active'] },
        SubagentStop: { fields: ['stop_hook_active', 'agent_id', 'agent_type', 'agent_transcript_path'] },
      },
      timeout: HOOK_SECONDS,
      step: "Start Claude Code in the project's top folder: in a subfolder it has no hook.",
      viaServerStep:
        'Tell teammates to accept the server too, even without ctx: a hook whose server was declined shows an error.',
    },
    instructionFiles: () => ['CLAUDE.md', '.claude/CLAUDE.md'],
    usualInstructionFile: 'CLAUDE.md',
    otherInstructionFiles: ['CLAUDE.local.md', '.claude/rules/**/*.md'],
    fallback: { file: 'AGENTS.md', hiddenBy: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] },
    followsImports: true,
    personalFiles: { instructions: 'CLAUDE.local.md', hook: '.claude/settings.local.json' },
    userPlaces: {
      server: { add: 'claude mcp add --scope local ctx -- ctx mcp', remove: 'claude mcp remove --scope local ctx' },
      instructions: '~/.claude/CLAUDE.md',
      hook: '~/.claude/settings.json',
    },
    serverSteps: ['Start Claude Code here, and accept the server "ctx" when it asks.'],
    unattendedStep: `"claude -p" cannot ask, and refuses the tools. Give it:\n--allowedTools mcp__ctx 'Bash(ctx symbol *)' 'Bash(ctx context-preview *)'.`,
  },
  codex: {
    title: 'Codex',
    serverFiles: ['.codex/config.toml'],
    serverKeys: ['mcp_servers'],
    flawOfServer({ env_vars: passed = [], env }) {
      const named = [passed].flat().map((each) => (each as JsonObject).name ?? each)
      const given = [...named, ...Object.keys(env ?? {})]
      const lost = SERVER_VARIABLES.filter((name) => process.env[name] && !given.includes(name)).join(', ')
      return lost ? { cause: `The server does not get your ${lost}.`, fix: `Add ${lost} to its env_vars.` } : undefined
    },
    hook: {
      files: ['.codex/hooks.json', '.codex/config.toml'],
      events: {
        UserPromptSubmit: { fields: ['prompt'] },
        Stop: { fields: ['stop_hook_active'] },
        SubagentStop: { fields: ['stop_hook_active', 'agent_id', 'agent_transcript_path'] },
      },
      timeout: HOOK_SECONDS,
      step: 'Accept the hook at "Hooks need review". Until then Codex skips it without a warning.',
    },
    instructionFiles: (settings) => [
      'AGENTS.override.md',
      'AGENTS.md',
      ...namesIn(settings.project_doc_fallback_filenames),
    ],
    readsFirstOnly: true,
    maxInstructionBytes: 32 * 1024,
    // AGENTS.override.md is no personal file for the lines, since it would hide the team's AGENTS.md.
    userPlaces: { server: '~/.codex/config.toml', instructions: '~/.codex/AGENTS.md', hook: '~/.codex/hooks.json' },
    serverSteps: ['Start Codex here, and trust the folder when it asks. Until then it ignores .codex/.'],
  },
  gemini: {
    title: 'Gemini CLI',
    serverFiles: ['.gemini/settings.json'],
    serverKeys: ['mcpServers'],
    // Gemini CLI counts in milliseconds.
    hook: {
      files: ['.gemini/settings.json'],
      events: { BeforeAgent: {}, AfterAgent: {} },
      timeout: 1000 * HOOK_SECONDS,
    },
    instructionFiles: ({ context }) => namesIn((context as JsonObject | undefined)?.fileName ?? 'GEMINI.md'),
    usualInstructionFile: 'GEMINI.md',
    readsComments: true,
    followsImports: true,
    userPlaces: {
      server: '~/.gemini/settings.json',
      instructions: '~/.gemini/GEMINI.md',
      hook: '~/.gemini/settings.json',
    },
    serverSteps: [
      "Start Gemini CLI in the project's top folder, and trust it when asked: in a subfolder it has no server and no hook.",
    ],
    unattendedStep: '"gemini -p" cannot ask to use a tool. Give it:\n--allowed-mcp-server-names ctx',
  },
  cursor: {
    title: 'Cursor',
    serverFiles: ['.cursor/mcp.json'],
    serverKeys: ['mcpServers'],
    // Cursor may start a server in a folder other than the project.
    server: { ...SERVER, args: [...SERVER.args, '--root', `\${workspaceFolder}`] },
    instructionFiles: () => ['AGENTS.md'],
    otherInstructionFiles: ['.cursor/rules/**/*.mdc'],
    userPlaces: { server: '~/.cursor/mcp.json', instructions: "the User Rules in Cursor's settings" },
    serverSteps: ['Open this folder in Cursor, and switch the server "ctx" on in its MCP settings.'],
  },
  vscode: {
    title: 'VS Code',
    serverFiles: ['.vscode/mcp.json'],
    serverKeys: ['servers'],
    server: { type: 'stdio', ...SERVER },
    instructionFiles: () => ['AGENTS.md', '.github/copilot-instructions.md'],
    otherInstructionFiles: ['.github/instructions/**/*.instructions.md'],
    readsComments: true,
    userPlaces: {
      server: 'the file that "MCP: Open User Configuration" opens',
      instructions: 'your user instructions, under "Chat: Open Customizations"',
    },
    serverSteps: [
      'Open this folder in VS Code, start "ctx" from "MCP: List Servers", and trust it when asked.',
      'VS Code also reads .mcp.json. If it lists ctx twice, switch one off.',
    ],
  },
  opencode: {
    title: 'OpenCode',
    serverFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
    serverKeys: ['mcp', 'servers'],
    server: { type: 'local', command: [SERVER.command, ...SERVER.args] },
    instructionFiles: () => ['AGENTS.md', 'CLAUDE.md'],
    readsFirstOnly: true,
    readsComments: true,
    userPlaces: { server: '~/.config/opencode/opencode.json', instructions: '~/.config/opencode/AGENTS.md' },
    serverSteps: ['Start OpenCode here. "opencode mcp list" shows whether it reaches the server.'],
  },
  pi: {
    title: 'Pi',
    serverFiles: ['.pi/mcp.json'],
    serverKeys: ['mcpServers'],
    server: { ...SERVER, exposure: 'direct' },
    flawOfServer: ({ exposure, toolExposure }) =>
      exposure || toolExposure
        ? undefined
        : { cause: "Pi does not show the server's tools to the model.", fix: 'Add "exposure": "direct" to its entry.' },
    instructionFiles: () => ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'],
    readsFirstOnly: true,
    userPlaces: { server: '~/.pi/agent/mcp.json', instructions: '~/.pi/agent/AGENTS.md' },
    serverSteps: [
      "Start Pi in the project's top folder, and trust it when asked: until then, and in a subfolder, it has no server.",
      '"pi -p" cannot ask for that trust. Give it --approve, unless you have trusted the folder before.',
    ],
  },
}

/** What to say when a hook is asked of an agent that has none. */
export const noHookStep = ({ title }: Agent): string =>
  `ctx has no hook for ${title}, so none is added, and the agent must ask ctx itself. To give it a bundle unasked, paste what this prints into your prompt:\nctx context-preview --format prompt --excerpts "TASK"`

/** Every event has these. Codex fails a hook that asks for a field which its event lacks. */
const EVENT_FIELDS = ['hook_event_name', 'cwd', 'session_id', 'transcript_path']

export const commandHandler = (hook: Hook, command = HOOK_COMMAND): JsonObject => ({
  type: 'command',
  command,
  timeout: hook.timeout,
})

/** The handler that sends an event to the server, or else the one that starts a command. */
export function handlerOf(hook: Hook, event: string, viaServer: boolean): JsonObject {
  const fields = hook.events[event]?.fields
  if (!viaServer || !fields) return commandHandler(hook)
  const input = Object.fromEntries([...EVENT_FIELDS, ...fields].map((field) => [field, `\${${field}}`]))
  return { type: 'mcp_tool', server: 'ctx', tool: 'hook', input, timeout: hook.timeout }
}

export function hookEntryOf(hook: Hook, event: string, handler: JsonObject): JsonObject {
  const matcher = hook.events[event]?.matcher
  return { ...(matcher && { matcher }), hooks: [handler] }
}

/** The hook's settings, as they stand in the agent's file. */
export const hookSettingsOf = (hook: Hook, viaServer = false): JsonObject => ({
  hooks: Object.fromEntries(
    Object.keys(hook.events).map((event) => [event, [hookEntryOf(hook, event, handlerOf(hook, event, viaServer))]]),
  ),
})
