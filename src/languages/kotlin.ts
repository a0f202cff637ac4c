import { packageLocator } from './imports/jvm-packages.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import {
  anyOf,
  bracketed,
  bracketedCode,
  CHARACTER,
  DOUBLE_QUOTED,
  GENERICS,
  interpolated,
  nestingSlashComment,
  pattern,
  starting,
  WORD,
} from './syntax/patterns.js'

const TEST_FILES = /(?:Tests?|TestCase|Spec|[a-z\d]IT)\.kts?$|(?:^|\/)src\/\w+Test\//

export const kotlin: Language = onDemand(patterns, {
  id: 'kotlin',
  family: 'java',
  extensions: ['kt', 'kts'],
  testFiles: TEST_FILES,
  folderIsPackage: true,
  constructorName: 'constructor',
  isTest: ({ path, name, preamble }) =>
    /(?<![[\w])@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/.test(preamble) ||
    (/^test[A-Z_]/.test(name) && TEST_FILES.test(path)),
  locator: (files) => packageLocator(files, kotlin),
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers = pattern(
    '',
  )`(?:(?:public|protected|private|internal|open|final|abstract|sealed|override|data|enum|annotation|inner|value|inline|suspend|operator|infix|tailrec|external|const|lateinit|expect|actual|fun(?=\s+interface)|(?:@[\w.:]+|context)(?:\([^()]{0,200}\))?)\s+){0,12}`
  const name = pattern('')`(?<name>${WORD}|${/`[^`\n]+`/})`
  const receiver = pattern(
    '',
  )`(?:${GENERICS}\s*)?(?:(?:(?:\w+\.)*(?<owner>${WORD})(?:<[^=\n]*?>)?|${bracketed('(', ')')})\??\.)?`
  const property = pattern('')`${modifiers}va[lr]\s+${receiver}${name}`
  const title = pattern('')`\(\s*(?<name>${DOUBLE_QUOTED})`
  const specs = ['member', 'suite'] as const
  return {
    syntax: {
      blocks: 'braces',
      openers: '/"\'`',
      comment: nestingSlashComment(),
      literal: anyOf(
        /"""[\s\S]*?(?:"{3,}|$)/,
        interpolated('"', `\\$${bracketedCode('{', '}')}`),
        CHARACTER,
        /`[^`\n]*`?/,
      ),
      attribute: /@[\w.:]+\(?/y,
      endsAtLineEnd: true,
      unfinished: /(?<=[=,|&.:]|[^+]\+|[^-]-|\s\*|->|\swhere|\s@[\w.]{1,80}(?:\([^()\n]{0,200}\))?)/y,
      continuation: anyOf(
        /[.{=:]|\?[.:]|&&|\|\||(?:where|by|else|catch|finally|as)\s/,
        pattern('')`${modifiers}(?:get\(\)|set(?:\(\w|\n))`,
        // A class's own constructor may stand on the lines below its name.
        pattern('')`(?=${modifiers}constructor\b)(?<=\bclass \w{1,100}(?:<.{1,200}>)?\s{1,80}${modifiers}).`,
      ),
    },
    rules: [
      { opens: 'member', pattern: starting`${modifiers}companion\s+object\b` },
      { kind: 'container', opens: 'member', pattern: starting`${modifiers}(?:class|interface|object)\s+${name}` },
      { kind: 'function', pattern: starting`${modifiers}fun\b\s*${receiver}${name}\s*\(` },
      { kind: 'function', within: ['member'], pattern: starting`${modifiers}(?<name>constructor)\s*\(` },
      { kind: 'type', pattern: starting`${modifiers}typealias\s+${name}` },
      { kind: 'function', pattern: starting`${property}[^=]*?\sget\(\)` },
      { kind: 'value', within: ['top'], pattern: starting`${property}` },
      {
        kind: 'value',
        within: ['member'],
        pattern: starting`(?=[\w ]*\b(?:const val|val [A-Z][A-Z\d_]+)\b|[^{]*\{)${property}`,
      },
      // Kotest and Spek.
      { kind: 'test', within: specs, pattern: starting`x?(?:test|it|should|[tT]hen|expect|scenario)${title}` },
      { kind: 'test', within: specs, pattern: starting`(?<name>${DOUBLE_QUOTED})\s*(?:\{|\.config\b)` },
      {
        kind: 'suite',
        within: specs,
        opens: 'suite',
        pattern: starting`(?:x?(?:describe|context|[gG]iven|When|feature)|${/`when`/})${title}`,
      },
      {
        kind: 'suite',
        within: specs,
        opens: 'suite',
        pattern: starting`(?<name>${DOUBLE_QUOTED})\s*(?:-|should|[wW]hen)\s*\{`,
      },
      { within: ['member'], opens: 'suite', files: TEST_FILES, pattern: /^init\s*\{/ },
      { kind: 'function', within: ['member'], pattern: /^(?<name>init)\s*\{/ },
    ],
    imports: [
      {
        pattern: /^import[ \t]+([\w.`]{1,500})\.(\*|[\w`]+)(?:[ \t]+as[ \t]+(\w+))?/gm,
        read: ([, from = '', taken = '', alias]) => [
          {
            specifier: from.replace(/`(\w+)`/g, '$1'),
            names: taken === '*' ? [] : [taken.replaceAll('`', '')],
            aliases: new Map(alias ? [[alias, taken]] : []),
          },
        ],
      },
    ],
  }
}
