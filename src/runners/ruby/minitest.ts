import { joinPath } from '../../base/paths.js'
import { literalsOfRegex, regexLiteral, regexMatcher } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope } from '../command-line/scope.js'
import { splitCommands } from '../command-line/shell.js'
import { joinable, pathArgument } from '../project-files.js'
import type { Call, Invocation, Runner } from '../runner.js'
import { addLocation, RUBY_SOURCES, rubyCommand, rubyFolderOf } from './project.js'

const VALUED = '-n --name -e --exclude -s --seed -I -r'
const TEST_FILE = /(?:^|\/)(?:test|spec)_(?!helper)[^/]*\.rb$|_(?:test|spec)\.rb$/

/** minitest and test-unit, started by ruby, rake or Rails. */
export const minitest: Runner = {
  id: 'minitest',
  programs: ['ruby', 'rake', 'rails'],
  sources: RUBY_SOURCES,
  skipped: { test: /^[ \t]*skip\b(?!.* (?:if|unless) )/m, inBody: true },
  log: {
    tests: [/^[^#]+#(?:test_\d{4}_|(?=test_))(?<name>.+?)(?: \[(?<file>[^[\]:]+):\d+\])?:$/],
    traceStart: /^Failure:/,
    announcement: /#test_.*:$/,
  },

  read(call) {
    const args = testArguments(call)
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const scope = new Scope(call, TEST_FILE)
    for (const operand of options.operands) addLocation(scope, call.files, operand)
    const filter = options.last('-n', '--name')
    if (filter === undefined) return scope.selection()
    const { pattern, ignoreCase } = regexLiteral(filter)
    const isRegex = pattern !== filter
    const matches = regexMatcher(
      isRegex ? pattern : `^${escapeRegExp(filter.replace(/test_\d{4}_/, 'test_'))}$`,
      ignoreCase,
    )
    return scope.selection(isRegex ? literalsOfRegex(pattern) : [filter], (_, { parents, name }) => {
      const methods = name.startsWith('test_') ? [name] : [`test_${name}`, `test_${name.replace(/\s+/g, '_')}`]
      return methods.some((method) => matches(method) || matches(`${parents.join('::')}#${method}`))
    })
  },

  suggest(target, { files }) {
    if (!TEST_FILE.test(target.path)) return undefined
    const folder = rubyFolderOf(files, target.path)
    const start = isRails(files, folder)
      ? ['bin/rails', 'test']
      : ['ruby', '-Ilib', target.path.endsWith('_spec.rb') ? '-Ispec' : '-Itest']
    const command = (...words: string[]): Invocation => rubyCommand(files, folder, [...start, ...words])
    const file = pathArgument(folder, target.path)
    // Rails turns a title's spaces into underscores, and a spec keeps them.
    const names = target.tests.map(({ name }) =>
      name
        .split(/#\{[^{}]*\}/)
        .map(escapeRegExp)
        .join('.*')
        .replace(/\s+/g, '[\\s_]+'),
    )
    return {
      tests: command(file, '-n', `/${names.map((name) => `${name}$`).join('|')}/`),
      file: isRails(files, folder) ? joinable([file], command) : command(file),
    }
  },

  general(path, { files }) {
    const folder = rubyFolderOf(files, path)
    if (isRails(files, folder)) return { folder, words: ['bin/rails', 'test'] }
    const hasTask = textIn(files, folder, 'Rakefile').includes('TestTask')
    return hasTask ? rubyCommand(files, folder, ['rake', 'test']) : undefined
  },
}

function testArguments({ program, args }: Call): string[] | undefined {
  if (program === 'ruby') return args.some((word) => TEST_FILE.test(word)) ? args : undefined
  if (!/^(?:rake|rails)$/.test(program) || !/^test(?::\w+)?$/.test(args[0] ?? '')) return undefined
  return args.slice(1).flatMap((word) => {
    const [, key, value = ''] = /^([A-Z]+)=(.*)/s.exec(word) ?? []
    if (key === undefined) return [word]
    const words: Record<string, string[]> = { TEST: [value], N: ['-n', value], TESTOPTS: splitCommands(value).flat() }
    return words[key] ?? []
  })
}

const isRails = (files: FileSource, folder: string): boolean => files.has(joinPath(folder, 'bin/rails'))
