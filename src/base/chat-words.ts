// Words that fill a request without saying what in the code it is about.

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/))

/** Words of conversation. Any large workspace holds them somewhere, which says nothing about a task. */
export const CHAT_WORDS = setOf(
  `afternoon agree ahead alright amazing anyway appreciate awesome brilliant bye carry cheers continue cool day dear
  evening excellent feel feeling fine folks fun glad go going good goodbye got great guess happy help hmm hope idea job
  keep know later lgtm lol look looks lot love lovely make makes mind morning nah never nevermind nice night nope perfect
  proceed right see sense sorry sound sounds sure talk tell today tomorrow tonight wait weekend welcome wonderful work
  worries wow yeah yep yesterday`,
)

/** Words that any task may hold, and that no file needs to. */
export const TASK_WORDS = setOf('bug broken fix fixes implement improve refactor wrong')

/** A question about how the code works. */
export const ASKS_ABOUT_CODE =
  /\b(?:how (?:does|do|is|are)|where (?:does|do|is|are)|explain|walk me through)\b(?! (?:you|i)\b)/i
