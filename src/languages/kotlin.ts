import { locateInPackage } from './imports/declarations.js'
import { defineLanguage, moduleClause, type Patterns } from './language.js'
import { anyOf, bracketed, COMMENT, GENERICS, interpolated, QUOTED, regex, WORD } from './syntax/patterns.js'

export const kotlin = defineLanguage(patterns, {
  id: 'kotlin',
  extensions: ['kt', 'kts'],
  testFiles: /(?:Tests?|TestCase|Spec|[a-z\d]IT)\.kts?$|(?:^|\/)src\/\w+Test\//,
  folderIsPackage: true,
  constructorName: 'constructor',
  isTest: ({ isTestFile, name, preamble }) =>
    /(?<![[\w])@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/.test(preamble) ||
    (/^test[A-Z_]/.test(name) && isTestFile),
  locate: locateInPackage,
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers = regex`(?:(?:public|protected|private|internal|open|final|abstract|sealed|override|data|enum|annotation|inner|value|inline|suspend|operator|infix|tailrec|external|const|lateinit|expect|actual|fun(?=\s+interface)|(?:@[\w.:]+|context)(?:\([^()]{0,200}\))?)\s+){0,12}`
  const name = regex`(?<name>${WORD}|${/`[^`\n]+`/})`
  const receiver = regex`(?:${GENERICS}\s*)?(?:(?:(?:\w+\.)*(?<owner>${WORD})(?:<[^=\n]*?>)?|${bracketed('(', ')')})\??\.)?`
  const property = regex`${modifiers}va[lr]\s+${receiver}${name}`
  const title = regex`\(\s*(?<name>${QUOTED.double})`
  const specs = ['member', 'suite'] as const
  const listedProperty = regex`(?=[\w ]*\b(?:const val|val [A-Z][A-Z\d_]+)\b|[^{]*\{)${property}`
  const suite = regex`(?:x?(?:describe|context|[gG]iven|When|feature)|${/`when`/})${title}`
  return {
    syntax: {
      openers: '/"\'`',
      comment: COMMENT.nestingSlash,
      literal: anyOf(/"""[\s\S]*?(?:"{3,}|$)/, interpolated('"'), QUOTED.character, /`[^`\n]*`?/),
      attribute: /@[\w.:]+\(?/y,
      endsAtLineEnd: true,
      unfinished: /(?<=[=,|&.:]|[^+]\+|[^-]-|\s\*|->|\swhere|\s@[\w.]{1,80}(?:\([^()\n]{0,200}\))?)/y,
      continuation: anyOf(
        /[.{=:]|\?[.:]|&&|\|\||(?:where|by|else|catch|finally|as)\s/,
        regex`${modifiers}(?:get\(\)|set(?:\(\w|\n))`,
        // A class's own constructor may stand on the lines below its name.
        regex`(?=${modifiers}constructor\b)(?<=\bclass \w{1,100}(?:<.{1,200}>)?\s{1,80}${modifiers}).`,
      ),
    },
    rules: [
      { opens: 'member', pattern: regex`${modifiers}companion\s+object\b` },
      { kind: 'container', pattern: regex`${modifiers}(?:class|interface|object)\s+${name}` },
      { kind: 'function', pattern: regex`${modifiers}fun\b\s*${receiver}${name}\s*\(` },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}(?<name>constructor)\s*\(` },
      { kind: 'type', pattern: regex`${modifiers}typealias\s+${name}` },
      { kind: 'function', pattern: regex`${property}[^=]*?\sget\(\)` },
      { kind: 'value', within: ['top'], pattern: regex`${property}` },
      { kind: 'value', within: ['member'], pattern: listedProperty },
      // Kotest and Spek.
      { kind: 'test', within: specs, pattern: regex`x?(?:test|it|should|[tT]hen|expect|scenario)${title}` },
      { kind: 'test', within: specs, pattern: regex`(?<name>${QUOTED.double})\s*(?:\{|\.config\b)` },
      { kind: 'suite', within: specs, pattern: suite },
      { kind: 'suite', within: specs, pattern: regex`(?<name>${QUOTED.double})\s*(?:-|should|[wW]hen)\s*\{` },
      { within: ['member'], opens: 'suite', needsTestFile: true, pattern: /^init\s*\{/ },
      { kind: 'function', within: ['member'], pattern: /^(?<name>init)\s*\{/ },
    ],
    imports: {
      pattern: /^import[ \t]+([\w.`]{1,500})\.(\*|[\w`]+)(?:[ \t]+as[ \t]+(\w+))?/,
      read: ([, from = '', taken = '', alias]) => [
        moduleClause(from.replace(/`(\w+)`/g, '$1'), taken === '*' ? undefined : taken.replaceAll('`', ''), alias),
      ],
    },
  }
}
