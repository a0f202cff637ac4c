import { firstOf } from '../base/collections.js'
import { fileNameOf, folderOf, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { jsonIn, nearestEndingIn, perFile, stringsOf, tableOf, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns, readUseTree } from './language.js'
import { anyOf, COMMENT, NAME, QUOTED, regex } from './syntax/patterns.js'

export const php = defineLanguage(patterns, {
  id: 'php',
  extensions: ['php'],
  testFiles: /(?:Test|Cest|Spec)\.php$/,
  constructorName: '__construct',
  isTest: ({ isTestFile, name, parents, preamble }) =>
    /@test\b|#\[(?:\\?\w+\\)*Test[\],]/.test(preamble) ||
    (name.startsWith('test') && (isTestFile || /Test(?:Case)?$/.test(parents.at(-1) ?? ''))),
  locate(files, fromPath, { specifier, names }) {
    if (specifier.endsWith('.php'))
      return targetAt(files.first([joinPath(folderOf(fromPath), specifier), joinPath(specifier)]))
    if (names.length === 0) return targetAt(classFile(files, fromPath, specifier), [specifier])
    return names.flatMap((name) => targetAt(classFile(files, fromPath, `${specifier}\\${name}`), [name]))
  },
})

function patterns(): Patterns {
  const modifiers = /(?:(?:public|protected|private|static|final|abstract|readonly)\s+)*/
  const heredoc = /<<<[ \t]?(['"]?)(\w{1,60})\1\n(?:[\s\S]*?\n)??(?:[ \t]*\2\b|[^\n]*$)/
  return {
    syntax: {
      openers: '/"\'#<?',
      comment: anyOf(COMMENT.slash, /#(?!\[)[^\n]*/),
      // What lies between `?>` and the next `<?` is text.
      literal: anyOf(heredoc, QUOTED.multiline, /'[^'\\]*(?:\\[\s\S][^'\\]*)*'?/, /\?>[\s\S]*?(?:<\?(?:php)?|$)/),
      attribute: /#\[/y,
      filler: /<\?(?:php)?|\?>[\s\S]*?(?:<\?(?:php)?|$)/y,
      continuation: /[.,]|->/y,
    },
    rules: [
      { kind: 'function', pattern: regex`${modifiers}function[\s&]+${NAME}` },
      { kind: 'container', pattern: regex`${modifiers}(?:class|interface|trait|enum)\s+${NAME}` },
      { kind: 'value', pattern: regex`${modifiers}const\s+(?:[\w?|]+\s+)?${NAME}\s*=` },
      { kind: 'test', pattern: /^(?:it|test)\(\s*(?<name>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/ },
      { kind: 'suite', pattern: /^describe\(/ },
      { within: ['top'], opens: 'top', pattern: /^(?:namespace|if)\b/ },
      { within: ['top'], opens: 'member', pattern: /^return\s+new\s+class\b/ },
    ],
    imports: [
      {
        pattern: /^[ \t]*use\s+(?:(?:function|const)\s+)?([\w\\][\w\s\\{},]*)/,
        read: ([, tree = '']) => readUseTree(tree, '\\'),
      },
      {
        pattern: /\b(?:require|include)(?:_once)?[ \t(]{0,4}(__DIR__\s*\.\s*)?['"]([^'"\n$]{1,500}\.php)['"]/,
        read: ([, besideThisFile, file = '']) => [{ specifier: besideThisFile ? `.${file}` : file }],
      },
    ],
  }
}

/** Composer's PSR-4 map from a namespace, written as a path, to its folders. The most specific comes first. */
const rootsOf = perFile((files, manifest) =>
  ['autoload', 'autoload-dev']
    .flatMap((section) => Object.entries(tableOf(tableOf(jsonIn(files, manifest)[section])['psr-4'])))
    .flatMap(([name, folders]) => stringsOf(folders).map((folder) => ({ prefix: name.replaceAll('\\', '/'), folder })))
    .sort((a, b) => b.prefix.length - a.prefix.length),
)

function classFile(files: FileSource, fromPath: string, qualifiedName: string): string | undefined {
  const file = `${qualifiedName.replaceAll('\\', '/')}.php`
  // A bare name is a trait from the same namespace, or a built-in class.
  if (!file.includes('/')) return files.firstIn(folderOf(fromPath), file)
  const mappedBy = (manifest: string): string[] =>
    rootsOf(files, manifest).flatMap(({ prefix, folder }) =>
      file.startsWith(prefix) ? joinPath(folderOf(manifest), folder, file.slice(prefix.length)) : [],
    )
  // The importer's own manifests come first, then those of any file that has the class's name.
  const mappedFor = (path: string): string | undefined =>
    files.first(files.above(path, 'composer.json').flatMap(mappedBy))
  return firstOf([fromPath, ...files.named(fileNameOf(file))], mappedFor) ?? nearestEndingIn(files, fromPath, file)
}
