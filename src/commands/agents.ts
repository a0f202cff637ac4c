import { Args, Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { APPLY_FLAG, COMMON_FLAGS, command, valueFlag } from '../cli/command.js'
import { AGENT_NAMES, AGENTS, type AgentName, hookSettingsOf, noHookStep } from '../connect/agents.js'
import { toJson } from '../output/terminal.js'

/** A command that speaks a protocol has no format to choose. */
const HIDDEN_FORMAT = { ...COMMON_FLAGS.format, hidden: true }

export const mcp = command({
  summary: 'Serve context, symbol and map over MCP on stdio.',
  flags: {
    format: HIDDEN_FORMAT,
    tools: Flags.option({
      options: ['daily', 'all'] as const,
      default: 'daily',
      description: 'With all, also context_preview, doctor and rules.',
    })(),
  },
  async run({ flags, version }) {
    const { serve } = await import('../agents/mcp.js')
    serve({ ...flags, version })
  },
})

export const hook = command({
  summary: "Answer an agent's hook event, from stdin.",
  description: 'It always exits 0.',
  examples: {
    'Print the settings to paste': 'ctx hook --print-config claude',
  },
  flags: {
    format: HIDDEN_FORMAT,
    root: valueFlag('DIR', "The workspace. Default: that of the event's cwd."),
    'print-config': Flags.option({
      options: AGENT_NAMES,
      description: "Only print this agent's settings.",
    })(),
  },
  async run({ flags }) {
    const name = flags['print-config']
    if (!name) return (await import('../agents/hook-command.js')).runHook(flags)
    const agent = AGENTS[name]
    if (!agent.hook) throw new CtxError('bad_usage', noHookStep(agent).replace('\n', ' '))
    process.stdout.write(toJson(hookSettingsOf(agent.hook)))
  },
})

export const connect = command({
  summary: 'Connect a coding agent in this project.',
  description: 'It adds the MCP server and a few lines of instructions, and exits 1 if a file cannot be edited.',
  examples: [
    'ctx connect claude --hook --apply',
    'ctx connect claude --personal --apply',
    'ctx connect codex --remove --apply',
  ],
  args: {
    agent: Args.string({
      description: 'The agent to connect.',
      options: [...AGENT_NAMES],
      required: true,
      ignoreStdin: true,
    }),
  },
  flags: {
    apply: APPLY_FLAG,
    hook: Flags.boolean({ description: 'Add the hook too, which answers a task unasked.' }),
    personal: Flags.boolean({ description: 'Change no file that the team shares, and print the rest as steps.' }),
    remove: Flags.boolean({ description: 'Take it all out again.' }),
  },
  async run({ args, flags, open, print }) {
    const connection = await open().connect({ ...flags, agent: args.agent as AgentName })
    const { renderConnection } = await import('../connect/connection-text.js')
    const isPartial = connection.changes.some(({ action }) => action === 'skip')
    print(connection, renderConnection, isPartial)
  },
})
