import { memoizeWeakly } from '../../base/collections.js'
import type { Syntax } from '../language.js'
import { regex } from './patterns.js'

const WHITE_SPACE = /\s*/y
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[\s\S]|\$(?!\{))[^`\\$]*)*/y
const MAX_TEMPLATE_DEPTH = 16

/**
 * Matches code, comments and strings up to the next brace or template. Most of a file is only passed over in this way,
 * and one match is much quicker than one for each string. The bound keeps the engine's stack small.
 */
const untilBrace = memoizeWeakly(({ openers, comment, literal, directive = /(?!)/, hasTemplates }: Syntax) => {
  const other = hasTemplates ? '[^{}`]' : '[^{}]'
  return regex`(?:[^${openers}{}]+|${comment}|${literal}|${directive}|${other}){0,1000}`
})

/** Steps over the comments and strings of one text. It takes and gives offsets, and builds no tokens. */
export class Lexer {
  constructor(
    readonly text: string,
    readonly syntax: Syntax,
  ) {}

  /** A pattern for `next` that stops at the given characters, written as in a character class, or at `other`. */
  finder(characters: string, other = ''): RegExp {
    return new RegExp(`[${this.syntax.openers}${characters}]${other && `|${other}`}`, 'g')
  }

  /** The offset of the last character of the next match of `finder` in code; the text's length if there is none. */
  next(finder: RegExp, from: number): number {
    const { text, syntax } = this
    finder.lastIndex = from
    while (finder.test(text)) {
      const at = finder.lastIndex - 1
      if (!syntax.openers.includes(text.charAt(at))) return at
      finder.lastIndex = Math.max(at + 1, this.skipInert(at))
    }
    return text.length
  }

  nextBrace(from: number, templateDepth = 0): number {
    const { text, syntax } = this
    const stretch = untilBrace(syntax)
    for (let at = from; at < text.length; ) {
      at = this.skip(stretch, at)
      if (text[at] === '{' || text[at] === '}') return at
      if (syntax.hasTemplates && text[at] === '`') at = this.skipTemplate(at, templateDepth)
    }
    return text.length
  }

  /** The brace that closes the one at `open`, or else the end of the text. */
  closingBrace(open: number, templateDepth = 0): number {
    let at = open
    for (let depth = 1; depth > 0 && at < this.text.length; depth += this.text[at] === '{' ? 1 : -1)
      at = this.nextBrace(at + 1, templateDepth)
    return at
  }

  /** The first offset from `from` on that is neither white space nor a comment. */
  nextCode(from: number): number {
    for (let at = from; ; ) {
      const start = this.skip(WHITE_SPACE, at)
      at = this.skip(this.syntax.comment, start)
      if (at === start) return at
    }
  }

  /** The end of what the sticky `pattern` matches at `at`, or else `at`. */
  skip(pattern: RegExp | undefined, at: number): number {
    return pattern && this.isAt(pattern, at) ? pattern.lastIndex : at
  }

  isAt(pattern: RegExp | undefined, at: number): boolean {
    if (pattern) pattern.lastIndex = at
    return pattern?.test(this.text) === true
  }

  /** The end of the comment, literal or directive that starts at `at`, or else `at`. */
  skipInert(at: number): number {
    const { comment, literal, directive, hasTemplates } = this.syntax
    if (hasTemplates && this.text[at] === '`') return this.skipTemplate(at, 0)
    let end = this.skip(comment, at)
    if (end === at) end = this.skip(literal, at)
    return end === at ? this.skip(directive, at) : end
  }

  /** Of matches in the order of the text, those that do not start inside a comment or a string. */
  inCode<T extends { index: number }>(matches: Iterable<T>): T[] {
    const opener = this.finder('')
    let [start, end] = [0, 0]
    return [...matches].filter(({ index }) => {
      while (end <= index) {
        opener.lastIndex = end
        start = opener.test(this.text) ? opener.lastIndex - 1 : this.text.length
        end = Math.max(start + 1, this.skipInert(start))
      }
      return index <= start
    })
  }

  private skipTemplate(start: number, depth: number): number {
    let at = this.skip(TEMPLATE_TEXT, start + 1)
    while (this.text[at] === '$' && depth < MAX_TEMPLATE_DEPTH)
      at = this.skip(TEMPLATE_TEXT, this.closingBrace(at + 1, depth + 1) + 1)
    return Math.min(at + 1, this.text.length)
  }
}

const MAX_INDENT = 200
const MAX_UNCLOSED = 8

/**
 * The offset of the closing brace for each opening one. Braces may not balance: `#if` branches open one twice, and a
 * file may be half edited. Indentation then decides, so that the damage stays within one block.
 */
export function pairBraces(lexer: Lexer): Map<number, number> {
  const { text } = lexer
  const braces: number[] = []
  const open: number[] = []
  const pairs = new Map<number, number>()
  for (let at = lexer.nextBrace(0); at < text.length; at = lexer.nextBrace(at + 1)) {
    braces.push(at)
    if (text[at] === '{') open.push(at)
    else if (open.length > 0) pairs.set(open.pop() ?? 0, at)
  }
  return pairs.size * 2 === braces.length ? pairs : pairByIndentation(text, braces)
}

function pairByIndentation(text: string, braces: readonly number[]): Map<number, number> {
  const pairs = new Map<number, number>()
  const open: { at: number; indent: number }[] = []
  for (const at of braces) {
    const before = text.slice(Math.max(0, at - MAX_INDENT), at)
    const line = before.slice(before.lastIndexOf('\n') + 1)
    const indent = line.length - line.trimStart().length
    if (text[at] === '{') {
      open.push({ at, indent })
      continue
    }
    if (indent === line.length) {
      const innermostFirst = open.slice(-MAX_UNCLOSED).reverse()
      const unclosed = innermostFirst.findIndex((brace) => brace.indent <= indent)
      if (open.at(-1 - unclosed)?.indent === indent && unclosed > 0) open.length -= unclosed
      else if (unclosed === 0 && open.at(-1)?.indent !== indent) continue
    }
    const opener = open.pop()
    if (opener) pairs.set(opener.at, at)
  }
  return pairs
}
