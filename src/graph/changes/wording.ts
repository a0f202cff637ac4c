import type { Hunk } from '../../base/line-diff.js'
import type { FileFacts } from '../file-facts.js'
import type { Edit } from './edit.js'

const INDENT_COUNTS = /\.(?:pyi?|ya?ml|hs|ipynb)$|(?:^|\/)Makefile$/
const DOCSTRING = /(?<=^|:[ \t\r]*\n)\s*r?("""|''')[\s\S]*?\1/g
/** A space in a string is no layout. */
const TOKEN = /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\S/g

/** The hunks that change only comments or layout. */
export function wordingHunks({ path, before, after, hunks }: Edit): Set<Hunk> {
  if (before.text() === '' || after.text() === '') return new Set()
  const [old, now] = [codeLines(path, before), codeLines(path, after)]
  const token = INDENT_COUNTS.test(path) ? new RegExp(`^[ \\t]+(?=\\S)|${TOKEN.source}`, 'gm') : TOKEN
  const codeOf = (lines: string[]): string => (lines.join('\n').match(token) ?? []).join('').replace(/,(?=[)\]}])/g, '')
  let growth = 0
  return new Set(
    hunks.filter(({ afterLine, count, removed }) => {
      const was = old.slice(afterLine - growth, afterLine - growth + removed.length)
      growth += count - removed.length
      // A new password leaves the masked lines as they were.
      const isMasked = count > 0 && after.isMasked({ firstLine: afterLine + 1, lastLine: afterLine + count })
      return !isMasked && codeOf(was) === codeOf(now.slice(afterLine, afterLine + count))
    }),
  )
}

/** The file's lines without their comments. */
function codeLines(path: string, facts: FileFacts): string[] {
  const lineEndsOf = (comment: string): string => comment.replace(/[^\n]+/g, '')
  const text = facts.text()
  let [code, from] = ['', 0]
  for (const { start, end } of facts.names()?.reading.comments ?? []) {
    code += text.slice(from, start) + lineEndsOf(text.slice(start, end))
    from = end
  }
  code += text.slice(from)
  return (/\.pyi?$/.test(path) ? code.replace(DOCSTRING, lineEndsOf) : code).split('\n')
}
