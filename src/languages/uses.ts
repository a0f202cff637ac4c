import type { Language } from './language.js'
import { Lexer } from './syntax/lexer.js'

/** One place where code spells a name. */
export interface Use {
  name: string
  line: number
  /** What stands before its dot or arrow; '' for an expression, and undefined when there is no dot. */
  qualifier: string | undefined
  isCall: boolean
}

const IDENTIFIER = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`

/** The identifiers of the code itself, without those in comments and strings. */
export function* usesIn(text: string, { syntax }: Language): Generator<Use> {
  const lexer = new Lexer(text, syntax)
  const token = new RegExp(`${IDENTIFIER}|[${syntax.openers}]`, 'g')
  let line = 1
  let nextLineEnd = text.indexOf('\n')
  let previous = { name: '', end: -1 }
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const { 0: name, index } = match
    if (name.length === 1 && syntax.openers.includes(name)) {
      token.lastIndex = Math.max(index + 1, lexer.skipInert(index))
      continue
    }
    for (; nextLineEnd >= 0 && nextLineEnd < index; nextLineEnd = text.indexOf('\n', nextLineEnd + 1)) line++
    const dot = /(?:::|->|(?<!\.)\.)$/.exec(text.slice(Math.max(0, index - 2), index))?.[0]
    const qualifier = dot && (previous.end === index - dot.length ? previous.name.replace(/^\$/, '') : '')
    previous = { name, end: token.lastIndex }
    yield { name, line, qualifier, isCall: text[token.lastIndex] === '(' }
  }
}
