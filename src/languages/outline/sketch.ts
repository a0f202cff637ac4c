import { lazy } from '../../collections.js'
import type { Definition } from '../definition.js'
import { languageOf } from '../index.js'
import { Lexer } from '../lexer.js'
import { BraceReader } from './brace-reader.js'
import { definitionsOf } from './definitions.js'
import { IndentReader } from './indent-reader.js'
import { sectionsOf } from './sections.js'
import type { StatementReader } from './statement-reader.js'

/**
 * The definitions of a source file or the sections of a document, found without a parser.
 * They are sorted by first line, outer before inner, and any two either nest or are disjoint.
 */
export function sketchOutline(path: string, text: string): Definition[] {
  const language = languageOf(path)
  if (!language) return sectionsOf(path, text)
  const reader = sketchReader(new Lexer(text, language.syntax))()
  return definitionsOf({ path, text, language, fileLength: text.length }, reader.statements(0, text.length, 'top'))
}

/** The reader for the lexer's language, made on first use. */
export const sketchReader = (lexer: Lexer): (() => StatementReader) =>
  lazy(() => (lexer.syntax.blocks === 'braces' ? new BraceReader(lexer) : new IndentReader(lexer)))
