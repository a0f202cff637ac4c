import { defineLanguage, type Patterns } from './language.js'
import { type Statement, StatementReader } from './outline/statements.js'
import { anyOf, regex, trimEnd } from './syntax/patterns.js'

export const sql = defineLanguage(patterns, {
  id: 'sql',
  extensions: ['sql', 'pgsql', 'ddl'],
  testFiles: /(?:[._]test|(?:^|\/)test_[^/]*)\.sql$/,
  folderIsPackage: true,
})

const CREATE = String.raw`(?:or\s+(?:replace|alter)\s+|(?:definer|algorithm)\s*=\s*\S+\s+|sql\s+security\s+\w+\s+|(?:global|local|temp|temporary|unlogged|unique|(?:non)?clustered|fulltext|spatial|bitmap|materialized|recursive|virtual|foreign|external|constraint|(?:non)?editionable|force)\s+)*`

function patterns(): Patterns {
  const word = /[\w$#\u00aa-\uffff]+|"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]/
  const name = regex`(?:concurrently\s+)?(?:if\s+(?:not\s+)?exists\s+)?(?:only\s+)?(?:(?:${word})\.)*\[?(?<name>(?<=\[)[^\]\n]+|${word})`
  const creating = (things: string): RegExp =>
    new RegExp(regex`create\s+${CREATE}(?:${things})\s+(?!on\s)${name}`, 'iy')
  return {
    syntax: {
      blocks: (lexer) => new SqlReader(lexer),
      openers: '-/\'"`$',
      comment: /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y,
      literal: anyOf(
        // MySQL scripts also end their statements with `$$`.
        /(?<=(?:\b(?:[aA][sS]|[dD][oO]|[iI][sS])|[(,=])\s{0,40})(\$\w{0,60}\$)[\s\S]*?(?:\1|$)/,
        // A backslash escapes a quote in some dialects only, so it does where the string cannot end.
        /'(?:[^'\\]+|\\\\|\\'(?![,);]|\s*(?:\n|\|\|))|\\)*'?|"[^"\n]*"?|`[^`\n]*`?/,
      ),
      // Lines for the client program, not for the server.
      filler: /(?:go|delimiter[ \t]+\S+|\/|\\[^\n]*)[ \t]*(?:\n|$)/iy,
    },
    rules: [
      { kind: 'function', pattern: creating('function|procedure|proc|trigger|aggregate|rule|policy|event') },
      { kind: 'container', pattern: creating(String.raw`package(?:\s+body)?`) },
      { kind: 'type', pattern: creating('table|view|type|domain') },
      { kind: 'value', pattern: creating('index|sequence|schema') },
      // In a migration, this is where a column is defined.
      { kind: 'value', pattern: new RegExp(regex`alter\s+table\s+${name}`, 'iy') },
    ],
    imports: [],
  }
}

/** A statement ends at its semicolon, but a routine's body has its own, and so ends at its `END`. */
class SqlReader extends StatementReader {
  private readonly routine = new RegExp(
    String.raw`(?:create|alter)\s+${CREATE}(?:function|procedure|proc|trigger|package|event)\b`,
    'iy',
  )
  private readonly nextStatement =
    /[ \t]*(?:(?:go|\/|delimiter[ \t]+\S+)[ \t]*(?:\n|$))|(?:--[^\n]*\n|\n){0,40}(create\s|alter\s+table\s)/iy
  private readonly stop = new RegExp(this.lexer.finder(';\\n', String.raw`\b(?:begin|case|end|as|is)\b`), 'gi')

  read(start: number, limit: number): Statement {
    const { lexer, text } = this
    const isRoutine = lexer.isAt(this.routine, start)
    let depth = 0
    /** After `AS`, T-SQL has statements and PL/SQL has declarations, before any `BEGIN`. */
    let isOpen = false
    let at = lexer.next(this.stop, start)
    for (; at < limit; at = lexer.next(this.stop, at + 1)) {
      if (text[at] === ';') {
        if (depth === 0 && !isOpen) break
      } else if (text[at] === '\n') {
        this.nextStatement.lastIndex = at + 1
        const next = this.nextStatement.exec(text)
        const keyword = next?.[1]
        const startsRoutine = keyword && lexer.isAt(this.routine, this.nextStatement.lastIndex - keyword.length)
        if (next && (depth === 0 || !keyword || startsRoutine)) break
      } else if (isRoutine) {
        const word = /[a-z]+$/i.exec(text.slice(Math.max(start, at - 5), at + 1))?.[0].toLowerCase()
        if (word === 'end') {
          if (lexer.isAt(/\s+(?:if|loop|while|repeat|for)\b(?=\s*\w*\s*;)/iy, at + 1)) continue
          at = lexer.skip(/\s+case\b/iy, at + 1) - 1
          depth = Math.max(0, depth - 1)
          if (depth === 0 && lexer.isAt(/\s*(?:\$\$|\/\/)/y, at + 1)) break
        } else if (word === 'case') depth++
        else if (word === 'begin') {
          if (lexer.isAt(/\s*(?:;|tran(?:saction)?\b)/iy, at + 1)) continue
          depth++
          isOpen = false
        } else if (depth === 0)
          isOpen = !lexer.isAt(/\s*['$]/y, at + 1) && !lexer.isAt(/\s+(?:not\s+)?(?:null|distinct)\b/iy, at + 1)
      }
    }
    return { preambleStart: start, start, end: trimEnd(text, Math.min(at + 1, limit), start + 1) }
  }
}
