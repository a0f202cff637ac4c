import { packageLocator } from './imports/jvm-packages.js'
import type { ImportClause, Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  bracketed,
  bracketedCode,
  CHARACTER,
  DOUBLE_QUOTED,
  interpolated,
  nestingSlashComment,
  pattern,
  readNames,
  starting,
  WORD,
} from './syntax/patterns.js'

export const scala: Language = onDemand(patterns, {
  id: 'scala',
  family: 'java',
  extensions: ['scala', 'sc'],
  testFiles: /(?:Tests?|Spec|Suite|\.test)\.scala$/,
  folderStems: ['package.scala'],
  folderIsPackage: true,
  isTest: ({ preamble }) => /@(?:\w+\.)*Test\b/.test(preamble),
  locator: (files) => packageLocator(files, scala),
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:(?:private|protected)(?:\s*\[\w+\])?|final|sealed|abstract|implicit|override|lazy|case|inline|transparent|opaque|open|infix|package)\s+)*/
  const operator = /[-+*/\\<>=!&|^%~?:#@]+/
  const name = pattern('')`(?<name>${WORD}(?:(?<=_)${operator})?|${operator}|${/`[^`\n]+`/})`
  const title = pattern('')`(?<name>${DOUBLE_QUOTED})`
  const anywhere = ['top', 'member', 'suite'] as const
  return {
    syntax: {
      // Scala 3 needs no braces, and Scala 2 is indented as if it had none.
      blocks: 'indentation',
      openers: '/"\'`',
      comment: nestingSlashComment(),
      literal: anyOf(
        /"""[\s\S]*?(?:"{3,}|$)/,
        pattern('')`(?<=\w)${interpolated('"', `\\$${bracketedCode('{', '}')}`)}`,
        DOUBLE_QUOTED,
        CHARACTER,
        /`[^`\n]*`?/,
      ),
      attribute: AT_ATTRIBUTE,
      aside: /\/\//y,
      continuation: /[)\]}.=]|(?<!\n\n *)\{|(?:end|else|catch|finally|yield|extends|with|derives)\b/y,
      outsideBrackets: pattern('y')`${modifiers}(?:def|class|object|trait) `,
    },
    rules: [
      { kind: 'container', opens: 'member', pattern: starting`${modifiers}(?:class|object|trait|enum)\s+${name}` },
      { kind: 'function', within: anywhere, pattern: starting`${modifiers}def\s+${name}` },
      { kind: 'type', pattern: starting`${modifiers}type\s+${name}` },
      // A class's parameters, each on its line.
      { within: ['member'], pattern: starting`${modifiers}va[lr]\s(?:[^=]*|.*,)$` },
      { kind: 'value', opens: 'member', pattern: starting`${modifiers}va[lr]\s+${name}[^=]*=\s*new\s` },
      { kind: 'value', pattern: starting`${modifiers}va[lr]\s+(?!_\b)${name}(?!\()` },
      {
        kind: 'value',
        opens: 'member',
        pattern: starting`${modifiers}given\s+(?:${bracketed('[', ']')}\s*(?::|=>)\s*)?${name}`,
      },
      { kind: 'function', pattern: starting`extension\b.*?\)\s+${modifiers}def[ \t]+${name}(?<!\n[\s\S]*)` },
      { opens: 'same', pattern: /^(?:extension|package)\b/ },
      { kind: 'test', within: anywhere, pattern: starting`(?:test|it|property|[sS]cenario)\(\s*s?${title}` },
      {
        kind: 'test',
        within: anywhere,
        pattern: starting`(?:(?:it|they|${DOUBLE_QUOTED})\s+(?:should|must|can)\s+)?${title}\s+(?:in|ignore|taggedAs)\b`,
      },
      { kind: 'suite', within: anywhere, opens: 'suite', pattern: starting`(?:describe|[fF]eature)\(\s*${title}` },
      {
        kind: 'suite',
        within: anywhere,
        opens: 'suite',
        pattern: starting`${title}\s+(?:should|must|can|when|-|>>)\s*[{:]`,
      },
    ],
    imports: [
      {
        pattern: /^[ \t]*import[ \t]+((?:[\w.*, \t]|\{[^{}]{0,2000}\}){1,500})/gm,
        read: ([, list = '']) => readClauses(list),
      },
    ],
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
