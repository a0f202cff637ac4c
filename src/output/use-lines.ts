import { groupBy } from '../base/collections.js'
import type { ReportedUse } from '../schemas/uses.js'

/** A file's uses on one line. */
export function briefUses(uses: readonly ReportedUse[], most = uses.length): string {
  const more = uses.length > most ? ` and ${uses.length - most} more` : ''
  return `${uses[0]?.source_path}:${uses
    .slice(0, most)
    .map(({ line }) => line)
    .sort((a, b) => a - b)
    .join(', ')}${more}`
}

export const usesByFile = <T extends ReportedUse>(uses: readonly T[]): T[][] => [
  ...groupBy(uses, ({ source_path }) => source_path).values(),
]
