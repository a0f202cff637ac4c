import { groupBy } from '../base/collections.js'
import type { Finding } from '../schemas/checks.js'

/** A finding, before it is given its category. */
export type Observation = Omit<Finding, 'category' | 'fixability'>

/** How many entries a list in a finding's `data` may hold. A count stands beside it. */
export const MAX_LISTED = 500
const MAX_DETAIL_LINES = 5

/** The first few lines, and how many more there are. */
export function firstLines(lines: readonly string[], most = MAX_DETAIL_LINES): string[] {
  return lines.length <= most + 1 ? [...lines] : [...lines.slice(0, most), `and ${lines.length - most} more`]
}

export const detailOf = (lines: readonly string[]): string => firstLines(lines).join('\n')

/** How many items have each status, in the order of `known`. A status that none has is left out. */
export function tally<T>(
  items: readonly T[],
  statusOf: (item: T) => string,
  known: readonly string[],
): Record<string, number> {
  const groups = groupBy(items, statusOf)
  return Object.fromEntries(
    known.filter((status) => groups.has(status)).map((status) => [status, groups.get(status)?.length ?? 0]),
  )
}

/** Such as `3 stale, 1 current`. */
export const describeTally = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([word, count]) => `${count} ${word}`)
    .join(', ')
