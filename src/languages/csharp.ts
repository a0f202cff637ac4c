import { csharpLocator } from './imports/locators/csharp.js'
import type { Language } from './language.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED, GENERICS, NAME, pattern, SLASH_COMMENT, starting } from './patterns.js'

const MODIFIERS =
  /(?:(?:public|protected|private|internal|file|static|sealed|abstract|partial|readonly|unsafe|new|ref|virtual|override|async|extern|required)\s+)*/
// Parentheses ahead of the name belong to a tuple type.
const RETURN_TYPE = pattern('')`${MODIFIERS}(?:\([^()]*\))?(?:[^=({<]|${GENERICS})*?`
const VERBATIM_STRING = /"(?<=@\$?")[^"]*(?:""[^"]*)*"?/
const RAW_STRING = /("{3,16})[\s\S]*?(?:\1|$)/

export const csharp: Language = {
  id: 'csharp',
  family: 'csharp',
  extensions: ['cs'],
  testFiles: /(?:Tests?|Specs?|Facts|Fixture)\.cs$/,
  folderIsPackage: true,
  syntax: {
    blocks: 'braces',
    openers: '/"\'#',
    comment: SLASH_COMMENT,
    literal: anyOf(VERBATIM_STRING, RAW_STRING, DOUBLE_QUOTED, CHARACTER),
    directive: /#[^\n]*/y,
    attribute: /\[/y,
    continuation: /[.,=]/y,
  },
  rules: [
    { opens: 'top', pattern: /^namespace\b/ },
    {
      kind: 'container',
      opens: 'member',
      pattern: starting`${MODIFIERS}(?:record\s+(?:class|struct)|class|struct|interface|record)\s+${NAME}`,
    },
    { kind: 'type', pattern: starting`${MODIFIERS}enum\s+${NAME}` },
    { kind: 'type', pattern: starting`${MODIFIERS}delegate\s[^(]*?${NAME}(?:${GENERICS})?\s*\(` },
    { kind: 'value', within: ['member'], pattern: starting`${MODIFIERS}const\s[^=]*?${NAME}\s*=` },
    { kind: 'function', within: ['member'], pattern: starting`[^=({]*?\b(?<name>operator\b[^(]*)\(` },
    // Methods, and properties, which are methods to all but the caller.
    {
      kind: 'function',
      within: ['member'],
      pattern: starting`(?!#)${RETURN_TYPE}${NAME}(?:${GENERICS})?\s*(?:[({]|=>)`,
    },
  ],
  isTest: ({ preamble }) =>
    /[[,]\s*(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\s*[\](,]/.test(
      preamble,
    ),
  locator: csharpLocator,
  sharedImportFiles: ['GlobalUsings.cs', 'Usings.cs'],
  imports: [
    {
      pattern: /^[ \t]*(?:global\s+)?using\s+(?:static\s+)?(?:\w+\s*=\s*)?(?:global::)?([\w.]+)\s*[;<]/gm,
      read: ([, specifier = '']) => [{ specifier }],
    },
  ],
}
