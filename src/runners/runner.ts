import type { Definition } from '../languages/definition.js'
import type { FileSource } from '../workspace/file-source.js'
import type { FailedTests } from './logs/failed-tests.js'
import type { LogPaths } from './logs/log-paths.js'

/** What is known about one test runner: how to read its commands and its logs, and how to write a command. */
export interface Runner {
  id: string
  /** The programs that share its wrappers: what wraps `cargo build` also wraps `cargo test`. */
  programs: string[]
  /** The files that it can run tests from. */
  sources: RegExp
  /** Undefined when the call is not a test run of this runner. */
  read(call: Call): Selection | undefined
  log?: LogFormat
  /** The marks of a skipped test or group, which `inBody` may be a test's first statement, and of a skipped file. */
  skipped?: { test: RegExp; inBody?: boolean; file?: RegExp }
  /** Undefined when the project does not run this file with this runner. The tests are few, and not skipped. */
  suggest(target: TestTarget, project: Project): Suggestions | undefined
  /** The command that tests a source file whose tests are not known. */
  general?(sourcePath: string, project: Project): Invocation | undefined
}

/**
 * What a runner and its toolchain print. A log does not say who wrote it, so every format is tried on each trimmed
 * line, and a form that two runners share is given once. Patterns are anchored, so that a line is tried once.
 */
export interface LogFormat {
  /** A failing test, with the group `name`, and perhaps a `file` or the `dotted` name of a module or class. */
  tests?: RegExp[]
  /** The extensions of the files that a dotted name may stand for. */
  dottedExtensions?: string[]
  /** A heading, whose first group is the file of the tests below it. */
  testFile?: RegExp
  /** Its tests have titles, which a log may fill in or join to the titles around them. */
  hasTitles?: boolean
  /** A step of a trace, with the groups `file` and `line`, and perhaps a `className` with its package. */
  frames?: RegExp[]
  /** The same for a compiler's complaint, which is no part of a trace. */
  errors?: RegExp[]
  /** The line names a place at which nothing failed. */
  isNoFault?(line: string, previous: string): boolean
  /** A line that reports a test that did not fail. Its title may look like anything. */
  passed?: RegExp
  /** What a test prints itself. The first group of `opens` says whose it is, and that of `closes` who failed. */
  output?: { opens: RegExp; closes: RegExp }
  traceStart?: RegExp
  /** A trace of its sources ends at the frame nearest to the fault. */
  isDeepestLast?: boolean
  /** What went wrong: the first group, or else the whole match. */
  messages?: RegExp[]
  /** The next line is a message. */
  announcement?: RegExp
  /** The first group is the folder from which the paths below are printed. */
  folder?: RegExp
  /** For what spans several lines: a reader for one log. */
  follow?(tests: FailedTests, paths: LogPaths, lines: readonly string[]): LogReader
}

interface LogReader {
  read?(line: string, index: number): void
  /** The file of a frame that its path alone does not tell. */
  locate?(file: string): string | undefined
}

/** A place from which a command is run. */
export interface Place {
  files: FileSource
  /** The absolute root. */
  root: string
  /** The current folder, as a workspace path. */
  folder: string
}

/** One program and its arguments, with the wrappers peeled off. */
export interface Call extends Place {
  /** Without its folder and any Windows extension. */
  program: string
  /** The program as it was spelled. */
  programPath: string
  args: string[]
  /** Everything before the program that a suggested command should keep. */
  wrapper: string[]
  /** The `NAME=value` words of the wrapper. */
  environment: string[]
  /** Whether the wrapper already chooses an environment, as `uv run` does. */
  launched: boolean
  /** The Python that was given `-m` or a script. */
  interpreter?: string
}

/** The tests that a command line asks for. */
export interface Selection {
  /** Existing workspace files that it names or that hold its target. */
  paths: string[]
  /** Files that it plainly names and that do not exist. */
  missingPaths: string[]
  /** The literal text of its test-name filters. */
  nameFilters: string[]
  /** Options without which other tests would not run either, such as build tags or a settings file. */
  keptOptions?: string[]
  /** By path alone: could the command run tests in this file? */
  covers(path: string): boolean
  /** Whether a test in a covered file passes the name filters. */
  selects(path: string, test: Definition): boolean
}

export interface TestRun {
  runner: string
  call: Call
  selection: Selection
}

export interface TestTarget {
  path: string
  /** Best first. Empty for the whole file. */
  tests: Definition[]
}

export interface Project {
  files: FileSource
  /** The failing command's use of the runner that is being asked. */
  failed?: TestRun
  /** Without such a run, how the project says to call the runner. */
  prescribed?: Prescription | undefined
  /** The `keptOptions` of either. */
  kept: string[]
}

export interface Prescription {
  runner: string
  environment: string[]
  launcher: string[]
  options: string[]
  /** Whether it is started through an interpreter, as in `python -m pytest`. */
  isModule: boolean
}

/** A command before it is wrapped and quoted. */
export interface Invocation {
  folder: string
  /** `NAME=value` words. */
  environment?: string[]
  /** What enters the project's environment, such as `uv run`. The user's own launcher replaces it. */
  launcher?: string[]
  /** Commands that must succeed first. */
  before?: string[][]
  words: string[]
  /** Where one command can run several files: what picks this one, and the command for any such picks. */
  join?: { picks: string[]; build(...picks: string[]): Invocation | undefined }
}

/** From narrow to wide. Each is left out where it would run no test. `tests` is not used for a target that has none. */
export interface Suggestions {
  tests?: Invocation | undefined
  file?: Invocation | undefined
  /** Without this key, the runner's general command. */
  suite?: Invocation | undefined
}
