import { ruleLine } from '../output/guidance-text.js'
import type { Rule } from '../schemas/preview.js'
import { readRegularFile } from '../workspace/read-file.js'

const MAX_TRANSCRIPT_BYTES = 64 << 20
/** After these, Claude Code and Codex no longer hold what came before. */
const COMPACTIONS = ['"subtype":"compact_boundary"', '"type":"compacted"']

/** The rules that the agent's transcript does not show it to have been given. Nothing else is taken from it. */
export function rulesNotYetGiven(rules: readonly Rule[], transcriptPath: string | undefined): Rule[] {
  const read = transcriptPath && rules.length > 0 && readRegularFile(transcriptPath, { maxBytes: MAX_TRANSCRIPT_BYTES })
  if (!read || read.problem) return [...rules]
  const held = read.bytes.subarray(Math.max(0, ...COMPACTIONS.map((mark) => read.bytes.lastIndexOf(mark))))
  // A pointer to a rule file ends in the files at hand, which differ from prompt to prompt.
  const markOf = (rule: Rule): string => (rule.confidence === null ? `- ${rule.source_path} has rules` : ruleLine(rule))
  return rules.filter((rule) => !held.includes(JSON.stringify(markOf(rule)).slice(1, -1)))
}
