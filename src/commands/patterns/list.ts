import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS } from '../../cli/base-command.js'

export default class PatternsList extends BaseCommand {
  static override summary = 'List the action tags that occur in two or more earlier sessions.'

  static override examples = [
    { description: 'Leave out the current session', command: 'ctx patterns list --session s42' },
  ]

  static override flags = {
    ...COMMON_FLAGS,
    session: Flags.string({ helpValue: 'ID', description: 'The current session, which is not counted.' }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(PatternsList)
    const { renderPatternList } = await import('../../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.listPatterns(flags.session), renderPatternList)
  }
}
