// What the hook should send, if anything. Irrelevant context that nobody asked for does more harm than none.

import { identifiersOf, stemsOf } from '../base/words.js'
import { roleOf } from '../languages/roles.js'
import { ruleLine } from '../output/guidance-text.js'
import type { Preview, PreviewItem, Rule } from '../schemas/preview.js'
import { namesWrittenIn } from '../task/names.js'
import { readRegularFile } from '../workspace/read-file.js'
import { READ_CHARACTERS } from './prompt-text.js'

/** Evidence is the probability that the best file needs an edit, times the prompt's words in it. A word of a name counts twice. */
const LEAST_EVIDENCE = { alone: 2.2, leaning: 5.5 }
/** A long text shares a few words with any code, so it needs this share of its words, or this many. */
const ENOUGH = { share: 0.45, words: 8 }

/** Whether the code that a preview quotes is likely to be what the prompt is about. */
export function isLikelyRight(
  prompt: string,
  { bundle, degraded_reasons: reasons }: Preview,
  isLeaning: boolean,
): boolean {
  const code = bundle.selected_items.filter(
    ({ excerpt, line_start, source_path }) => excerpt && line_start && ['source', 'test'].includes(roleOf(source_path)),
  )
  if (showsWhatIsNamed(prompt, code)) return true
  const [best] = bundle.selected_items
  if (!best || !code.includes(best) || reasons.includes('context_low_confidence')) return false
  const pieces = code.filter(({ source_path }) => source_path === best.source_path)
  const start = prompt.slice(0, READ_CHARACTERS)
  const asked = [...stemsOf(start)]
  const countIn = (key: 'excerpt' | 'title'): number => {
    const held = stemsOf([best.source_path, ...pieces.map((piece) => piece[key])].join('\n'))
    return asked.filter((stem) => held.has(stem)).length
  }
  const shared = countIn('excerpt')
  const evidence = (bundle.best_chance ?? 0) * (shared + countIn('title'))
  const least = isLeaning ? LEAST_EVIDENCE.leaning : LEAST_EVIDENCE.alone
  return shared >= Math.min(ENOUGH.words, ENOUGH.share * asked.length) && evidence >= least
}

/** The prompt writes a name as code, and the bundle has its definition; or a path or a flag, and it has its lines. */
function showsWhatIsNamed(prompt: string, code: readonly PreviewItem[]): boolean {
  return namesWrittenIn(prompt).some(({ form, text, place }) =>
    code.some(({ source_path, title, excerpt = '' }) => {
      if (form === 'path') return `/${source_path}`.endsWith(`/${text}`) || text.endsWith(`/${source_path}`)
      if (place === 'snippet') return false
      return form === 'name'
        ? roleOf(source_path) === 'source' && identifiersOf(title).includes(text)
        : form === 'flag' && excerpt.includes(text)
    }),
  )
}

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
