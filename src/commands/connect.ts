import { Args, Flags } from '@oclif/core'
import { APPLY_FLAG, BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'
import { AGENT_NAMES, type AgentName } from '../connect/agents.js'

export class Connect extends BaseCommand {
  static override summary = 'Connect Claude Code, Codex or Gemini CLI in this project.'
  static override description =
    'It adds the MCP server and a few lines of instructions, and exits 1 if a file cannot be edited.'

  static override examples = ['ctx connect claude --hook --apply', 'ctx connect codex --remove --apply']

  static override args = {
    agent: Args.string({
      description: 'claude, codex or gemini.',
      options: [...AGENT_NAMES],
      required: true,
      ignoreStdin: true,
    }),
  }

  static override flags = {
    ...COMMON_FLAGS,
    apply: APPLY_FLAG,
    hook: Flags.boolean({ description: 'Add the hook too, which answers a task unasked.' }),
    remove: Flags.boolean({ description: 'Take it all out again.' }),
  }

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Connect)
    const { renderConnection } = await import('../output/checks-text.js')
    const connection = await this.open(flags.root).connect({ ...flags, agent: args.agent as AgentName })
    this.print(flags.format, connection, renderConnection)
    this.failIf(connection.changes.some(({ action }) => action === 'skip'))
  }
}
