import { Flags } from '@oclif/core'
import { LIMITS } from '../../base/limits.js'
import { APPLY_FLAG, BaseCommand, COMMON_FLAGS } from '../../cli/base-command.js'
import { readUserInput } from '../../workspace/user-input.js'

export default class RulesMigrate extends BaseCommand {
  static override summary = 'Give each lesson that has no scope its category as a domain.'

  static override examples = [
    { description: 'See what would change', command: 'ctx rules migrate' },
    { description: 'Migrate to listed domains only', command: 'ctx rules migrate --domains-file domains.yaml --apply' },
  ]

  static override flags = {
    ...COMMON_FLAGS,
    'domains-file': Flags.string({
      helpValue: 'FILE',
      description: 'The known domains: one on each line, or a YAML or JSON list. - reads stdin.',
    }),
    apply: APPLY_FLAG,
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(RulesMigrate)
    const file = flags['domains-file']
    const domainsText = file === undefined ? undefined : await readUserInput(file, 'domains', LIMITS.queryBytes)
    const { renderMigration } = await import('../../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.migrate({ domainsText, apply: flags.apply ?? false }), renderMigration)
  }
}
