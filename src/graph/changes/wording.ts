import type { Hunk } from '../../base/line-diff.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { FileFacts } from '../file-facts.js'
import type { Edit } from './edit.js'

const INDENT_COUNTS = /\.(?:pyi?|ya?ml|hs|ipynb)$|(?:^|\/)Makefile$/
const DOCSTRING = /(?<=^|:[ \t\r]*\n)\s*r?("""|''')[\s\S]*?\1/g
/** A space in a string is no layout. */
const TOKEN = /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\S/g

/** The hunks that change only comments or layout. */
export function wordingHunks({ path, before, after, hunks, names }: Edit): Set<Hunk> {
  if (before.raw.text() === '' || after.raw.text() === '') return new Set()
  const [old, now] = [codeLines(before, names()[0]), codeLines(after, names()[1])]
  const token = INDENT_COUNTS.test(path) ? new RegExp(`^[ \\t]+(?=\\S)|${TOKEN.source}`, 'gm') : TOKEN
  const codeOf = (lines: string[]): string => (lines.join('\n').match(token) ?? []).join('').replace(/,(?=[)\]}])/g, '')
  let growth = 0
  return new Set(
    hunks.filter(({ afterLine, count, removed }) => {
      const was = old.slice(afterLine - growth, afterLine - growth + removed.length)
      growth += count - removed.length
      // A new password is no wording, even in a comment.
      const isMasked = (): boolean =>
        count > 0 && after.isMasked({ firstLine: afterLine + 1, lastLine: afterLine + count })
      return codeOf(was) === codeOf(now.slice(afterLine, afterLine + count)) && !isMasked()
    }),
  )
}

/** The file's lines without their comments. */
function codeLines({ path, raw }: FileFacts, file: FileNames | undefined): string[] {
  const lineEndsOf = (comment: string): string => comment.replace(/[^\n]+/g, '')
  const text = file?.text ?? raw.text()
  let [code, from] = ['', 0]
  for (const { start, end } of file?.reading.comments ?? []) {
    code += text.slice(from, start) + lineEndsOf(text.slice(start, end))
    from = end
  }
  code += text.slice(from)
  return (/\.pyi?$/.test(path) ? code.replace(DOCSTRING, lineEndsOf) : code).split('\n')
}
