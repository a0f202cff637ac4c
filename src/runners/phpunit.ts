import { folderOf, joinPath, stemOf } from '../base/paths.js'
import { literalsOfRegex, regexLiteral, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { nearestFolderWith, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { pathArgument } from './project-files.js'
import type { Call, Invocation, Runner } from './runner.js'

const VALUED =
  '--filter -c --configuration --testsuite --group --exclude-group --bootstrap -d --log-junit --coverage-clover'
const SETTINGS = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml']

export const phpunit: Runner = {
  id: 'phpunit',
  programs: ['phpunit', 'php'],
  sources: /\.php$/,
  skipped: { test: /^[ \t]*(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)/m, inBody: true },
  log: {
    tests: [/^\d+\) (?:\w+\\)*(?<dotted>\w+)::(?<name>\w+)(?: with data set .*)?$/],
    dottedExtensions: ['php'],
    frames: [/^#\d+ (?<file>[^(]+)\((?<line>\d+)\): /],
    errors: [/^(?:PHP )?(?:Fatal error|Parse error|Warning):.* in (?<file>\S+) on line (?<line>\d+)/],
    messages: [/^Failed asserting .+/],
    announcement: /^\d+\) [\w\\]+::\w+/,
  },

  read(call) {
    const args = testArguments(call)
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const scope = new Scope(call, /\.php$/).addPaths(options.operands)
    const filter = options.last('--filter') ?? ''
    const { pattern, ignoreCase } = regexLiteral(filter)
    // A plain filter ignores case, and may end in the name or number of a data set.
    const name =
      pattern === filter ? (filter.split(/[#@]| with data set/)[0] ?? '').replace(/^(?:\w+\\+)+(?=[A-Z])/, '') : pattern
    const matches = regexMatcher(name, ignoreCase || pattern === filter)
    const selection = scope.selection(
      literalsOfRegex(name).flatMap((literal) => literal.split('::')),
      (path, test) => matches(`${test.parents.at(-1) ?? stemOf(path)}::${test.name}`),
    )
    return { ...selection, keptOptions: options.keep('-c --configuration --bootstrap') }
  },

  suggest(target, { files, failed, kept }) {
    const text = textIn(files, target.path)
    if (!/extends [\w\\]{0,200}Test/.test(text) || /^abstract class/m.test(text)) return undefined
    const folder = nearestFolderWith(files, target.path, ...SETTINGS, 'composer.json') ?? ''
    const options = failed?.call.folder === folder ? kept : []
    const command = (path: string, ...words: string[]): Invocation =>
      phpunitCommand(files, folder, [...options, ...words, pathArgument(folder, path)])
    const names = target.tests.map((test) => `::${escapeRegExp(test.name)}\\b`)
    return {
      tests: command(target.path, '--filter', `/${names.join('|')}/`),
      // Before version 10, it takes one path and ignores the rest.
      file: command(target.path),
      suite: command(folderOf(target.path)),
    }
  },

  general(path, { files }) {
    const folder = nearestFolderWith(files, path, ...SETTINGS)
    return folder === undefined ? undefined : phpunitCommand(files, folder, [])
  },
}

function testArguments({ program, args }: Call): string[] | undefined {
  const words = program === 'php' ? args : [program, ...args]
  if (words[0] === 'artisan' && words[1] === 'test') return words.slice(2)
  const index = words
    .slice(0, program === 'php' ? undefined : 1)
    .findIndex((word) => /(?:^|[/-])(?:phpunit(?:\.phar)?|paratest)$/.test(word))
  return index < 0 ? undefined : words.slice(index + 1)
}

function phpunitCommand(files: FileSource, folder: string, words: string[]): Invocation {
  const home = nearestFolderWith(files, joinPath(folder, 'composer.json'), 'composer.json')
  const isInstalled = home !== undefined && /phpunit\/phpunit|testbench/.test(textIn(files, home, 'composer.json'))
  const program = isInstalled ? pathArgument(folder, joinPath(home, 'vendor/bin/phpunit')) : 'phpunit'
  return { folder, words: [program, ...words] }
}
