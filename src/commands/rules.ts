import { Flags } from '@oclif/core'
import { LIMITS } from '../base/limits.js'
import { withTextJoined } from '../cli/arguments.js'
import { APPLY_FLAG, BaseCommand, COMMON_FLAGS, examplesOf, textArgument, valueFlag } from '../cli/base-command.js'
import { resolveNow } from '../task/request.js'
import { readUserInput } from '../workspace/user-input.js'

const scopeFlag = (description: string) => valueFlag('DOMAIN', `${description} Default: $CTX_SCOPE_DOMAIN.`)

export class RulesList extends BaseCommand {
  static override summary = 'List the lessons that have graduated.'

  static override examples = examplesOf({
    'List the rules of one domain': 'ctx rules list --scope code',
    'List every lesson': 'ctx rules list --all --format json',
  })

  static override flags = {
    ...COMMON_FLAGS,
    scope: scopeFlag('Only this domain.'),
    all: Flags.boolean({ description: 'Add the lessons that have not graduated.' }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(RulesList)
    const { renderRuleList } = await import('../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.listRules(flags), renderRuleList)
  }
}

export class RulesCorrect extends BaseCommand {
  static override summary = 'Note a correction as a lesson. It graduates when it is made again.'
  static override strict = false

  static override examples = examplesOf({
    'Add a lesson to one domain':
      'ctx rules correct "Freeze the clock in tests" --scope code --category testing --apply',
  })

  static override args = { text: textArgument('What to do next time.') }

  static override flags = {
    ...COMMON_FLAGS,
    scope: scopeFlag('Its domain.'),
    category: valueFlag('WORD', 'A label for a new lesson (GENERAL).'),
    apply: APPLY_FLAG,
  }

  async run(): Promise<void> {
    const { flags, argv } = await this.parse(RulesCorrect, withTextJoined(this.argv, RulesCorrect.flags))
    const { scope, category, apply = false } = flags
    const { renderCorrection } = await import('../output/guidance-text.js')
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

export class RulesMigrate extends BaseCommand {
  static override summary = 'Give each lesson that has no scope its category as a domain.'

  static override examples = examplesOf({
    'See what would change': 'ctx rules migrate',
    'Migrate to listed domains only': 'ctx rules migrate --domains-file domains.yaml --apply',
  })

  static override flags = {
    ...COMMON_FLAGS,
    'domains-file': valueFlag('FILE', 'The known domains: one on each line, or a YAML or JSON list. - reads stdin.'),
    apply: APPLY_FLAG,
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(RulesMigrate)
    const file = flags['domains-file']
    const domainsText = file === undefined ? undefined : await readUserInput(file, 'domains', LIMITS.queryBytes)
    const { renderMigration } = await import('../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.migrate({ domainsText, apply: flags.apply ?? false }), renderMigration)
  }
}
