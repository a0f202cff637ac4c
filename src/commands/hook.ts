import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'
import { reportFailure } from '../cli/failure.js'
import { AGENT_NAMES, AGENTS, hookSettingsOf } from '../connect/agents.js'
import { toJson } from '../output/terminal.js'

export default class Hook extends BaseCommand {
  static override summary = "Answer one hook event of Claude Code, Codex or Gemini CLI with the task's context."
  static override description =
    'It reads the event on stdin and writes at most one reply. It always exits 0, and never approves a tool call.'

  static override examples = [{ description: 'Print the settings to paste', command: 'ctx hook --print-config claude' }]

  static override flags = {
    ...COMMON_FLAGS,
    format: { ...COMMON_FLAGS.format, hidden: true },
    root: Flags.string({
      helpValue: 'DIR',
      description: "The workspace. The default is the git top level above the event's cwd, else that folder.",
    }),
    'print-config': Flags.option({
      options: AGENT_NAMES,
      description: "Print the hook's settings for this agent, and read no event.",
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
