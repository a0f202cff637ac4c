// A string that a change took out of the product and that a test or a doc still has, or the other way round.
import { groupBy, unique } from '../../base/collections.js'
import { hasWhole, isDistinct, literalsOf } from '../../base/words.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import { TWIN_STRENGTH } from '../namesakes.js'
import { type Change, isImport, type Lead, type LooseEnd, type Place, type Side } from './change.js'
import { quoted, type Replacement } from './replacements.js'

/** The fixed part of a string that a line had. */
interface Message {
  path: string
  text: string
  words: string[]
  /** Another string took its place. */
  isReworded: boolean
}

const PLACEHOLDER = /\$?\{[^{}]*\}|%[-+#.\d]*[a-zA-Z]|\\[nt]/
/** The text of a regular expression in JavaScript or Ruby. */
const PATTERN = /(?<=[(, ]\/)[^/]+(?=\/)/g
const EXPECTS_ERROR = /throw|reject|raise|match ?=|err(?:or)?(?:contains|\.|\(\))|want_?err/i
/** A text that more files or lines have is a common phrase, and no copy of the changed one. */
const MOST = { files: 12, lines: 12, phrases: 6, ownTests: 2 }
/** A test may check only part of a message, so runs of its words are looked for: two long ones, or any three. */
const PHRASES = [
  { words: 2, length: 14 },
  { words: 3, length: 11 },
]
/** A few words may be anyone's. So many make a sentence, and so many of a longer one make a copy. */
const LEAST = { length: 8, sentence: 4, copied: 6 }

const trimmed = (text: string): string => text.replace(/^[^\p{L}\d-]+|[^\p{L}\d]+$/gu, '')
const runsOf = (words: string[], length: number): string[] =>
  words.slice(length - 1).map((_, at) => trimmed(words.slice(at, at + length).join(' ')))
const expectedIn = (line: string): string[] => [...literalsOf(line), ...(line.match(PATTERN) ?? [])].map(trimmed)
const hasInString = ({ text }: Place, part: string): boolean => literalsOf(text).some((each) => each.includes(part))

export function oldMessageLeads(replacements: Replacement[], added: Map<string, string[]>, change: Change): Lead[] {
  const [inSource = '', inTests = ''] = ['source', 'test'].map((role) =>
    [...added].flatMap(([path, lines]) => (roleOf(path) === role ? lines : [])).join('\n'),
  )
  return replacements.flatMap(({ path, line, old, now = '' }) => {
    const side = change.sideOf({ path, line, text: old })
    const isRead = side === 'test' || (side === 'product' && !isPeripheral(path, 'source'))
    if (!isRead || isImport(old)) return []
    const texts = literalsOf(old).flatMap((each) => each.split(PLACEHOLDER).map(trimmed))
    return texts.flatMap((text): Lead | Lead[] => {
      const message = { path, text, words: text.split(' '), isReworded: literalsOf(now).length > 0 }
      if (!isTelling(message) || hasWhole(side === 'test' ? inTests : inSource, text)) return []
      if (side !== 'test')
        return [leftInTestsOrDocs(message, inSource, change), leftInOwnTest(message, inSource, change)]
      return message.isReworded && message.words.length !== 2 ? leftInProduct(message, change) : []
    })
  })
}

/** One word must be a flag, a path or a compound name. */
const isTelling = ({ text, words, isReworded }: Message): boolean =>
  words.length > 1 ? text.length >= LEAST.length : isReworded && (isDistinct(text) || /^\W.*\w{4}|\w\/\w/.test(text))

/** The lines that have a text, by side. None if they are many, or if the side that lost it has it elsewhere. */
function remainsOf(text: string, lost: Side, holders: string[], change: Change): (side: Side) => Place[] {
  const all = holders.length > MOST.files ? [] : change.placesOf(text, holders)
  const bySide = groupBy(all.length > MOST.lines ? [] : all, (place) => change.sideOf(place))
  return (side) => (bySide.has(lost) ? [] : (bySide.get(side) ?? []))
}

function leftInTestsOrDocs({ path, text: whole, words, isReworded }: Message, inSource: string, change: Change): Lead {
  const phrases = PHRASES.flatMap((form) =>
    runsOf(words, form.words).filter((run) => run.length >= form.length && !inSource.includes(run)),
  )
  const texts = unique([whole, ...phrases.slice(-MOST.phrases)])
  const isSentence = words.length >= LEAST.sentence
  const follow: Lead['follow'] = (holdersOf) =>
    texts.flatMap((text) => {
      const isCopy = (place: Place): boolean =>
        (text === whole && (isReworded || isSentence)) ||
        runsOf(words, LEAST.copied).some((run) => place.text.includes(run))
      const isExpected = (place: Place): boolean =>
        expectedIn(place.text).some((each) => each.includes(text) && whole.includes(each))
      const isCited = (place: Place): boolean =>
        (isSentence || hasInString(place, text) || place.text === whole) &&
        (isReworded || change.usuallyChangesWith(path, place.path))
      const on = remainsOf(text, 'product', holdersOf(text), change)
      const places = [
        ...on('test').filter((place) => isCopy(place) || isExpected(place)),
        ...on('prose').filter((place) => isCopy(place) && isCited(place)),
      ]
      return places.flatMap((place) => change.looseEndsAt([place], text, 'stale_text', factOf(path, whole, place)))
    })
  return { texts, follow }
}

/** The file's own test may check a part that is too common to be looked for in all files. */
function leftInOwnTest({ path, text: whole, words }: Message, inSource: string, change: Change): Lead {
  const isLost = (part: string): boolean =>
    part.includes(' ') &&
    whole.includes(part) &&
    !inSource.includes(part) &&
    !change.facts(path).raw.text().includes(part)
  const twins = words.length < LEAST.sentence ? [] : [...change.namesakes.twinsOf(path)]
  const tests = twins.filter(([, likeness]) => likeness >= TWIN_STRENGTH)
  const follow = (): LooseEnd[] =>
    tests.slice(0, MOST.ownTests).flatMap(([test]) =>
      change.rawLines(test).flatMap((text, at) => {
        const place = { path: test, line: at + 1, text }
        const part = EXPECTS_ERROR.test(text) && expectedIn(text).find(isLost)
        return part ? change.looseEndsAt([place], part, 'stale_text', factOf(path, whole, place)) : []
      }),
    )
  return { texts: [], follow }
}

const factOf = (path: string, whole: string, { text }: Place): string =>
  `${path} no longer has the text ${quoted(whole)}, but this line still has ${text.includes(whole) ? 'it' : 'part of it'}.`

function leftInProduct({ path, text }: Message, change: Change): Lead {
  const follow: Lead['follow'] = (holdersOf) => {
    const [place, other] = remainsOf(text, 'test', holdersOf(text), change)('product')
    const isLeft = place && !other && !change.editOf.has(place.path) && hasInString(place, text)
    const message = `${path} no longer expects ${quoted(text)}, but this line still has it.`
    return change.looseEndsAt(isLeft ? [place] : [], text, 'same_code', message)
  }
  return { texts: [text], follow }
}
