import type { Import } from '../definition.js'
import { languageOf } from '../index.js'
import type { ImportClause, Language, Part } from '../language.js'
import { LineIndex } from '../outline/line-index.js'
import { Lexer } from '../syntax/lexer.js'

/** The imports of a file in the order of its text, leaving out those in comments and strings. */
export function importsOf(path: string, text: string): Import[] {
  const language = languageOf(path)
  if (!language) return []
  const parts = language.partsOf?.(text) ?? [{ code: text, firstLine: 1 }]
  return parts.flatMap((part) => importsIn(path, part, language))
}

function importsIn(path: string, { code: text, firstLine }: Part, language: Language): Import[] {
  const matches = language.imports
    .flatMap(({ pattern, read = readSpecifier }) => Array.from(text.matchAll(pattern), (match) => ({ match, read })))
    .sort((a, b) => a.match.index - b.match.index)

  const lexer = new Lexer(text, language.syntax)
  const lines = new LineIndex(text)
  const imports: Import[] = []
  let reached = 0
  for (const { match, read } of matches) {
    reached = lexer.advance(reached, match.index)
    if (reached > match.index) continue
    const line = firstLine - 1 + lines.at(match.index)
    for (const { specifier, names = [], reexport = false, aliases = new Map() } of read(match, path)) {
      imports.push({ specifier, names, line, reexport, aliases })
    }
  }
  return imports
}

const readSpecifier = ([, specifier = '']: RegExpExecArray): ImportClause[] => [{ specifier }]
