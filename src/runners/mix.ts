import { fileNameOf, folderOf } from '../base/paths.js'
import { nearestFolderWith } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { hasFileUnder, joinable, pathArgument, spansLine, statementLine } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED =
  '--only --include --exclude --seed --max-failures --max-cases --timeout --slowest --formatter --partitions'
const TEST_FILE = /_test\.exs$/
const HEADING = /^\d+\) (?:test|property|doctest) (.+) \([\w.]+\)$/

export const mix: Runner = {
  id: 'mix',
  programs: ['mix', 'elixir'],
  sources: /\.exs?$/,
  skipped: { test: /@tag :?skip\b/, file: /^ {2}@moduletag :?skip\b/m },
  log: {
    hasTitles: true,
    frames: [/^(?:\([^()]+\) )?(?<file>[^:()]+\.exs?):(?<line>\d+): /],
    errors: [/^\*\* \(\w+\) (?<file>\S+\.exs?):(?<line>\d+)/],
    // Where a test starts, a warning's place, and Elixir's own files, whose paths look like a project's.
    isNoFault: (line, previous) =>
      HEADING.test(previous) ||
      (/\.exs?:/.test(line) && previous.startsWith('warning: ')) ||
      /^\((?:elixir|ex_unit|mix) /.test(line),
    messages: [/^\*\* (\(.+)/],
    follow: (tests, paths, lines) => ({
      read(line, index) {
        // An umbrella project says which of its applications is next.
        const application = /^==> (\w+)$/.exec(line)?.[1]
        const folders = application ? paths.files.named('mix.exs').map(folderOf) : []
        paths.folder = folders.find((folder) => fileNameOf(folder) === application) ?? paths.folder
        const name = HEADING.exec(line)?.[1]
        if (name) tests.add(name, paths.file(lines[index + 1]?.replace(/:\d+$/, '') ?? ''))
      },
    }),
  },

  read(call) {
    if (call.program !== 'mix' || !/^(?:test|coveralls(?:\.\w+)?)$/.test(call.args[0] ?? '')) return undefined
    const options = new Arguments(call.args.slice(1), VALUED)
    const scope = new Scope(call, TEST_FILE)
    for (const operand of options.operands) {
      const [file = '', ...lines] = operand.split(/:(?=\d)/)
      scope.addPath(file, (_, test) => lines.length === 0 || lines.some((line) => spansLine(test, line)))
    }
    return { ...scope.selection(), keptOptions: options.keep('--include --no-start') }
  },

  suggest(target, { files, kept }) {
    const { path } = target
    const suite = suiteCommand(files, path)
    if (!suite || !TEST_FILE.test(path)) return undefined
    const file = pathArgument(suite.folder, path)
    const command = (...places: string[]): Invocation => ({ ...suite, words: [...suite.words, ...kept, ...places] })
    const lines = target.tests.map((test) => statementLine(files, path, test))
    return { tests: command([file, ...lines].join(':')), file: joinable([file], command), suite }
  },

  general: (path, { files }) => suiteCommand(files, path),
}

function suiteCommand(files: FileSource, path: string): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'mix.exs')
  return folder !== undefined && hasFileUnder(files, folder, TEST_FILE) ? { folder, words: ['mix', 'test'] } : undefined
}
