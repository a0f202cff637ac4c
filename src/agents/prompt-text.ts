// What the wording of a prompt tells, before any file is read.
import { CHAT_WORDS, TASK_WORDS } from '../base/chat-words.js'
import { foreignWordsOf, isStopWord, stemsOf, wordsOf } from '../base/words.js'
import { namesWrittenIn } from '../task/names.js'

export const READ_CHARACTERS = 4000

/** What an editor or the agent adds around the user's words. */
const ADDED_BLOCK = /<(ide_\w+|system[-_]reminder|attached_files|additional_data)\b[^>]*>[\s\S]*?(?:<\/\1>|$)/g
/** Codex's editor extension lists the open files above this heading. */
const EDITOR_PREAMBLE = /^# (?:Context from my IDE|Files mentioned by the user)[\s\S]*?\n## My request for Codex:/
/** What the agent itself sends as a prompt: a sub-agent's result, a command's output, a summary. */
const NOT_TYPED =
  /^(?:<(?:task|system|command|local-command|bash|subagent|turn|environment|teammate|user-prompt-submit)[\w-]*[\s>]|\[Request interrupted|This session is being continued|\/[a-z][\w:-]*$)/

/** The part of a prompt that the user typed. It is '' for one of the agent's own messages. */
export function typedPartOf(prompt: string): string {
  const typed = prompt.replace(ADDED_BLOCK, '\n').trim().replace(EDITOR_PREAMBLE, '').trim()
  return NOT_TYPED.test(typed) ? '' : typed
}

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
]

/** What follows the first paragraph is often pasted, and is not said to the agent. */
const saidIn = (typed: string): string => typed.slice(0, READ_CHARACTERS).split(/\n\s*\n/, 1)[0] ?? ''

/** False where the wording alone rules out an answer. */
export function mayBeTask(typed: string): boolean {
  if (ABOUT_THE_LAST_TURN.some((form) => form.test(saidIn(typed)))) return false
  const task = withoutPleasantries(typed).slice(0, READ_CHARACTERS)
  return stemsOf(task).size > 1 || namesWrittenIn(task).length > 0
}

export const leansOnEarlier = (typed: string): boolean =>
  LEANS_ON_EARLIER.some((form) => form.test(saidIn(withoutPleasantries(typed))))

const saysNothing = (clause: string): boolean =>
  foreignWordsOf(clause).length === 0 &&
  wordsOf(clause).every((word) => isStopWord(word) || CHAT_WORDS.has(word) || TASK_WORDS.has(word))

/** Drops the closing clauses that say nothing of the task, such as ", fix it" or "Thanks!". */
export function withoutPleasantries(typed: string): string {
  const clauses = typed.split(/(?=[,.;!?]\s|\s[-–—]\s|\n)/)
  const task = clauses.slice(0, clauses.findLastIndex((clause) => !saysNothing(clause)) + 1).join('')
  return task.replace(/[.!?\s]+$/, '') || typed
}
