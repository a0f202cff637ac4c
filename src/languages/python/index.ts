import { pythonGrammar } from '../grammars/python.js'
import type { Language } from '../language.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  DOUBLE_QUOTED,
  HASH_COMMENT,
  NAME,
  readNames,
  SINGLE_QUOTED,
  starting,
  TRIPLE_QUOTED,
} from '../syntax/patterns.js'
import { pythonLocator } from './locator.js'

const TEST_FILES = /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?)\.py$/

export const python: Language = {
  id: 'python',
  family: 'python',
  extensions: ['py', 'pyi', 'pyw'],
  testFiles: TEST_FILES,
  folderStems: ['__init__'],
  folderIsPackage: false,
  constructorName: '__init__',
  syntax: {
    blocks: 'indentation',
    openers: '#"\'',
    comment: HASH_COMMENT,
    literal: anyOf(TRIPLE_QUOTED, new RegExp(TRIPLE_QUOTED.source.replaceAll('"', "'")), DOUBLE_QUOTED, SINGLE_QUOTED),
    attribute: AT_ATTRIBUTE,
    continuation: /[)\]}]/y,
    outsideBrackets: /(?:async )?def |class |@\w/y,
  },
  rules: [
    { kind: 'function', pattern: starting`(?:async\s+)?def\s+${NAME}` },
    { kind: 'container', opens: 'member', pattern: starting`class\s+${NAME}` },
    { opens: 'same', pattern: /^(?:if|elif|else|try|except|finally|with)\b/ },
    { kind: 'type', within: ['top'], pattern: starting`type\s+${NAME}` },
    { kind: 'value', within: ['top'], pattern: starting`${NAME}[ \t]*(?::[^=\n]+)?=(?!=)` },
  ],
  isTest: ({ path, name, parents, preamble }) =>
    name.startsWith('test') &&
    !/@[\w.]*(?:fixture|property)\b/.test(preamble) &&
    (TEST_FILES.test(path) ||
      (parents.length === 0 ? name.startsWith('test_') : /Test/.test(parents.join()) || /(?:^|\/)tests?\//.test(path))),
  locator: pythonLocator,
  grammar: pythonGrammar,
  hasReexports: true,
  imports: [
    {
      pattern:
        /\bfrom\b[ \t]*([\w.]+)(?:[ \t]+|(?<=\.))import\b[ \t]*(?:\(((?:[^()#]|#[^\n]*)*)|((?:[^\n#;\\]|\\\n)*))/g,
      read: ([, specifier = '', wrapped, plain], path) => [
        {
          specifier,
          ...readNames((wrapped ?? plain ?? '').replace(/#.*|\\/g, '')),
          reexport: /(?:^|\/)__init__\.pyi?$/.test(path) || plain?.startsWith('*') === true,
        },
      ],
    },
    {
      pattern: /\bimport(?<=(?:^|[\n:;])[ \t]{0,80}import)[ \t]+((?:[\w., \t]|\\\n)+)/g,
      read: ([, list = '']) =>
        list
          .split(',')
          .flatMap((item) => /[\w.]+/.exec(item) ?? [])
          .map((specifier) => ({ specifier })),
    },
    { pattern: /\b(?:import_module|importorskip)\(\s*['"]([\w.]+)['"]\s*[,)]/g },
  ],
}
