import { lintSource } from '@secretlint/core'
import { secretLintProfiler } from '@secretlint/profiler'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { MASK, type Offsets } from './spans.js'

type Rule = (typeof rules)[number]

// The profiler keeps every mark for ever, which a server cannot afford, and it has no switch.
secretLintProfiler.mark = () => {}

/** Without the rule that obeys `secretlint-disable`: no comment in a file may switch redaction off. */
const SCANNERS = rules.filter((rule) => !rule.meta.id.endsWith('filter-comments'))

/** No rule's match runs across this, from one text into the next. */
const SEPARATOR = '\n\n\0\n'
/** The longest name and spacing that a rule matches before its value. */
const MAX_LEAD = 256
/** A name such as `npm_package_config_…`, which some rules take for a token when it has a token's length. */
const PLAIN_NAME = /^(?:[a-z]{1,16}[_.-]){2,12}[a-z]{1,16}$|^SG(?:\.[A-Za-z_]{1,19}){2}$/

/** What secretlint finds in each text, from one run over them all. */
export async function findWithSecretlint(texts: readonly string[]): Promise<Offsets[][]> {
  // The leading separator keeps secretlint from dropping a byte-order mark, which would shift every offset.
  const content = SEPARATOR + texts.join(SEPARATOR)
  const found: Offsets[] = []
  const configured = SCANNERS.map((rule) => ({ id: rule.meta.id, rule: reportingTo(found, rule, content) }))
  await lintSource({
    source: { content, filePath: 'output.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: configured }, noPhysicFilePath: true },
  })
  found.sort((a, b) => b[0] - a[0])
  let offset = 0
  return texts.map((text) => {
    const start = offset + SEPARATOR.length
    offset = start + text.length
    const spans: Offsets[] = []
    for (let span = found.at(-1); span && span[0] < offset; span = found.at(-1)) {
      found.pop()
      if (span[0] >= start) spans.push([span[0] - start, Math.min(span[1], offset) - start])
    }
    return spans
  })
}

/** Takes a rule's findings directly. Secretlint's own list holds the secrets, and takes quadratic time to tidy. */
function reportingTo(found: Offsets[], rule: Rule, content: string): Rule {
  return {
    ...rule,
    create: (context, options) =>
      rule.create(
        {
          ...context,
          report: ({ range: [start, end], message }) => {
            // Some rules give a range of the value's length that starts at its name, so look for the value itself.
            const value = Object.values(message.data ?? {}).find((datum) => String(datum).length === end - start)
            const lead = Math.max(0, content.slice(start, end + MAX_LEAD).indexOf(String(value)))
            const secret = content.slice(start + lead, end + lead)
            if (!secret.includes(MASK) && !PLAIN_NAME.test(secret)) found.push([start + lead, end + lead])
          },
        },
        options,
      ),
  }
}
