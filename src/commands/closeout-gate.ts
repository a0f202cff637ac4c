import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'

export default class CloseoutGate extends BaseCommand {
  static override summary = 'Check whether an epic may close.'
  static override description = 'It exits 1 if not, and lists follow-up beads.'

  static override examples = [
    {
      description: 'Apply the built-in checks',
      command: 'ctx closeout-gate --epic bd-7k2 --quality-gate-result ci=pass:make',
    },
    {
      description: 'Apply a contract',
      command: 'ctx closeout-gate --epic bd-7k2 --contract docs/gate.json',
    },
  ]

  static override flags = {
    ...COMMON_FLAGS,
    epic: Flags.string({ required: true, helpValue: 'ID', description: 'The epic, by its whole or short id.' }),
    'gate-bead': Flags.string({
      helpValue: 'ID',
      description: 'The bead for this closeout itself, which may still be open.',
    }),
    contract: Flags.string({
      helpValue: 'FILE',
      description: 'What is required, in JSON, or - for stdin.',
    }),
    'quality-gate-result': Flags.string({
      helpValue: 'RESULT',
      multiple: true,
      multipleNonGreedy: true,
      description: 'A check that you ran, as "id=pass:command" or "id=fail:command". Repeatable.',
    }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(CloseoutGate)
    const { renderGateText } = await import('../output/checks-text.js')
    const gate = await this.open(flags.root).closeoutGate({
      epic: flags.epic,
      gateBead: flags['gate-bead'],
      contractFile: flags.contract,
      qualityResults: flags['quality-gate-result'],
      now: flags.now,
    })
    this.print(flags.format, gate, renderGateText)
    this.failIf(gate.status === 'fail')
  }
}
