import { Flags } from '@oclif/core'
import { withTextJoined } from '../cli/arguments.js'
import { APPLY_FLAG, BaseCommand, COMMON_FLAGS, examplesOf, textArgument, valueFlag } from '../cli/base-command.js'

export class PatternsList extends BaseCommand {
  static override summary = 'List the action tags that occur in two or more earlier sessions.'

  static override examples = examplesOf({
    'Leave out the current session': 'ctx patterns list --session s42',
  })

  static override flags = {
    ...COMMON_FLAGS,
    session: valueFlag('ID', 'The current session, which is not counted.'),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(PatternsList)
    const { renderPatternList } = await import('../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.listPatterns(flags.session), renderPatternList)
  }
}

export class PatternsRecord extends BaseCommand {
  static override summary = 'Add an observation to .ctx/observations.jsonl.'
  static override strict = false

  static override examples = examplesOf({
    'Note that the user asked for tests':
      'ctx patterns record "[requested-tests] Asked for a regression test" --session s42 --apply',
  })

  static override args = { text: textArgument('What happened, with its tags in brackets.') }

  static override flags = {
    ...COMMON_FLAGS,
    session: Flags.string({ helpValue: 'ID', required: true, description: 'The session in which it happened.' }),
    apply: APPLY_FLAG,
  }

  async run(): Promise<void> {
    const { flags, argv } = await this.parse(PatternsRecord, withTextJoined(this.argv, PatternsRecord.flags))
    const { session, apply = false } = flags
    const { renderRecording } = await import('../output/guidance-text.js')
    const guidance = await this.open(flags.root).guidance()
    this.print(flags.format, await guidance.record({ text: argv.join(' '), session, apply }), renderRecording)
  }
}
