import { firstOf, unique } from '../base/collections.js'
import type { FileSource } from '../workspace/file-source.js'
import { callsOf } from './command-line/calls.js'
import { readRun, TestRun, workspacePath } from './command-line/test-run.js'
import { RUNNERS } from './index.js'
import { withPlainQuotes, withPlainSpaces } from './logs/lines.js'
import type { Call } from './runner.js'
import { SCRIPT_TOOLS } from './scripts.js'

export interface FailingCommand extends Pick<TestRun, 'paths' | 'missingPaths' | 'nameFilters' | 'covers' | 'selects'> {
  /** As given, but with the plain spaces and quotes that it had before it was pasted. */
  text: string
  /** Undefined when the command was not understood as a test run. */
  runner: string | undefined
  /** Every program that it starts, for the wrappers that suggested commands keep. */
  calls: Call[]
  runs: TestRun[]
}

/** Reads what a command would test, without running it. `root` is the absolute root. */
export function parseFailingCommand(given: string, files: FileSource, root: string): FailingCommand {
  // Beside straight quotes, a curly one is part of a title.
  const plain = /['"]/.test(given) ? given : given.replace(/(?<=[\s=])(?:“[^“”]*”|‘[^‘’]*’)/g, withPlainQuotes)
  const command = withPlainSpaces(plain)
  const calls = callsOf(command, { files, root, folder: '' })
  const known = calls.flatMap((call) => firstOf(RUNNERS, (runner) => readRun(call, runner)) ?? [])
  const runs = known.length > 0 ? known : calls.flatMap(readTestScript)
  const selections = known.length > 0 ? known : calls.map(namedFiles)
  return {
    text: command,
    runner: runs[0]?.runner,
    paths: unique(selections.flatMap((selection) => selection.paths)),
    missingPaths: unique(selections.flatMap((selection) => selection.missingPaths)),
    nameFilters: unique(selections.flatMap((selection) => selection.nameFilters)).filter((filter) => filter !== ''),
    covers: (path) => runs.some((run) => run.covers(path)),
    selects: (path, test) => runs.some((run) => run.covers(path) && run.selects(path, test)),
    calls,
    runs,
  }
}

/** A script named for tests is a test run even when the runner inside it is not known. */
function readTestScript(call: Call): TestRun[] {
  return SCRIPT_TOOLS.flatMap((tool) => {
    // Only for Make does `check` mean tests by convention. Elsewhere it is as often a linter.
    const isForTests = (name: string): boolean =>
      /(?:^|[^a-z])tests?(?![a-z])/.test(name) || (name === 'check' && tool.id === 'make')
    const script = tool.expand(call).find(({ name }) => isForTests(name))
    return script ? new TestRun(tool.id, { ...call, folder: script.folder }, /./) : []
  })
}

const SOURCE_FILE =
  /^[^\s=$*:]+\.(?:[cm]?[jt]sx?|py|rs|go|java|kt|scala|swift|dart|exs?|lua|zig|hs|rb|php|cs|c|cc|cpp|h|hpp|sh)$/

/** The files among the words of a program that is not a test runner. */
function namedFiles(call: Call): TestRun {
  const run = new TestRun('', call, SOURCE_FILE)
  const program = /[./]/.test(call.programPath) ? [call.programPath] : []
  for (const [index, word] of [...program, ...call.args].entries()) {
    const argument = word.replace(/^--?[\w-]+=/, '').replace(/(?::\d{1,9}){1,2}$|::.*/s, '')
    // An output need not exist yet.
    const isOutput = /^(?:-o|--out)/.test(word) || /^(?:-o$|--out)/.test(call.args[index - program.length - 1] ?? '')
    const isPath = /[./]/.test(argument) || call.files.has(workspacePath(call, argument) ?? '')
    if (isPath && !isOutput && !argument.startsWith('-')) run.addPaths([argument])
  }
  return run
}
