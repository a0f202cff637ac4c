import { memoize } from '../base/collections.js'
import type { FileSource } from '../workspace/file-source.js'
import { javaGrammar } from './grammars/java.js'
import { filesIn, foldersOf } from './imports/files.js'
import { classesUsed, type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  CHARACTER,
  DOUBLE_QUOTED,
  NAME,
  SLASH_COMMENT,
  starting,
  TRIPLE_QUOTED,
} from './syntax/patterns.js'

const MODIFIERS =
  /(?:(?:public|protected|private|static|final|abstract|sealed|non-sealed|strictfp|@[\w.]+(?:\([^()]*\))?)\s+)*/
const TEST_FILES = /(?:(?:Tests?|TestCase|[a-z\d]IT)|(?:^|\/)Test[A-Z][^/]*)\.java$/

export const java: Language = {
  id: 'java',
  family: 'java',
  extensions: ['java'],
  testFiles: TEST_FILES,
  folderIsPackage: true,
  syntax: {
    blocks: 'braces',
    openers: '/"\'',
    comment: SLASH_COMMENT,
    literal: anyOf(TRIPLE_QUOTED, DOUBLE_QUOTED, CHARACTER),
    attribute: AT_ATTRIBUTE,
    continuation: /[.,]/y,
  },
  rules: [
    { kind: 'container', opens: 'member', pattern: starting`${MODIFIERS}(?:class|@?interface|record|enum)\s+${NAME}` },
    // A call with nothing before it and no lower-case letter is an enum's constant.
    { within: ['member'], pattern: /^[A-Z\d_]+\s*[({,]|^static\s*\{/ },
    { kind: 'function', within: ['member'], pattern: starting`${MODIFIERS}[^=({]*?(?<![@.])${NAME}\s*\(` },
    { kind: 'function', within: ['member'], pattern: starting`${MODIFIERS}${NAME}\s+\{` },
    {
      kind: 'value',
      within: ['member'],
      pattern: starting`(?:\w+\s+)?(?:static\s+final|final\s+static)\s[^=({]*?${NAME}\s*[=;]`,
    },
  ],
  isTest: ({ path, name, preamble }) =>
    /(?<![{\w])@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b/.test(preamble) ||
    (/^test[A-Z_]/.test(name) && TEST_FILES.test(path)),
  locator: javaLocator,
  grammar: javaGrammar,
  imports: [
    {
      pattern: /^[ \t]*import\s+(static\s+)?([\w$.]+)(\*)?/gm,
      read: ([, isStatic, path = '', wildcard]) => {
        const dot = path.lastIndexOf('.')
        return [
          { specifier: isStatic || wildcard ? path.slice(0, dot) : path, names: wildcard ? [] : [path.slice(dot + 1)] },
        ]
      },
    },
  ],
}

function javaLocator(files: FileSource): Locator {
  /** A package is often spread over several source roots, such as `main` and `test`. */
  const packageFiles = memoize((path: string) =>
    [...foldersOf(files)]
      .filter((folder) => `/${folder}`.endsWith(`/${path}`))
      .flatMap((folder) => filesIn(files, folder, '.java')),
  )

  return (fromPath, { specifier, names }) => {
    const segments = specifier.split('.')
    // A nested class is in the file of the outermost one, whose name is the first with a capital.
    const outermost = segments.findIndex((segment) => /^[A-Z]/.test(segment))
    for (const length of [segments.length, outermost + 1]) {
      for (const extension of ['java', 'kt', 'scala']) {
        const file = nearestEndingIn(files, `${segments.slice(0, length).join('/')}.${extension}`, fromPath)
        if (file) return targetAt(file, names)
      }
    }
    return names.length === 0 ? classesUsed(files, packageFiles(segments.join('/')), fromPath) : []
  }
}
