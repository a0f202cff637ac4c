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

/** How many items have each status, in the order of `known`. */
export function countBy<T, Status extends string>(
  items: readonly T[],
  statusOf: (item: T) => Status,
  known: readonly Status[],
): Record<Status, number> {
  const counts = Object.fromEntries(known.map((status) => [status, 0])) as Record<Status, number>
  for (const item of items) counts[statusOf(item)]++
  return counts
}

/** The same, without the statuses that no item has. */
export const tally = <T>(...counted: Parameters<typeof countBy<T, string>>): Record<string, number> =>
  Object.fromEntries(Object.entries(countBy(...counted)).filter(([, count]) => count > 0))

/** Such as `3 stale, 1 current`. */
export const describeTally = (counts: Record<string, number>, words: Record<string, string> = {}): string =>
  Object.entries(counts)
    .map(([word, count]) => `${count} ${words[word] ?? word}`)
    .join(', ')
