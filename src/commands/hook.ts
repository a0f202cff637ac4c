import { Flags } from '@oclif/core'
import { BaseCommand, PROTOCOL_FLAGS } from '../cli/base-command.js'
import { reportFailure } from '../cli/failure.js'
import { AGENT_NAMES, AGENTS, hookSettingsOf } from '../connect/agents.js'
import { toJson } from '../output/terminal.js'

export default class Hook extends BaseCommand {
  static override summary = "Answer an agent's hook event, from stdin."
  static override description = 'It always exits 0.'

  static override examples = [{ description: 'Print the settings to paste', command: 'ctx hook --print-config claude' }]

  static override flags = {
    ...PROTOCOL_FLAGS,
    root: Flags.string({
      helpValue: 'DIR',
      description: "The workspace. Default: that of the event's cwd.",
    }),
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
      await reportFailure(error, ['hook'])
    }
  }
}
