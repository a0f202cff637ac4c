const LONGEST_MESSAGE = 300

/** Where a format has a group, that is the message; otherwise it is the whole line. */
const FORMATS: RegExp[] = [
  /^E {2,}(\S.*)/,
  /^(?:Caused by: |Exception in thread "[^"]*" |Uncaught )?([\w.$:\\]*(?:Error|Exception|Failure)(?: \[\w+\])?(?:: | at ).+)/,
  /^(?:fatal error|error(?:\[\w+\])?|panic): (?!test failed|could not compile|aborting due|test run failed|[|>]-?$).+/,
  /^[^\s:(]+(?:[:(][\d,]+\)?){1,2}(?::| -) (?:fatal )?(error\b.+)/,
  /^[^\s:]+\.go:\d+(?::\d+)?: (.+)/,
  /^(?:assertion |expect\(|Failed asserting |Assert\.\w+|Failure\/Error: ).+/,
  /: (Assertion .+)/,
  /^(?:[Ee]xpected|Received|Actual|got|left|right): .+/,
]

/** Lines that announce a message on the next one. */
const ANNOUNCEMENT = /^thread '.*panicked at .*\d:$|^Error Message:$|^error: \|-$|#test_.*:$|^\d+\) [\w\\]+::\w+/

/** What a line of a log says went wrong. */
export function messageIn(line: string, previous: string): string | undefined {
  if (ANNOUNCEMENT.test(previous)) return line.slice(0, LONGEST_MESSAGE)
  for (const format of FORMATS) {
    const match = format.exec(line)
    if (match) return (match[1] ?? match[0]).slice(0, LONGEST_MESSAGE)
  }
  return undefined
}
