// Runs secretlint's rules directly. Its engine is asynchronous, obeys comments that switch it off, and keeps secrets.
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'
import { lazy } from '../base/collections.js'
import { MASK, type Offsets } from './spans.js'

/** The longest name and spacing that a rule matches before its value. */
const MAX_LEAD = 256
/** A name such as `npm_package_config_…`, which some rules take for a token when it has a token's length. */
const PLAIN_NAME = /^(?:[a-z]{1,16}[_.-]){2,12}[a-z]{1,16}$|^SG(?:\.[A-Za-z_]{1,19}){2}$/

/** What a text must hold for a rule to find anything. It spares the slow rules, and one that is not listed always runs. */
const HINTS: Record<string, RegExp> = {
  '1password': /ops_/,
  anthropic: /sk-ant-/,
  'database-connection-string': /(?:db|srv|sqlx?|gres):\/\//i,
  github: /gh[pousr]_|github_pat_/,
  linear: /lin_api_/,
  npm: /npm_|_authToken|x-oauth-basic/,
  sendgrid: /SG\./,
  shopify: /shp[a-z]{2}_/,
}

type Report = Parameters<SecretLintRuleContext['report']>[0]

const reports: Report[] = []
const scanners = lazy(() => {
  const context = {
    createTranslator: () => (_id: unknown, data: unknown) => ({ data }),
    report: (report: Report) => void reports.push(report),
  } as unknown as SecretLintRuleContext
  return rules
    .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
    .map((rule) => ({ hint: HINTS[rule.meta.id.replace(/.*-rule-/, '')], scanner: rule.create(context, {}) }))
})

export function findWithSecretlint(content: string): Offsets[] {
  for (const { hint, scanner } of scanners())
    if (!hint || hint.test(content)) scanner.file?.({ content, ext: '.txt' } as SecretLintSourceCode)
  return reports.splice(0).flatMap(({ range: [start, end], message }): Offsets[] => {
    // Some rules give a range of the value's length that starts at its name, so look for the value itself.
    const value = Object.values(message.data ?? {}).find((datum) => String(datum).length === end - start)
    const lead = Math.max(0, content.slice(start, end + MAX_LEAD).indexOf(String(value)))
    const secret = content.slice(start + lead, end + lead)
    return secret.includes(MASK) || /:[<{$][^@]*[>}]@/.test(secret) || PLAIN_NAME.test(secret)
      ? []
      : [[start + lead, end + lead]]
  })
}
