// What the hook should send, if anything. Irrelevant context that nobody asked for does more harm than none.

import { identifiersOf, stemsOf } from '../base/words.js'
import { roleOf } from '../languages/roles.js'
import { ruleLine } from '../output/guidance-text.js'
import type { Preview, PreviewItem, Rule } from '../schemas/preview.js'
import { namesWrittenIn } from '../task/names.js'
import { readRegularFile } from '../workspace/read-file.js'

const READ_CHARACTERS = 4000

/** What the agent itself sends as a prompt: a sub-agent's result, a command's output, a summary. */
const NOT_TYPED =
  /^\s*(?:<(?:task|system|command|local-command|bash|subagent|turn|environment|teammate|user-prompt-submit)[\w-]*[\s>]|\[Request interrupted|This session is being continued|\/[a-z][\w:-]*\s*$)/

/** A correction matches code as well as a task does, but the agent has that code already. Only its wording gives it away. */
const ABOUT_THE_LAST_TURN = [
  /^\W*(?:no+|nope|wait|stop|sorry|wrong|hmm+|actually)\s*[^\w\s]/i,
  /^\W*(?:please )?(?:don.?t|do not|undo|revert|leave|that.?s|that (?:is|was))\b/i,
  /\bI (?:\w+ )?(?:said|meant|asked|told you)\b|\bI didn.t (?:say|mean|ask)\b/i,
  /\byou(?:.ve| have| just)* (?:\w+ed|broke|forgot|made|wrote|left|put|did(?:n.t)?)\b|\bdid you\b/i,
]

/** A reply, a chore or a comparison with something earlier. Its words may be about what the agent has in hand. */
const LEANS_ON_EARLIER = [
  /^\W*(?:ok(?:ay)?|yes|yeah|fine|good|great|looks|not|but|and|keep|it|that|this|I|run|check|commit|push|git)\b/i,
  /\b(?:still|again|back|as before|as it was|your|there instead|the (?:same|first|second|previous|last|other|old|existing))\b/i,
  /\b(?:it|that|this|there)(?:\W*$|[,.] | and )/i,
]

/** Evidence is the probability that the best file needs an edit, times the prompt's words in it. A word of a name counts twice. */
const LEAST_EVIDENCE = { alone: 2.2, leaning: 5.5 }
/** A long text shares a few words with any code, so it needs this share of its words, or this many. */
const ENOUGH = { share: 0.45, words: 8 }

/** False where the prompt alone rules out an answer, so that no file is read. */
export function mayBeTask(prompt: string): boolean {
  const start = prompt.slice(0, READ_CHARACTERS)
  // What follows the first paragraph is often pasted, and is not said to the agent.
  const [said = ''] = start.trim().split(/\n\s*\n/, 1)
  if (NOT_TYPED.test(start) || ABOUT_THE_LAST_TURN.some((form) => form.test(said))) return false
  return stemsOf(start).size > 1 || namesWrittenIn(start).length > 0
}

/** Whether the code that a preview quotes is likely to be what the prompt is about. */
export function isLikelyRight(prompt: string, { bundle, degraded_reasons: reasons }: Preview): boolean {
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
  const least = LEANS_ON_EARLIER.some((form) => form.test(start)) ? LEAST_EVIDENCE.leaning : LEAST_EVIDENCE.alone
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
