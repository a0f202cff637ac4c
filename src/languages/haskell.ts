import type { FileSource } from '../workspace/file-source.js'
import { filesEndingIn, perFile, textIn } from './imports/files.js'
import { type Locator, nearest, targetAt } from './imports/locator.js'
import type { ImportClause, Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, bracketed, CHARACTER, DOUBLE_QUOTED, nesting, pattern, starting } from './syntax/patterns.js'

export const haskell: Language = onDemand(patterns, {
  id: 'haskell',
  family: 'haskell',
  extensions: ['hs', 'hsc'],
  testFiles: /(?:Spec|Tests?)\.hs$/,
  folderIsPackage: false,
  isTest: ({ name }) => /^(?:prop|case|unit)_/.test(name),
  isClause: () => true,
  locator: haskellLocator,
  hasReexports: true,
})

function patterns(): Patterns {
  const symbol = /[-!#$%&*+./<=>?@\\^|~:]/
  const variable = /[a-z_\u00df-\uffff][\w'\u00aa-\uffff]*#?/
  const type = /(?<name>[A-Z][\w']*#?)/
  const parentheses = bracketed('(', ')')
  const named = pattern('')`\(?(?<name>(?<!\()${variable}|(?<=\()${symbol}+(?=\)))\)?`
  const argument = pattern('')`(?:[!~]?(?:[\w']+@)?(?:[\w'.]+|${parentheses}|${bracketed('[', ']')}|"[^"\n]*"))`
  const context = /(?:forall\b[^.]*\.\s*)?(?:(?:(?!\bwhere\b)[^=])*=>\s*)?/
  const pragma = /\{-#\s*(?:(?:NO)?INLINE?(?:ABLE)?|SPECIALI[SZ]E|DEPRECATED)\b/
  const title = pattern('')`\s+(?<name>${DOUBLE_QUOTED})`
  const suite = /(?:x?describe|context|testGroup)/
  const test = /(?:x?it|specify|prop|testCase|testCaseSteps|testProperty|goldenVs\w+)/
  const binding = pattern('')`${named}(?=[\s\S]*?(?<!${symbol})[=|](?!${symbol}))`
  return {
    syntax: {
      blocks: 'indentation',
      openers: '-{"\'',
      comment: anyOf(
        pattern('')`(?<!${symbol})--+(?!${symbol})[^\n]*`,
        pattern('')`(?!${pragma})${nesting('\\{-', '-\\}')}`,
      ),
      literal: anyOf(DOUBLE_QUOTED, pattern('')`(?<![\w'])${CHARACTER}`),
      // The preprocessor's lines, and what stands before each test of a list.
      filler: /#[a-z][^\n]*\n|[[,](?=[ \t])|where\b/y,
      aside: /--|#/y,
      continuation: /[)\]}]/y,
      outsideBrackets: /[\w']+ ::|(?:data|newtype|type|class|instance) /y,
    },
    rules: [
      { isPreamble: true, pattern: starting`${pragma}\s*(?:\[~?\d\]\s*)?${named}` },
      { pattern: /^(?:module|import|infix[lr]?|deriving|type\s+(?:instance|role)|(?:data|newtype)\s+instance)\b/ },
      { kind: 'container', opens: 'member', pattern: starting`class\s+${context}\(?${type}` },
      {
        kind: 'container',
        opens: 'member',
        pattern: starting`instance\s+(?:\{-#[^#]*#-\}\s*)?${context}(?<name>[^\n]+?)(?=\s+where\b|\s+--|\n|$)`,
      },
      {
        kind: 'type',
        pattern: starting`(?:data|newtype|type)\s+(?:family\s+)?(?:(?:\w+ \w+|${parentheses})\s*=>\s*)?\(?(?<name>[A-Z][\w']*|${symbol}+(?=\)))`,
      },
      { kind: 'type', pattern: starting`(?:data|newtype|type)\s+${argument}\s+(?<name>${symbol}+)` },
      { kind: 'function', pattern: starting`pattern\s+${type}` },
      {
        kind: 'function',
        pattern: starting`(?:default\s+|foreign\s+import\s[^:]*\s(?=\S+\s*::))?${named}\s*(?:,[^:=]*)?::`,
      },
      // An operator's clauses have its name between their arguments.
      {
        kind: 'function',
        pattern: starting`(?:${argument}\s+)+${/`?/}(?<name>${/(?<=`)[\w']+(?=`)/}|(?![=|]\s|:)${symbol}+(?=\s))(?=[\s\S]*?\s[=|]\s)`,
      },
      { kind: 'function', opens: 'suite', pattern: starting`${binding}(?=[\s\S]*\b(?:${suite}|${test})\s+")` },
      { kind: 'function', pattern: starting`${binding}` },
      { kind: 'suite', within: ['suite'], opens: 'suite', pattern: starting`${suite}${title}` },
      { kind: 'test', within: ['suite'], pattern: starting`${test}${title}` },
      { within: ['suite'], opens: 'suite', pattern: /^(?:before\w*|after\w*|around\w*|parallel|hspec|for_|forM_)\b/ },
    ],
    imports: [
      {
        pattern: pattern(
          'gm',
        )`^import\s+(?:(?:safe|qualified|"[\w-]+"|\{-# SOURCE #-\})\s+){0,4}([A-Z][\w.]*)(?:\s+qualified)?(?:\s+as\s+([\w.]+))?\s*(${bracketed('(', ')', 2000)})?`,
        read: readImport,
      },
    ],
  }
}

/** A module's list of exports lies within this many characters of its start. */
const HEAD_LENGTH = 8000

function readImport({ 1: specifier = '', 2: alias, 3: list = '', input }: RegExpExecArray): ImportClause[] {
  const names = list.replace(/--.*|\b(?:type|pattern)\s/g, '').match(/[A-Za-z_][\w']*/g) ?? []
  const reexport = input
    .slice(0, HEAD_LENGTH)
    .match(/[(,]\s*module\s+[\w.]+/g)
    ?.some((each) => each.endsWith(` ${alias ?? specifier}`))
  return [{ specifier, names, reexport, aliases: new Map(alias && !reexport ? [[alias, '*']] : []) }]
}

const moduleIn = perFile((files, path) => /^module\s+([\w.]+)/m.exec(textIn(files, path))?.[1])

function haskellLocator(files: FileSource): Locator {
  return (fromPath, { specifier, names }) => {
    const paths = ['hs', 'hsc'].flatMap((extension) =>
      filesEndingIn(files, `${specifier.replaceAll('.', '/')}.${extension}`),
    )
    // `Shop/Types.hs` also ends as the module `Types` would.
    const declared = paths.filter((path) => (moduleIn(files, path) ?? specifier) === specifier)
    return targetAt(nearest(declared, fromPath), names)
  }
}
