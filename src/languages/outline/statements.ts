import { memoize } from '../../base/collections.js'
import type { Scope } from '../language.js'
import { type Lexer, pairBraces } from '../syntax/lexer.js'
import { isDocComment, trimEnd } from '../syntax/patterns.js'

/** One statement, as offsets into the text. */
export interface Statement {
  /** Where the comments and attributes directly above it start. */
  preambleStart: number
  start: number
  /** Exclusive. */
  end: number
  /** Just inside the parenthesis of its last call, where a test has its title. */
  argumentsStart?: number
  /** The statements in its body, if it has one. */
  body?: ((scope: Scope) => Statement[]) | undefined
}

const SPACE = /[^\S\n]*/y

/** Splits a stretch of text into statements, each with its preamble. A subclass says where one ends. */
export abstract class StatementReader {
  protected readonly text: string
  private readonly bracket: RegExp

  constructor(protected readonly lexer: Lexer) {
    this.text = lexer.text
    this.bracket = lexer.finder('()[\\]')
  }

  /** Reads the statement at `start`. It ends past `start`, and at `limit` or before. */
  abstract read(start: number, limit: number, scope: Scope): Statement

  statements(from: number, limit: number, scope: Scope): Statement[] {
    const { lexer, text } = this
    const { comment, attribute, filler } = lexer.syntax
    const statements: Statement[] = []
    let preambleStart: number | undefined
    let hasAttribute = false
    let lineEnds = from === 0 ? 1 : 0
    for (let at = lexer.skip(SPACE, from); at < limit; at = lexer.skip(SPACE, at)) {
      if (text[at] === '\n') {
        // A blank line sets a plain comment apart from what follows.
        const isLoose = ++lineEnds === 2 && !hasAttribute
        if (isLoose && !isDocComment(text.slice(preambleStart ?? at, at))) preambleStart = undefined
        at++
        continue
      }
      const start = at
      const startsLine = lineEnds > 0
      const isApart = lineEnds > 1
      lineEnds = 0
      at = lexer.skip(filler, start)
      if (at > start) {
        if (text[at - 1] === '\n') lineEnds = 1
        else preambleStart = undefined
        continue
      }
      at = lexer.skip(comment, start)
      if (at > start) {
        if (startsLine) preambleStart = isApart && !hasAttribute ? start : (preambleStart ?? start)
        continue
      }
      at = lexer.skip(attribute, start)
      if (at > start) {
        at = this.skipArguments(at, limit)
        preambleStart ??= start
        hasAttribute = true
        continue
      }
      const statement = this.read(start, limit, scope)
      statement.preambleStart = preambleStart ?? start
      statements.push(statement)
      at = statement.end
      preambleStart = undefined
      hasAttribute = false
    }
    return statements
  }

  /** If a bracket opens just before `from`, the offset past the one that closes it. */
  private skipArguments(from: number, limit: number): number {
    let at = from - 1
    if (!'(['.includes(this.text.charAt(at))) return from
    for (let depth = 1; depth > 0 && at < limit; depth += '(['.includes(this.text.charAt(at)) ? 1 : -1)
      at = this.lexer.next(this.bracket, at + 1)
    return at + 1
  }
}

const BLANK_LINE = /\n[ \t]*\n/y
const WORD_FOLLOWS = /[ \t]*(?!else\b|catch\b|finally\b|while\b|as\b|satisfies\b)[a-zA-Z_]/y
/** A line that ends in one of these is not finished. */
const UNFINISHED = /(?<=[=,|&+\-*.?:<]|=>)/y
/** A brace after one of these opens a literal or a type, not a body. */
const BEFORE_LITERAL = '[,<|&'

/** Finds statements in a language whose blocks are in braces. It jumps over each block without looking inside. */
export class BraceReader extends StatementReader {
  private readonly pairs = pairBraces(this.lexer)
  private readonly punctuation = this.lexer.finder('{}()[\\];,\\n')

