// A change must not reveal what the commit before it withheld, nor what the work tree withholds now.
import { addTo, append, unique } from '../../base/collections.js'
import { type Content, textOf } from '../../workspace/file-content.js'

/** One changed file. */
export interface Versions {
  path: string
  old: Content
  now: Content
}

/** A new or deleted file is a copy of a withheld one if this share of the lines of either stands in the other. */
const COPIED_SHARE = 0.5
/** A shorter line, such as a closing bracket, is in too many files to tell. */
const SHORTEST_LINE = 6

/** The new and deleted files among `shown` that have the content of one of the `withheld`, as after a rename. */
export function copiesOfWithheld(shown: readonly Versions[], withheld: readonly Versions[]): string[] {
  const secrets = withheld.flatMap(({ old, now }) => [linesOf(old), linesOf(now)]).filter(({ length }) => length > 0)
  if (secrets.length === 0) return []
  const holders = new Map<string, string[][]>()
  for (const lines of secrets) for (const line of lines) append(holders, line, lines)
  return shown.flatMap(({ path, old, now }) => {
    const lines = old.bytes && now.bytes ? [] : linesOf(old.bytes ? old : now)
    const shared = new Map<string[], number>()
    for (const line of lines) for (const secret of holders.get(line) ?? []) addTo(shared, secret, 1)
    const isCopy = [...shared].some(([secret, count]) => count >= COPIED_SHARE * Math.min(secret.length, lines.length))
    return isCopy ? path : []
  })
}

const linesOf = (content: Content): string[] =>
  unique(
    textOf(content)
      .split('\n')
      .map((line) => line.trim()),
  ).filter(({ length }) => length >= SHORTEST_LINE)
