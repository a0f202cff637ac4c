import { unique } from '../base/collections.js'
import { stemOf } from '../base/paths.js'
import { literalsOfRegex, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { nearestFolderWith, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { enter, Scope } from './command-line/scope.js'
import { hasFileUnder, joinable, testsIn } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = `--filter --skip --package-path -c --configuration --scratch-path --num-workers --xunit-output -j --jobs -Xswiftc
  -Xcc -Xlinker --traits`
const TEST_FILE = /(?:^|\/)\w*Tests?\/.*\.swift$|Tests?\.swift$/

export const swift: Runner = {
  id: 'swift',
  programs: ['swift'],
  sources: /\.swift$/,
  skipped: { test: /\.disabled\(/ },
  log: {
    // XCTest on Apple's systems and on others, and swift-testing, whose first character depends on the terminal.
    tests: [
      /^Test [Cc]ase '(?:-\[)?(?:\w+\.)?(?<dotted>\w+)[. ](?<name>\w+)(?:\]|\(\))?' failed/,
      /^[^ -~]{1,2} +Test "?(?<name>.+?)(?:"|\([\w:]*\)) recorded an issue .*?\bat (?<file>[^:]+\.swift):\d/,
    ],
    dottedExtensions: ['swift'],
    frames: [
      /^[^ -~]{1,2} +Test .+ recorded an issue .*?\bat (?<file>[^:]+\.swift):(?<line>\d+)/,
      /^(?:\w+\/)?(?<file>[^/:]+\.swift):(?<line>\d+): (?:Fatal error|Precondition failed|Assertion failed)/,
    ],
    passed: /^Test [Cc]ase '.*' passed|^[^ -~]{1,2} +Test .* (?:passed after|recorded a known issue)/,
    traceStart: /^(?:Test [Cc]ase '|[^ -~]{1,2} +Test )/,
    messages: [/^[^ -~]{1,2} +Test .+?\.swift:\d+:\d+: (.+)/, /\.swift:\d+: ((?:Fatal error|Precondition failed).*)/],
  },

  read(call) {
    if (call.program !== 'swift' || call.args[0] !== 'test') return undefined
    const options = new Arguments(call.args, VALUED)
    const [wanted, skipped] = [options.values('--filter'), options.values('--skip')]
    const [isWanted, isSkipped] = [regexMatcher(wanted.join('|')), regexMatcher(skipped.join('|') || '^$')]
    const selection = new Scope(enter(call, options.last('--package-path')), TEST_FILE).selection(
      wanted.flatMap(literalsOfRegex).flatMap((literal) => literal.split('/')),
      (path, test) => [idOf(path, test), `${idOf(path, test)}()`].some(isWanted) && !isSkipped(idOf(path, test)),
    )
    return { ...selection, keptOptions: options.keep('-c --configuration --traits') }
  },

  suggest(target, { files, kept }) {
    const { path } = target
    const all = testsIn(files, path)
    if (all.length === 0 || !swiftCommand(files, path, [])) return undefined
    const patternOf = ({ parents, name }: Definition): string =>
      parents.length > 0
        ? `${escapeRegExp(parents.at(-1) ?? '')}/${escapeRegExp(name)}\\b`
        : `\\.${escapeRegExp(name)}\\(`
    const filtered = (...patterns: string[]): Invocation | undefined =>
      swiftCommand(files, path, [...kept, '--filter', unique(patterns).join('|')])
    // A name in backticks is spelled differently from version to version.
    const named = target.tests.filter(({ name }) => /^\w+$/.test(name))
    return {
      tests: named.length > 0 ? filtered(...named.map(patternOf)) : undefined,
      file: joinable(
        all.map((test) => (test.parents[0] ? escapeRegExp(test.parents[0]) : patternOf(test))),
        filtered,
      ),
    }
  },

  general: (path, { files, kept }) => swiftCommand(files, path, kept),
}

/** As `swift test list` prints it, where the target is named for its folder. */
function idOf(path: string, { parents, name }: Definition): string {
  return `${/(?:^|\/)Tests\/([^/]+)\//.exec(path)?.[1] ?? stemOf(path)}.${[...parents, name].join('/')}`
}

function swiftCommand(files: FileSource, path: string, words: string[]): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'Package.swift')
  if (folder === undefined || !textIn(files, folder, 'Package.swift').includes('.testTarget')) return undefined
  return hasFileUnder(files, folder, TEST_FILE) ? { folder, words: ['swift', 'test', ...words] } : undefined
}
