import { folderOf, foldersAbove, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { firstFile } from './imports/files.js'
import { type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { anyOf, DOUBLE_QUOTED, HASH_COMMENT, NAME, pattern, SINGLE_QUOTED, starting } from './syntax/patterns.js'

const TEST_FILES = /(?:_spec|_test|(?:^|\/)test_[^/]*)\.rb$/
const HEREDOC = /<<[~-]?(['"`]?)([A-Z_][A-Z\d_]{0,60})\b\1[\s\S]*?(?:\n[ \t]*\2(?=\n|$)|$)/
const TITLE = pattern('')`[ (]\s*(?<name>${DOUBLE_QUOTED}|${SINGLE_QUOTED}|[\w:]+)`
const ANYWHERE = ['top', 'member', 'suite'] as const

export const ruby: Language = {
  id: 'ruby',
  family: 'ruby',
  extensions: ['rb', 'rake', 'gemspec'],
  testFiles: TEST_FILES,
  folderIsPackage: false,
  constructorName: 'initialize',
  syntax: {
    blocks: 'indentation',
    openers: '#"\'<=',
    comment: anyOf(HASH_COMMENT, /(?<![^\n])=begin\b[\s\S]*?(?:\n=end\b|$)/),
    literal: anyOf(HEREDOC, DOUBLE_QUOTED, SINGLE_QUOTED),
    continuation: /[)\]}.]|(?:end|else|elsif|when|in|rescue|ensure)\b/y,
    outsideBrackets: /(?:def|class|module|end|private|[xf]?(?:it|describe|context)|specify|scenario|test)[\s(]/y,
  },
  rules: [
    {
      kind: 'function',
      within: ANYWHERE,
      pattern: /^(?:\w+[ \t]+)?def\s+(?:\w+\.)?(?<name>[\w\u00aa-\uffff]+[?!=]?|[^\s\w(;]+)/,
    },
    { kind: 'container', within: ANYWHERE, opens: 'member', pattern: starting`(?:class|module)\s+(?:\w*::)*${NAME}` },
    {
      kind: 'test',
      within: ANYWHERE,
      pattern: starting`(?:[xf]?it|specify|example|scenario|test)(?=[ (]\s*['"])${TITLE}`,
    },
    {
      kind: 'suite',
      within: ANYWHERE,
      opens: 'suite',
      pattern: starting`(?:RSpec\.)?(?:[xf]?describe|[xf]?context|feature|shared_examples(?:_for)?|shared_context)${TITLE}`,
    },
    { kind: 'value', opens: 'member', pattern: starting`(?=[A-Z])${NAME}\s*=(?![=~])` },
    // `class << self`, conditions, loops that make tests, and what is indented under `private`.
    {
      within: ANYWHERE,
      opens: 'same',
      pattern: /^(?:class\s*<<|(?:if|unless|private|protected|included|class_methods)\b)|\.each\w*\s+do\b/,
    },
  ],
  isTest: ({ path, name, parents }) =>
    name.startsWith('test_') && (TEST_FILES.test(path) || /Test/.test(parents.join())),
  locator: rubyLocator,
  imports: [
    {
      pattern: /\b(?:require(_relative)?|autoload[ (]:\w+,)[ \t]*(?:\(\s*)?['"]([^'"\n#]{1,500})['"]/g,
      read: ([, relative, file = '']) => [{ specifier: relative && !file.startsWith('.') ? `./${file}` : file }],
    },
  ],
}

const LOAD_PATH = ['lib', 'spec', 'test']

function rubyLocator(files: FileSource): Locator {
  return (fromPath, { specifier }) => {
    const file = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`
    if (specifier.startsWith('.'))
      return targetAt(firstFile(files, [joinPath(folderOf(fromPath), file), joinPath(file)]), [])
    const usual = foldersAbove(fromPath).flatMap((folder) => LOAD_PATH.map((root) => joinPath(folder, root, file)))
    return targetAt(firstFile(files, [...usual, file]) ?? nearestEndingIn(files, `lib/${file}`, fromPath), [])
  }
}
