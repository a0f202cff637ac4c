import { unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { declarationsOf, declaring, namesUsed } from './imports/declarations.js'
import { capturedIn, nearest, perFile, perSource } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { AT_ATTRIBUTE, anyOf, bracketed, COMMENT, interpolated, QUOTED, regex, WORD } from './syntax/patterns.js'

export const swift = defineLanguage(patterns, {
  id: 'swift',
  extensions: ['swift'],
  testFiles: /(?:Tests?|TestCase|Spec)\.swift$|(?:^|\/)\w*Tests\//,
  folderIsPackage: true,
  constructorName: 'init',
  isTest: ({ isTestFile, name, parents, preamble }) =>
    /@Test\b/.test(preamble) || (name.startsWith('test') && parents.length > 0 && isTestFile),
  // An import names a whole module, so it leads to those of its files that declare a name which is used.
  locate(files, fromPath, { specifier }) {
    const folder = specifier === '' ? ownFolder(files, fromPath) : nearest(foldersNamed(files, specifier), fromPath)
    return folder === undefined ? [] : declaring(declaredIn(files, folder), namesUsed(files, fromPath), fromPath)
  },
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:(?:public|private|fileprivate|internal|open|package|unowned|nonisolated|@\w+)(?:\([^()]*\))?|static|class|final|override|required|convenience|mutating|nonmutating|lazy|weak|dynamic|optional|indirect|prefix|postfix|infix|distributed|consuming|borrowing)\s+)*/
  const name = regex`(?<name>${WORD}|${/`[^`\n]+`/})`
  const listedProperty = regex`(?=[\w() ]*\bstatic\s|[^{]*\{)${modifiers}(?:let|var)\s+${name}`
  const classLike = regex`${modifiers}(?:class(?!\s+(?:let|var)\b)|struct|enum|protocol|actor|extension)\s+(?:\[|\w+\.)*${name}`
  return {
    syntax: {
      openers: '/"#`',
      comment: COMMENT.nestingSlash,
      literal: anyOf(/(#{1,8})"[\s\S]*?(?:"\1|$)/, QUOTED.triple, interpolated('"', ['\\(']), /`[^`\n]*`?/),
      directive: /#(?:if|elseif|else|endif)\b[^\n]*/y,
      attribute: AT_ATTRIBUTE,
      endsAtLineEnd: true,
      unfinished: /(?<=[=,|&+:]|->|\s[-*?]|\swhere)/y,
      continuation: /[.{=:?+]|&&|\|\||->|(?:where|throws|rethrows|async|else|catch)\b/y,
    },
    rules: [
      { kind: 'function', pattern: regex`${modifiers}(?:func|macro)\s+${name}` },
      { kind: 'function', pattern: regex`${modifiers}func\s*(?<name>[^\s\w(]+?)\s*(?:\(|<\w)` },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}(?<name>init|deinit|subscript)\b` },
      // A property with code of its own is a method to all but the caller.
      { kind: 'function', pattern: regex`${modifiers}var\s+${name}\s*:[^={]*\{` },
      { kind: 'value', within: ['top'], pattern: regex`${modifiers}(?:let|var)\s+(?!_\b)${name}` },
      { kind: 'value', within: ['member'], pattern: listedProperty },
      { kind: 'container', pattern: classLike },
      { kind: 'type', pattern: regex`${modifiers}(?:typealias|associatedtype)\s+${name}` },
    ],
    imports: {
      pattern:
        /^[ \t]*(?:(?:@\w+(?:\(\w+\))?|public|internal|package|private) ){0,4}import[ \t]+(?:[a-z]+[ \t]+(?=\w))?(\w+)/,
    },
  }
}

/** At the left margin, and not private. An extension declares nothing. */
const DECLARED =
  /^(?:(?!private |fileprivate )@?\w+ ){0,5}(?:class|struct|enum|protocol|actor|typealias|func|let|var) (\w+)/gm

const sourcesUnder = perFile((files, folder) => files.under(folder).filter((path) => path.endsWith('.swift')))
const sourceFolders = perSource((files) => unique(sourcesUnder(files, '').flatMap(foldersAbove)))

const declaredIn = perFile((files, folder) =>
  declarationsOf(sourcesUnder(files, folder), (path) => capturedIn(files, path, DECLARED)),
)

/** With no manifest to say, a module is the folder of that name, as Xcode lays it out. */
const foldersNamed = perFile((files, module) => {
  const declared = targetsOf(files).flatMap(({ name, folder }) => (name === module ? folder : []))
  return declared.length > 0 ? declared : sourceFolders(files).filter((folder) => fileNameOf(folder) === module)
})

const ownFolder = (files: FileSource, path: string): string =>
  targetsOf(files).find(({ folder }) => isUnder(path, folder))?.folder ??
  /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)|^[^/]+(?=\/)/.exec(path)?.[0] ??
  ''

const targetsOf = perSource((files) => {
  const call = new RegExp(regex`\.(target|executableTarget|testTarget|macro)(${bracketed('(', ')', 3000)})`, 'g')
  return files.named('Package.swift').flatMap((manifest) =>
    [...files.textIn(manifest).matchAll(call)].flatMap(([, kind, settings = '']) => {
      const name = /\bname:\s*"([^"]+)"/.exec(settings)?.[1]
      const path = /\bpath:\s*"([^"]+)"/.exec(settings)?.[1] ?? `${kind === 'testTarget' ? 'Tests' : 'Sources'}/${name}`
      const folder = joinPath(folderOf(manifest), path)
      return name && files.isFolder(folder) ? { name, folder } : []
    }),
  )
})
