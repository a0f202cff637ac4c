// What an agent's transcript shows that it was already given. Nothing else is taken from it.
import { ruleLine } from '../output/guidance-text.js'
import type { LooseEnd, Rule } from '../schemas/preview.js'
import { readRegularFile } from '../workspace/read-file.js'

const MAX_BYTES = { rules: 64 << 20, looseEnds: 1 << 30 }
/** After these, Claude Code and Codex no longer hold what came before. */
const COMPACTIONS = ['"subtype":"compact_boundary"', '"type":"compacted"']
/** Loose ends stand within this many bytes after their heading, in a reply of the hook or in a review. */
const LIST = { headings: ['Loose ends', 'loose_ends'], bytes: 40_000 }

export function rulesNotYetGiven(rules: readonly Rule[], path: string | undefined): Rule[] {
  const read = path && rules.length > 0 && readRegularFile(path, { maxBytes: MAX_BYTES.rules })
  if (!read || read.problem) return [...rules]
  const held = read.bytes.subarray(Math.max(0, ...COMPACTIONS.map((mark) => read.bytes.lastIndexOf(mark))))
  // A pointer to a rule file ends in the files at hand, which differ from prompt to prompt.
  const markOf = (rule: Rule): string => (rule.confidence === null ? `- ${rule.source_path} has rules` : ruleLine(rule))
  return rules.filter((rule) => !held.includes(JSON.stringify(markOf(rule)).slice(1, -1)))
}

/** A text without what wrapping, escaping or a later edit above its lines would alter. */
export const essenceOf = (text: string): string =>
  text.replace(/\\+(?:u\w{4}|[nrt])|&[a-z]{2,4};|:\d+|[^A-Za-z\d]/g, '')

/** A transcript that is there and cannot be read may have any of them, so it leaves none. */
export function looseEndsNotYetTold(all: readonly LooseEnd[], path: string | undefined): LooseEnd[] {
  const read = path && all.length > 0 && readRegularFile(path, { maxBytes: MAX_BYTES.looseEnds })
  if (!read || read.problem) return read && read.problem !== 'missing' ? [] : [...all]
  const lists: string[] = []
  for (const heading of LIST.headings)
    for (let at = read.bytes.indexOf(heading); at >= 0; at = read.bytes.indexOf(heading, at + LIST.bytes / 2))
      lists.push(essenceOf(read.bytes.toString('latin1', at, at + LIST.bytes)))
  return all.filter(
    ({ source_path, message }) =>
      !lists.some((list) => [source_path, message].every((part) => list.includes(essenceOf(part)))),
  )
}
