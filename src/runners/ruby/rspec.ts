import { joinPath } from '../../base/paths.js'
import { literalsOfRegex, regexMatcher } from '../../base/patterns.js'
import { textIn } from '../../languages/imports/files.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope } from '../command-line/scope.js'
import { hasFileUnder, joinable, pathArgument, statementLine } from '../project-files.js'
import type { Invocation, Runner } from '../runner.js'
import { addLocation, RUBY_SOURCES, rubyCommand, rubyFolderOf } from './project.js'

const VALUED =
  '-e --example -E --example-matches -f --format -r --require -I -t --tag -o --out --seed --order -P --pattern'

export const rspec: Runner = {
  id: 'rspec',
  programs: ['rspec', 'ruby'],
  sources: RUBY_SOURCES,
  skipped: { test: /^[ \t]*(?:RSpec\.)?(?:x(?:it|describe|context)|skip|pending)\b(?!.* (?:if|unless) )/m },
  log: {
    tests: [/^rspec '?(?<file>[^:[]+\.rb)[:[]\S+ # (?<name>.+)$/],
    hasTitles: true,
    isNoFault: (line) => line.startsWith('rspec '),
    traceStart: /^rspec /,
    messages: [/^Failure\/Error: .+/],
  },

  read(call) {
    if (call.program !== 'rspec') return undefined
    const options = new Arguments(call.args, VALUED)
    const scope = new Scope(call, /_spec\.rb$/)
    for (const operand of options.operands) addLocation(scope, call.files, operand)
    const [texts, patterns] = [options.values('-e', '--example'), options.values('-E', '--example-matches')]
    const matchers = [
      ...texts.map((text) => (name: string) => name.includes(text)),
      ...patterns.map((pattern) => regexMatcher(pattern)),
    ]
    return scope.selection([...texts, ...patterns.flatMap(literalsOfRegex)], (_, test) => {
      // RSpec writes `Tax#vat` and `Tax.rate` without a space.
      const name = [...test.parents, test.name].join(' ').replace(/ (?=[#.]\w|::)/g, '')
      return matchers.length === 0 || matchers.some((matches) => matches(name))
    })
  },

  suggest(target, { files }) {
    if (!target.path.endsWith('_spec.rb') || textIn(files, target.path).includes('minitest')) return undefined
    const folder = rubyFolderOf(files, target.path)
    const file = pathArgument(folder, target.path)
    const command = (...words: string[]): Invocation => rubyCommand(files, folder, ['rspec', ...words])
    // A line also selects an example that has no title, or one that is built when the file loads.
    const lines = target.tests.map((test) => statementLine(files, target.path, test))
    return {
      tests: command([file, ...lines].join(':')),
      file: joinable([file], command),
    }
  },

  general(path, { files }) {
    const folder = rubyFolderOf(files, path)
    const hasSpecs = hasFileUnder(files, joinPath(folder, 'spec'), /_spec\.rb$/)
    return hasSpecs ? rubyCommand(files, folder, ['rspec']) : undefined
  },
}
