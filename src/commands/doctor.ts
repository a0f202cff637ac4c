import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'

export default class Doctor extends BaseCommand {
  static override summary = 'Check the workspace, and say what is connected.'
  static override description = 'It exits 1 only when no preview could run.'

  static override examples = [
    { description: 'Check everything', command: 'ctx doctor' },
    { description: 'Check a trial bundle and the Beads', command: 'ctx doctor --only swarm --format json' },
  ]

  static override flags = {
    ...COMMON_FLAGS,
    only: Flags.string({
      helpValue: 'LIST',
      multiple: true,
      description: 'Some of config, workspace and swarm.',
    }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(Doctor)
    const { renderDoctorText } = await import('../output/checks-text.js')
    const report = await this.open(flags.root).doctor({ only: flags.only, now: flags.now })
    this.print(flags.format, report, renderDoctorText)
    this.failIf(report.overall === 'fail')
  }
}
