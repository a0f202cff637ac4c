// Runs secretlint's rules directly. Its engine is asynchronous, obeys comments that switch it off, and keeps secrets.
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'
import type { Rule } from './rules.js'
import { MASK, type Offsets } from './spans.js'

/** The longest name and spacing that a rule matches before its value. */
const MAX_LEAD = 256
/** A name such as `npm_package_config_…`, which some rules take for a token when it has a token's length. */
const PLAIN_NAME = /^(?:[a-z]{1,16}[_.-]){2,12}[a-z]{1,16}$|^SG(?:\.[A-Za-z_]{1,19}){2}$/

/** The hint for each rule that reads text. The build loads secretlint only once one of them has matched. */
export const SECRETLINT_HINTS: Record<string, RegExp> = {
  '1password': /ops_ey/,
  anthropic: /sk-ant-api/,
  aws: /(?:access_key|accesskey)["']?\s*[:=]>?\s*["']?[\w/+=]{40}/i,
  basicauth: /:\/\/[\w-]{1,256}:[\w-]{1,256}@/,
  'database-connection-string': /(?:db|srv|sql|sqlx|gres):\/\//i,
  github: /gh[pousr]_\w{36}|github_pat_\w{82}/,
  linear: /lin_api_\w{32}/,
  npm: /npm_\w{36}|_authToken=|:x-oauth-basic/,
  openai: /T3BlbkFJ/,
  privatekey: /PRIVATE KEY/,
  sendgrid: /SG\.\w{1,128}\./,
  shopify: /shp(?:pa|ca|at|ss)_/,
  slack: /xox[bpaor]-|xapp-|hooks\.slack\.com/i,
}

export const SECRETLINT_RULES = Object.entries(SECRETLINT_HINTS).map(
  ([name, hint]): Rule => ({ hint, find: (text) => findWith(`@secretlint/secretlint-rule-${name}`, text) }),
)

type Report = Parameters<SecretLintRuleContext['report']>[0]

function findWith(ruleId: string, content: string): Offsets[] {
  const reports: Report[] = []
  const context = {
    createTranslator: () => (_id: unknown, data: unknown) => ({ data }),
    report: (report: Report) => void reports.push(report),
  } as unknown as SecretLintRuleContext
  const rule = creator.rules.find(({ meta }) => meta.id === ruleId)
  rule?.create(context, {}).file?.({ content, ext: '.txt' } as SecretLintSourceCode)
  return reports.flatMap(({ range: [start, end], message }): Offsets[] => {
    // Some rules give a range of the value's length that starts at its name, so look for the value itself.
    const value = Object.values(message.data ?? {}).find((datum) => String(datum).length === end - start)
    const lead = Math.max(0, content.slice(start, end + MAX_LEAD).indexOf(String(value)))
    const secret = content.slice(start + lead, end + lead)
    const isHarmless = secret.includes(MASK) || /:[<{$][^@]*[>}]@/.test(secret) || PLAIN_NAME.test(secret)
    return isHarmless ? [] : [[start + lead, end + lead]]
  })
}
