import { rustGrammar } from '../grammars/rust.js'
import type { Language } from '../language.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED_LINES, NAME, pattern, SLASH_COMMENT, starting } from '../syntax/patterns.js'
import { readUseTree } from '../syntax/use-tree.js'
import { rustLocator } from './locator.js'

const VISIBILITY = /(?:pub\s*(?:\([^()]{0,200}\)\s*)?)?/
const QUALIFIERS = pattern('')`${VISIBILITY}(?:(?:default|const|async|unsafe|safe|auto|extern(?:\s+"[^"]*")?)\s+)*`
// An arrow's `>` closes nothing.
const GENERICS = /<(?:->|-(?!>)|[^<>-]|<(?:->|-(?!>)|[^<>-]|<[^<>]*>)*>)*>/
const TYPE = pattern('')`(?:[&*(\[]\s*|'\w+\s+|(?:mut|const|dyn)\s+)*(?:\$?\w*::)*${NAME}`
const RAW_STRING = /"(?<=\b[bc]?r(#{0,16})")[\s\S]*?(?:"\1|$)/

export const rust: Language = {
  id: 'rust',
  family: 'rust',
  extensions: ['rs'],
  testFiles: /(?:^|[/_])tests?\.rs$/,
  folderStems: ['mod', 'lib', 'main'],
  folderIsPackage: false,
  syntax: {
    blocks: 'braces',
    openers: '/"\'',
    comment: SLASH_COMMENT,
    literal: anyOf(RAW_STRING, DOUBLE_QUOTED_LINES, CHARACTER),
    attribute: /#\[/y,
    filler: /#!\[[^\]]*\]?|\/\/![^\n]*/y,
    continuation: /\.|else\b/y,
  },
  rules: [
    { kind: 'function', pattern: starting`${QUALIFIERS}fn\s+(?:r#)?${NAME}` },
    { kind: 'type', pattern: starting`${VISIBILITY}(?:struct|enum|union)\s+${NAME}` },
    { kind: 'type', within: ['top'], pattern: starting`${VISIBILITY}type\s+${NAME}` },
    { kind: 'container', opens: 'member', pattern: starting`${QUALIFIERS}trait\s+${NAME}` },
    { kind: 'container', opens: 'top', needsBody: true, pattern: starting`${VISIBILITY}mod\s+(?:r#)?${NAME}` },
    {
      kind: 'container',
      opens: 'member',
      pattern: starting`${QUALIFIERS}impl\b\s*(?:${GENERICS}\s*)?(?:[^{]*?\sfor\s+)?${TYPE}`,
    },
    {
      kind: 'value',
      within: ['top'],
      pattern: starting`${VISIBILITY}(?:const|static)\s+(?:(?:mut|ref)\s+)?(?!_\b)${NAME}`,
    },
    { kind: 'function', pattern: starting`macro_rules!\s*${NAME}` },
    // Macros such as `proptest!` and `cfg_if!` wrap ordinary items.
    { opens: 'same', pattern: /^(?:[\w:]+!\s*\{|(?:unsafe\s+)?extern\b|if\s+#)/ },
  ],
  isTest: ({ preamble }) =>
    /^[ \t]*(?:#\[[^\]\n]*\][ \t]*)*#\[(?:\w+::)*(?:\w*test|test_case|test_matrix|quickcheck|bench)\b/m.test(preamble),
  locator: rustLocator,
  grammar: rustGrammar,
  hasMacros: true,
  hasReexports: true,
  imports: [
    {
      pattern: /\b(pub(?:\([\w :]{1,80}\))?\s+)?use\s+([\w:{](?:[\w\s:{},*#\u00aa-\uffff]|\/\/.*)*)/g,
      read: ([, visibility, tree = '']) =>
        readUseTree(tree, '::').map((clause) => ({ ...clause, reexport: visibility !== undefined })),
    },
    {
      // `mod x;` is given as `self::x`, and with a `#[path]` attribute as that file.
      pattern: pattern(
        'g',
      )`(?:#\[path\s*=\s*"([^"\n]{1,500})"\]\s*(?:#\[[^\]\n]{1,200}\]\s*){0,4}${VISIBILITY})?\bmod\s+(?:r#)?(\w+)\s*;`,
      read: ([, file, name]) => [{ specifier: file ?? `self::${name}` }],
    },
    { pattern: /\bextern\s+crate\s+(\w+)/g },
  ],
}
