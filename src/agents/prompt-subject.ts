// Tells a task from conversation and chores, by the prompt alone, so that a hook with nothing to say reads no file.
import { ASKS_ABOUT_CODE, CHAT_WORDS, TASK_WORDS } from '../base/chat-words.js'
import { foreignWordsOf, isStopWord, wordStem, wordsOf } from '../base/words.js'

export interface Subject {
  /** The stems of the words that could be about the code. */
  stems: Set<string>
  /** It spells out a path or a name, or is too long to be small talk. */
  isExplicit: boolean
}

/** What the agent itself sends as a prompt: a sub-agent's result, a command's output, a summary. */
const NOT_TYPED =
  /^\s*(?:<(?:task|system|command|local-command|bash|subagent|turn|environment|teammate|user-prompt-submit)[\w-]*[\s>]|\[Request interrupted|This session is being continued|\/[a-z][\w:-]*\s*$)/
const CLAUSE_END = /[.!?;,](?=\s|$)|\n|\s(?:and|then|but|so)\s/i
const LEAD_IN =
  /^(?:\W|(?:please|now|then|ok(?:ay)?|also|just|first|next|finally|let'?s|go ahead|(?:can|could|would|will) you)\b)+/i
/** A verb alone does not make a chore: `push notifications are sent twice` is a task. */
const CHORE = new RegExp(
  [
    /(?:git|gh|npm|pnpm|yarn|pip|cargo|docker) (?:add|commit|push|pull|status|diff|log|stash|rebase|checkout|pr|install|publish|update)\b/,
    /(?:commit|push|pull|merge|rebase|squash|amend|stash|stage|revert|undo|tag|release|deploy|publish|ship|cherry-pick|check ?out|switch|reset|format|lint)(?:$| (?:it|this|that|these|those|them|everything|all|what|up|to|onto|on|with|from|into|as|back|origin|main|master|v?\d|\S+[./]\w+|(?:the|my|your|our|a) (?:\w+ )?(?:changes?|work|fix|branch|commits?|files?|code|edits?|pr|release|version|package|build))\b)/,
    /(?:open|create|make|raise|file|draft|write|close|start|cut|delete) (?:up )?(?:an?|the) (?:\w+ )?(?:pull request|merge request|pr|branch|commit|issue|ticket|release|tag|summary|changelog)\b/,
    /(?:bump|update|upgrade|regenerate) (?:the |all |our )*(?:(?:patch|minor|major) )?(?:version|readme|changelog|dependencies|deps|lock ?file|snapshots?)(?:\.md)?(?: (?:too|accordingly|number|to \S+))?$/,
    /(?:resolve|fix|continue|abort|finish) (?:the |any |all )*(?:(?:merge )?conflicts?|rebase|merge)$/,
    /.*\byou (?:just )?(?:added|wrote|made|changed|did|left|created|suggested)$/,
    /(?:re-?)?(?:run|start|stop|restart|kill|install) (?:it|them|that|(?:the |all )+(?:\w+ )?(?:tests?|suite|linter|build|formatter|server|checks?|ci|dependencies))\b/,
  ]
    .map(({ source }) => `^${source}`)
    .join('|'),
  'i',
)
/** Words for the work and the talk about it, whatever the code does. */
const WORK_STEMS = new Set(
  `above add agent alternative answer approach ask back bad before better big bit break care change check choice choose ci difference idea
  clean clear code come comment commit confuse correct detail diff different doc done earlier easy edit enough error
  everything exactly example explain fail far fast file find finish first follow forget function get give green hard hold
  hour honest instead last leave left less line little long look lunch mean meant message minute mistake moment move need
  new next nothing old one opinion option part pass plan point prefer previous problem put question quick ready reason
  remember remind remove repeat rest result run said say second short show simple small solution start step stop stuff
  suggest summarise summarize summary take task test thing third thought time try two understand update use version way
  write wrote`
    .split(/\s+/)
    .map(wordStem),
)
const SPELLED_AS_CODE =
  /`[^`\n]+`|\b[a-z]+[A-Z]\w|\b[A-Z][a-z]+[A-Z]\w|[a-z]_[a-z]|\w\w\.[a-z]{1,4}\b|\w\(\)|(?:^|\s)--\w\w/
/** It leans on what was said before, which the agent has and the hook has not. */
const REFERS_BACK = /\b(?:it|this|that|these|those|them|you|your|again|same|too)\b/i
const MANY_WORDS = 10
const READ_CHARACTERS = 4000

/** Undefined when the prompt is no task on the code. */
export function subjectOfPrompt(prompt: string): Subject | undefined {
  const start = prompt.slice(0, READ_CHARACTERS)
  if (NOT_TYPED.test(start)) return undefined
  const text = start
    .split(CLAUSE_END)
    .map((clause) => clause.replace(LEAD_IN, (lead) => lead.replace(/[^`-]/g, '')).trim())
    .filter((clause) => !CHORE.test(clause))
    .join('\n')
  const words = wordsOf(text).filter((word) => !isStopWord(word) && !CHAT_WORDS.has(word) && !TASK_WORDS.has(word))
  const stems = new Set(words.map(wordStem).filter((stem) => !WORK_STEMS.has(stem) && !/^\d/.test(stem)))
  const isExplicit =
    SPELLED_AS_CODE.test(text) || stems.size >= MANY_WORDS || foreignWordsOf(text).length >= MANY_WORDS / 2
  const least = REFERS_BACK.test(text) && !ASKS_ABOUT_CODE.test(text) ? 2 : 1
  return isExplicit || stems.size >= least ? { stems, isExplicit } : undefined
}
