import { Args, type Command, Flags } from '@oclif/core'
import { LIMITS } from '../base/limits.js'
import { APPLY_FLAG, command, readIfNamed, valueFlag } from '../cli/command.js'
import {
  renderCorrection,
  renderMigration,
  renderPatternList,
  renderRecording,
  renderRuleList,
} from '../output/guidance-text.js'
import { resolveNow } from '../task/request.js'

const textArgument = (description: string) => Args.string({ description, required: true, ignoreStdin: true })
const scopeFlag = (description: string) => valueFlag('DOMAIN', `${description} Default: $CTX_SCOPE_DOMAIN.`)

export const rulesList = command({
  summary: 'List the lessons that are in force.',
  examples: {
    'List the rules of one domain': 'ctx rules list --scope code',
    'List every lesson': 'ctx rules list --all --format json',
  },
  flags: {
    scope: scopeFlag('Only this domain.'),
    all: Flags.boolean({ description: 'Add the lessons that are not in force.' }),
  },
  async run({ flags, open, print }) {
    const guidance = await open().guidance()
    print(await guidance.listRules(flags), renderRuleList)
  },
})

const lessonCommand = (verb: 'add' | 'correct', summary: string): Command.Class =>
  command({
    summary,
    variadic: 'text',
    examples: {
      'Write it for one domain': `ctx rules ${verb} "Freeze the clock in tests" --scope code --category testing --apply`,
    },
    args: { text: textArgument('What to do, in one sentence.') },
    flags: {
      scope: scopeFlag('The domain that it holds in, such as code or docs.'),
      category: valueFlag('WORD', 'A label for a new lesson (GENERAL).'),
      apply: APPLY_FLAG,
    },
    async run({ args: { text }, flags: { scope, category, apply = false, now }, open, print }) {
      const guidance = await open().guidance()
      const request = { text, scope, category, apply, now: resolveNow(now), isRule: verb === 'add' }
      print(await guidance.correct(request), (result, paint) => renderCorrection(verb, result, paint))
    },
  })

export const rulesAdd = lessonCommand('add', 'Add a rule, which is in force at once.')
export const rulesCorrect = lessonCommand(
  'correct',
  'Note a correction. It comes into force when it is made a second time.',
)

export const rulesMigrate = command({
  summary: 'Give each lesson that has no scope its category as a domain.',
  examples: {
    'See what would change': 'ctx rules migrate',
    'Migrate to listed domains only': 'ctx rules migrate --domains-file domains.yaml --apply',
  },
  flags: {
    'domains-file': valueFlag('FILE', 'The known domains: one on each line, or a YAML or JSON list. - reads stdin.'),
    apply: APPLY_FLAG,
  },
  async run({ flags, open, print }) {
    const domainsText = await readIfNamed(flags['domains-file'], 'domains', LIMITS.queryBytes)
    const guidance = await open().guidance()
    print(await guidance.migrate({ domainsText, apply: flags.apply ?? false }), renderMigration)
  },
})

export const patternsList = command({
  summary: 'List the action tags that occur in two or more earlier sessions.',
  examples: {
    'Leave out the current session': 'ctx patterns list --session s42',
  },
  flags: {
    session: valueFlag('ID', 'The current session, which is not counted.'),
  },
  async run({ flags, open, print }) {
    const guidance = await open().guidance()
    print(await guidance.listPatterns(flags.session), renderPatternList)
  },
})

export const patternsRecord = command({
  summary: 'Add an observation to .ctx/observations.jsonl.',
  variadic: 'text',
  examples: {
    'Note that the user asked for tests':
      'ctx patterns record "[requested-tests] Asked for a regression test" --session s42 --apply',
  },
  args: { text: textArgument('What happened, with its tags in brackets.') },
  flags: {
    session: Flags.string({ helpValue: 'ID', required: true, description: 'The session in which it happened.' }),
    apply: APPLY_FLAG,
  },
  async run({ args: { text }, flags: { session, apply = false }, open, print }) {
    const guidance = await open().guidance()
    print(await guidance.record({ text, session, apply }), renderRecording)
  },
})
