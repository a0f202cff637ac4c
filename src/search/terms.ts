import { addTo, unique } from '../base/collections.js'
import { foldAccents, foreignWordsOf, isStopWord, squash, wordsOf } from '../base/words.js'
import type { Query } from '../task/query.js'
import type { TermId, Vocabulary } from './vocabulary.js'

/** How often each term occurs in one part of the request. */
export type Field = Map<TermId, number>

export interface Fields {
  words: Field
  phrases: Field
  identifiers: Field
}

/** A name that the request gives. */
interface QueryName {
  written: string
  term: TermId | undefined
  /** Written as code, not as a word of a sentence. */
  isCode: boolean
  inTitle: boolean
}

export interface QueryTerms {
  title: Fields
  body: Fields
  context: Fields
  /** By their squashed text. */
  names: Map<string, QueryName>
  /** Quoted strings and lines of code, which may stand word for word in a file. */
  quotes: string[]
}

/** A request may be a whole log. What comes after this many distinct terms adds nothing to the ranking. */
const MAX_TERMS_PER_FIELD = 450
const MAX_NAMES = 2000
const MAX_QUOTES = 24
/** In a block of code, these only make it run. */
const KEYWORDS = new Set(
  'fi esac elif null nil None true false const let var mut pub fn func def return await'.split(' '),
)
const SHELL_WORDS = new Set(
  'done case echo tee dev cat grep sed awk cd mkdir rm ls exit printf pipefail bash sh bin usr'.split(' '),
)

export function termsOf(query: Query, vocabulary: Vocabulary): QueryTerms {
  const names = new Map<string, QueryName>()
  const read = (text: string, part: 'title' | 'body' | 'context'): Fields => {
    vocabulary.noteLettersOf(text)
    const folded = foldAccents(text)
    const fields: Fields = { words: new Map(), phrases: new Map(), identifiers: new Map() }
    for (const word of foreignWordsOf(folded)) count(fields.words, () => vocabulary.foreignWord(word))
    let before: Token | undefined
    for (const token of tokensOf(folded, query.bodyIsCode)) {
      const term = addToken(token, token.joined ? before : undefined, fields, vocabulary, part === 'title')
      before = token
      const key = squash(token.written)
      if (part === 'context' || isStopWord(key) || /^\d/.test(key)) continue
      const known = names.get(key)
      if (known) known.isCode ||= token.isCode
      else if (names.size < MAX_NAMES)
        names.set(key, { written: token.written, term, isCode: token.isCode, inTitle: part === 'title' })
    }
    return fields
  }
  const [title, body, context] = [read(query.title, 'title'), read(query.body, 'body'), read(query.context, 'context')]
  // When a request is nothing but common words, such as the name of a function `where`, those are its terms.
  if (body.words.size === 0) {
    for (const word of wordsOf(query.title).filter((word) => word.length > 1)) {
      for (const fields of [title, body]) count(fields.words, () => vocabulary.word(word))
    }
  }
  return { title, body, context, names, quotes: query.kind === 'changed' ? [] : quotesOf(query.body) }
}

interface Token {
  written: string
  words: string[]
  isCode: boolean
  /** It continues the phrase of the token before it. */
  joined: boolean
}

function* tokensOf(text: string, allIsCode: boolean): Generator<Token> {
  let [fenced, isShell] = [false, false]
  for (const line of text.replace(/https?:\/\/[^\s)>\]]+/g, (url) => url.split(/[/#]/).at(-1) ?? '').split('\n')) {
    if (/^\s*(```|~~~)/.test(line)) {
      fenced = !fenced
      isShell = fenced && /^\s*[`~]+\s*(?:(?:ba|z)?sh|shell|console)?\s*$/.test(line)
      continue
    }
    const lineIsCode = allIsCode || fenced || /^(\t| {4}|>>>)/.test(line)
    let quoted = false
    let end = 0
    for (const match of line.matchAll(/\w+|`+/g)) {
      const written = match[0]
      if (written.startsWith('`')) {
        quoted = !quoted
        continue
      }
      const gap = line.slice(end, match.index)
      const joined = end > 0 && gap.length <= 3 && !/[,;]|\. /.test(gap)
      end = match.index + written.length
      if (fenced && (KEYWORDS.has(written) || (isShell && SHELL_WORDS.has(written)))) continue
      const words = written.length > 80 || /^[0-9a-f]{12,}$/.test(written) ? [] : wordsOf(written)
      const looksLikeCode =
        words.length > 1 || line[end] === '(' || /^[.:]\w/.test(line.slice(end, end + 2)) || /(\.|::)$/.test(gap)
      const isCode = lineIsCode || quoted || looksLikeCode || (joined && /^[A-Z]/.test(written))
      yield { written, words, joined, isCode }
    }
  }
}

/** Returns the term that stands for the whole token. */
function addToken(
  { written, words, isCode }: Token,
  before: Token | undefined,
  fields: Fields,
  vocabulary: Vocabulary,
  joinsWords: boolean,
): TermId | undefined {
  const pair = (first: string, second: string): void => {
    count(fields.phrases, () => {
      const [a, b] = [vocabulary.word(first), vocabulary.word(second)]
      return a === undefined || b === undefined ? undefined : vocabulary.pair(a, b)
    })
  }
  const [last, first] = [before?.words.at(-1), words[0]]
  if (last && first && isMeaningful(last) && isMeaningful(first)) {
    pair(last, first)
    // What prose writes as two words, code often writes as one: `auto reload`, `autoreload`.
    if (joinsWords && !isCode) count(fields.phrases, () => vocabulary.word(last + first))
  }
  let term: TermId | undefined
  words.forEach((word, index) => {
    if (index > 0) pair(words[index - 1] as string, word)
    if (isMeaningful(word)) term = count(fields.words, () => vocabulary.word(word))
  })
  return words.length > 1 ? count(fields.identifiers, () => vocabulary.identifier(words.join(''), written)) : term
}

const isMeaningful = (word: string): boolean => !isStopWord(word) && !/^\d{1,2}$/.test(word)

function count(field: Field, termOf: () => TermId | undefined): TermId | undefined {
  const term = field.size < MAX_TERMS_PER_FIELD ? termOf() : undefined
  if (term !== undefined) addTo(field, term, 1)
  return term
}

function quotesOf(text: string): string[] {
  const quotes = text.split('\n', 400).flatMap((whole) => {
    const line = whole
      .slice(0, 400)
      .replace(/^[\s>+-]+/, '')
      .trimEnd()
    const strings = [...line.matchAll(/(?<!\w)(["'`])([^"'`]{10,120})\1/g)].map((match) => match[2] as string)
    const message = /(?:Error|Exception|Warning|error|panic): (.{12,})/.exec(line)?.[1]
    // A message is usually a template, so only its stretches without values can stand in the source.
    const stretches = message?.split(/["'`][^"'`]*["'`]|\d+|[:()]/).map((part) => part.trim()) ?? []
    const code = /[=(]/.test(line) && line.length >= 20 && line.length <= 120 ? [line] : []
    return [...stretches.filter((part) => part.length >= 12), ...strings, ...code]
  })
  return unique(quotes).slice(0, MAX_QUOTES)
}
