import { locateInPackage } from './imports/declarations.js'
import { defineLanguage, type ImportClause, type Patterns, readNames } from './language.js'
import { AT_ATTRIBUTE, anyOf, bracketed, COMMENT, interpolated, QUOTED, regex, WORD } from './syntax/patterns.js'

export const scala = defineLanguage(patterns, {
  id: 'scala',
  extensions: ['scala', 'sc'],
  testFiles: /(?:Tests?|Spec|Suite|\.test)\.scala$/,
  folderStems: ['package.scala'],
  folderIsPackage: true,
  isTest: ({ preamble }) => /@(?:\w+\.)*Test\b/.test(preamble),
  locate: locateInPackage,
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:(?:private|protected)(?:\s*\[\w+\])?|final|sealed|abstract|implicit|override|lazy|case|inline|transparent|opaque|open|infix|package)\s+)*/
  const operator = /[-+*/\\<>=!&|^%~?:#@]+/
  const name = regex`(?<name>${WORD}(?:(?<=_)${operator})?|${operator}|${/`[^`\n]+`/})`
  const title = regex`(?<name>${QUOTED.double})`
  const anywhere = ['top', 'member', 'suite'] as const
  const given = regex`${modifiers}given\s+(?:${bracketed('[', ']')}\s*(?::|=>)\s*)?${name}`
  const sentenceTest = regex`(?:(?:it|they|${QUOTED.double})\s+(?:should|must|can)\s+)?${title}\s+(?:in|ignore|taggedAs)\b`
  return {
    syntax: {
      // Scala 3 needs no braces, and Scala 2 is indented as if it had none.
      blocks: 'indentation',
      openers: '/"\'`',
      comment: COMMENT.nestingSlash,
      literal: anyOf(
        /"""[\s\S]*?(?:"{3,}|$)/,
        regex`(?<=\w)${interpolated('"')}`,
        QUOTED.double,
        QUOTED.character,
        /`[^`\n]*`?/,
      ),
      attribute: AT_ATTRIBUTE,
      aside: /\/\//y,
      continuation: /[)\]}.=]|(?<!\n\n *)\{|(?:end|else|catch|finally|yield|extends|with|derives)\b/y,
      outsideBrackets: regex`${modifiers}(?:def|class|object|trait) `,
    },
    rules: [
      { kind: 'container', pattern: regex`${modifiers}(?:class|object|trait|enum)\s+${name}` },
      { kind: 'function', within: anywhere, pattern: regex`${modifiers}def\s+${name}` },
      { kind: 'type', pattern: regex`${modifiers}type\s+${name}` },
      // A class's parameters, each on its line.
      { within: ['member'], pattern: regex`${modifiers}va[lr]\s(?:[^=]*|.*,)$` },
      { kind: 'value', opens: 'member', pattern: regex`${modifiers}va[lr]\s+${name}[^=]*=\s*new\s` },
      { kind: 'value', pattern: regex`${modifiers}va[lr]\s+(?!_\b)${name}(?!\()` },
      { kind: 'value', opens: 'member', pattern: given },
      { kind: 'function', pattern: regex`extension\b.*?\)\s+${modifiers}def[ \t]+${name}(?<!\n[\s\S]*)` },
      { opens: 'same', pattern: /^(?:extension|package)\b/ },
      { kind: 'test', pattern: regex`(?:test|it|property|[sS]cenario)\(\s*s?${title}` },
      { kind: 'test', pattern: sentenceTest },
      { kind: 'suite', pattern: regex`(?:describe|[fF]eature)\(\s*${title}` },
      { kind: 'suite', pattern: regex`${title}\s+(?:should|must|can|when|-|>>)\s*[{:]` },
    ],
    imports: {
      pattern: /^[ \t]*import[ \t]+((?:[\w.*, \t]|\{[^{}]{0,2000}\}){1,500})/,
      read: ([, list = '']) => readClauses(list),
    },
  }
}

/** `a.B, c.{D => E, _}` */
function readClauses(list: string): ImportClause[] {
  const clauses = list.replaceAll('_root_.', '').matchAll(/(?<![\w.])(\w[\w.]*)\.(?:\{([^}]*)|(\*|\w+(?: as \w+)?))/g)
  return Array.from(clauses, ([, specifier = '', several, one = '']) => {
    const taken = (several ?? one).replaceAll('=>', ' as ')
    return /(?:^|,)\s*(?:[_*]|given)\s*(?:,|$)/.test(taken) ? { specifier } : { specifier, ...readNames(taken) }
  })
}
