import { foldersAbove, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { firstFile } from './imports/files.js'
import { type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, DOUBLE_QUOTED, NAME, pattern, SINGLE_QUOTED, starting } from './syntax/patterns.js'

const TEST_FILES = /(?:_spec|_test|\.spec|\.test|(?:^|\/)test_[^/]*)\.luau?$/

export const lua: Language = onDemand(patterns, {
  id: 'lua',
  family: 'lua',
  extensions: ['lua', 'luau'],
  testFiles: TEST_FILES,
  folderStems: ['init.lua'],
  folderIsPackage: false,
  isTest: ({ path, name }) => /^test/i.test(name) && TEST_FILES.test(path),
  locator: luaLocator,
})

function patterns(): Patterns {
  const long = /\[(={0,16})\[[\s\S]*?(?:\]\1\]|$)/
  const field = pattern('')`(?:local\s+)?(?:(?:\w+\.)*(?<owner>\w+)[.:])?${NAME}`
  const title = pattern('')`\s*\(\s*(?<name>${DOUBLE_QUOTED}|${SINGLE_QUOTED})`
  const anywhere = ['top', 'suite', 'property'] as const
  return {
    syntax: {
      blocks: 'indentation',
      openers: '-"\'[',
      comment: pattern('y')`--(?:${long}|[^\n]*)`,
      literal: anyOf(long, DOUBLE_QUOTED, SINGLE_QUOTED),
      aside: /--(?!\[=*\[)/y,
      continuation: /[)}]|(?:end|else|elseif|until)\b/y,
      outsideBrackets: /(?:local )?function \w|(?:it|describe)\(/y,
    },
    rules: [
      { kind: 'function', within: anywhere, pattern: starting`(?:(?:local|export)\s+)?function\s+${field}` },
      { kind: 'function', within: anywhere, pattern: starting`${field}\s*=\s*function\b` },
      {
        kind: 'function',
        within: anywhere,
        pattern: starting`[\w.]*(?:\[[^\]]*\])*\[(?<name>${DOUBLE_QUOTED}|${SINGLE_QUOTED})\]\s*=\s*function\b`,
      },
      { kind: 'test', within: ['top', 'suite'], pattern: starting`(?:it|test|spec|pending)${title}` },
      {
        kind: 'suite',
        within: ['top', 'suite'],
        opens: 'suite',
        pattern: starting`(?:describe|context|insulate|expose)${title}`,
      },
      { within: ['top'], pattern: /^local\s[^=]*=\s*require\b/ },
      { kind: 'value', within: ['top'], opens: 'property', pattern: starting`${field}\s*=\s*(?:[\w.]+\()?\{` },
      {
        kind: 'value',
        within: ['top'],
        pattern: starting`(?=local\s|\w+(?:\.\w+)?\s*=)${field}\s*(?:<\w+>\s*)?=(?!=)`,
      },
      { within: ['top', 'property'], opens: 'property', pattern: /^(?:return\s*(?:[\w.]+\()?|\w+\s*=\s*)?\{/ },
      { within: ['top', 'suite'], opens: 'same', pattern: /^(?:if|do|for)\b/ },
    ],
    imports: [
      {
        pattern:
          /(?:\blocal[ \t]+(\w+)[ \t]*=[ \t]*)?\b(?:require[ \t]*\(?|pcall\(require,)[ \t]*['"]([\w./-]{1,500})['"](?![ \t]*\.\.)\)?(?:\.(\w+))?/g,
        read: ([, alias, specifier = '', name]) => [
          { specifier, names: name ? [name] : [], aliases: new Map(alias ? [[alias, name ?? '*']] : []) },
        ],
      },
    ],
  }
}

const SEARCH_PATH = ['lua', 'src', 'lib', '']

function luaLocator(files: FileSource): Locator {
  return (fromPath, { specifier, names }) => {
    const module = specifier.includes('/') ? specifier : specifier.replaceAll('.', '/')
    const endings = [`${module}.lua`, `${module}/init.lua`, `${module}.luau`]
    const roots = foldersAbove(fromPath).flatMap((folder) => SEARCH_PATH.map((root) => joinPath(folder, root)))
    const usual = roots
      .flatMap((root) => endings.map((ending) => joinPath(root, ending)))
      .filter((path) => path !== fromPath)
    // A single word that is found nowhere usual is a library's name.
    const elsewhere = () =>
      endings
        .map((ending) => nearestEndingIn(files, module.includes('/') ? ending : `lua/${ending}`, fromPath))
        .find(Boolean)
    return targetAt(firstFile(files, usual) ?? elsewhere(), names)
  }
}
