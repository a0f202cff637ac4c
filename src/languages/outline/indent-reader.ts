import { memoize } from '../../collections.js'
import type { Scope } from '../language.js'
import type { Statement } from './statement.js'
import { StatementReader } from './statement-reader.js'

const MAX_INDENT = 120
const INDENT = /[ \t]*/y

/** Finds statements by indentation: each runs until a line that starts no further right than it does. */
export class IndentReader extends StatementReader {
  private readonly lineEnd = this.lexer.finder('\\n')
  /** Its match ends on the line break before such a line. */
  private readonly dedent = memoize((indent: number) => this.lexer.finder('', `\\n(?=[ \\t]{0,${indent}}[^\\s#])`))

  read(start: number, limit: number): Statement {
    const { lexer, text } = this
    const indent = start - text.lastIndexOf('\n', start) - 1
    // The `end` or `else` of the block around this one starts no statement: what follows it is read on its own.
    const isClause = lexer.skip(lexer.syntax.continuation, start) > start
    const finder = isClause ? this.lineEnd : this.dedent(Math.min(indent, MAX_INDENT))
    let at = lexer.next(finder, start)
    while (at < limit && !isClause && this.continues(at, indent)) at = lexer.next(finder, at + 1)
    const end = this.trimComments(start, Math.min(at, limit), indent)
    const body = (scope: Scope): Statement[] => this.statements(lexer.next(this.lineEnd, start), end, scope)
    return { preambleStart: start, start, end, body }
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
      if (lineStart <= start || this.text[first] !== '#' || first - lineStart > indent) return end
      end = this.trimEnd(start, lineStart)
    }
  }
}
