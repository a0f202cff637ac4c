import { memoize } from '../../base/collections.js'
import type { Scope } from '../language.js'
import { type Statement, StatementReader } from './statement-reader.js'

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
      if (!this.continues(at, indent)) {
        const closed = this.pastBrackets(balanced, at, limit)
        if (closed === at) break
        balanced = closed
        at = lexer.next(finder, closed)
      } else at = lexer.next(finder, at + 1)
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
    const next = this.lexer.skip(INDENT, lineEnd + 1)
    return this.lexer.skip(this.lexer.syntax.outsideBrackets, next) > next
  }

  private continues(lineEnd: number, indent: number): boolean {
    const { lexer, text } = this
    const next = lexer.skip(INDENT, lineEnd + 1)
    return text[lineEnd - 1] === '\\' || (next - lineEnd > indent && lexer.skip(lexer.syntax.continuation, next) > next)
  }

  /** Comments after the last line of code belong to what follows, unless they are indented as the body is. */
  private trimComments(start: number, from: number, indent: number): number {
    for (let end = this.trimEnd(start, from); ; ) {
      const lineStart = this.text.lastIndexOf('\n', end - 1) + 1
      const first = this.lexer.skip(INDENT, lineStart)
      if (lineStart <= start || !this.lexer.isAt(this.aside, first) || first - lineStart > indent) return end
      end = this.trimEnd(start, lineStart)
    }
  }
}
