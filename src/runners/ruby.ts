import { joinPath } from '../base/paths.js'
import { exactRegex, regexLiteral } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { linesOf } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { type Arguments, shellWords } from './command-line/arguments.js'
import { atLines, type TestRun } from './command-line/test-run.js'
import { hasTestFile, picking, withTestLines } from './project-files.js'
import type { Builder, Project, Runner } from './runner.js'
import { fromRegexLiteral, withWildcards } from './titles.js'

const MINITEST_FILE = /(?:^|\/)(?:test|spec)_(?!helper)[^/]*\.rb$|_(?:test|spec)\.rb$/

/** The folder that holds a file's `spec` or `test` folder. */
const rubyHome = (files: FileSource, path: string): string =>
  /^(.*?)(?:^|\/)(?:spec|test)\//.exec(path)?.[1] ??
  files.nearestFolderWith(path, 'Gemfile', 'Rakefile', '.rspec') ??
  ''

export const rspec: Runner = {
  id: 'rspec',
  programs: ['rspec', 'ruby'],
  sources: /\.rb$/,
  testFile: /_spec\.rb$/,
  valued: '-f --format -r --require -I -t --tag -o --out --seed --order -P --pattern',
  filter: {
    only: '-e --example -E --example-matches',
    repeated: 'some',
    asRegex: (text, option) => (/^-E|matches/.test(option) ? text : escapeRegExp(text)),
    // RSpec writes `Tax#vat` and `Tax.rate` without a space.
    namesOf: ({ parents, name }) => [[...parents, name].join(' ').replace(/ (?=[#.]\w|::)/g, '')],
  },
  select: addLocations,
  skipped: { test: /^[ \t]*(?:RSpec\.)?(?:x(?:it|describe|context)|skip|pending)\b(?!.* (?:if|unless) )/m },
  log: () => ({
    tests: [/^rspec '?(?<file>[^:[]+\.rb)[:[]\S+ # (?<name>.+)$/],
    hasTitles: true,
    isNoFault: (line) => line.startsWith('rspec '),
    traceStart: /^rspec /,
    messages: [/^Failure\/Error: .+/],
  }),
  home: rubyHome,
  // A line also selects an example that has no title, or one that is built when the file loads.
  suggest: (target) =>
    target.text.includes('minitest')
      ? undefined
      : picking(bundled(target, 'rspec'), [withTestLines(target)], [target.file]),
  general: (project) => (hasTestFile(project, 'spec') ? bundled(project, 'rspec')() : undefined),
}

/** minitest and test-unit, started by ruby, rake or Rails. */
export const minitest: Runner = {
  id: 'minitest',
  programs: ['ruby', 'rake', 'rails'],
  sources: /\.rb$/,
  testFile: MINITEST_FILE,
  starts({ program, args }) {
    if (program === 'ruby') return args.some((word) => MINITEST_FILE.test(word)) ? args : undefined
    if (!/^(?:rake|rails)$/.test(program) || !/^test(?::\w+)?$/.test(args[0] ?? '')) return undefined
    return args.slice(1).flatMap((word) => {
      const [, key, value = ''] = /^([A-Z]+)=(.*)/s.exec(word) ?? []
      return key === undefined ? word : ({ TEST: [value], N: ['-n', value], TESTOPTS: shellWords(value) }[key] ?? [])
    })
  },
  valued: '-e --exclude -s --seed -I -r',
  filter: {
    only: '-n --name',
    asRegex: (text) =>
      regexLiteral(text).pattern === text ? exactRegex([text.replace(/test_\d{4}_/, 'test_')]) : fromRegexLiteral(text),
    namesOf({ parents, name }) {
      const methods = name.startsWith('test_') ? [name] : [`test_${name}`, `test_${name.replace(/\s+/g, '_')}`]
      return methods.flatMap((method) => [method, `${parents.join('::')}#${method}`])
    },
  },
  select: addLocations,
  skipped: { test: /^[ \t]*skip\b(?!.* (?:if|unless) )/m, inBody: true },
  log: () => ({
    tests: [/^[^#]+#(?:test_\d{4}_|(?=test_))(?<name>.+?)(?: \[(?<file>[^[\]:]+):\d+\])?:$/],
    traceStart: /^Failure:/,
    announcement: /#test_.*:$/,
  }),
  home: rubyHome,
  suggest(target) {
    const { path, file, tests } = target
    // Rails turns a title's spaces into underscores, and a spec keeps them.
    const names = tests.map(({ name }) => `${withWildcards(name, /#\{[^{}]*\}/).replace(/\s+/g, '[\\s_]+')}$`)
    const named = [file, '-n', `/${names.join('|')}/`]
    if (isRails(target)) return picking(bundled(target, 'bin/rails', 'test'), named, [file])
    const command = bundled(target, 'ruby', '-Ilib', path.endsWith('_spec.rb') ? '-Ispec' : '-Itest')
    return { tests: command(...named), file: command(file) }
  },
  general(project) {
    const { files, folder } = project
    if (isRails(project)) return { folder, words: ['bin/rails', 'test'] }
    return files.textIn(folder, 'Rakefile').includes('TestTask') ? bundled(project, 'rake')('test') : undefined
  },
}

const isRails = ({ files, folder }: Project): boolean => files.has(joinPath(folder, 'bin/rails'))

function bundled({ files, folder }: Project, ...start: string[]): Builder {
  const launcher = files.above(folder, 'Gemfile').length > 0 ? ['bundle', 'exec'] : []
  return (...picks) => ({ folder, launcher, words: [...start, ...picks] })
}

/** Adds `path`, `path:12:30` or `path[1:2]`. A line selects the test around it, or all in the group that it opens. */
function addLocations(run: TestRun, { operands }: Arguments): void {
  for (const location of operands) {
    const [, file = location, numbers = ''] = /^(.*\.rb)(?:((?::\d+)+)|\[[\d:,]+\])$/.exec(location) ?? []
    const lines = numbers.split(':').slice(1)
    run.addPaths([file], (test, path) => {
      const above = lines.flatMap((line) => (+line < test.firstLine && linesOf(run.files, path)[+line - 1]) || [])
      const groups = above.filter((text) => /\b(?:describe|context|class)\b/.test(text))
      return atLines(lines)(test, path) || groups.some((text) => test.parents.some((parent) => text.includes(parent)))
    })
  }
}
