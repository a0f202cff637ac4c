import type { Lexer } from '../syntax/lexer.js'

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
      const unclosed = open
        .slice(-MAX_UNCLOSED)
        .reverse()
        .findIndex((brace) => brace.indent <= indent)
      if (open.at(-1 - unclosed)?.indent === indent && unclosed > 0) open.length -= unclosed
      else if (unclosed === 0 && open.at(-1)?.indent !== indent) continue
    }
    const opener = open.pop()
    if (opener) pairs.set(opener.at, at)
  }
  return pairs
}
