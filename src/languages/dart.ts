import { groupBy, lazy, memoize } from '../base/collections.js'
import { folderOf, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import type { Definition } from './definition.js'
import { capturedIn, declarationsOf, declaring, namesUsedIn } from './imports/declarations.js'
import { firstFile, textIn } from './imports/files.js'
import { type Locator, nearest } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import {
  anyOf,
  bracketed,
  bracketedCode,
  GENERICS,
  interpolated,
  NAME,
  nestingSlashComment,
  pattern,
  readNames,
  starting,
  TRIPLE_QUOTED,
} from './syntax/patterns.js'

const TEST_FILES = /_test\.dart$/

export const dart: Language = onDemand(patterns, {
  id: 'dart',
  family: 'dart',
  extensions: ['dart'],
  testFiles: TEST_FILES,
  folderIsPackage: false,
  locator: dartLocator,
})

function patterns(): Patterns {
  const parentheses = bracketed('(', ')')
  const code = `\\$${bracketedCode('{', '}')}`
  // Parentheses ahead of the name belong to a record or to a function's type.
  const type = pattern(
    '',
  )`(?:(?:static|external|abstract|late|final|const|typedef)\s+)*(?:${parentheses})?(?:[^=({<;]|${GENERICS}|(?<=\bFunction(?:<[^()]*>)?)${parentheses})*?`
  const name = pattern('')`(?!(?:Function|static|external|late|final|const|typedef)\b)${NAME}`
  const tests = ['suite', 'block'] as const
  return {
    syntax: {
      blocks: 'braces',
      openers: '/"\'',
      comment: nestingSlashComment(),
      literal: anyOf(
        /(?<=\br)(?:("""|''')[\s\S]*?(?:\1|$)|"[^"\n]*"?|'[^'\n]*'?)/,
        TRIPLE_QUOTED,
        new RegExp(TRIPLE_QUOTED.source.replaceAll('"', "'")),
        interpolated('"', code),
        interpolated("'", code),
      ),
      attribute: /@[\w$.]+(?:<[^;@]{1,2000}?>(?=\())?\(?/y,
      continuation: /[.,:;?={]/y,
    },
    rules: [
      { pattern: /^(?:import|export|part|library)\b/ },
      {
        kind: 'container',
        opens: 'member',
        pattern: starting`(?:(?:abstract|base|final|interface|sealed|mixin)\s+)*(?:class|mixin|enum|extension(?:\s+type(?:\s+const)?)?)\s+(?:on\s+)?${NAME}`,
      },
      { kind: 'type', pattern: starting`typedef\s+${type}${name}(?:${GENERICS})?\s*[=(]` },
      { within: ['top'], opens: 'suite', files: TEST_FILES, pattern: starting`${type}\bmain\s*\(` },
      { kind: 'test', within: tests, pattern: /^(?:test|testWidgets|testGoldens|blocTest)\s*[(<]/ },
      { kind: 'suite', within: tests, opens: 'suite', pattern: /^group\s*\(/ },
      { within: tests, opens: 'block', pattern: /^(?:for|if)\b/ },
      // An enum's values.
      { within: ['member'], pattern: starting`[a-z][\w.]*(?:${parentheses})?\s*(?:[,;]|$)` },
      { kind: 'function', pattern: starting`${type}\bget\s+${NAME}` },
      { kind: 'function', within: ['member'], pattern: starting`${type}\b(?<name>operator\s*[^\s\w(]+)\s*\(` },
      { kind: 'function', pattern: starting`${type}${name}(?:${GENERICS})?\s*\(` },
      { kind: 'value', within: ['top'], pattern: starting`${type}${name}\s*[=;]` },
      { kind: 'value', within: ['member'], pattern: starting`(?=static\s)${type}${name}\s*=` },
    ],
    imports: [
      {
        pattern: /^(import|export|part(?: of)?)\s+r?['"]([^'"\n]{1,500})['"]([^;]{0,1000})/gm,
        read: ([, keyword, specifier = '', rest = '']) => {
          const prefix = /\bas\s+(\w+)/.exec(rest)?.[1]
          const { names } = readNames(/\bshow\s([\w\s,$]+)/.exec(rest)?.[1] ?? '')
          return [{ specifier, names, reexport: keyword === 'export', aliases: new Map(prefix ? [[prefix, '*']] : []) }]
        },
      },
    ],
  }
}

const PASSED_ON = /^(?:export|part)\s+['"]([^'"\n]{1,500})['"]/gm

function dartLocator(files: FileSource, outlineIn: (path: string) => Definition[]): Locator {
  const namesUsed = namesUsedIn(() => dart)
  const manifests = lazy(() =>
    groupBy(files.named('pubspec.yaml'), (path) => /^name:[ \t]*['"]?(\w+)/m.exec(textIn(files, path))?.[1]),
  )

  function fileAt(fromPath: string, uri: string): string | undefined {
    const [, name, inside = ''] = /^package:(\w+)\/(.*)/.exec(uri) ?? []
    if (!name) return firstFile(files, [joinPath(folderOf(fromPath), uri)])
    const manifest = nearest(manifests().get(name) ?? [], fromPath)
    return manifest && firstFile(files, [joinPath(folderOf(manifest), 'lib', inside)])
  }

  /** What a library offers from its parts, and from the libraries that it exports. */
  const passedOnBy = memoize((library: string) => {
    const reached = new Set([library])
    for (const path of reached)
      for (const uri of capturedIn(files, path, PASSED_ON)) reached.add(fileAt(path, uri) ?? path)
    reached.delete(library)
    return declarationsOf([...reached], (path) =>
      outlineIn(path).flatMap(({ name, parents }) => (parents.length === 0 ? name : [])),
    )
  })

  return (fromPath, { specifier, names }) => {
    const path = fileAt(fromPath, specifier)
    if (!path) return []
    return [
      { path, names },
      ...declaring(passedOnBy(path), names.length > 0 ? names : namesUsed(files, fromPath), fromPath),
    ]
  }
}
