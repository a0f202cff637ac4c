import { nearest, perFile, targetAt } from './imports/files.js'
import { defineLanguage, type ImportClause, type Patterns } from './language.js'
import { anyOf, bracketed, nesting, QUOTED, regex } from './syntax/patterns.js'

export const haskell = defineLanguage(patterns, {
  id: 'haskell',
  extensions: ['hs', 'hsc'],
  testFiles: /(?:Spec|Tests?)\.hs$/,
  isTest: ({ name }) => /^(?:prop|case|unit)_/.test(name),
  isClause: () => true,
  locate(files, fromPath, { specifier, names }) {
    const stem = specifier.replaceAll('.', '/')
    const paths = ['hs', 'hsc'].flatMap((extension) => files.endingIn(`${stem}.${extension}`))
    // `Shop/Types.hs` also ends as the module `Types` would.
    const declared = paths.filter((path) => (moduleIn(files, path) ?? specifier) === specifier)
    return targetAt(nearest(declared, fromPath), names)
  },
  hasReexports: true,
})

function patterns(): Patterns {
  const symbol = /[-!#$%&*+./<=>?@\\^|~:]/
  const variable = /[a-z_\u00df-\uffff][\w'\u00aa-\uffff]*#?/
  const type = /(?<name>[A-Z][\w']*#?)/
  const parentheses = bracketed('(', ')')
  const named = regex`\(?(?<name>(?<!\()${variable}|(?<=\()${symbol}+(?=\)))\)?`
  const argument = regex`(?:[!~]?(?:[\w']+@)?(?:[\w'.]+|${parentheses}|${bracketed('[', ']')}|"[^"\n]*"))`
  const context = /(?:forall\b[^.]*\.\s*)?(?:(?:(?!\bwhere\b)[^=])*=>\s*)?/
  const pragma = /\{-#\s*(?:(?:NO)?INLINE?(?:ABLE)?|SPECIALI[SZ]E|DEPRECATED)\b/
  const title = regex`\s+(?<name>${QUOTED.double})`
  const suite = /(?:x?describe|context|testGroup)/
  const test = /(?:x?it|specify|prop|testCase|testCaseSteps|testProperty|goldenVs\w+)/
  const binding = regex`${named}(?=[\s\S]*?(?<!${symbol})[=|](?!${symbol}))`
  const instance = regex`instance\s+(?:\{-#[^#]*#-\}\s*)?${context}(?<name>[^\n]+?)(?=\s+where\b|\s+--|\n|$)`
  const dataType = regex`(?:data|newtype|type)\s+(?:family\s+)?(?:(?:\w+ \w+|${parentheses})\s*=>\s*)?\(?(?<name>[A-Z][\w']*|${symbol}+(?=\)))`
  const signature = regex`(?:default\s+|foreign\s+import\s[^:]*\s(?=\S+\s*::))?${named}\s*(?:,[^:=]*)?::`
  const operatorClause = regex`(?:${argument}\s+)+${/`?/}(?<name>${/(?<=`)[\w']+(?=`)/}|(?![=|]\s|:)${symbol}+(?=\s))(?=[\s\S]*?\s[=|]\s)`
  return {
    syntax: {
      blocks: 'indentation',
      openers: '-{"\'',
      comment: anyOf(regex`(?<!${symbol})--+(?!${symbol})[^\n]*`, regex`(?!${pragma})${nesting('\\{-', '-\\}')}`),
      literal: anyOf(QUOTED.double, regex`(?<![\w'])${QUOTED.character}`),
      // The preprocessor's lines, and what stands before each test of a list.
      filler: /#[a-z][^\n]*\n|[[,](?=[ \t])|where\b/y,
      aside: /--|#/y,
      continuation: /[)\]}]/y,
      outsideBrackets: /[\w']+ ::|(?:data|newtype|type|class|instance) /y,
    },
    rules: [
      { isPreamble: true, pattern: regex`${pragma}\s*(?:\[~?\d\]\s*)?${named}` },
      { pattern: /^(?:module|import|infix[lr]?|deriving|type\s+(?:instance|role)|(?:data|newtype)\s+instance)\b/ },
      { kind: 'container', pattern: regex`class\s+${context}\(?${type}` },
      { kind: 'container', pattern: instance },
      { kind: 'type', pattern: dataType },
      { kind: 'type', pattern: regex`(?:data|newtype|type)\s+${argument}\s+(?<name>${symbol}+)` },
      { kind: 'function', pattern: regex`pattern\s+${type}` },
      { kind: 'function', pattern: signature },
      // An operator's clauses have its name between their arguments.
      { kind: 'function', pattern: operatorClause },
      { kind: 'function', opens: 'suite', pattern: regex`${binding}(?=[\s\S]*\b(?:${suite}|${test})\s+")` },
      { kind: 'function', pattern: regex`${binding}` },
      { kind: 'suite', within: ['suite'], pattern: regex`${suite}${title}` },
      { kind: 'test', within: ['suite'], pattern: regex`${test}${title}` },
      { within: ['suite'], opens: 'suite', pattern: /^(?:before\w*|after\w*|around\w*|parallel|hspec|for_|forM_)\b/ },
    ],
    imports: {
      pattern: regex`^import\s+(?:(?:safe|qualified|"[\w-]+"|\{-# SOURCE #-\})\s+){0,4}([A-Z][\w.]*)(?:\s+qualified)?(?:\s+as\s+([\w.]+))?\s*(${bracketed('(', ')', 2000)})?`,
      read: readImport,
    },
  }
}

/** A module's list of exports lies within this many characters of its start. */
const HEAD_LENGTH = 8000

function readImport({ 1: specifier = '', 2: alias, 3: list = '', input }: RegExpExecArray): ImportClause[] {
  const names = list.replace(/--.*|\b(?:type|pattern)\s/g, '').match(/[A-Za-z_][\w']*/g) ?? []
  const exported = input.slice(0, HEAD_LENGTH).match(/[(,]\s*module\s+[\w.]+/g)
  const reexport = exported?.some((each) => each.endsWith(` ${alias ?? specifier}`))
  return [{ specifier, names, reexport, aliases: new Map(alias && !reexport ? [[alias, '*']] : []) }]
}

const moduleIn = perFile((files, path) => /^module\s+([\w.]+)/m.exec(files.textIn(path))?.[1])
