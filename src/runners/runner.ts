import type { Definition } from '../languages/definition.js'
import type { FileSource } from '../workspace/file-source.js'
import type { Arguments } from './command-line/arguments.js'
import type { TestRun } from './command-line/test-run.js'
import type { FailedTests } from './logs/log.js'
import type { LogPaths } from './logs/log-paths.js'

/** What is known about one test runner: how to read its commands and its logs, and how to write a command. */
export interface Runner {
  id: string
  /** The programs that share its wrappers, by default `id`: what wraps `cargo build` also wraps `cargo test`. */
  programs?: string[]
  /** The files of its language, and those among them that can hold tests, if not all can. */
  sources: RegExp
  testFile?: RegExp
  /** The first words of its commands, by default `id`, or a function that finds its arguments in a call. */
  starts?: RegExp | ((call: Call) => string[] | undefined)
  /** Whether such a command runs tests, for a program that also does other things. */
  runsTests?(options: Arguments, call: Call): boolean
  /** Its options that take a value, with spaces between, beside those of `folderOptions` and `filter`. */
  valued?: string
  /** The options without which other tests would not run either, such as build tags or a settings file. */
  kept?: string
  /** The options that change the folder in which it looks for tests. */
  folderOptions?: string
  filter?: NameFilter
  /** Adds what a command selects to its run. By default, the operands are paths. */
  select?(run: TestRun, options: Arguments): void
  /** A function, since its patterns would otherwise be built at every start. */
  log?(): LogFormat
  /** The marks of a skipped test or group, and of a skipped file. With `inBody`, a first statement is a mark too. */
  skipped?: { test: RegExp; inBody?: boolean; file?: RegExp }
  /** Where it is run for a path, by default at the root: beside the nearest of these files, or as a function says. */
  home?: string[] | ((files: FileSource, path: string) => string | undefined)
  /** Undefined when the project does not run this file with this runner. */
  suggest(target: Target): Suggestions | undefined
  /** The command that tests a source file whose tests are not known. */
  general?(project: Project): Invocation | undefined
  /** The command that runs every test of the build that a file is in, where `general` runs only those of its module. */
  whole?(project: Project): Invocation | undefined
}

/** The options that choose tests by name. */
export interface NameFilter {
  only: string
  except?: string
  /** Whether a test must match any or every value of a repeated option. By default, only the last counts. */
  repeated?: 'some' | 'every'
  /** A value as a regular expression, if it is not one already. A leading `(?i)` ignores case. */
  asRegex?(value: string, option: string): string
  /** The names that are matched. By default, that is a test's title after those of its suites. */
  namesOf?(test: Definition, path: string, files: FileSource): string[]
  /** Whether the title of a test or of any suite around it is also matched by itself. */
  eachTitle?: boolean
  /** The names in a value's plain text, where it may join several. */
  split?(literal: string): string[]
}

/**
 * What a runner and its toolchain print. A log does not say who wrote it, so every format is tried on each trimmed
 * line, and a form that two runners share is given once. Patterns are anchored, so that a line is tried once.
 */
export interface LogFormat {
  /** A failing test, with the group `name`, and perhaps a `file` or the `dotted` name of a module or class. */
  tests?: RegExp[]
  /** The same, for a line and the next one. */
  twoLineTests?: RegExp[]
  /** A line whose groups, such as `file`, hold for the tests below it unless those have their own. */
  heading?: RegExp
  /** Its tests have titles, which a log may fill in or join to the titles around them. */
  hasTitles?: boolean
  /** A step of a trace, with the groups `file` and `line`, and perhaps a `className` with its package. */
  frames?: RegExp[]
  /** The same for a compiler's error, which is no part of a trace. */
  errors?: RegExp[]
  /** Whether the line names a place at which nothing failed. */
  isNoFault?(line: string, previous: string): boolean
  /** A line that reports a test that did not fail. Its title may look like anything. */
  passed?: RegExp
  /** What a test prints itself. The first group of `opens` names that test, and that of `closes` one that failed. */
  output?: { opens: RegExp; closes: RegExp }
  traceStart?: RegExp
  /** Whether its traces end, and not start, at the frame nearest to the fault. */
  isDeepestLast?: boolean
  /** What went wrong: the first group, or else the whole match. */
  messages?: RegExp[]
  /** A line that is followed by a message. */
  announcement?: RegExp
  /** The first group is the folder from which the paths below are printed. */
  folder?: RegExp
  /** Makes a reader for one log, for what patterns alone cannot read. */
  follow?(tests: FailedTests, paths: LogPaths, lines: readonly string[]): LogReader
}

export interface LogReader {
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
  /** The program as it was written. */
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

export interface TestTarget {
  path: string
  /** Best first. Empty for the whole file. */
  tests: Definition[]
}

/** A path to write commands for, and how its project calls the runner that is being asked. */
export interface Project {
  runner: Runner
  files: FileSource
  path: string
  /** The runner's `home` for the path. */
  folder: string
  /** The failing command's use of the runner. */
  failed: TestRun | undefined
  /** Without such a run, how the project says to call the runner. */
  prescribed: Prescription | undefined
  /** The kept options of either. */
  kept: string[]
}

/** A test file. Its `tests` are few, and not skipped. */
export interface Target extends Project, TestTarget {
  text: string
  /** The path as an argument for a program that runs in `folder`. */
  file: string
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
  /** Where one command can run several files: what picks this one, and how to build the command for any picks. */
  join?: { picks: string[]; build: Builder }
}

/** Builds the command that runs what its arguments pick, such as paths, classes or name filters. */
export type Builder = (...picks: string[]) => Invocation

/** From narrow to wide. Each is left out where it would run no test. `tests` is not used for a target that has none. */
export interface Suggestions {
  tests?: Invocation
  file?: Invocation
  /** The file together with the tests that are built with it, where that is about as quick. */
  batch?: Invocation
  /** It runs only with a feature, a tag or a variable that the suite does not set. */
  isOptIn?: boolean
  /** Without this key, the runner's general command. */
  suite?: Invocation
}
