// How text is cut into words. wasm/count-terms.ts cuts ASCII the same way.

export { distance as editDistance } from 'fastest-levenshtein'

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g

/** The lower-case ASCII words of `text`, with identifiers split: `parseHTTPReply2` is parse, http, reply, 2. */
export const wordsOf = (text: string): string[] =>
  (foldAccents(text).match(WORD) ?? []).map((word) => word.toLowerCase())

/** The identifiers of `text`, as written. */
export const identifiersOf = (text: string): string[] => text.match(/[A-Za-z_]\w*/g) ?? []

// biome-ignore lint/suspicious/noControlCharactersInRegex: everything in ASCII but letters and digits
const PUNCTUATION = /[\x00-/:-`{-\x7f]/g

/** `QuerySet`, `query_set` and `queryset` all become `queryset`. */
export const squash = (name: string): string => foldAccents(name).toLowerCase().replace(PUNCTUATION, '')

/** Drops accents, so that `café` and `cafe` are the same word. */
export function foldAccents(text: string): string {
  if (!/[\u00c0-\uffff]/.test(text)) return text
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ßæÆœŒøØłŁđĐı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC')
}

/** Unicode does not take these apart, but a keyboard that lacks them does. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  Æ: 'Ae',
  œ: 'oe',
  Œ: 'Oe',
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  đ: 'd',
  Đ: 'D',
  ı: 'i',
}

/** Longest first. Each leaves a stem that the other forms of the word share. */
const SUFFIXES =
  'ations ation ators ating ments ator ated ates ings ions ment ate ing ion ers ors ies ied ed er or es ly s e y'.split(
    ' ',
  )
const SHORTEST_STEM = 3
/** A long suffix needs a long stem, or `state`, `string` and `error` would lose their meaning. */
const ENDINGS = SUFFIXES.map(
  (suffix) => [suffix, SHORTEST_STEM + Number(/^(at|ment|ion|[eo]r|ly)/.test(suffix))] as const,
)

/** A light English stemmer: parse, parser, parsed and parsing are all `pars`. */
export function wordStem(word: string): string {
  if (word.length <= SHORTEST_STEM || /\d/.test(word)) return word
  for (const [suffix, shortest] of ENDINGS) {
    if (!word.endsWith(suffix) || word.length - suffix.length < shortest) continue
    const stem = word.slice(0, -suffix.length)
    if (suffix === 's' && /[su]$/.test(stem)) return word
    if (suffix.startsWith('ing') && !/[aeiouy]/.test(stem)) continue
    return /^(ing|e[dr])/.test(suffix) && /[^aeiou][aeiou]([bgmnprt])\1$/.test(stem) ? stem.slice(0, -1) : stem
  }
  return word
}

/** Every word whose stem is `stem`. Listing these once is far cheaper than stemming each word of a workspace. */
export function formsOf(stem: string): string[] {
  const doubled = ['ing', 'ed', 'er', 'ers'].map((suffix) => stem.slice(-1) + suffix)
  return ['', ...SUFFIXES, ...doubled].map((suffix) => stem + suffix).filter((form) => wordStem(form) === stem)
}

const STOP_WORDS = new Set(
  `a about actually after again all also always am an and any anything are aren as at be because been before being both
  but by can cannot could couldn did didn do does doesn doing don each either else etc even ever every for from further
  had has have having he hello her here hey hi him his how however i if in instead into is isn it its itself just let
  like ll m may maybe me might more most much must my no nor not now of off ok okay on one ones only or other our out over
  own please quite rather re really s same seem seems self she should shouldn since so some something still such t than
  thank thanks that the their them then there these they think this those though through thus to too under until up us
  ve very via want was wasn we well were what when where whether which while who why will with within without won would
  yes yet you your`.split(/\s+/),
)

/** Words that say nothing about a task on their own. They still count inside an identifier. */
export const isStopWord = (word: string): boolean => word.length < 2 || STOP_WORDS.has(word)

/** The stems of the words of a text, in any script, without stop words. */
export function stemsOf(text: string): Set<string> {
  const stems = wordsOf(text).flatMap((word) => (isStopWord(word) ? [] : wordStem(word)))
  return new Set([...stems, ...foreignWordsOf(foldAccents(text))])
}

/** Scripts that are written without spaces between words. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u

/** Search strings for the parts of accent-folded text that are in other scripts. */
export function foreignWordsOf(text: string): string[] {
  return (text.toLowerCase().match(/(?:(?![a-z])[\p{L}\p{M}])+/gu) ?? []).flatMap((run) => {
    const letters = [...run]
    if (UNSPACED.test(run))
      return letters.length === 1 ? letters : letters.slice(1).map((next, at) => letters[at] + next)
    // Dropping the ending stands in for a stemmer in languages that inflect.
    return letters.length < 3 ? [] : letters.slice(0, Math.max(5, letters.length - 2)).join('')
  })
}

const IN_ANY_PATH = new Set(
  'ts tsx js jsx mjs cjs py rs go rb php java md json yml yaml toml src lib file files test tests spec index'.split(
    ' ',
  ),
)

/** Whether a word or phrase tells a reader why something matches. One that any path holds does not. */
export const isTelling = (label: string): boolean =>
  label.split(' ').every((word) => !IN_ANY_PATH.has(word.toLowerCase()) && !/^\d+$/.test(word))

/** A copy of a slice, which would otherwise keep all the text that it was cut from alive. */
export const detached = (slice: string): string => ` ${slice}`.slice(1)

/** A pattern that matches just this text. */
export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')

/** Whether a name has several words, and so is unlikely to occur by accident. */
export const isDistinct = (name: string): boolean =>
  name.length > 6 && /[a-z\d][A-Z]|[a-z\d][_-][a-z]|[A-Z\d]_[A-Z]/.test(name)

/** Whether the part, which stands at `at`, starts and ends where a word does. */
export const isWholeAt = (text: string, at: number, part: string): boolean =>
  !/\w\w/.test(text.charAt(at - 1) + part.charAt(0)) && !/\w\w/.test(part.slice(-1) + text.charAt(at + part.length))

export function hasWhole(text: string, part: string): boolean {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) if (isWholeAt(text, at, part)) return true
  return false
}

/** What the quotes of a line hold. */
export const literalsOf = (line: string): string[] =>
  Array.from(line.matchAll(/(["'`])((?:\\.|(?!\1)[^\\]){0,1000})\1/g), (match) => match[2] as string)
