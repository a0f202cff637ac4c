import { javascriptGrammar } from '../grammars/javascript.js'
import type { ImportClause, Language, Rule } from '../language.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  DOUBLE_QUOTED,
  GENERICS,
  NAME,
  pattern,
  readNames,
  SINGLE_QUOTED,
  SLASH_COMMENT,
  starting,
  WORD,
} from '../syntax/patterns.js'
import { javascriptLocator } from './locator.js'

const EXPORT = /(?:(?:export|default|declare|abstract|async)\s+)*/
const MODIFIERS =
  /(?:(?:public|private|protected|static|readonly|abstract|override|declare|async|get|set|accessor)\s+)*/
const VARIABLE = pattern('')`${EXPORT}(?:const|let|var)\s+${NAME}`
const ASSIGNMENT = /\s*(?:[?!]?:(?:[^=;]|=>)*)?=(?!>)\s*/
const PARAMETERS = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*/
const FUNCTION = pattern(
  '',
)`(?:async\b\s*)?(?:function\b|${WORD}\s*=>|(?:${GENERICS}\s*)?${PARAMETERS}(?:$|\)\s*(?::[^=]*)?=>))`
const MEMBER_NAME = pattern('')`(?<name>#?${WORD}|\[[\w.]+\]|'[^'\n]*'|"[^"\n]*")`
const TEST_OPTIONS =
  /(?:\s*\.(?:only|skip|todo|each|for|concurrent|sequential|serial|parallel|failing|fails|fixme|skipIf|runIf|shuffle|prop)\b)*\s*[(`<]/
const EXPORTED = /module\.exports\s*=\s*|export\s+default\s+/
// After these a slash starts a regular expression; after anything else it divides.
const REGULAR_EXPRESSION =
  /\/(?<=(?:[(,=:[!&|?{;\n]|=>|\breturn)[ \t]{0,40}\/)(?![>*])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+\/?/

const TESTS = ['top', 'suite', 'factory', 'block'] as const
const DECLARATIONS = ['top', 'suite', 'factory'] as const
const MEMBERS = ['member', 'property'] as const

const rules: Rule[] = [
  { kind: 'test', within: TESTS, pattern: starting`(?:await\s+)?(?:[xf]?it|x?test|specify|Deno\.test)${TEST_OPTIONS}` },
  {
    kind: 'suite',
    within: TESTS,
    opens: 'suite',
    pattern: starting`(?:await\s+)?(?:(?:test\.|[xf])?describe|context|suite)${TEST_OPTIONS}`,
  },
  { kind: 'function', within: DECLARATIONS, pattern: starting`${EXPORT}function\b[\s*]*${NAME}` },
  {
    kind: 'container',
    within: DECLARATIONS,
    opens: 'member',
    pattern: starting`${EXPORT}(?:class|interface)\s+(?!extends\b)${NAME}`,
  },
  { kind: 'type', within: DECLARATIONS, pattern: starting`${EXPORT}(?:type|(?:const\s+)?enum)\s+${NAME}` },
  {
    kind: 'container',
    within: ['top'],
    opens: 'top',
    needsBody: true,
    pattern: starting`${EXPORT}(?:namespace|module)\s+(?<name>[\w$.]+|'[^']*'|"[^"]*")`,
  },
  { kind: 'function', within: DECLARATIONS, pattern: starting`${VARIABLE}${ASSIGNMENT}${FUNCTION}` },
  { kind: 'container', within: DECLARATIONS, opens: 'member', pattern: starting`${VARIABLE}${ASSIGNMENT}class\b` },
  { within: ['top'], pattern: starting`${VARIABLE}\s*=\s*require\(` },
  { kind: 'value', within: ['top'], opens: 'property', pattern: starting`${VARIABLE}${ASSIGNMENT}\{` },
  { kind: 'value', within: ['top'], pattern: starting`${VARIABLE}` },
  { kind: 'function', within: ['top'], pattern: starting`module\.exports\s*=\s*(?:async\s+)?function\b[\s*]*${NAME}` },
  {
    kind: 'container',
    within: ['top'],
    opens: 'member',
    pattern: starting`module\.exports\s*=\s*class\s+(?!extends\b)${NAME}`,
  },
  { kind: 'container', within: ['top'], opens: 'member', pattern: starting`export\s+(?<name>default)\s+class\b` },
  { kind: 'function', within: ['top'], pattern: starting`export\s+(?<name>default)\s+${FUNCTION}` },
  {
    kind: 'function',
    within: ['top', 'factory'],
    pattern: starting`(?:(?<owner>${WORD})\.prototype\.|(?:${WORD}\.)+)${NAME}\s*=\s*${FUNCTION}`,
  },
  {
    kind: 'value',
    within: ['top'],
    pattern: starting`(?:module\.)?exports\.${NAME}\s*=(?!\s*(?:void 0|exports\.|${WORD};?$))`,
  },
  { within: ['top'], opens: 'property', pattern: starting`(?:${EXPORTED})(?:[\w.]+\()?\{` },
  { kind: 'function', within: MEMBERS, pattern: starting`${MODIFIERS}(?:\*\s*)?${MEMBER_NAME}\??\s*[(<]` },
  { kind: 'function', within: ['member'], pattern: starting`${MODIFIERS}${MEMBER_NAME}${ASSIGNMENT}${FUNCTION}` },
  { kind: 'function', within: ['property'], pattern: starting`${MEMBER_NAME}\s*:\s*${FUNCTION}` },
  { within: ['top'], opens: 'top', pattern: starting`(?:[!+~(]\s*|void\s+)+${FUNCTION}|declare\s+global\b` },
  { within: ['top', 'factory'], opens: 'property', pattern: /^return\s*\{/ },
  // Tests are often made in a loop or under a condition.
  { within: TESTS, opens: 'block', pattern: /^(?:for|if)\b|\.forEach\(/ },
]

const SPECIFIER = /['"`](?<specifier>[^'"`\n]{1,500})['"`]/
const BRACES = /\{(?<list>[^{}]*)\}/

export const javascript: Language = {
  id: 'javascript',
  family: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs'],
  testFiles: /(?:[._-](?:test|spec)(?:-d)?|\.(?:cy|e2e)|(?:^|\/)tests?|(?:^|\/)test[-_][^/]*)\.[cm]?[jt]sx?$/,
  folderStems: ['index'],
  folderIsPackage: false,
  constructorName: 'constructor',
  syntax: {
    blocks: 'braces',
    openers: '/"\'`',
    comment: SLASH_COMMENT,
    // An apostrophe inside a word is JSX text.
    literal: anyOf(DOUBLE_QUOTED, pattern('')`(?<!\w)${SINGLE_QUOTED}`, REGULAR_EXPRESSION),
    hasTemplates: true,
    attribute: AT_ATTRIBUTE,
    endsAtLineEnd: true,
    continuation: /[.?:|&+=>{,]|(?:extends|implements)\s/y,
  },
  rules,
  hasFactories: true,
  hasOverloadSignatures: true,
  locator: javascriptLocator,
  grammar: javascriptGrammar('tsx'),
  hasReexports: true,
  imports: [
    {
      pattern: pattern(
        'g',
      )`\b(?<keyword>import|export)\b\s*(?:type\s+)?(?:(?<first>${WORD})\s*(?:,\s*)?)?(?:${BRACES}\s*|\*\s*(?:as\s+(?<alias>${WORD})\s*)?)?\bfrom\s*${SPECIFIER}`,
      read: ({ groups = {} }) => {
        const clause = readClause(groups)
        if (groups.first) {
          clause.names.unshift('default')
          clause.aliases.set(groups.first, 'default')
        }
        if (groups.alias) clause.aliases.set(groups.alias, '*')
        return [{ ...clause, reexport: groups.keyword === 'export' }]
      },
    },
    {
      pattern: pattern(
        'g',
      )`(?:\b(?:const|let|var)\s*${BRACES}\s*=\s*(?:await\s+)?|(?<exported>\bmodule\.exports\s*=\s*))?(?<![\w$.])(?:import\s*(?=['"])|(?:import|require(?:\.resolve)?|(?:vi|jest)\.(?:mock|doMock|unmock|importActual|requireActual|unstable_mockModule))(?:<[^<>\n]{1,200}>)?\(\s*(?:\/\*[^*]{0,200}\*\/\s*)?)${SPECIFIER}(?!\s*\+)`,
      read: ({ groups = {} }) =>
        groups.specifier?.includes('${') ? [] : [{ ...readClause(groups), reexport: groups.exported !== undefined }],
    },
  ],
}

export const typescript: Language = {
  ...javascript,
  id: 'typescript',
  extensions: ['ts', 'mts', 'cts'],
  grammar: javascriptGrammar('typescript'),
}
export const tsx: Language = { ...javascript, id: 'tsx', extensions: ['tsx'] }

function readClause({
  specifier = '',
  list = '',
}: Record<string, string | undefined>): Required<Omit<ImportClause, 'reexport'>> {
  return { specifier, ...readNames(list.replace(/\/\/.*|\/\*[^*]*\*\/|\btype\s+(?!as\b)(?=\w)/g, '')) }
}
