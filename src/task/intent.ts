// What kind of work the wording of a task asks for.
import { isStopWord, wordStem, wordsOf } from '../base/words.js'
import { isCompound } from './names.js'
import type { Query } from './query.js'

const QUESTION = /^\W*(?:how|what|where|which|when|who)\b(?!:)/i
/** A label such as `fix:`, a verb before its object, or a word for what is wrong or wanted. */
const ORDER =
  /^[\w#-]+(?:\([^)]*\))?!?: |^[a-z]+ (?:an?|the|all|its|our|this)\b|\b(?:should|must|cannot|not|instead)\b|n['’]t\b/i
const VERBS = new Set(
  `accept add adjust allow avoid bug bump change clean convert correct crash deprecate delete disable drop enable ensure
  expose extend extract fail fix ignore implement improve include increase introduce keep let make migrate move optimize
  preserve prevent reduce refactor reject remove rename replace restore revert rewrite show simplify skip speed stop
  support switch throw update upgrade use warn wrong`
    .split(/\s+/)
    .map(wordStem),
)

/** It asks for a change to the logic. A question, or a bare topic such as "the retry queue", is only to be read up on. */
export function asksForLogic(query: Query): boolean {
  const { title } = query
  if (asksForProse(query) || QUESTION.test(title)) return false
  return query.kind !== 'short' || ORDER.test(title) || wordsOf(title).some((word) => VERBS.has(wordStem(word)))
}

/** It asks for a comment, a doc or a help text, and not for logic. */
export const asksForProse = ({ title, bodyIsCode }: Query): boolean =>
  !bodyIsCode &&
  /^(?:docs?(?:\([^)]*\))?:|(?:\w+(?:\([^)]*\))?: |please )?(?:document|clarify|reword|rephrase) (?!\w+ (?:is|are|fails)\b))/i.test(
    title,
  )

/** A task that adds one more of a kind, as in "add a CSV format, like the JSON one". */
export interface Addition {
  /** What is added, as the task says it. */
  phrase: string
  /** The words that may name its kind, the likeliest first. */
  kinds: string[]
  /** The existing one that the task says it is like. */
  like: string | undefined
}

const ADDS =
  /(?:^|: |\b(?:to|please|we|should) )(?:add|create|implement|introduce|register|write|support)s? +(?:support for +)?(.+?)(?= (?:for|to|that|which|in|into|with|like|similar|so|when|on|as|and|from|of|called|named|just)\b|[,;:] | \(|\.?$)/i
const LIKE =
  /\b(?:(?<!\b(?:looks?|would|I|seems?) )like|similar to|same as|analogous to|model+ed (?:on|after)|alongside|next to|mirroring)\s+(?:(?:the|our|existing|current)\s+)*[`'"]?([A-Za-z][\w./-]*\w)/i
const READ_CHARACTERS = 600

export function additionOf({ title, body, bodyIsCode }: Query): Addition | undefined {
  const phrase = bodyIsCode ? undefined : ADDS.exec(title)?.[1]
  if (phrase === undefined || phrase.includes('--')) return undefined
  const words = wordsOf(phrase).filter((word) => !isStopWord(word))
  const like = LIKE.exec(body.slice(0, READ_CHARACTERS))?.[1]
  // A plural, an activity such as logging, or a name in code is not one more of a kind.
  const isOfKind = /(?:^| )[a-z]*(?:[a-rt-z]|ss)$/i.test(phrase) && !isCompound(phrase.split(' ').at(-1) ?? '')
  const kinds = (isOfKind && !/(?:\btest|ing)$/i.test(phrase) ? words.slice(-1) : []).flatMap((word) =>
    /^(?:sub)?commands?$/.test(word) ? [word, 'command', 'cmd'] : word,
  )
  return { phrase, kinds, like: like && !isStopWord(like.toLowerCase()) ? like : undefined }
}
