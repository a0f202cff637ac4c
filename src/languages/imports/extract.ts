import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { ImportStatement } from '../definition.js'
import { languageOf } from '../index.js'
import { placedParts } from '../language.js'
import { Lexer } from '../syntax/lexer.js'

/** The imports of a file in the order of its text, leaving out those in comments and strings. */
export function importsOf(path: string, text: string): ImportStatement[] {
  const language = languageOf(path)
  if (!language) return []
  return placedParts(text, language).flatMap(({ code, firstLine, offset }) => {
    const matches = language.imports.flatMap(({ pattern, read }) =>
      Array.from(code.matchAll(new RegExp(pattern, 'gm')), (match) => ({ index: match.index, match, read })),
    )
    const found = new Lexer(code, language.syntax).inCode(matches.sort((a, b) => a.index - b.index))
    // Imports mostly stand at the top, so the lines below them are not counted.
    const lines = new LineIndex(code.slice(0, found.at(-1)?.index ?? 0))
    return found.flatMap(({ index, match, read }) => {
      const line = firstLine - 1 + lines.at(index)
      const [start, end] = [offset + index, offset + index + match[0].length]
      const clauses = read?.(match, path) ?? [{ specifier: match[1] ?? '' }]
      return clauses.map(({ specifier, names = [], reexport = false, aliases = new Map() }) => {
        return { specifier: detached(specifier), names: names.map(detached), line, reexport, aliases, start, end }
      })
    })
  })
}
