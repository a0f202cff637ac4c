import type { Scope } from '../language.js'
import type { Lexer } from '../syntax/lexer.js'
import { pairBraces } from './brace-pairs.js'
import { type Statement, StatementReader } from './statement-reader.js'

const WHITE_SPACE = /\s*/y
const BLANK_LINE = /\n[ \t]*\n/y
const WORD_FOLLOWS = /[ \t]*(?!else\b|catch\b|finally\b|while\b|as\b|satisfies\b)[a-zA-Z_]/y
/** A line that ends in one of these is not finished. */
const UNFINISHED = /(?<=[=,|&+\-*.?:<]|=>)/y
/** A brace after one of these opens a literal or a type, not a body. */
const BEFORE_LITERAL = '[,<|&'

/** Finds statements in a language whose blocks are in braces. It jumps over each block without looking inside. */
export class BraceReader extends StatementReader {
  private readonly pairs: Map<number, number>
  private readonly punctuation: RegExp

  constructor(lexer: Lexer) {
    super(lexer)
    this.pairs = pairBraces(lexer)
    this.punctuation = lexer.finder('{}()[\\];,\\n')
  }

  read(start: number, limit: number, scope: Scope): Statement {
    const { lexer, text } = this
    const statement: Statement = { preambleStart: start, start, end: limit, argumentsStart: undefined, body: undefined }
    const directive = this.readDirective(start, limit)
    if (directive) return directive

    let depth = 0
    let bodyStart = 0
    let bodyEnd = 0
    let codeEnd = start
    let at = start
    for (; at < limit; at++) {
      const from = at
      at = Math.min(lexer.next(this.punctuation, at), limit)
      if (depth === 0) codeEnd = this.lastCode(from, at) ?? codeEnd
      if (at === limit) break
      const character = text[at]
      if (character === '\n') {
        if (depth > 0) continue
        const next = this.nextCode(at)
        if (this.endsAtLine(at, codeEnd, next, scope)) break
        at = next - 1
        continue
      }
      const before = text.charAt(codeEnd - 1)
      if (character === '(' || character === '[') {
        if (depth++ === 0 && character === '(') statement.argumentsStart = at + 1
      } else if (character === ')' || character === ']') depth = Math.max(0, depth - 1)
      else if (character === '{') {
        const close = this.pairs.get(at)
        if (close !== undefined && close < limit) {
          const isLiteral = BEFORE_LITERAL.includes(text.charAt(this.trimEnd(start, at) - 1))
          if (depth === 0 || (!isLiteral && close - at > bodyEnd - bodyStart)) [bodyStart, bodyEnd] = [at + 1, close]
          at = close
        }
        codeEnd = at + 1
        if (close === undefined || (depth === 0 && before === ')' && lexer.skip(WORD_FOLLOWS, codeEnd) > codeEnd)) break
      }
      codeEnd = at + 1
      if (depth === 0 && (character === ';' || character === '}' || (character === ',' && scope === 'property'))) break
    }

    statement.end = Math.max(start + 1, depth > 0 ? this.trimEnd(start, Math.min(at + 1, limit)) : codeEnd)
    const { argumentsStart, end } = statement
    if (bodyEnd > 0 || (argumentsStart !== undefined && lexer.syntax.endsAtLineEnd && text[end - 1] === ')')) {
      statement.body = (inner) =>
        inner.endsWith('group')
          ? this.statements(argumentsStart ?? end, end - 1, inner)
          : this.statements(bodyStart, bodyEnd, inner)
    }
    return statement
  }

  private endsAtLine(lineEnd: number, codeEnd: number, next: number, scope: Scope): boolean {
    const { lexer, text } = this
    const last = text.charAt(codeEnd - 1)
    if (scope === 'property' || lexer.skip(lexer.syntax.continuation, next) > next) return false
    if (lexer.isAt(lexer.syntax.unfinished ?? UNFINISHED, codeEnd)) return false
    // A blank line ends a macro call that has no semicolon.
    return lexer.syntax.endsAtLineEnd || last === '}' || lexer.skip(BLANK_LINE, lineEnd) > lineEnd
  }

  /** The first offset from `from` on that is neither white space nor a comment. */
  private nextCode(from: number): number {
    const { lexer } = this
    for (let at = from; ; ) {
      const start = lexer.skip(WHITE_SPACE, at)
      at = lexer.skip(lexer.syntax.comment, start)
      if (at === start) return at
    }
  }

  /** The end of the code in a stretch of one line, short of a trailing comment; undefined if it holds none. */
  private lastCode(from: number, to: number): number | undefined {
    const { lexer, text } = this
    let end = to
    const stretch = text.slice(from, to)
    for (let slash = stretch.indexOf('/'), reached = from; slash >= 0; slash = stretch.indexOf('/', slash + 1)) {
      reached = lexer.advance(reached, from + slash)
      if (reached > from + slash) continue
      const commentEnd = lexer.skip(lexer.syntax.comment, reached)
      if (commentEnd > reached && lexer.skip(WHITE_SPACE, commentEnd) >= to) {
        end = reached
        break
      }
    }
    end = this.trimEnd(from - 1, end)
    return end > from ? end : undefined
  }
}
