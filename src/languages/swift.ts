import { lazy, memoize, unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { capturedIn, declarationsOf, declaring, namesUsedIn } from './imports/declarations.js'
import { textIn } from './imports/files.js'
import { type Locator, nearest } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import {
  AT_ATTRIBUTE,
  anyOf,
  bracketed,
  bracketedCode,
  interpolated,
  nestingSlashComment,
  pattern,
  starting,
  TRIPLE_QUOTED,
  WORD,
} from './syntax/patterns.js'

const TEST_FILES = /(?:Tests?|TestCase|Spec)\.swift$|(?:^|\/)\w*Tests\//

export const swift: Language = onDemand(patterns, {
  id: 'swift',
  family: 'swift',
  extensions: ['swift'],
  testFiles: TEST_FILES,
  folderIsPackage: true,
  constructorName: 'init',
  isTest: ({ path, name, parents, preamble }) =>
    /@Test\b/.test(preamble) || (name.startsWith('test') && parents.length > 0 && TEST_FILES.test(path)),
  locator: swiftLocator,
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:(?:public|private|fileprivate|internal|open|package|unowned|nonisolated|@\w+)(?:\([^()]*\))?|static|class|final|override|required|convenience|mutating|nonmutating|lazy|weak|dynamic|optional|indirect|prefix|postfix|infix|distributed|consuming|borrowing)\s+)*/
  const name = pattern('')`(?<name>${WORD}|${/`[^`\n]+`/})`
  return {
    syntax: {
      blocks: 'braces',
      openers: '/"#`',
      comment: nestingSlashComment(),
      literal: anyOf(
        /(#{1,8})"[\s\S]*?(?:"\1|$)/,
        TRIPLE_QUOTED,
        interpolated('"', `\\\\${bracketedCode('(', ')')}`),
        /`[^`\n]*`?/,
      ),
      directive: /#(?:if|elseif|else|endif)\b[^\n]*/y,
      attribute: AT_ATTRIBUTE,
      endsAtLineEnd: true,
      unfinished: /(?<=[=,|&+:]|->|\s[-*?]|\swhere)/y,
      continuation: /[.{=:?+]|&&|\|\||->|(?:where|throws|rethrows|async|else|catch)\b/y,
    },
    rules: [
      { kind: 'function', pattern: starting`${modifiers}(?:func|macro)\s+${name}` },
      { kind: 'function', pattern: starting`${modifiers}func\s*(?<name>[^\s\w(]+?)\s*(?:\(|<\w)` },
      { kind: 'function', within: ['member'], pattern: starting`${modifiers}(?<name>init|deinit|subscript)\b` },
      // A property with code of its own is a method to all but the caller.
      { kind: 'function', pattern: starting`${modifiers}var\s+${name}\s*:[^={]*\{` },
      { kind: 'value', within: ['top'], pattern: starting`${modifiers}(?:let|var)\s+(?!_\b)${name}` },
      {
        kind: 'value',
        within: ['member'],
        pattern: starting`(?=[\w() ]*\bstatic\s|[^{]*\{)${modifiers}(?:let|var)\s+${name}`,
      },
      {
        kind: 'container',
        opens: 'member',
        pattern: starting`${modifiers}(?:class(?!\s+(?:let|var)\b)|struct|enum|protocol|actor|extension)\s+(?:\[|\w+\.)*${name}`,
      },
      { kind: 'type', pattern: starting`${modifiers}(?:typealias|associatedtype)\s+${name}` },
    ],
    imports: [
      {
        pattern:
          /^[ \t]*(?:(?:@\w+(?:\(\w+\))?|public|internal|package|private) ){0,4}import[ \t]+(?:[a-z]+[ \t]+(?=\w))?(\w+)/gm,
      },
    ],
  }
}

/** At the left margin, and not private. An extension declares nothing. */
const DECLARED =
  /^(?:(?!private |fileprivate )@?\w+ ){0,5}(?:class|struct|enum|protocol|actor|typealias|func|let|var) (\w+)/gm

/** An import names a whole module, so it leads to those of its files that declare a name which is used. */
function swiftLocator(files: FileSource): Locator {
  const namesUsed = namesUsedIn(() => swift)
  const sources = lazy(() => files.paths.filter((path) => path.endsWith('.swift')))
  const folders = lazy(() => unique(sources().flatMap(foldersAbove)))
  const targets = lazy(() => files.named('Package.swift').flatMap((manifest) => targetsIn(files, manifest)))
  const declaredIn = memoize((folder: string) =>
    declarationsOf(
      sources().filter((path) => isUnder(path, folder)),
      (path) => capturedIn(files, path, DECLARED),
    ),
  )
  /** With no manifest to say, a module is the folder of that name, as Xcode lays it out. */
  const foldersNamed = memoize((module: string) => {
    const declared = targets().flatMap(({ name, folder }) => (name === module ? folder : []))
    return declared.length > 0 ? declared : folders().filter((folder) => fileNameOf(folder) === module)
  })
  const ownFolder = (path: string): string =>
    targets().find(({ folder }) => isUnder(path, folder))?.folder ??
    /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)|^[^/]+(?=\/)/.exec(path)?.[0] ??
    ''

  return (fromPath, { specifier }) => {
    const folder = specifier === '' ? ownFolder(fromPath) : nearest(foldersNamed(specifier), fromPath)
    return folder === undefined ? [] : declaring(declaredIn(folder), namesUsed(files, fromPath), fromPath)
  }
}

function targetsIn(files: FileSource, manifest: string): { name: string; folder: string }[] {
  const calls = textIn(files, manifest).matchAll(
    pattern('g')`\.(target|executableTarget|testTarget|macro)(${bracketed('(', ')', 3000)})`,
  )
  return Array.from(calls, ([, kind, settings = '']) => {
    const name = /\bname:\s*"([^"]+)"/.exec(settings)?.[1] ?? ''
    const path = /\bpath:\s*"([^"]+)"/.exec(settings)?.[1] ?? `${kind === 'testTarget' ? 'Tests' : 'Sources'}/${name}`
    return { name, folder: joinPath(folderOf(manifest), path) }
  }).filter(({ name, folder }) => name !== '' && files.isFolder(folder))
}
