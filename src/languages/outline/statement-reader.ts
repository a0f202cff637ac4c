import type { Scope } from '../language.js'
import type { Lexer } from '../syntax/lexer.js'
import { isDocComment } from '../syntax/patterns.js'

/** One statement, as offsets into the text. */
export interface Statement {
  /** Where the comments and attributes directly above it start. */
  preambleStart: number
  start: number
  /** Exclusive. */
  end: number
  /** Just inside the parenthesis of its last call, where a test has its title. */
  argumentsStart?: number | undefined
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
        if (
          ++lineEnds === 2 &&
          !hasAttribute &&
          preambleStart !== undefined &&
          !isDocComment(text.slice(preambleStart, at))
        )
          preambleStart = undefined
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

  /** The preprocessor's line at `start`, if there is one. */
  protected readDirective(start: number, limit: number): Statement | undefined {
    const end = this.lexer.skip(this.lexer.syntax.directive, start)
    return end > start ? { preambleStart: start, start, end: this.trimEnd(start, Math.min(end, limit)) } : undefined
  }

  /** If a bracket opens just before `from`, the offset past the one that closes it. */
  private skipArguments(from: number, limit: number): number {
    let at = from - 1
    if (!'(['.includes(this.text.charAt(at))) return from
    for (let depth = 1; depth > 0 && at < limit; depth += '(['.includes(this.text.charAt(at)) ? 1 : -1) {
      at = this.lexer.next(this.bracket, at + 1)
    }
    return at + 1
  }

  /** `end`, moved back over white space, but not to `start`. */
  protected trimEnd(start: number, end: number): number {
    let at = end
    while (at > start + 1 && this.text.charCodeAt(at - 1) <= 32) at--
    return at
  }
}
