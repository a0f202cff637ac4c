import type { LogPaths } from './log-paths.js'

export interface FailedTest {
  /** The test's own name as it stands in the source, without its class, suites or parameters. */
  name: string
  path?: string
}

/** Each has the group `name`, and may have a `file` or the `dotted` name of a module or class. */
const FORMATS: RegExp[] = [
  // pytest: the summary, the verbose list and the heading of a failure
  /^(?:\[gw\d+\] \[[ \d]+%\] )?(?:FAILED|ERROR) (?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)/u,
  /^(?<file>[^:]+\.py)::(?:\w+::)*(?<name>[\p{L}\w]+)(?:\[.*\])? (?:FAILED|ERROR)\b/u,
  /^_+ (?:ERROR at \w+ of )?(?:\w+\.)*(?<name>test[\p{L}\w]*)(?:\[.*\])? _+$/u,
  // unittest and Django
  /^(?:FAIL|ERROR): (?<name>test[\p{L}\w]*) \((?<dotted>[^()]+)\)/u,
  // cargo test and nextest. A macro's numbered case stands below the function's name.
  /^test (?:\w+::)*?(?<name>[\p{L}\w]+)(?:::case_\d\w*)? (?:- should panic )?\.\.\. FAILED/u,
  /^---- (?:\w+::)*?(?<name>[\p{L}\w]+)(?:::case_\d\w*)? stdout ----/u,
  /^(?:FAIL|SIG[A-Z]+|TIMEOUT) \[[^\]]+\] (?:\([^)]+\) )?\S+ (?:\w+::)*?(?<name>\w+)(?:::case_\d\w*)?$/,
  // go test. Subtests are named at run time, so the function stands for them.
  /^--- FAIL: (?<name>[^\s/]+)/,
  // vitest, jest and node:test
  /^FAIL +(?:\|[^|]+\| +)?(?<file>[^>]+\.[cm]?[jt]sx?) > (?:.* > )?(?<name>.+)$/,
  /^● (?!Test suite failed|Console$|Validation |Deprecation )(?:.* › )?(?<name>.+)$/,
  /^✖ (?<name>.+) \([\d.]+ms\)$/,
  /^not ok \d+ - (?<name>(?:[^#\\]|\\.)+)$/,
  // Maven, Gradle and dotnet
  /^(?:\[ERROR\] )?(?<name>\w+)\((?<dotted>[\w.$]+)\) +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
  /^(?:\[ERROR\] )?(?:(?<dotted>[\w.$]+)\.)?(?<name>\w+)(?:[([{]\S*(?: \S+){0,8}?)? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)/,
  /^(?<dotted>[\w.$]+) > (?:[^>]+ > )*?(?<name>[^>([]+)(?:[([].*)? FAILED$/,
  /^Failed (?:(?<dotted>[\w.+]+)\.)?(?<name>\w+)(?:\(.*\))? \[[^[\]]+\]$/,
  // PHPUnit, RSpec, minitest, GoogleTest and ctest
  /^\d+\) (?:\w+\\)*(?<dotted>\w+)::(?<name>\w+)(?: with data set .*)?$/,
  /^rspec '?(?<file>[^:[]+\.rb)[:[]\S+ # (?<name>.+)$/,
  /^[A-Z][^#]*#(?:test_\d{4}_(?=.))?(?<name>(?<=\d{4}_)[^[]*[^[ :]|test_[^\s:]+)(?: \[(?<file>[^:]+):\d+\])?:$/,
  /^\[ {2}FAILED {2}\] [\w/]+\.(?<name>\w+)/,
  /^\d+ - (?<name>\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/,
]

const MAY_NAME_TEST = /FAIL|ERROR|Failed |^(?:_|----|[●✖]|not ok|\d+(?:\)| -) |rspec |SIG|TIMEOUT)|#test_/

/** The failing test that a line of a log names. */
export function failedTestIn(line: string, previous: string, paths: LogPaths): FailedTest | undefined {
  if (!MAY_NAME_TEST.test(line)) return undefined
  for (const format of FORMATS) {
    const { name, file, dotted } = format.exec(line)?.groups ?? {}
    if (name === undefined) continue
    // Node reports a file that fails to load as a test of that name.
    if (paths.file(name) !== undefined) return undefined
    const printed = file ?? /^(?:FAIL +|test at )(.+\.[cm]?[jt]sx?)(?:$|[: ])/.exec(previous)?.[1]
    const path = printed === undefined ? dotted && paths.dotted(dotted) : paths.file(printed)
    const own = line.startsWith('not ok') ? name.replace(/\\(.)/g, '$1') : name
    return path ? { name: own, path } : { name: own }
  }
  return undefined
}