  read(start: number, limit: number, scope: Scope): Statement {
    const { lexer, text, punctuation } = this
    const directiveEnd = Math.min(lexer.skip(lexer.syntax.directive, start), limit)
    if (directiveEnd > start) return { preambleStart: start, start, end: trimEnd(text, directiveEnd, start + 1) }

    let argumentsStart: number | undefined
    let depth = 0
    let bodyStart = 0
    let bodyEnd = 0
    let codeEnd = start
    let at = start
    for (; at < limit; at++) {
      const from = at
      punctuation.lastIndex = at
      at = punctuation.test(text) ? Math.min(punctuation.lastIndex - 1, limit) : limit
      const trimmed = depth === 0 ? trimEnd(text, at, from) : from
      if (trimmed > from) codeEnd = trimmed
      if (at === limit) break
      const character = text.charAt(at)
      if (lexer.syntax.openers.includes(character)) {
        const isCode = !lexer.isAt(lexer.syntax.comment, at)
        const end = Math.min(Math.max(at + 1, lexer.skipInert(at)), limit)
        if (depth === 0 && isCode) codeEnd = trimEnd(text, end, at + 1)
        at = end - 1
        continue
      }
      if (character === '\n') {
        if (depth > 0) continue
        const next = lexer.nextCode(at)
        if (this.endsAtLine(at, codeEnd, next, scope)) break
        at = next - 1
        continue
      }
      const before = text.charAt(codeEnd - 1)
      if (character === '(' || character === '[') {
        if (depth++ === 0 && character === '(') argumentsStart = at + 1
      } else if (character === ')' || character === ']') depth = Math.max(0, depth - 1)
      else if (character === '{') {
        const close = this.pairs.get(at)
        if (close !== undefined && close < limit) {
          const isLiteral = BEFORE_LITERAL.includes(text.charAt(trimEnd(text, at, start + 1) - 1))
          if (depth === 0 || (!isLiteral && close - at > bodyEnd - bodyStart)) [bodyStart, bodyEnd] = [at + 1, close]
          at = close
        }
        codeEnd = at + 1
        if (close === undefined || (depth === 0 && before === ')' && lexer.isAt(WORD_FOLLOWS, codeEnd))) break
      }
      codeEnd = at + 1
      if (depth === 0 && (character === ';' || character === '}' || (character === ',' && scope === 'property'))) break
    }

    const end = Math.max(start + 1, depth > 0 ? trimEnd(text, Math.min(at + 1, limit), start + 1) : codeEnd)
    const hasBody = bodyEnd > 0 || (argumentsStart !== undefined && lexer.syntax.endsAtLineEnd && text[end - 1] === ')')
    const body = (inner: Scope): Statement[] =>
      inner.endsWith('group')
        ? this.statements(argumentsStart ?? end, end - 1, inner)
        : this.statements(bodyStart, bodyEnd, inner)
    return { preambleStart: start, start, end, argumentsStart, body: hasBody ? body : undefined }
  }

  private endsAtLine(lineEnd: number, codeEnd: number, next: number, scope: Scope): boolean {
    const { lexer, text } = this
    const last = text.charAt(codeEnd - 1)
    if (scope === 'property' || lexer.isAt(lexer.syntax.continuation, next)) return false
    if (lexer.isAt(lexer.syntax.unfinished ?? UNFINISHED, codeEnd)) return false
    // A blank line ends a macro call that has no semicolon.
    return lexer.syntax.endsAtLineEnd || last === '}' || lexer.isAt(BLANK_LINE, lineEnd)
  }
}

const MAX_INDENT = 120
const INDENT = /[ \t]*/y
const BRACKETS = ['()', '[\\]', '{}']

