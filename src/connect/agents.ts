// What each agent reads in a project. docs/agents.md names the versions on which this was seen.
import type { JsonObject } from '../base/jsonl.js'

export const AGENT_NAMES = ['claude', 'codex', 'gemini'] as const

export type AgentName = (typeof AGENT_NAMES)[number]

export interface Agent {
  title: string
  serverFile: string
  hookFile: string
  /** For each event, the entry that runs the hook. */
  hooks: Record<string, JsonObject>
  /** The instructions files, of which it reads the first that exists. `settings` are those of `serverFile`. */
  instructionFiles(settings: JsonObject, exists: (path: string) => boolean): string[]
  /** The one to make where there is none, unless the settings rule it out. */
  usualInstructionFile: string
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
export const HOOK_COMMAND = 'ctx hook'
const HOOK_SECONDS = 15

const runHook = (timeout: number): JsonObject => ({ hooks: [{ type: 'command', command: HOOK_COMMAND, timeout }] })

const namesIn = (setting: unknown): string[] => [setting].flat().filter((name) => typeof name === 'string')

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    title: 'Claude Code',
    serverFile: '.mcp.json',
    hookFile: '.claude/settings.json',
    // A sub-agent gets its rules with its bundle, so `SubagentStart` would repeat them.
    hooks: { UserPromptSubmit: runHook(HOOK_SECONDS), PreToolUse: { matcher: 'Agent|Task', ...runHook(HOOK_SECONDS) } },
    // It falls back on AGENTS.md only while it has no file of its own, so a new CLAUDE.md would hide the user's rules.
    instructionFiles: (_, exists) => [
      'CLAUDE.md',
      '.claude/CLAUDE.md',
      ...(exists('CLAUDE.local.md') ? [] : ['AGENTS.md']),
    ],
    usualInstructionFile: 'CLAUDE.md',
    followsImports: true,
    serverStep: 'Start Claude Code here, and accept the server "ctx" when it asks.',
  },
  codex: {
    title: 'Codex',
    serverFile: '.codex/config.toml',
    hookFile: '.codex/hooks.json',
    hooks: { UserPromptSubmit: runHook(HOOK_SECONDS) },
    instructionFiles: (settings) => [
      'AGENTS.override.md',
      'AGENTS.md',
      ...namesIn(settings.project_doc_fallback_filenames),
    ],
    usualInstructionFile: 'AGENTS.md',
    followsImports: false,
    maxInstructionBytes: 32 * 1024,
    serverStep: 'Start Codex here, and trust the folder when it asks. Until then it ignores .codex/.',
    hookStep: 'Accept the hook at "Hooks need review". Until then Codex skips it without a warning.',
  },
  gemini: {
    title: 'Gemini CLI',
    serverFile: '.gemini/settings.json',
    hookFile: '.gemini/settings.json',
    // Gemini CLI counts in milliseconds.
    hooks: { BeforeAgent: runHook(1000 * HOOK_SECONDS) },
    instructionFiles: ({ context }) => namesIn((context as JsonObject | undefined)?.fileName ?? 'GEMINI.md'),
    usualInstructionFile: 'GEMINI.md',
    readsComments: true,
    followsImports: true,
    serverStep:
      'Start Gemini CLI here, and trust the folder when it asks. With -p it cannot ask to use a tool, so add --allowed-mcp-server-names ctx.',
  },
}

/** The hook's settings, as they stand in the agent's `hookFile`. */
export const hookSettingsOf = ({ hooks }: Agent): JsonObject => ({
  hooks: Object.fromEntries(Object.entries(hooks).map(([event, entry]) => [event, [entry]])),
})
