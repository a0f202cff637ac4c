import { Flags } from '@oclif/core'
import { withTextJoined } from '../../cli/arguments.js'
import { APPLY_FLAG, BaseCommand, COMMON_FLAGS, scopeFlag, textArgument } from '../../cli/base-command.js'
import { resolveNow } from '../../task/request.js'

export default class RulesCorrect extends BaseCommand {
  static override summary = 'Note a correction as a lesson. It graduates when it is made again.'
  static override strict = false

  static override examples = [
    {
      description: 'Add a lesson to one domain',
      command: 'ctx rules correct "Freeze the clock in tests" --scope code --category testing --apply',
    },
  ]

  static override args = { text: textArgument('What to do next time.') }

  static override flags = {
    ...COMMON_FLAGS,
    scope: scopeFlag('Its domain.'),
    category: Flags.string({ helpValue: 'WORD', description: 'A label for a new lesson (GENERAL).' }),
    apply: APPLY_FLAG,
  }

  async run(): Promise<void> {
    const { flags, argv } = await this.parse(RulesCorrect, withTextJoined(this.argv, RulesCorrect.flags))
    const { scope, category, apply = false } = flags
    const { renderCorrection } = await import('../../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    const correction = await guidance.correct({
      text: argv.join(' '),
      scope,
      category,
      apply,
      now: resolveNow(flags.now),
    })
    this.print(flags.format, correction, renderCorrection)
  }
}
