import { folderOf } from '../base/paths.js'
import { literalsOfRegex, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { firstFile } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { PLACEHOLDER } from './logs/failed-tests.js'
import { joinable, pathArgument } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = '-f --filter --filter-tags --filter-status -F --formatter --report-formatter -j --jobs -o --output'
const TEST_FILE = /\.bats$/
/** Where projects keep a copy of their own. */
const VENDORED = ['test/bats', 'tests/bats', 'test/libs/bats', 'tests/libs/bats'].map((home) => `${home}/bin/bats`)

export const bats: Runner = {
  id: 'bats',
  programs: ['bats'],
  sources: /\.(?:bats|sh|bash)$/,
  skipped: { test: /^[ \t]*skip\b/m, inBody: true },
  log: {
    // TAP without the dash that others put before a name, and what a terminal gets.
    tests: [/^not ok \d+ (?!- )(?<name>.+?)(?: in \d+ms)?(?: # .*)?$/, /^✗ (?!.* > )(?<name>.+?)(?: \[[\d.]+m?s?\])?$/],
    hasTitles: true,
    frames: [/^(?:# +)?\(?(?:from function .+ in|in test) file (?<file>.+), line (?<line>\d+)/],
    errors: [/^(?:# +)?(?<file>[^\s:]+): line (?<line>\d+): /],
    messages: [/^(?:# +)?`(.+)' failed/, /^(?:# +)?[^\s:]+: line \d+: (.+)/],
  },

  read(call) {
    if (call.program !== 'bats') return undefined
    const options = new Arguments(call.args, VALUED)
    const scope = new Scope(call, TEST_FILE).addPaths(options.operands)
    const pattern = options.last('-f', '--filter') ?? ''
    const matches = regexMatcher(pattern)
    return scope.selection(literalsOfRegex(pattern), (_, { name }) => matches(name))
  },

  suggest(target, { files }) {
    if (!TEST_FILE.test(target.path)) return undefined
    const file = pathArgument('', target.path)
    // The filter sees a title as the file spells it, escapes and all.
    const patterns = target.tests.map(
      ({ name }) =>
        `^${name
          .split(PLACEHOLDER)
          .map(escapeRegExp)
          .join('.*')
          .replace(/\\[$\\]|["`]/g, '.+')}$`,
    )
    return {
      tests: batsCommand(files, file, '-f', patterns.join('|')),
      file: joinable([file], (...all) => batsCommand(files, ...all)),
      suite: batsCommand(files, pathArgument('', folderOf(target.path))),
    }
  },

  general(_, { files }) {
    const test = files.paths.find((path) => /^(?:tests?\/)?[^/]+\.bats$/.test(path))
    return test === undefined ? undefined : batsCommand(files, pathArgument('', folderOf(test)))
  },
}

const batsCommand = (files: FileSource, ...words: string[]): Invocation => ({
  folder: '',
  words: [firstFile(files, VENDORED) ?? 'bats', ...words],
})
