import { groupBy } from '../base/collections.js'
import { folderOf } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { declarationsOf, declaring, namesUsed } from './imports/declarations.js'
import { capturedIn, nearest, perFile, perSource } from './imports/files.js'
import { defineLanguage, type Patterns, readNames } from './language.js'
import { outlineIn } from './outline/outline.js'
import { anyOf, bracketed, COMMENT, GENERICS, interpolated, NAME, QUOTED, regex } from './syntax/patterns.js'

export const dart = defineLanguage(patterns, {
  id: 'dart',
  extensions: ['dart'],
  testFiles: /_test\.dart$/,
  locate(files, fromPath, { specifier, names }) {
    const path = dartFileAt(files, fromPath, specifier)
    if (!path) return []
    const taken = names.length > 0 ? names : namesUsed(files, fromPath)
    return [{ path, names }, ...declaring(passedOnBy(files, path), taken, fromPath)]
  },
})

function patterns(): Patterns {
  const parentheses = bracketed('(', ')')
  // Parentheses ahead of the name belong to a record or to a function's type.
  const type = regex`(?:(?:static|external|abstract|late|final|const|typedef)\s+)*(?:${parentheses})?(?:[^=({<;]|${GENERICS}|(?<=\bFunction(?:<[^()]*>)?)${parentheses})*?`
  const name = regex`(?!(?:Function|static|external|late|final|const|typedef)\b)${NAME}`
  const tests = ['suite', 'block'] as const
  const classLike = regex`(?:(?:abstract|base|final|interface|sealed|mixin)\s+)*(?:class|mixin|enum|extension(?:\s+type(?:\s+const)?)?)\s+(?:on\s+)?${NAME}`
  return {
    syntax: {
      openers: '/"\'',
      comment: COMMENT.nestingSlash,
      literal: anyOf(
        /(?<=\br)(?:("""|''')[\s\S]*?(?:\1|$)|"[^"\n]*"?|'[^'\n]*'?)/,
        QUOTED.triple,
        QUOTED.tripleSingle,
        interpolated('"'),
        interpolated("'"),
      ),
      attribute: /@[\w$.]+(?:<[^;@]{1,2000}?>(?=\())?\(?/y,
      continuation: /[.,:;?={]/y,
    },
    rules: [
      { pattern: /^(?:import|export|part|library)\b/ },
      { kind: 'container', pattern: classLike },
      { kind: 'type', pattern: regex`typedef\s+${type}${name}(?:${GENERICS})?\s*[=(]` },
      { within: ['top'], opens: 'suite', needsTestFile: true, pattern: regex`${type}\bmain\s*\(` },
      { kind: 'test', within: tests, pattern: /^(?:test|testWidgets|testGoldens|blocTest)\s*[(<]/ },
      { kind: 'suite', within: tests, pattern: /^group\s*\(/ },
      { within: tests, opens: 'block', pattern: /^(?:for|if)\b/ },
      // An enum's values.
      { within: ['member'], pattern: regex`[a-z][\w.]*(?:${parentheses})?\s*(?:[,;]|$)` },
      { kind: 'function', pattern: regex`${type}\bget\s+${NAME}` },
      { kind: 'function', within: ['member'], pattern: regex`${type}\b(?<name>operator\s*[^\s\w(]+)\s*\(` },
      { kind: 'function', pattern: regex`${type}${name}(?:${GENERICS})?\s*\(` },
      { kind: 'value', within: ['top'], pattern: regex`${type}${name}\s*[=;]` },
      { kind: 'value', within: ['member'], pattern: regex`(?=static\s)${type}${name}\s*=` },
    ],
    imports: {
      pattern: /^(import|export|part(?: of)?)\s+r?['"]([^'"\n]{1,500})['"]([^;]{0,1000})/,
      read: ([, keyword, specifier = '', rest = '']) => {
        const prefix = /\bas\s+(\w+)/.exec(rest)?.[1]
        const { names } = readNames(/\bshow\s([\w\s,$]+)/.exec(rest)?.[1] ?? '')
        return [{ specifier, names, reexport: keyword === 'export', aliases: new Map(prefix ? [[prefix, '*']] : []) }]
      },
    },
  }
}

const PASSED_ON = /^(?:export|part)\s+['"]([^'"\n]{1,500})['"]/gm

const manifestsByName = perSource((files) =>
  groupBy(files.named('pubspec.yaml'), (path) => /^name:[ \t]*['"]?(\w+)/m.exec(files.textIn(path))?.[1]),
)

/** The file of a relative path, or of `package:shop/tax.dart` if that package is one of the workspace's. */
export function dartFileAt(files: FileSource, fromPath: string, uri: string): string | undefined {
  const [, name, inside = ''] = /^package:(\w+)\/(.*)/.exec(uri) ?? []
  if (!name) return files.firstIn(folderOf(fromPath), uri)
  const manifest = nearest(manifestsByName(files).get(name) ?? [], fromPath)
  return manifest && files.firstIn(folderOf(manifest), `lib/${inside}`)
}

/** What a library offers from its parts, and from the libraries that it exports. */
const passedOnBy = perFile((files, library) => {
  const reached = new Set([library])
  for (const path of reached)
    for (const uri of capturedIn(files, path, PASSED_ON)) reached.add(dartFileAt(files, path, uri) ?? path)
  reached.delete(library)
  const namesIn = (path: string) => outlineIn(files, path).flatMap(({ name, parents }) => (parents[0] ? [] : name))
  return declarationsOf([...reached], namesIn)
})
