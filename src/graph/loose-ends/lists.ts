// Finds the places that list a group of names: a table, a switch, an export list, a section of the docs.
import { groupBy, unique } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { squash, wordsOf } from '../../base/words.js'

/** One of the names, in any of its forms. */
export interface Mention {
  /** As `squash` gives it. */
  name: string
  line: number
  /** What stands before it on its line. */
  lead: string
}

/** The entries of one list stand at most this many lines apart. */
const MAX_GAP = 60
const LONGEST_LEAD = 200

/** The words of a name as different files write them: `dry-run`, `dry_run`, `DRY_RUN`, `dryRun` and `DryRun`. */
export function formsOf(words: readonly string[]): string[] {
  const capitals = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1))
  const snake = words.join('_')
  const camel = [words[0], ...capitals.slice(1)].join('')
  return unique([words.join('-'), snake, snake.toUpperCase(), camel, capitals.join('')])
}

/** Gives the mentions of the names in a text. */
export function mentionFinder(names: readonly string[]): (text: string) => Mention[] {
  const anyName = new RegExp(`\\b(?:${names.map((name) => wordsOf(name).join('[-_]?')).join('|')})(?!\\w|-\\w)`, 'gi')
  return (text) => {
    const lines = new LineIndex(text)
    return Array.from(text.matchAll(anyName), ({ 0: written, index }) => {
      const line = lines.at(index)
      return { name: squash(written), line, lead: text.slice(Math.max(lines.start(line), index - LONGEST_LEAD), index) }
    }).filter(({ lead }) => !/\w-$/.test(lead))
  }
}

const followsSeparator = ({ lead }: Mention): boolean =>
  /(?:[,|{([:]|\b(?:import|and|or)|^)\s*(?:\w+(?:\.|::))?["'`]?$/.test(lead)

/** The runs of mentions that start their lines alike, or stand side by side. A flag's short form makes no difference. */
export function listsAmong(mentions: readonly Mention[]): Mention[][] {
  const shapeOf = ({ lead }: Mention): string =>
    lead
      .replace(/["'`]?-\w["'`]?, ["'`]?(?=--)|["'`](?=--)/, '')
      .replace(/\d+/g, '0')
      .replace(/\s+--$/, '--')
  const runsOf = (group: readonly Mention[], gap: number): Mention[][] => {
    const runs: Mention[][] = []
    for (const [at, mention] of group.entries())
      if (mention.line - (group[at - 1]?.line ?? -Infinity) > gap) runs.push([mention])
      else runs.at(-1)?.push(mention)
    return runs
  }
  const inRows = [...groupBy(mentions, shapeOf).values()].flatMap((group) => runsOf(group, MAX_GAP))
  return [...inRows, ...runsOf(mentions.filter(followsSeparator), 1)]
}
