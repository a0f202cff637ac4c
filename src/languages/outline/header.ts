import type { Lines } from '../../base/lines.js'
import { isNotebook } from '../../base/paths.js'
import { languageOf } from '../index.js'

const MAX_HEADER_LINES = 400
const IMPORT =
  /^\s*(?:(?:@\w+ )?import\b|from\s+\S+\s+import\b|(?:pub(?:\([\w: ]+\))?\s+)?(?:use\s|mod\s+\w+;|extern crate\b)|(?:global )?using\s+[\w.= ]+;|package\s+[\w.`]+;?\s*(?:\/\/.*)?$|namespace\s+[\w\\.]+;|#\s*(?:include|import|pragma once)\b|require(?:_relative|_once)?\b(?!.*\)[.:])|export\s+['"]|(?:source|\.|load) [^=]*$|export\s+(?:type\s+)?(?:\*|\{[^}]*(?:$|\}\s*from\b))|(?:(?:pub )?const|let|var|local)\s.*=\s*(?:require|@import)\b(?!.*\{$)|library\b|part\s)/
const DIRECTIVE =
  /^\s*(?:<\?php|declare\(strict|['"]use \w+['"]|#!|@file:|<script\b[^<]*$|(?:syntax|edition|option \w+) = .*;)/
const LINE_COMMENT = /^\s*(?:\/\/|--|#(?![[a-z])|;;)/
const BLOCK_COMMENTS: Array<[opening: RegExp, closing: string]> = [
  [/^\s*\/\*/, '*/'],
  [/^\s*\{-/, '-}'],
  [/^--\[\[/, ']]'],
  [/^[ru]?"""/, '"""'],
  [/^[ru]?'''/, "'''"],
]
const LICENCE = /copyright|licen[cs]e|\(c\)|©/i

/** Where the licence and the imports at the top of a file of code end, with the comments among them; 0 without either. */
export function headerOf(path: string, lines: Lines): { lastLine: number; firstImport?: number | undefined } {
  // Its imports are part of a cell.
  if (isNotebook(path)) return { lastLine: 0 }
  const isHaskell = languageOf(path)?.id === 'haskell'
  const texts = lines.text({ firstLine: 1, lastLine: MAX_HEADER_LINES }).split('\n')
  let length = 0
  let isLicence = false
  let firstImport: number | undefined
  for (let at = 0; at < texts.length; at++) {
    const text = texts[at] as string
    const [opening, closing] = BLOCK_COMMENTS.find(([start]) => start.test(text)) ?? []
    const first = at
    if (IMPORT.test(text) && !/^\s*(?:package|namespace|library|#\s*pragma)\b/.test(text)) firstImport ??= at + 1
    if (opening && closing) {
      for (let rest = text.replace(opening, ''); !rest.includes(closing) && at + 1 < texts.length; )
        rest = texts[++at] as string
    } else if (isHaskell && /^(?:module|import)\s/.test(text)) {
      // A list of names goes on for as long as its lines are indented.
      while (
        /^(?:\s+\S|[()]|where$)/.test(texts[at + 1] ?? '') ||
        (texts[at + 1] === '' && /^\s+\S/.test(texts[at + 2] ?? ''))
      )
        at++
      length = at + 1
    } else if (IMPORT.test(text) || DIRECTIVE.test(text)) {
      for (let depth = depthOf(text); depth > 0 && at + 1 < texts.length; ) depth += depthOf(texts[++at] as string)
      length = at + 1
    } else if (text.trim() === '') {
      // A comment with no blank line after it belongs to what follows, whatever it says.
      if (isLicence) length = at
      isLicence = false
    } else if (!LINE_COMMENT.test(text) && !/^#\[/.test(text)) {
      break
    }
    isLicence ||= texts.slice(first, at + 1).some((line) => LICENCE.test(line))
  }
  return { lastLine: Math.min(length, lines.count), firstImport }
}

const depthOf = (line: string): number => line.split(/[({]/).length - line.split(/[)}]/).length
