import { nearestEndingIn, searchPath, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyOf, bracketedCode, interpolated, QUOTED, regex } from './syntax/patterns.js'

export const shell = defineLanguage(patterns, {
  id: 'shell',
  extensions: ['sh', 'bash', 'zsh', 'ksh', 'bats'],
  testFiles: /\.bats$|(?:[._-](?:test|spec)|(?:^|\/)test_[^/]*)\.(?:ba|z|k)?sh$/,
  isTest: ({ path, isTestFile, name }) => /^test[_A-Z]/.test(name) && isTestFile && !path.endsWith('.bats'),
  locate(files, fromPath, { specifier }) {
    if (/^[/~]/.test(specifier)) return []
    // Bats adds the extension to what it loads.
    const above = files.first(searchPath(fromPath, [''], `${specifier}.bash`, specifier))
    return targetAt(above ?? nearestEndingIn(files, fromPath, specifier.replace(/^(?:\.\.?\/)+/, '')))
  },
})

/** Where projects keep programs whose names have no extension. */
export const SCRIPT_PATH =
  /(?:^|\/)(?:s?bin|libexec|scripts?|tools|hack|ci|hooks|\.githooks|\.husky)\/(?:[\w-]+\/)?[a-z][\w-]*$/

/** Such a program is shell if its first line says so. */
export const script = defineLanguage(patterns, {
  ...shell,
  partsOf: (text) => (/^#!.*\b(?:ba|da|z|k)?sh\b/.test(text) ? [{ code: text, firstLine: 1 }] : []),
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
      literal: anyOf(heredoc, /\\[^\n]|(?<=\$)'(?:[^'\\]+|\\[\s\S])*'?|'[^']*'?/, interpolated('"', ['$(', '${'], '')),
      continuation: /[})]|(?<!\n\n[ \t]*)(?:\{|\(\n)|(?:fi|done|esac|else|elif|then|do)\b/y,
      outsideBrackets: /function |[\w:.-]+ ?\(\)|@test /y,
    },
    rules: [
      { kind: 'test', pattern: regex`@test\s+(?<name>${QUOTED.double}|'[^'\n]*'|[^{\n]+)` },
      { kind: 'test', pattern: regex`(?:function\s+)?${name}[ \t()]*\{[ \t]*#[ \t]*@test\b` },
      { kind: 'function', pattern: regex`function\s+${name}` },
      { kind: 'function', pattern: regex`${name}[ \t]*\([ \t]*\)` },
      { kind: 'value', pattern: /^(?:(?:export|readonly|declare|typeset)(?: -\w+)* )?(?<name>[A-Z_][A-Z\d_]+)=/ },
      { opens: 'same', pattern: /^if\b/ },
    ],
    imports: {
      pattern: regex`(?<=(?:^|[\n;&|{]|\bthen)[ \t]{0,80})(?:source|\.|load)[ \t]+((?:${expansion}|[^\s;&|)]){1,300})`,
      read: ([, word = '']) => {
        // What a variable or a command stands for is unknown, so only the path after the last one is kept.
        const known = word.replace(/["']/g, '').replace(/^[\s\S]*(?:[)}`]|\$\w+)/, '')
        const specifier = word.includes('$') ? known.replace(/^\//, '') : known
        return /\w/.test(specifier) ? [{ specifier }] : []
      },
    },
  }
}
