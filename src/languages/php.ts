import { phpLocator } from './imports/locators/php.js'
import type { Language } from './language.js'
import { anyOf, DOUBLE_QUOTED_LINES, NAME, SLASH_COMMENT, starting } from './patterns.js'
import { readUseTree } from './use-tree.js'

const MODIFIERS = /(?:(?:public|protected|private|static|final|abstract|readonly)\s+)*/
const HEREDOC = /<<<[ \t]?(['"]?)(\w{1,60})\1\n(?:[\s\S]*?\n)??(?:[ \t]*\2\b|[^\n]*$)/
const TEST_FILES = /(?:Test|Cest|Spec)\.php$/

export const php: Language = {
  id: 'php',
  family: 'php',
  extensions: ['php'],
  testFiles: TEST_FILES,
  folderIsPackage: false,
  syntax: {
    blocks: 'braces',
    openers: '/"\'#<?',
    comment: anyOf(SLASH_COMMENT, /#(?!\[)[^\n]*/),
    // What lies between `?>` and the next `<?` is text.
    literal: anyOf(HEREDOC, DOUBLE_QUOTED_LINES, /'[^'\\]*(?:\\[\s\S][^'\\]*)*'?/, /\?>[\s\S]*?(?:<\?(?:php)?|$)/),
    attribute: /#\[/y,
    filler: /<\?(?:php)?|\?>[\s\S]*?(?:<\?(?:php)?|$)/y,
    continuation: /[.,]|->/y,
  },
  rules: [
    { kind: 'function', pattern: starting`${MODIFIERS}function[\s&]+${NAME}` },
    { kind: 'container', opens: 'member', pattern: starting`${MODIFIERS}(?:class|interface|trait|enum)\s+${NAME}` },
    { kind: 'value', pattern: starting`${MODIFIERS}const\s+(?:[\w?|]+\s+)?${NAME}\s*=` },
    {
      kind: 'test',
      within: ['top', 'suite'],
      pattern: /^(?:it|test)\(\s*(?<name>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/,
    },
    { kind: 'suite', within: ['top', 'suite'], opens: 'suite', pattern: /^describe\(/ },
    { within: ['top'], opens: 'top', pattern: /^(?:namespace|if)\b/ },
    { within: ['top'], opens: 'member', pattern: /^return\s+new\s+class\b/ },
  ],
  isTest: ({ path, name, parents, preamble }) =>
    /@test\b|#\[(?:\\?\w+\\)*Test[\],]/.test(preamble) ||
    (name.startsWith('test') && (TEST_FILES.test(path) || /Test(?:Case)?$/.test(parents.at(-1) ?? ''))),
  locator: phpLocator,
  imports: [
    {
      pattern: /^[ \t]*use\s+(?:(?:function|const)\s+)?([\w\\][\w\s\\{},]*)/gm,
      read: ([, tree = '']) => readUseTree(tree, '\\'),
    },
    {
      pattern: /\b(?:require|include)(?:_once)?[ \t(]{0,4}(__DIR__\s*\.\s*)?['"]([^'"\n$]{1,500}\.php)['"]/g,
      read: ([, besideThisFile, file = '']) => [{ specifier: besideThisFile ? `.${file}` : file }],
    },
  ],
}
