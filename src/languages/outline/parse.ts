import type { Definition } from '../definition.js'
import { type Language, languageOf } from '../index.js'
import { Lexer } from '../lexer.js'
import { definitionsOf } from './definitions.js'
import { type Focus, refineAround } from './focus.js'
import { sketchOutline, sketchReader } from './sketch.js'
import { TreeReader } from './tree-reader.js'
import { loadParser, type WithTree } from './tree-sitter.js'

/**
 * A file's outline with the spans that tree-sitter finds, named and ordered as `sketchOutline` does it. The sketch
 * stands in wherever the parser cannot help. With `focus`, a long file is parsed only around the given lines.
 * A caller that already has the sketch passes it.
 */
export async function parseOutline(
  path: string,
  text: string,
  focus?: Focus,
  sketch?: Definition[],
): Promise<Definition[]> {
  const language = languageOf(path)
  const withTree = language && (await loadParser(language.grammar.name))
  if (!language || !withTree) return sketchOutline(path, text)
  const parse = (source: string): Definition[] | undefined =>
    parsedDefinitions(withTree, language, path, source, text.length)
  if (focus && Buffer.byteLength(text) > focus.maxBytes) {
    return refineAround(focus, text, sketch ?? sketchOutline(path, text), language.grammar.prelude ?? '', parse)
  }
  return parse(text) ?? sketchOutline(path, text)
}

function parsedDefinitions(
  withTree: WithTree,
  language: Language,
  path: string,
  text: string,
  fileLength: number,
): Definition[] | undefined {
  return withTree(text, (root) => {
    const lexer = new Lexer(text, language.syntax)
    const reader = new TreeReader(lexer, language.grammar, root, sketchReader(lexer))
    return definitionsOf({ path, text, language, fileLength }, reader.statements(0, text.length, 'top'))
  })
}
