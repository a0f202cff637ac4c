import { defineLanguage, type Patterns, readNames, type Traits } from '../language.js'
import { AT_ATTRIBUTE, anyOf, COMMENT, GENERICS, NAME, QUOTED, regex, WORD } from '../syntax/patterns.js'
import { javascriptGrammar, SUITE_CALL, TEST_CALL } from './grammar.js'
import { locateModule } from './locator.js'

const JAVASCRIPT: Traits = {
  id: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs'],
  testFiles: /(?:[._-](?:test|spec)(?:-d)?|\.(?:cy|e2e)|(?:^|\/)tests?|(?:^|\/)test[-_][^/]*)\.[cm]?[jt]sx?$/,
  folderStems: ['index'],
  constructorName: 'constructor',
  hasFactories: true,
  hasOverloadSignatures: true,
  locate: locateModule,
  hasReexports: true,
}

export const javascript = defineLanguage(() => javascriptPatterns('tsx'), JAVASCRIPT)
export const tsx = defineLanguage(() => javascriptPatterns('tsx'), { ...JAVASCRIPT, id: 'tsx', extensions: ['tsx'] })
export const typescript = defineLanguage(() => javascriptPatterns('typescript'), {
  ...JAVASCRIPT,
  id: 'typescript',
  extensions: ['ts', 'mts', 'cts'],
})