/** Finds statements by indentation: each runs until a line that starts no further right, outside brackets. */
export class IndentReader extends StatementReader {
  private readonly lineEnd = this.lexer.finder('\\n')
  /** The lexer does not stop at a bracket that may open a string or a comment, so that pair is not counted. */
  private readonly bracketOrLineEnd = this.lexer.finder(
    `${BRACKETS.filter((pair) => !this.lexer.syntax.openers.includes(pair.charAt(0))).join('')}\\n`,
  )
  private readonly aside = this.lexer.syntax.aside ?? /#/y
  /** Where a bracket was last found not to close. Searching that stretch from each of its lines would be quadratic. */
  private unclosed = { from: 0, to: 0 }
  /** Its match ends on the line break before such a line. */
  private readonly dedent = memoize((indent: number) =>
    this.lexer.finder('', `\\n(?=[ \\t]{0,${indent}}(?!${this.aside.source})\\S)`),
  )

  read(start: number, limit: number): Statement {
    const { lexer, text } = this
    const lineStart = text.lastIndexOf('\n', start) + 1
    const indent = lexer.skip(INDENT, lineStart) - lineStart
    // The `end` or `else` of the block around this one starts no statement: what follows it is read on its own.
    const isClause = lexer.isAt(lexer.syntax.continuation, start) || lexer.isAt(this.aside, start)
    const finder = isClause ? this.lineEnd : this.dedent(Math.min(indent, MAX_INDENT))
    let at = lexer.next(finder, start)
    let balanced = start
    while (at < limit && !isClause) {
      const continues = this.continues(at, indent)
      const next = continues ? at + 1 : this.pastBrackets(balanced, at, limit)
      if (next === at) break
      if (!continues) balanced = next
      at = lexer.next(finder, next)
    }
    const end = this.trimComments(start, Math.min(at, limit), indent)
    const body = (scope: Scope): Statement[] => {
      const lineEnd = lexer.next(this.lineEnd, start)
      return this.statements(balanced > start ? this.pastBrackets(start, lineEnd, end) : lineEnd, end, scope)
    }
    return { preambleStart: start, start, end, body }
  }

  /** The end of the line that closes the brackets which are open at `lineEnd`; `lineEnd` if none are, or none does. */
  private pastBrackets(from: number, lineEnd: number, limit: number): number {
    const { lexer, text, unclosed } = this
    // Most statements are followed by a definition, which spares counting their brackets.
    if (this.isOutsideBrackets(lineEnd) || (unclosed.from <= lineEnd && lineEnd < unclosed.to)) return lineEnd
    let depth = 0
    let at = lexer.next(this.bracketOrLineEnd, from)
    for (; at < limit; at = lexer.next(this.bracketOrLineEnd, at + 1)) {
      if (text[at] !== '\n') {
        if (text[at - 1] !== '\\') depth = Math.max(0, depth + ('([{'.includes(text.charAt(at)) ? 1 : -1))
      } else if (at >= lineEnd && (depth === 0 || this.isOutsideBrackets(at))) break
    }
    if (depth === 0) return Math.min(at, limit)
    this.unclosed = { from: lineEnd, to: at }
    return lineEnd
  }

  private isOutsideBrackets(lineEnd: number): boolean {
    return this.lexer.isAt(this.lexer.syntax.outsideBrackets, this.lexer.skip(INDENT, lineEnd + 1))
  }

  private continues(lineEnd: number, indent: number): boolean {
    const { lexer, text } = this
    const next = lexer.skip(INDENT, lineEnd + 1)
    return text[lineEnd - 1] === '\\' || (next - lineEnd > indent && lexer.isAt(lexer.syntax.continuation, next))
  }

  /** Comments after the last line of code belong to what follows, unless they are indented as the body is. */
  private trimComments(start: number, from: number, indent: number): number {
    const { text } = this
    for (let end = trimEnd(text, from, start + 1); ; ) {
      const lineStart = text.lastIndexOf('\n', end - 1) + 1
      const first = this.lexer.skip(INDENT, lineStart)
      if (lineStart <= start || !this.lexer.isAt(this.aside, first) || first - lineStart > indent) return end
      end = trimEnd(text, lineStart, start + 1)
    }
  }
}
