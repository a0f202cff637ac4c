import { unique } from '../../base/collections.js'
import { RUNNERS } from '../index.js'
import type { LogFormat } from '../runner.js'

const QUOTED_SOURCE = /^(?:> )?\d+ ?\|(?:\s|$)/

/** What many tools print alike. */
const COMMON = {
  // As tsc, csc and MSVC print them, and as gcc, clang, javac and `tsc --pretty` do.
  errors: [
    /^(?<file>[^(]+)\((?<line>\d+)(?:,\d+)?\): (?:fatal )?error/,
    /^(?<file>(?:[A-Za-z]:)?[^:]+):(?<line>\d+)(?::\d+)?(?::| -) (?:fatal )?error/,
  ],
  // A whole line that is a place, where the path may hold spaces, and then a place anywhere in a line.
  frames: [
    /^(?:at (?:async )?|❯ |# |from |thread '[^']*' (?:\(\d+\) )?panicked at )?(?<file>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^:]+\.\w+):(?<line>\d+)/,
    /(?:^|[\s(['"`=])(?<file>(?:file:\/\/)?(?:[A-Za-z]:)?[^\s:()['"`=]+\.\w{1,6}):(?<line>\d+)/,
  ],
  isNoFault: (line) => /: (?:warning|note)\b/.test(line) || QUOTED_SOURCE.test(line),
  passed: /^(?:[✓✔√✅↓]|ok \d+ )/,
  traceStart: /^(?:-{3,} \S|FAIL\b|\d+\) |[\w.$]{0,200}(?:Error|Exception)\b)/,
  messages: [
    /^(?:Caused by: |Exception in thread "[^"]*" |Uncaught )?([\w.$:\\]*(?:Error|Exception|Failure)(?: \[\w+\])?(?:: | at ).+)/,
    /^(?:fatal error|error(?:\[\w+\])?|panic): (?![Tt]est failed|could not compile|aborting due|test run failed|.*the following (?:\w+ )?command|script "|[|>]-?$).+/,
    /^[^\s:(]+(?:[:(][\d,]+\)?){1,2}(?::| -) (?:fatal )?(error\b.+)/,
  ],
  folder: /^make\S{0,6}: Entering directory .([^,']+)/,
} satisfies LogFormat

const COMPARISON = /^(?:[Ee]xpected|Received|Actual|(?:but )?got|left|right): .+/
const LONGEST_MESSAGE = 300

export const FORMATS: LogFormat[] = [...RUNNERS.flatMap(({ log }) => log ?? []), COMMON]
export const DOTTED_EXTENSIONS = FORMATS.flatMap(({ dottedExtensions = [] }) => dottedExtensions)
export const TRACE_START = joined('traceStart')
export const PASSED = joined('passed')
const ANNOUNCEMENT = joined('announcement')
const MESSAGES = unique([...COMMON.messages, ...FORMATS.flatMap(({ messages = [] }) => messages), COMPARISON])
const PLACES = FORMATS.flatMap(({ errors = [], frames = [] }) =>
  [...errors, ...frames].map((form) => ({ form, standsAlone: errors.includes(form) })),
)

const FORMS = [
  ...[TRACE_START, PASSED, ANNOUNCEMENT, QUOTED_SOURCE, ...MESSAGES, ...PLACES.map(({ form }) => form)],
  ...FORMATS.flatMap(({ tests = [], testFile = [], folder = [] }) => [tests, testFile, folder].flat()),
]

/** A form that would take any text before it says less about where a line starts. */
export const FIT = { none: 0, anywhere: 1, start: 2 }

/** How surely a line is one that a runner prints. */
export function fitOf(line: string): number {
  const fitting = FORMS.filter((form) => form.test(line))
  if (fitting.length === 0) return FIT.none
  return fitting.some((form) => !form.test(`~ ${line}`)) ? FIT.start : FIT.anywhere
}

/** Every frame has a line number close behind a file name, and most lines of a log do not. */
export const mayHoldFrame = (text: string): boolean =>
  /\.[A-Za-z]\w{0,5}(?:[:(]\[?|", line |:line | on line |: \(|:? line )\d|, line \d|\.dart \d/.test(text)

function joined(key: 'traceStart' | 'announcement' | 'passed'): RegExp {
  return new RegExp(FORMATS.flatMap((format) => format[key]?.source ?? []).join('|'))
}

/** Whether a runner that has this trait runs the file. */
export const hasTrait = (trait: 'hasTitles' | 'isDeepestLast', path: string): boolean =>
  RUNNERS.some(({ log, sources }) => log?.[trait] && sources.test(path))

type PrintedFrame = { file: string; line: number; className: string | undefined; standsAlone: boolean }

/** The first place that a line of a log points to. */
export function frameIn(line: string, previous: string): PrintedFrame | undefined {
  if (!mayHoldFrame(line) || FORMATS.some((format) => format.isNoFault?.(line, previous))) return undefined
  for (const { form, standsAlone } of PLACES) {
    const { file, line: number, className } = form.exec(line)?.groups ?? {}
    if (file !== undefined) return { file, line: Number(number), className, standsAlone }
  }
  return undefined
}

/** What a line of a log says went wrong. */
export function messageIn(line: string, previous: string): string | undefined {
  if (ANNOUNCEMENT.test(previous)) return line.slice(0, LONGEST_MESSAGE)
  const match = MESSAGES.find((form) => form.test(line))?.exec(line)
  return (match?.[1] ?? match?.[0])?.slice(0, LONGEST_MESSAGE)
}
