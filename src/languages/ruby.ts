import { joinPath } from '../base/paths.js'
import { nearestEndingIn, searchPath, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyOf, COMMENT, NAME, QUOTED, regex } from './syntax/patterns.js'

export const ruby = defineLanguage(patterns, {
  id: 'ruby',
  extensions: ['rb', 'rake', 'gemspec'],
  testFiles: /(?:_spec|_test|(?:^|\/)test_[^/]*)\.rb$/,
  constructorName: 'initialize',
  isTest: ({ isTestFile, name, parents }) => name.startsWith('test_') && (isTestFile || /Test/.test(parents.join())),
  locate(files, fromPath, { specifier }) {
    const file = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`
    if (specifier.startsWith('.')) return targetAt(files.first([joinPath(fromPath, '..', file), joinPath(file)]))
    const usual = [...searchPath(fromPath, ['lib', 'spec', 'test'], file), file]
    return targetAt(files.first(usual) ?? nearestEndingIn(files, fromPath, `lib/${file}`))
  },
})

function patterns(): Patterns {
  const heredoc = /<<[~-]?(['"`]?)([A-Z_][A-Z\d_]{0,60})\b\1[\s\S]*?(?:\n[ \t]*\2(?=\n|$)|$)/
  const title = regex`[ (]\s*(?<name>${QUOTED.double}|${QUOTED.single}|[\w:]+)`
  const anywhere = ['top', 'member', 'suite'] as const
  const method = /^(?:\w+[ \t]+)?def\s+(?:\w+\.)?(?<name>[\w\u00aa-\uffff]+[?!=]?|[^\s\w(;]+)/
  const suite = regex`(?:RSpec\.)?(?:[xf]?describe|[xf]?context|feature|shared_examples(?:_for)?|shared_context)${title}`
  const wrapper = /^(?:class\s*<<|(?:if|unless|private|protected|included|class_methods)\b)|\.each\w*\s+do\b/
  return {
    syntax: {
      blocks: 'indentation',
      openers: '#"\'<=',
      comment: anyOf(COMMENT.hash, /(?<![^\n])=begin\b[\s\S]*?(?:\n=end\b|$)/),
      literal: anyOf(heredoc, QUOTED.double, QUOTED.single),
      continuation: /[)\]}.]|(?:end|else|elsif|when|in|rescue|ensure)\b/y,
      outsideBrackets: /(?:def|class|module|end|private|[xf]?(?:it|describe|context)|specify|scenario|test)[\s(]/y,
    },
    rules: [
      { kind: 'function', within: anywhere, pattern: method },
      { kind: 'container', within: anywhere, pattern: regex`(?:class|module)\s+(?:\w*::)*${NAME}` },
      { kind: 'test', pattern: regex`(?:[xf]?it|specify|example|scenario|test)(?=[ (]\s*['"])${title}` },
      { kind: 'suite', pattern: suite },
      { kind: 'value', opens: 'member', pattern: regex`(?=[A-Z])${NAME}\s*=(?![=~])` },
      // `class << self`, conditions, loops that make tests, and what is indented under `private`.
      { within: anywhere, opens: 'same', pattern: wrapper },
    ],
    imports: {
      pattern: /\b(?:require(_relative)?|autoload[ (]:\w+,)[ \t]*(?:\(\s*)?['"]([^'"\n#]{1,500})['"]/,
      read: ([, relative, file = '']) => [{ specifier: relative && !file.startsWith('.') ? `./${file}` : file }],
    },
  }
}
