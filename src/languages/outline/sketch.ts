import type { Definition } from '../definition.js'
import { languageOf } from '../index.js'
import { Lexer } from '../lexer.js'
import { BraceReader } from './brace-reader.js'
import { definitionsOf } from './definitions.js'
import { IndentReader } from './indent-reader.js'
import { sectionsOf } from './sections.js'

/**
 * The definitions of a source file or the sections of a document.
 * They are sorted by first line, outer before inner, and any two either nest or are disjoint.
 */
export function sketchOutline(path: string, text: string): Definition[] {
  const language = languageOf(path)
  if (!language) return sectionsOf(path, text)
  const lexer = new Lexer(text, language.syntax)
  const reader = language.syntax.blocks === 'braces' ? new BraceReader(lexer) : new IndentReader(lexer)
  return definitionsOf({ path, text, language }, reader.statements(0, text.length, 'top'))
}
