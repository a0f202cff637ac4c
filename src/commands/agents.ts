import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS, examplesOf, valueFlag } from '../cli/base-command.js'
import { reportFailure } from '../cli/failure.js'
import { AGENT_NAMES, AGENTS, hookSettingsOf } from '../connect/agents.js'
import { toJson } from '../output/terminal.js'

/** A command that speaks a protocol has no format to choose. */
const PROTOCOL_FLAGS = { ...COMMON_FLAGS, format: { ...COMMON_FLAGS.format, hidden: true } }

export class Mcp extends BaseCommand {
  static override summary = 'Serve context, symbol and map over MCP on stdio.'

  static override flags = {
    ...PROTOCOL_FLAGS,
    tools: Flags.option({
      options: ['daily', 'all'] as const,
      default: 'daily',
      description: 'With all, also context_preview, doctor and rules.',
    })(),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(Mcp)
    const { serve } = await import('../agents/mcp.js')
    serve({ ...flags, version: this.config.version })
  }
}

export class Hook extends BaseCommand {
  static override summary = "Answer an agent's hook event, from stdin."
  static override description = 'It always exits 0.'

  static override examples = examplesOf({
    'Print the settings to paste': 'ctx hook --print-config claude',
  })

  static override flags = {
    ...PROTOCOL_FLAGS,
    root: valueFlag('DIR', "The workspace. Default: that of the event's cwd."),
    'print-config': Flags.option({
      options: AGENT_NAMES,
      description: "Only print this agent's settings.",
    })(),
  }

  async run(): Promise<void> {
    try {
      const { flags } = await this.parse(Hook)
      const agent = flags['print-config']
      if (agent) process.stdout.write(toJson(hookSettingsOf(AGENTS[agent])))
      else await (await import('../agents/hook.js')).runHook(flags)
    } catch (error) {
      // No flags are passed on, since the agent would take an error in JSON for a reply.
      reportFailure(error, ['hook'])
    }
  }
}
