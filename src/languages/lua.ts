import { nearestEndingIn, searchPath, targetAt } from './imports/files.js'
import { defineLanguage, moduleClause, type Patterns } from './language.js'
import { anyOf, NAME, QUOTED, regex } from './syntax/patterns.js'

export const lua = defineLanguage(patterns, {
  id: 'lua',
  extensions: ['lua', 'luau'],
  testFiles: /(?:_spec|_test|\.spec|\.test|(?:^|\/)test_[^/]*)\.luau?$/,
  folderStems: ['init.lua'],
  isTest: ({ isTestFile, name }) => /^test/i.test(name) && isTestFile,
  locate(files, fromPath, { specifier, names }) {
    const module = specifier.includes('/') ? specifier : specifier.replaceAll('.', '/')
    const endings = [`${module}.lua`, `${module}/init.lua`, `${module}.luau`]
    const usual = searchPath(fromPath, ['lua', 'src', 'lib', ''], ...endings).filter((path) => path !== fromPath)
    // A single word that is found nowhere usual is a library's name.
    const elsewhere = module.includes('/') ? endings : endings.map((end) => `lua/${end}`)
    return targetAt(files.first(usual) ?? nearestEndingIn(files, fromPath, ...elsewhere), names)
  },
})

function patterns(): Patterns {
  const long = /\[(={0,16})\[[\s\S]*?(?:\]\1\]|$)/
  const field = regex`(?:local\s+)?(?:(?:\w+\.)*(?<owner>\w+)[.:])?${NAME}`
  const title = regex`\s*\(\s*(?<name>${QUOTED.double}|${QUOTED.single})`
  const anywhere = ['top', 'suite', 'property'] as const
  const keyedFunction = regex`[\w.]*(?:\[[^\]]*\])*\[(?<name>${QUOTED.double}|${QUOTED.single})\]\s*=\s*function\b`
  return {
    syntax: {
      blocks: 'indentation',
      openers: '-"\'[',
      comment: regex`--(?:${long}|[^\n]*)`,
      literal: anyOf(long, QUOTED.double, QUOTED.single),
      aside: /--(?!\[=*\[)/y,
      continuation: /[)}]|(?:end|else|elseif|until)\b/y,
      outsideBrackets: /(?:local )?function \w|(?:it|describe)\(/y,
    },
    rules: [
      { kind: 'function', within: anywhere, pattern: regex`(?:(?:local|export)\s+)?function\s+${field}` },
      { kind: 'function', within: anywhere, pattern: regex`${field}\s*=\s*function\b` },
      { kind: 'function', within: anywhere, pattern: keyedFunction },
      { kind: 'test', pattern: regex`(?:it|test|spec|pending)${title}` },
      { kind: 'suite', pattern: regex`(?:describe|context|insulate|expose)${title}` },
      { within: ['top'], pattern: /^local\s[^=]*=\s*require\b/ },
      { kind: 'value', within: ['top'], opens: 'property', pattern: regex`${field}\s*=\s*(?:[\w.]+\()?\{` },
      { kind: 'value', within: ['top'], pattern: regex`(?=local\s|\w+(?:\.\w+)?\s*=)${field}\s*(?:<\w+>\s*)?=(?!=)` },
      { within: ['top', 'property'], opens: 'property', pattern: /^(?:return\s*(?:[\w.]+\()?|\w+\s*=\s*)?\{/ },
      { within: ['top', 'suite'], opens: 'same', pattern: /^(?:if|do|for)\b/ },
    ],
    imports: {
      pattern:
        /(?:\blocal[ \t]+(\w+)[ \t]*=[ \t]*)?\b(?:require[ \t]*\(?|pcall\(require,)[ \t]*['"]([\w./-]{1,500})['"](?![ \t]*\.\.)\)?(?:\.(\w+))?/,
      read: ([, alias, specifier = '', name]) => [moduleClause(specifier, name, alias)],
    },
  }
}
