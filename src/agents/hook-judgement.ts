// What the hook should send, if anything. Irrelevant context that nobody asked for does more harm than none.

import { CHAT_WORDS, TASK_WORDS } from '../base/chat-words.js'
import { sum } from '../base/collections.js'
import { foreignWordsOf, identifiersOf, isStopWord, stemsOf, wordStem, wordsOf } from '../base/words.js'
import { roleOf } from '../languages/roles.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { namesWrittenIn } from '../task/names.js'

const READ_CHARACTERS = 4000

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

/** What an editor says of the file that is open. It has that file's path, with forward slashes. */
export const editorNoteOf = (prompt: string): string =>
  (/<ide_(?:opened_file|selection)>(.*)/.exec(prompt)?.[1] ?? '').replaceAll('\\', '/')

/** A correction matches code as well as a task does, but the agent has that code already. Only its wording gives it away. */
const ABOUT_THE_LAST_TURN = [
  /^\W*(?:no+|nope|wait|stop|sorry|wrong|hmm+|actually)\s*[^\w\s]/i,
  /^\W*(?:please )?(?:don.?t|do not|undo|revert|leave|that.?s|that (?:is|was))\b/i,
  /\bI (?:\w+ )?(?:said|meant|asked|told you)\b|\bI didn.t (?:say|mean|ask)\b/i,
  /\byou(?:.ve| have| just)* (?:\w+ed|broke|forgot|made|wrote|left|put|did(?:n.t)?)\b|\bdid you\b/i,
]

/** Forms that are much commoner in talk than in a task, each with the evidence that it takes to outweigh it. */
const CONVERSATIONAL: Array<[form: RegExp, points: number]> = [
  [/(?<!\b(?:can|could|would|will) )\byou\b|\b(?:your|me|my)\b/i, 2.75],
  [/\bI(?:['’](?:ll|m|ve)| (?:don|have|had|just))|\bmyself\b/, 2.75],
  [
    /^[^\p{L}]*(?:thanks?|thx|nice|great|good|perfect|yes|yeah|keep|merci|parfait|oui|non,|danke|ja|nee|nein|gracias|perfecto|sí|sim|não,|valeu|obrigad[oa]|спасибо|да|нет|ありがとう|谢谢|好的|不对)(?![a-zа-я])/iu,
    2.75,
  ],
  [
    /difference between|in general|generally|pros and cons|when should (?:I|you|one)|\bvs\.? |which is better|best practice/i,
    3.75,
  ],
]
const SESSION_WORD = { points: 1.65, most: 3 }

/** What follows the first paragraph is often pasted. Neither that nor a quotation is said to the agent. */
const saidIn = (typed: string): string =>
  (typed.slice(0, READ_CHARACTERS).split(/\n\s*\n/, 1)[0] ?? '').replace(/"[^"\n]*"|`[^`\n]*`/g, ' ')

/** Words about the session and its chores. Programmers keep most of them in English, whatever their language. */
const ABOUT_THE_SESSION = new Set(
  `amend approach approve ask branch change checkout cherry ci commit conflict conversation diff draft earlier git last
  master merge message plan pr previous pull push question rebase rerun revert review run said ship squash stash step
  summarize summary test try typecheck undo`
    .split(/\s+/)
    .map(wordStem),
)
const ABOUT_NOTHING = new Set([...CHAT_WORDS, ...TASK_WORDS, 'explain', 'next'].map(wordStem))

/** The stems of a prompt that may be about the code. */
const subjectOf = (typed: string): string[] =>
  [...stemsOf(typed.slice(0, READ_CHARACTERS))].filter(
    (stem) => !ABOUT_NOTHING.has(stem) && !ABOUT_THE_SESSION.has(stem),
  )

/** False where the wording alone rules out an answer. */
export function mayBeTask(typed: string): boolean {
  if (ABOUT_THE_LAST_TURN.some((form) => form.test(saidIn(typed)))) return false
  return subjectOf(typed).length > 1 || namesWrittenIn(typed).length > 0
}

/** How much the wording speaks for talk and against a task, on the scale of the evidence. */
export function doubtOf(task: string): number {
  const said = saidIn(task)
  const sessionWords = sum(stemsOf(said), (stem) => Number(ABOUT_THE_SESSION.has(stem)))
  const forForms = sum(CONVERSATIONAL, ([form, points]) => (form.test(said) ? points : 0))
  return forForms + SESSION_WORD.points * Math.min(SESSION_WORD.most, sessionWords)
}

const saysNothing = (clause: string): boolean =>
  foreignWordsOf(clause).length === 0 &&
  wordsOf(clause).every((word) => isStopWord(word) || CHAT_WORDS.has(word) || TASK_WORDS.has(word))

/** Drops the closing clauses that say nothing of the task, such as ", fix it" or "Thanks!". */
export function withoutPleasantries(typed: string): string {
  const clauses = typed.split(/(?=[,.;!?]\s|\s[-–—]\s|\n)/)
  const task = clauses.slice(0, clauses.findLastIndex((clause) => !saysNothing(clause)) + 1).join('')
  return task.replace(/[.!?\s]+$/, '') || typed
}

/**
 * The points for each of the prompt's words in a place, and how many words count there. A word that the code lacks never
 * counts against it, so the language around the words does not matter. docs/agents.md says how these were fitted.
 */
const WORDS = {
  inPrompt: { points: 0.55, most: 8 },
  inBestFile: { points: 1.15, most: 4 },
  inItsNames: { points: 0.5, most: 3 },
  inOtherFiles: { points: 1.2, most: 3 },
}
const POINTS = { chance: 1.25, isOpen: 1.4, needed: 6.3 }

/** Whether the code that a preview quotes is likely to be what a task is about. `doubt` is what its wording costs. */
export function isLikelyRight(task: string, { bundle }: Preview, doubt: number, editorNote: string): boolean {
  const code = bundle.selected_items.filter(
    ({ excerpt, line_start, source_path }) => excerpt && line_start && ['source', 'test'].includes(roleOf(source_path)),
  )
  if (showsWhatIsNamed(task, code)) return true
  const [best] = code
  const subject = subjectOf(task)
  const countIn = (items: PreviewItem[], key: 'excerpt' | 'title'): number => {
    const held = stemsOf(items.flatMap((item) => [item.source_path, item[key]]).join('\n'))
    return subject.filter((stem) => held.has(stem)).length
  }
  const own = code.filter(({ source_path }) => source_path === best?.source_path)
  const inBestFile = countIn(own, 'excerpt')
  if (!best || inBestFile === 0) return false
  const pointsFor = (count: number, { points, most }: typeof WORDS.inPrompt): number => points * Math.min(most, count)
  const evidence =
    pointsFor(subject.length, WORDS.inPrompt) +
    pointsFor(inBestFile, WORDS.inBestFile) +
    pointsFor(countIn(own, 'title'), WORDS.inItsNames) +
    pointsFor(countIn(code, 'excerpt') - inBestFile, WORDS.inOtherFiles) +
    POINTS.chance * best.chance +
    POINTS.isOpen * Number(editorNote.includes(`/${best.source_path}`))
  return evidence - doubt >= POINTS.needed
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
