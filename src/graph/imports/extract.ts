import { languageOf } from '../languages/index.js'
import { Lexer } from '../languages/lexer.js'
import { Lines } from '../languages/lines.js'
import type { Import } from '../outline.js'

/** The imports of a file in the order of its text, leaving out those in comments and strings. */
export function importsOf(path: string, text: string): Import[] {
  const language = languageOf(path)
  if (!language) return []
  const matches = language.imports
    .flatMap(({ pattern, read }) => Array.from(text.matchAll(pattern), (match) => ({ match, read })))
    .sort((a, b) => a.match.index - b.match.index)

  const lexer = new Lexer(text, language.syntax)
  const lines = new Lines(text)
  const imports: Import[] = []
  let reached = 0
  for (const { match, read } of matches) {
    reached = lexer.advance(reached, match.index)
    if (reached > match.index) continue
    const line = lines.at(match.index)
    for (const { specifier, names = [], reexport = false } of read(match, path)) {
      imports.push({ specifier, names, line, reexport })
    }
  }
  return imports
}
