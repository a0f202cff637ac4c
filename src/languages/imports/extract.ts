import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { Import, ImportStatement } from '../definition.js'
import { languageOf } from '../index.js'
import type { ImportClause, Language, Part } from '../language.js'
import { placedParts } from '../parts.js'
import { Lexer } from '../syntax/lexer.js'

/** The imports of a file in the order of its text, leaving out those in comments and strings. */
export const importsOf = (path: string, text: string): Import[] =>
  importStatementsOf(path, text).map(({ start: _start, end: _end, ...imported }) => imported)

/** The same, each with the offsets of its statement. */
export function importStatementsOf(path: string, text: string): ImportStatement[] {
  const language = languageOf(path)
  if (!language) return []
  return placedParts(text, language).flatMap((part) => importsIn(path, part, language))
}

function importsIn(
  path: string,
  { code: text, firstLine, offset }: Part & { offset: number },
  language: Language,
): ImportStatement[] {
  const matches = language.imports
    .flatMap(({ pattern, read = readSpecifier }) => Array.from(text.matchAll(pattern), (match) => ({ match, read })))
    .sort((a, b) => a.match.index - b.match.index)

  const lexer = new Lexer(text, language.syntax)
  const lines = new LineIndex(text)
  const imports: ImportStatement[] = []
  let reached = 0
  for (const { match, read } of matches) {
    reached = lexer.advance(reached, match.index)
    if (reached > match.index) continue
    const line = firstLine - 1 + lines.at(match.index)
    for (const { specifier, names = [], reexport = false, aliases = new Map() } of read(match, path)) {
      imports.push({
        specifier: detached(specifier),
        names: names.map(detached),
        line,
        reexport,
        aliases,
        start: offset + match.index,
        end: offset + match.index + match[0].length,
      })
    }
  }
  return imports
}

const readSpecifier = ([, specifier = '']: RegExpExecArray): ImportClause[] => [{ specifier }]
