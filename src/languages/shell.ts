import { foldersAbove, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { firstFile } from './imports/files.js'
import { type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, bracketedCode, DOUBLE_QUOTED, interpolated, pattern, starting } from './syntax/patterns.js'

const TEST_FILES = /\.bats$|(?:[._-](?:test|spec)|(?:^|\/)test_[^/]*)\.(?:ba|z|k)?sh$/

export const shell: Language = onDemand(patterns, {
  id: 'shell',
  family: 'shell',
  extensions: ['sh', 'bash', 'zsh', 'ksh', 'bats'],
  testFiles: TEST_FILES,
  folderIsPackage: false,
  isTest: ({ path, name }) => /^test[_A-Z]/.test(name) && TEST_FILES.test(path) && !path.endsWith('.bats'),
  locator: shellLocator,
})

function patterns(): Patterns {
  // A word in lower case after `<<` and a space is more likely a number of bits.
  const heredoc =
    /(?<!<)<<-?(?:[ \t]*['"\\]|[ \t]+(?=[A-Z_])|)([A-Za-z_][\w-]{0,60})(?![\w-]|[ \t]*\)\))[\s\S]*?(?:\n[ \t]*\1(?=[\n)]|$)|$)/
  const expansion = `\\$(?:${bracketedCode('(', ')')}|${bracketedCode('{', '}')})`
  const name = /(?<name>[\w\u00aa-\uffff][\w\u00aa-\uffff:.@+/-]*)/
  return {
    syntax: {
      blocks: 'indentation',
      openers: '#"\'<\\\\',
      comment: /(?<![^\s;])#[^\n]*/y,
      literal: anyOf(heredoc, /\\[^\n]|(?<=\$)'(?:[^'\\]+|\\[\s\S])*'?|'[^']*'?/, interpolated('"', expansion, '')),
      continuation: /[})]|(?<!\n\n[ \t]*)(?:\{|\(\n)|(?:fi|done|esac|else|elif|then|do)\b/y,
      outsideBrackets: /function |[\w:.-]+ ?\(\)|@test /y,
    },
    rules: [
      { kind: 'test', pattern: starting`@test\s+(?<name>${DOUBLE_QUOTED}|'[^'\n]*'|[^{\n]+)` },
      { kind: 'test', pattern: starting`(?:function\s+)?${name}[ \t()]*\{[ \t]*#[ \t]*@test\b` },
      { kind: 'function', pattern: starting`function\s+${name}` },
      { kind: 'function', pattern: starting`${name}[ \t]*\([ \t]*\)` },
      { kind: 'value', pattern: /^(?:(?:export|readonly|declare|typeset)(?: -\w+)* )?(?<name>[A-Z_][A-Z\d_]+)=/ },
      { opens: 'same', pattern: /^if\b/ },
    ],
    imports: [
      {
        pattern: pattern(
          'g',
        )`(?<=(?:^|[\n;&|{]|\bthen)[ \t]{0,80})(?:source|\.|load)[ \t]+((?:${expansion}|[^\s;&|)]){1,300})`,
        read: ([, word = '']) => {
          // What a variable or a command stands for is unknown, so only the path after the last one is kept.
          const specifier = word
            .replace(/["']/g, '')
            .replace(/^[\s\S]*(?:[)}`]|\$\w+)/, '')
            .replace(/^\//, word.includes('$') ? '' : '/')
          return /\w/.test(specifier) ? [{ specifier }] : []
        },
      },
    ],
  }
}

function shellLocator(files: FileSource): Locator {
  return (fromPath, { specifier }) => {
    // Bats adds the extension to what it loads.
    const endings = [`${specifier}.bash`, specifier]
    const above = foldersAbove(fromPath).flatMap((folder) => endings.map((ending) => joinPath(folder, ending)))
    if (/^[/~]/.test(specifier)) return []
    return targetAt(
      firstFile(files, above) ?? nearestEndingIn(files, specifier.replace(/^(?:\.\.?\/)+/, ''), fromPath),
      [],
    )
  }
}
