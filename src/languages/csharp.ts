import { groupBy, lazy } from '../base/collections.js'
import type { FileSource } from '../workspace/file-source.js'
import { csharpGrammar } from './grammars/csharp.js'
import { filesIn, foldersOf, perFile, textIn } from './imports/files.js'
import { classesUsed, type Locator, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED, GENERICS, NAME, pattern, SLASH_COMMENT, starting } from './syntax/patterns.js'

const MODIFIERS =
  /(?:(?:public|protected|private|internal|file|static|sealed|abstract|partial|readonly|unsafe|new|ref|virtual|override|async|extern|required)\s+)*/
// Parentheses ahead of the name belong to a tuple type.
const RETURN_TYPE = pattern('')`${MODIFIERS}(?:\([^()]*\))?(?:[^=({<]|${GENERICS})*?`
const VERBATIM_STRING = /"(?<=@\$?")[^"]*(?:""[^"]*)*"?/
const RAW_STRING = /("{3,16})[\s\S]*?(?:\1|$)/

export const csharp: Language = {
  id: 'csharp',
  family: 'csharp',
  extensions: ['cs'],
  testFiles: /(?:Tests?|Specs?|Facts|Fixture)\.cs$/,
  folderIsPackage: true,
  syntax: {
    blocks: 'braces',
    openers: '/"\'#',
    comment: SLASH_COMMENT,
    literal: anyOf(VERBATIM_STRING, RAW_STRING, DOUBLE_QUOTED, CHARACTER),
    directive: /#[^\n]*/y,
    attribute: /\[/y,
    continuation: /[.,=]/y,
  },
  rules: [
    { opens: 'top', pattern: /^namespace\b/ },
    {
      kind: 'container',
      opens: 'member',
      pattern: starting`${MODIFIERS}(?:record\s+(?:class|struct)|class|struct|interface|record)\s+${NAME}`,
    },
    { kind: 'type', pattern: starting`${MODIFIERS}enum\s+${NAME}` },
    { kind: 'type', pattern: starting`${MODIFIERS}delegate\s[^(]*?${NAME}(?:${GENERICS})?\s*\(` },
    { kind: 'value', within: ['member'], pattern: starting`${MODIFIERS}const\s[^=]*?${NAME}\s*=` },
    { kind: 'function', within: ['member'], pattern: starting`[^=({]*?\b(?<name>operator\b[^(]*)\(` },
    // Methods, and properties, which are methods to all but the caller.
    {
      kind: 'function',
      within: ['member'],
      pattern: starting`(?!#)${RETURN_TYPE}${NAME}(?:${GENERICS})?\s*(?:[({]|=>)`,
    },
  ],
  isTest: ({ preamble }) =>
    /[[,]\s*(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\s*[\](,]/.test(
      preamble,
    ),
  locator: csharpLocator,
  grammar: csharpGrammar,
  sharedImportFiles: ['GlobalUsings.cs', 'Usings.cs'],
  imports: [{ pattern: /^[ \t]*(?:global\s+)?using\s+(?:static\s+)?(?:\w+\s*=\s*)?(?:global::)?([\w.]+)\s*[;<]/gm }],
}

/** Any file may declare any namespace, but those of a folder nearly always share one. So one file a folder is read. */
function csharpLocator(files: FileSource): Locator {
  const foldersByNamespace = lazy(() =>
    groupBy(foldersOf(files), (folder) => {
      // The first may be a file such as AssemblyInfo.cs, which has no namespace.
      for (const path of filesIn(files, folder, '.cs').slice(0, 3)) {
        const namespace = namespaceIn(files, path)
        if (namespace) return namespace
      }
      return undefined
    }),
  )
  const filesOf = (namespace: string): string[] =>
    (foldersByNamespace().get(namespace) ?? []).flatMap((folder) => filesIn(files, folder, '.cs'))

  return (fromPath, { specifier }) => {
    if (/^System(?:\.|$)/.test(specifier)) return []
    const inNamespace = filesOf(specifier)
    if (inNamespace.length > 0) return classesUsed(files, inNamespace, fromPath)
    // `using static` and aliases name a class.
    const dot = specifier.lastIndexOf('.')
    const name = specifier.slice(dot + 1)
    return targetAt(
      files.named(`${name}.cs`).find((path) => namespaceIn(files, path) === specifier.slice(0, dot)),
      [name],
    )
  }
}

export const namespaceIn = perFile((files, path) => /^[ \t]*namespace\s+([\w.]+)/m.exec(textIn(files, path))?.[1])
