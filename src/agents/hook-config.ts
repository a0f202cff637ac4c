const TIMEOUT_SECONDS = 15

const run = (timeout: number): object[] => [{ type: 'command', command: 'ctx hook', timeout }]

const hooks = run(TIMEOUT_SECONDS)

/**
 * What to merge into `.claude/settings.json`, `.codex/hooks.json` and `.gemini/settings.json`. A sub-agent gets its
 * rules with its bundle, so `SubagentStart` would repeat them.
 */
export const HOOK_CONFIGS = {
  claude: {
    hooks: {
      UserPromptSubmit: [{ hooks }],
      PreToolUse: [{ matcher: 'Agent|Task', hooks }],
    },
  },
  codex: { hooks: { UserPromptSubmit: [{ hooks }] } },
  // Gemini CLI counts in milliseconds.
  gemini: { hooks: { BeforeAgent: [{ hooks: run(1000 * TIMEOUT_SECONDS) }] } },
}
