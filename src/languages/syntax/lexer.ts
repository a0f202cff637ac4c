import type { Syntax } from '../language.js'

const BACKTICK = 96
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[\s\S]|\$(?!\{))[^`\\$]*)*/y
const MAX_TEMPLATE_DEPTH = 16

/** Steps over the comments and strings of one text. Offsets in, offsets out: it builds no tokens. */
export class Lexer {
  private readonly inertOpener: RegExp
  private readonly brace: RegExp

  constructor(
    readonly text: string,
    readonly syntax: Syntax,
  ) {
    this.inertOpener = this.finder('')
    this.brace = this.finder('{}')
  }

  /** A pattern for `next` that stops at the given characters, written as in a character class, or at `other`. */
  finder(characters: string, other = ''): RegExp {
    return new RegExp(`[${this.syntax.openers}${characters}]${other && `|${other}`}`, 'g')
  }

  /** The offset of the last character of the next match of `finder` in code; the text's length if there is none. */
  next(finder: RegExp, from: number, templateDepth = 0): number {
    const { text, syntax } = this
    finder.lastIndex = from
    while (finder.test(text)) {
      const at = finder.lastIndex - 1
      if (!syntax.openers.includes(text.charAt(at))) return at
      finder.lastIndex = Math.max(at + 1, this.skipInert(at, templateDepth))
    }
    return text.length
  }

  nextBrace(from: number, templateDepth = 0): number {
    return this.next(this.brace, from, templateDepth)
  }

  /** The end of what the sticky `pattern` matches at `at`, or else `at`. */
  skip(pattern: RegExp | undefined, at: number): number {
    if (!pattern) return at
    pattern.lastIndex = at
    return pattern.test(this.text) ? pattern.lastIndex : at
  }

  isAt(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at
    return pattern.test(this.text)
  }

  /** The end of the comment, literal or directive that starts at `at`, or else `at`. */
  skipInert(at: number, templateDepth = 0): number {
    const { comment, literal, directive, hasTemplates } = this.syntax
    if (hasTemplates && this.text.charCodeAt(at) === BACKTICK) return this.skipTemplate(at, templateDepth)
    let end = this.skip(comment, at)
    if (end === at) end = this.skip(literal, at)
    return end === at ? this.skip(directive, at) : end
  }

  /** Walks from `from`, which is in code, to `offset`. The result is past `offset` if that is in a comment or string. */
  advance(from: number, offset: number): number {
    let at = from
    while (at < offset) {
      this.inertOpener.lastIndex = at
      if (!this.inertOpener.test(this.text.slice(0, offset))) return offset
      at = Math.max(this.inertOpener.lastIndex, this.skipInert(this.inertOpener.lastIndex - 1))
    }
    return at
  }

  private skipTemplate(start: number, depth: number): number {
    const { text } = this
    let at = this.skip(TEMPLATE_TEXT, start + 1)
    while (text[at] === '$' && depth < MAX_TEMPLATE_DEPTH) {
      at++
      for (let open = 1; open > 0 && at < text.length; open += text[at] === '{' ? 1 : -1) {
        at = this.nextBrace(at + 1, depth + 1)
      }
      at = this.skip(TEMPLATE_TEXT, at + 1)
    }
    return Math.min(at + 1, text.length)
  }
}
