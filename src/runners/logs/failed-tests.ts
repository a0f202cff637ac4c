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
  /^FAIL {1,3}(?:\|[^|]+\| {1,3})?(?<file>[^>]+\.[cm]?[jt]sx?) > (?:.* > )?(?<name>.+)$/,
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
  /^[^#]+#(?:test_\d{4}_|(?=test_))(?<name>.+?)(?: \[(?<file>[^[\]:]+):\d+\])?:$/,
  /^\[ {2}FAILED {2}\] [\w/]+\.(?<name>\w+)/,
  /^\d+ - (?<name>\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/,
]

const MAY_NAME_TEST = /FAIL|ERROR|Failed |^(?:_|----|[●✖]|not ok|\d+(?:\)| -) |rspec |SIG|TIMEOUT)|#test_/

const MOST_TESTS = 100

/** Collects the failing tests of a log, line by line. */
export class FailedTests {
  private readonly tests: FailedTest[] = []
  /** The file that jest or node:test named for the failures below it. */
  private file: string | undefined
  /** Mocha lists a failure's suites on lines of their own, down to a title that ends in a colon. */
  private mocha: 'failures' | 'heading' | undefined
  /** TAP gives a test's details after its name. */
  private awaitingDetails: FailedTest | undefined

  constructor(private readonly paths: LogPaths) {}

  read(line: string): void {
    if (this.tests.length >= MOST_TESTS) return
    this.file = /^(?:FAIL {1,3}|test at )(.+\.[cm]?[jt]sx?)(?:$|:\d| \()/.exec(line)?.[1] ?? this.file
    this.readMocha(line)
    this.readTapDetails(line)
    if (!MAY_NAME_TEST.test(line)) return
    for (const format of FORMATS) {
      const { name, file, dotted } = format.exec(line)?.groups ?? {}
      if (name === undefined) continue
      const printed = file ?? (/^[●✖]/.test(line) ? this.file : undefined)
      const path = printed === undefined ? dotted && this.paths.dotted(dotted) : this.paths.file(printed)
      if (line.startsWith('not ok')) this.awaitingDetails = this.add(name.replace(/\\(.)/g, '$1'))
      else this.add(name, path)
      return
    }
  }

  /** A log names a test several times, and only some of them give its file. */
  list(): FailedTest[] {
    return this.tests.filter(
      ({ name, path }) => path !== undefined || !this.tests.some((other) => other.name === name && other.path),
    )
  }

  private add(name: string, path?: string): FailedTest | undefined {
    // Node reports a file that fails to load as a test of that name.
    if (!name.includes(' ') && this.paths.file(name) !== undefined) return undefined
    if (this.tests.some((test) => test.name === name && test.path === (path || undefined))) return undefined
    this.tests.push(path ? { name, path } : { name })
    return this.tests.at(-1)
  }

  private readMocha(line: string): void {
    if (/^\d+ failing$/.test(line)) this.mocha = 'failures'
    else if (this.mocha && /^\d+\) /.test(line)) this.mocha = 'heading'
    if (this.mocha !== 'heading' || !line.endsWith(':')) return
    this.add(line.slice(0, -1).replace(/^\d+\) /, ''))
    this.mocha = 'failures'
  }

  private readTapDetails(line: string): void {
    const test = this.awaitingDetails
    if (!test) return
    const location = /^location: ['"`](.+):\d+:\d+['"`]$/.exec(line)?.[1]
    const path = location && this.paths.file(location)
    if (path) test.path = path
    const isSuite = line === "failureType: 'subtestsFailed'"
    if (isSuite) this.tests.splice(this.tests.indexOf(test), 1)
    if (isSuite || line === '...') this.awaitingDetails = undefined
  }
}