export function javascriptPatterns(...parsers: string[]): Patterns {
  const exporting = /(?:(?:export|default|declare|abstract|async)\s+)*/
  const modifiers =
    /(?:(?:public|private|protected|static|readonly|abstract|override|declare|async|get|set|accessor)\s+)*/
  const variable = regex`${exporting}(?:const|let|var)\s+${NAME}`
  const assignment = /\s*(?:[?!]?:(?:[^=;]|=>)*)?=(?!>)\s*/
  const parameters = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*/
  const functionValue = regex`(?:async\b\s*)?(?:function\b|${WORD}\s*=>|(?:${GENERICS}\s*)?${parameters}(?:$|\)\s*(?::[^=]*)?=>))`
  const memberName = regex`(?<name>#?${WORD}|\[[\w.]+\]|'[^'\n]*'|"[^"\n]*")`
  const exported = /module\.exports\s*=\s*|export\s+default\s+/
  // After these a slash starts a regular expression; after anything else it divides.
  const regularExpression =
    /\/(?<=(?:[(,=:[!&|?{;\n]|=>|\breturn)[ \t]{0,40}\/)(?![>*])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+\/?/
  const tests = ['top', 'suite', 'factory', 'block'] as const
  const declarations = ['top', 'suite', 'factory'] as const
  const members = ['member', 'property'] as const
  const quotedPath = /['"`](?<specifier>[^'"`\n]{1,500})['"`]/
  const braces = /\{(?<list>[^{}]*)\}/
  const importOrCall = /^(?:import\s|export\s*[{*]|(?!for\b|if\b)[\w$.]+\((?<!\.forEach\()(?![\s\S]*\.forEach\())/
  const classLike = regex`${exporting}(?:class|interface)\s+(?!extends\b)${NAME}`
  const namespace = regex`${exporting}(?:namespace|module)\s+(?<name>[\w$.]+|'[^']*'|"[^"]*")`
  const assignedFunction = regex`(?:(?<owner>${WORD})\.prototype\.|(?:${WORD}\.)+)${NAME}\s*=\s*${functionValue}`
  const exportedValue = regex`(?:module\.)?exports\.${NAME}\s*=(?!\s*(?:void 0|exports\.|${WORD};?$))`
  return {
    syntax: {
      openers: '/"\'`',
      comment: COMMENT.slash,
      // An apostrophe inside a word is JSX text.
      literal: anyOf(QUOTED.double, regex`(?<!\w)${QUOTED.single}`, regularExpression),
      hasTemplates: true,
      attribute: AT_ATTRIBUTE,
      endsAtLineEnd: true,
      continuation: /[.?:|&+=>{,]|(?:extends|implements)\s/y,
    },
    rules: [
      { kind: 'test', within: tests, pattern: regex`(?:await\s+)?${TEST_CALL}` },
      { kind: 'suite', within: tests, pattern: regex`(?:await\s+)?${SUITE_CALL}` },
      // Most other statements at the top are imports and plain calls, which spares compiling the large patterns below.
      { within: ['top'], pattern: importOrCall },
      { kind: 'function', within: declarations, pattern: regex`${exporting}function\b[\s*]*${NAME}` },
      { kind: 'container', within: declarations, pattern: classLike },
      { kind: 'type', within: declarations, pattern: regex`${exporting}(?:type|(?:const\s+)?enum)\s+${NAME}` },
      { kind: 'container', within: ['top'], opens: 'top', needsBody: true, pattern: namespace },
      { kind: 'function', within: declarations, pattern: regex`${variable}${assignment}${functionValue}` },
      { kind: 'container', within: declarations, pattern: regex`${variable}${assignment}class\b` },
      { within: ['top'], pattern: regex`${variable}\s*=\s*require\(` },
      { kind: 'value', within: ['top'], opens: 'property', pattern: regex`${variable}${assignment}\{` },
      { kind: 'value', within: ['top'], pattern: regex`${variable}` },
      { kind: 'function', within: ['top'], pattern: regex`module\.exports\s*=\s*(?:async\s+)?function\b[\s*]*${NAME}` },
      { kind: 'container', within: ['top'], pattern: regex`module\.exports\s*=\s*class\s+(?!extends\b)${NAME}` },
      { kind: 'container', within: ['top'], pattern: regex`export\s+(?<name>default)\s+class\b` },
      { kind: 'function', within: ['top'], pattern: regex`export\s+(?<name>default)\s+${functionValue}` },
      { kind: 'function', within: ['top', 'factory'], pattern: assignedFunction },
      { kind: 'value', within: ['top'], pattern: exportedValue },
      { within: ['top'], opens: 'property', pattern: regex`(?:${exported})(?:[\w.]+\()?\{` },
      { kind: 'function', within: members, pattern: regex`${modifiers}(?:\*\s*)?${memberName}\??\s*[(<]` },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}${memberName}${assignment}${functionValue}` },
      { kind: 'function', within: ['property'], pattern: regex`${memberName}\s*:\s*${functionValue}` },
      { within: ['top'], opens: 'top', pattern: regex`(?:[!+~(]\s*|void\s+)+${functionValue}|declare\s+global\b` },
      { within: ['top', 'factory'], opens: 'property', pattern: /^return\s*\{/ },
      // Tests are often made in a loop or under a condition.
      { within: tests, opens: 'block', pattern: /^(?:for|if)\b|\.forEach\(/ },
    ],
    grammar: javascriptGrammar(...parsers),
    imports: [
      {
        pattern: regex`\b(?<keyword>import|export)\b\s*(?:type\s+)?(?:(?<first>${WORD})\s*(?:,\s*)?)?(?:${braces}\s*|\*\s*(?:as\s+(?<alias>${WORD})\s*)?)?\bfrom\s*${quotedPath}`,
        read: ({ groups: { keyword, first, alias, list, specifier = '' } = {} }) => {
          const { names, aliases } = readList(list)
          if (first) aliases.set(first, 'default')
          if (alias) aliases.set(alias, '*')
          return [{ specifier, names: first ? ['default', ...names] : names, aliases, reexport: keyword === 'export' }]
        },
      },
      {
        pattern: regex`(?:\b(?:const|let|var)\s*${braces}\s*=\s*(?:await\s+)?|(?<exported>\bmodule\.exports\s*=\s*))?(?<![\w$.])(?:import\s*(?=['"])|(?:import|require(?:\.resolve)?|(?:vi|jest)\.(?:mock|doMock|unmock|importActual|requireActual|unstable_mockModule))(?:<[^<>\n]{1,200}>)?\(\s*(?:\/\*[^*]{0,200}\*\/\s*)?)${quotedPath}(?!\s*\+)`,
        read: ({ groups: { exported, list, specifier = '' } = {} }) =>
          specifier.includes('${') ? [] : [{ specifier, ...readList(list), reexport: exported !== undefined }],
      },
    ],
  }
}

const readList = (list = ''): ReturnType<typeof readNames> =>
  readNames(list.replace(/\/\/.*|\/\*[^*]*\*\/|\btype\s+(?!as\b)(?=\w)/g, ''))
