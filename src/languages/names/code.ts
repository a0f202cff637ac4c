import { lazy } from '../../base/collections.js'
import type { Language } from '../language.js'
import { placedParts } from '../parts.js'
import { Lexer } from '../syntax/lexer.js'

export const IDENTIFIER = /[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*/y
const IS_WORD_ASCII = Array.from({ length: 128 }, (_, unit) => /[\w$]/.test(String.fromCharCode(unit)))
const NINE = 57
const SPACE = /\s*/y
const OPENING = '([{'
const CLOSING = ')]}'
/** A closing bracket gives up on this many that were left open before it. */
const MAX_UNCLOSED = 3
const MAX_NESTED_STRINGS = 8

export function isWordCharacter(character: string | undefined): boolean {
  const unit = character ? character.charCodeAt(0) : 0
  return unit < 128 ? (IS_WORD_ASCII[unit] as boolean) : unit >= 0xc0
}

/** A file's code alone, at the same offsets: a comment is all spaces, and a string all quotes. */
export class Code {
  readonly text: string
  readonly #brackets = lazy(() => pairBrackets(this.text))

  constructor(
    readonly source: string,
    language: Language,
  ) {
    let text = ''
    for (const { code, offset } of placedParts(source, language)) {
      if (offset >= text.length && offset < source.length) text = text.padEnd(offset, '"') + blank(code, language, 0)
    }
    this.text = text.padEnd(source.length, '"')
  }

  /** The end of what the sticky `pattern` matches at `at`. */
  after(pattern: RegExp, at: number): number | undefined {
    pattern.lastIndex = at
    return pattern.test(this.text) ? pattern.lastIndex : undefined
  }

  has(pattern: RegExp, at: number): boolean {
    return this.after(pattern, at) !== undefined
  }

  /** The matches of a global pattern that start in a stretch. */
  matches(pattern: RegExp, from = 0, to = this.text.length): Array<{ at: number; end: number }> {
    const stretch = this.text.slice(from, to)
    const found: Array<{ at: number; end: number }> = []
    pattern.lastIndex = 0
    for (let match = pattern.exec(stretch); match; match = pattern.exec(stretch)) {
      found.push({ at: from + match.index, end: from + pattern.lastIndex })
      if (match[0] === '') pattern.lastIndex++
    }
    return found
  }

  /** Visits each name in a stretch. A file has very many, so no list of them is made. */
  forEachName(visit: (name: string, at: number) => void, from = 0, to = this.text.length): void {
    const { text } = this
    for (let at = from, start = from; at <= to; at++) {
      const unit = at < to ? text.charCodeAt(at) : 0
      if (unit < 128 ? IS_WORD_ASCII[unit] : unit >= 0xc0) continue
      if (at > start && (text.charCodeAt(start) > NINE || text[start] === '$')) visit(text.slice(start, at), start)
      start = at + 1
    }
  }

  skipSpace(at: number): number {
    return this.after(SPACE, at) ?? at
  }

  /** `end`, moved back over white space. */
  trimEnd(end: number): number {
    let at = end
    while (at > 0 && this.text.charCodeAt(at - 1) <= 32) at--
    return at
  }

  wordAt(at: number): string {
    return this.text.slice(at, this.after(IDENTIFIER, at) ?? at)
  }

  /** Where the word that ends at `end` starts; `end` if there is none. */
  wordStart(end: number): number {
    let at = end
    while (isWordCharacter(this.text[at - 1])) at--
    return at
  }

  /** The bracket that pairs with the one at `at`. */
  partner(at: number): number | undefined {
    const { offsets, partners } = this.#brackets()
    const place = countBelow(offsets, at)
    return offsets[place] === at ? partners[place] : undefined
  }

  /** Just past the bracket that closes the one at `open`; the end of the file if none does. */
  past(open: number | undefined): number {
    return ((open === undefined ? undefined : this.partner(open)) ?? this.text.length - 1) + 1
  }

  /** The innermost bracket that is open at `at`. */
  enclosing(at: number): number | undefined {
    const { offsets, openAfter } = this.#brackets()
    return openAfter[countBelow(offsets, at) - 1]
  }

  /** Where each item of the bracketed list at `open` starts. */
  items(open: number): number[] {
    const { text } = this
    const close = this.partner(open) ?? open
    const starts = [this.skipSpace(open + 1)]
    for (let at = open + 1, angles = 0; at < close; at++) {
      const character = text.charAt(at)
      if (OPENING.includes(character)) at = this.partner(at) ?? at
      else if (character === '<' && isWordCharacter(text[at - 1])) angles++
      else if (character === '>' && angles > 0 && text[at - 1] !== '=') angles--
      else if (character === ',' && angles === 0) starts.push(this.skipSpace(at + 1))
    }
    return starts.filter((start) => start < close)
  }
}

function blank(source: string, language: Language, depth: number): string {
  const { syntax, naming } = language
  const lexer = new Lexer(source, syntax)
  const opener = lexer.finder('')
  let text = ''
  while (opener.test(source)) {
    const at = opener.lastIndex - 1
    const end = lexer.skipInert(at)
    const isComment = lexer.skip(syntax.comment, at) > at
    // A line for the preprocessor is code too.
    if (end === at || (!isComment && lexer.skip(syntax.directive, at) === end)) continue
    const holdsCode = depth < MAX_NESTED_STRINGS && lexer.skip(naming?.interpolation?.literal, at) > at
    text += source.slice(text.length, at)
    text += holdsCode ? blankAround(source.slice(at, end), language, depth) : (isComment ? ' ' : '"').repeat(end - at)
    opener.lastIndex = end
  }
  return text + source.slice(text.length)
}

/** A string with the code in it kept, in parentheses. */
function blankAround(literal: string, language: Language, depth: number): string {
  let text = ''
  for (const { 0: opener, 1: isCode, index } of literal.matchAll(language.naming?.interpolation?.opener ?? /$/g)) {
    if (!isCode || index < text.length) continue
    const start = index + opener.length
    let end = start
    for (let open = 1; end < literal.length; end++) {
      open += literal[end] === '{' ? 1 : literal[end] === '}' ? -1 : 0
      if (open === 0) break
    }
    if (end === literal.length) break
    text = `${text.padEnd(start - 1, '"')}(${blank(literal.slice(start, end), language, depth + 1)})`
  }
  return text.padEnd(literal.length, '"')
}

/** How many of the sorted offsets are less than `at`. */
export function countBelow(offsets: readonly number[], at: number): number {
  let low = 0
  let high = offsets.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((offsets[middle] as number) < at) low = middle + 1
    else high = middle
  }
  return low
}

/** For each bracket: its offset, that of its partner, and that of the innermost one that is open after it. */
function pairBrackets(text: string): {
  offsets: number[]
  partners: Array<number | undefined>
  openAfter: Array<number | undefined>
} {
  const offsets: number[] = []
  const partners: Array<number | undefined> = []
  const openAfter: Array<number | undefined> = []
  const open: number[] = []
  for (const bracket = /[()[\]{}]/g; bracket.test(text); ) {
    const at = bracket.lastIndex - 1
    const place = offsets.push(at) - 1
    partners.push(undefined)
    const wanted = OPENING.charAt(CLOSING.indexOf(text.charAt(at)))
    if (wanted === '') open.push(place)
    for (let depth = open.length - 1; wanted && depth >= Math.max(0, open.length - 1 - MAX_UNCLOSED); depth--) {
      const start = open[depth] as number
      if (text[offsets[start] as number] !== wanted) continue
      partners[start] = at
      partners[place] = offsets[start]
      while (open.length > depth) open.pop()
      break
    }
    openAfter.push(open.length > 0 ? offsets[open[open.length - 1] as number] : undefined)
  }
  return { offsets, partners, openAfter }
}
