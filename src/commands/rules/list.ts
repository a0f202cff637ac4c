import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS, scopeFlag } from '../../cli/base-command.js'

export default class RulesList extends BaseCommand {
  static override summary = 'List the lessons that have graduated.'

  static override examples = [
    { description: 'List the rules of one domain', command: 'ctx rules list --scope code' },
    { description: 'List every lesson', command: 'ctx rules list --all --format json' },
  ]

  static override flags = {
    ...COMMON_FLAGS,
    scope: scopeFlag('Only this domain.'),
    all: Flags.boolean({ description: 'Add the lessons that have not graduated.' }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(RulesList)
    const { renderRuleList } = await import('../../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.listRules(flags), renderRuleList)
  }
}
