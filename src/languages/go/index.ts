import { goGrammar } from '../grammars/go.js'
import type { Language } from '../language.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED, NAME, SLASH_COMMENT, starting, WORD } from '../syntax/patterns.js'
import { goLocator, TEST_FILES } from './locator.js'

export const go: Language = {
  id: 'go',
  family: 'go',
  extensions: ['go'],
  testFiles: TEST_FILES,
  folderIsPackage: true,
  syntax: {
    blocks: 'braces',
    openers: '/"\'`',
    comment: SLASH_COMMENT,
    literal: anyOf(DOUBLE_QUOTED, /`[^`]*`?/, CHARACTER),
    endsAtLineEnd: true,
    continuation: /\{/y,
  },
  rules: [
    {
      kind: 'function',
      pattern: starting`func\b\s*(?:\(\s*(?:${WORD}\b\s*(?=[*\w]))?\*?(?<owner>${WORD})(?:\[[^\]]*\])?\s*\)\s*)?${NAME}`,
    },
    { opens: 'type group', pattern: /^type\s*\(/ },
    { opens: 'value group', pattern: /^(?:const|var)\s*\(/ },
    { kind: 'container', pattern: starting`type\s+${NAME}(?:\[[^\]]*\])?\s+interface\b` },
    { kind: 'type', pattern: starting`type\s+${NAME}` },
    { kind: 'value', pattern: starting`(?:const|var)\s+(?!_\b)${NAME}` },
    { kind: 'container', within: ['type group'], pattern: starting`${NAME}\s+interface\b` },
    { kind: 'type', within: ['type group'], pattern: starting`${NAME}` },
    { kind: 'value', within: ['value group'], pattern: starting`(?!_\b)${NAME}` },
  ],
  isTest: ({ path, name }) =>
    TEST_FILES.test(path) && /^(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])/.test(name),
  locator: goLocator,
  grammar: goGrammar,
  imports: [
    {
      pattern: /^import\b\s*(\((?:[^()/]|\/\/.*|\/)*|.*)/gm,
      read: ([, list = '']) =>
        [...list.matchAll(/\/\/.*|["`]([^"`\n]+)["`]/g)].flatMap(([, specifier]) => (specifier ? [{ specifier }] : [])),
    },
  ],
}
