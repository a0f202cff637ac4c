import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { Verification } from '../schemas/verify.js'
import { type Paint, wrap } from './terminal.js'
import { paintVerdict } from './verdict-text.js'

export function renderVerifyText(result: Verification, paint: Paint): string {
  const { valid, details, invalidation_reasons: reasons } = result
  const lines = valid
    ? [
        `ctx verify: ${paintVerdict('valid', 'pass', paint)} until ${result.expires_at_utc}, ${plural(result.checked_input_count, 'input')} unchanged`,
        ...result.degraded_reasons.flatMap((reason) =>
          wrap(`${reason}: a merge or rebase is under way, so the files are about to change.`, 6, 2),
        ),
      ]
    : [
        `ctx verify: ${paintVerdict('invalid', 'fail', paint)}, for ${plural(reasons.length, 'reason')}`,
        '',
        ...[...groupBy(details, ({ reason }) => reason)].flatMap(([reason, group]) => [
          `  ${paint.yellow(reason)}`,
          ...group.flatMap(({ message }) => wrap(message, 6)),
        ]),
        '',
        'Do: Run ctx context-preview again, and use the new bundle.',
      ]
  return `${lines.join('\n')}\n`
}
