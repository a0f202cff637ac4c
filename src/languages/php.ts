import { memoize } from '../base/collections.js'
import { folderOf, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { filesAbove, firstFile, jsonIn, stringsOf, tableOf } from './imports/files.js'
import { type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { anyOf, DOUBLE_QUOTED_LINES, NAME, SLASH_COMMENT, starting } from './syntax/patterns.js'
import { readUseTree } from './syntax/use-tree.js'

const MODIFIERS = /(?:(?:public|protected|private|static|final|abstract|readonly)\s+)*/
const HEREDOC = /<<<[ \t]?(['"]?)(\w{1,60})\1\n(?:[\s\S]*?\n)??(?:[ \t]*\2\b|[^\n]*$)/
const TEST_FILES = /(?:Test|Cest|Spec)\.php$/

export const php: Language = {
  id: 'php',
  family: 'php',
  extensions: ['php'],
  testFiles: TEST_FILES,
  folderIsPackage: false,
  constructorName: '__construct',
  syntax: {
    blocks: 'braces',
    openers: '/"\'#<?',
    comment: anyOf(SLASH_COMMENT, /#(?!\[)[^\n]*/),
    // What lies between `?>` and the next `<?` is text.
    literal: anyOf(HEREDOC, DOUBLE_QUOTED_LINES, /'[^'\\]*(?:\\[\s\S][^'\\]*)*'?/, /\?>[\s\S]*?(?:<\?(?:php)?|$)/),
    attribute: /#\[/y,
    filler: /<\?(?:php)?|\?>[\s\S]*?(?:<\?(?:php)?|$)/y,
    continuation: /[.,]|->/y,
  },
  rules: [
    { kind: 'function', pattern: starting`${MODIFIERS}function[\s&]+${NAME}` },
    { kind: 'container', opens: 'member', pattern: starting`${MODIFIERS}(?:class|interface|trait|enum)\s+${NAME}` },
    { kind: 'value', pattern: starting`${MODIFIERS}const\s+(?:[\w?|]+\s+)?${NAME}\s*=` },
    {
      kind: 'test',
      within: ['top', 'suite'],
      pattern: /^(?:it|test)\(\s*(?<name>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/,
    },
    { kind: 'suite', within: ['top', 'suite'], opens: 'suite', pattern: /^describe\(/ },
    { within: ['top'], opens: 'top', pattern: /^(?:namespace|if)\b/ },
    { within: ['top'], opens: 'member', pattern: /^return\s+new\s+class\b/ },
  ],
  isTest: ({ path, name, parents, preamble }) =>
    /@test\b|#\[(?:\\?\w+\\)*Test[\],]/.test(preamble) ||
    (name.startsWith('test') && (TEST_FILES.test(path) || /Test(?:Case)?$/.test(parents.at(-1) ?? ''))),
  locator: phpLocator,
  imports: [
    {
      pattern: /^[ \t]*use\s+(?:(?:function|const)\s+)?([\w\\][\w\s\\{},]*)/gm,
      read: ([, tree = '']) => readUseTree(tree, '\\'),
    },
    {
      pattern: /\b(?:require|include)(?:_once)?[ \t(]{0,4}(__DIR__\s*\.\s*)?['"]([^'"\n$]{1,500}\.php)['"]/g,
      read: ([, besideThisFile, file = '']) => [{ specifier: besideThisFile ? `.${file}` : file }],
    },
  ],
}

function phpLocator(files: FileSource): Locator {
  /** Composer's PSR-4 map from a namespace to its folders, the most specific namespace first. */
  const rootsOf = memoize((manifest: string) =>
    ['autoload', 'autoload-dev']
      .flatMap((section) => Object.entries(tableOf(tableOf(jsonIn(files, manifest)[section])['psr-4'])))
      .flatMap(([prefix, folders]) =>
        stringsOf(folders).map((folder) => ({
          prefix: prefix.replaceAll('\\', '/'),
          folder: joinPath(folderOf(manifest), folder),
        })),
      )
      .sort((a, b) => b.prefix.length - a.prefix.length),
  )

  function classFile(fromPath: string, qualifiedName: string): string | undefined {
    const file = `${qualifiedName.replaceAll('\\', '/')}.php`
    const mappedBy = (manifests: readonly string[]): string | undefined =>
      firstFile(
        files,
        manifests
          .flatMap(rootsOf)
          .flatMap(({ prefix, folder }) =>
            file.startsWith(prefix) ? [joinPath(folder, file.slice(prefix.length))] : [],
          ),
      )
    // A bare name is a trait from the same namespace, or a built-in class.
    if (!file.includes('/')) return firstFile(files, [joinPath(folderOf(fromPath), file)])
    const namesakes = files.named(file.slice(file.lastIndexOf('/') + 1))
    return (
      mappedBy(filesAbove(files, fromPath, 'composer.json')) ??
      mappedBy(namesakes.flatMap((path) => filesAbove(files, path, 'composer.json'))) ??
      nearestEndingIn(files, file, fromPath)
    )
  }

  return (fromPath, { specifier, names }) => {
    if (specifier.endsWith('.php'))
      return targetAt(firstFile(files, [joinPath(folderOf(fromPath), specifier), joinPath(specifier)]), [])
    if (names.length === 0) return targetAt(classFile(fromPath, specifier), [specifier])
    return names.flatMap((name) => targetAt(classFile(fromPath, `${specifier}\\${name}`), [name]))
  }
}
