import { lazy, unique } from '../../base/collections.js'
import { RUNNERS } from '../index.js'
import type { LogFormat } from '../runner.js'

const QUOTED_SOURCE = /^(?:> )?\d+ ?\|(?:\s|$)/

/** What many tools print alike. */
const commonFormat = (): LogFormat => ({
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
})

const COMPARISON = /^(?:[Ee]xpected|Received|Actual|(?:but )?got|left|right): .+/

/** The formats of all runners, and tables of their patterns. They are built when the first log is read. */
export const logFormats = lazy(() => {
  const common = commonFormat()
  const formats: (LogFormat & { sources?: RegExp })[] = [
    ...RUNNERS.flatMap(({ log, sources }) => (log ? { ...log(), sources } : [])),
    common,
  ]
  const joined = (key: 'traceStart' | 'announcement' | 'passed'): RegExp =>
    new RegExp(formats.flatMap((format) => format[key]?.source ?? []).join('|'))
  const [traceStart, passed, announcement] = [joined('traceStart'), joined('passed'), joined('announcement')]
  const messages = unique([...[common, ...formats].flatMap(({ messages = [] }) => messages), COMPARISON])
  const places = formats.flatMap(({ errors = [], frames = [] }) =>
    [...errors, ...frames].map((form) => ({ form, standsAlone: errors.includes(form) })),
  )
  const all = [
    ...[traceStart, passed, announcement, QUOTED_SOURCE, ...messages, ...places.map(({ form }) => form)],
    ...formats.flatMap(({ tests = [], heading = [], folder = [] }) => [tests, heading, folder].flat()),
  ]
  return { formats, traceStart, passed, announcement, messages, places, all }
})

/** A pattern that matches anywhere in a line says less about where the line starts than an anchored one. */
export const FIT = { none: 0, anywhere: 1, start: 2 }

/** How surely a line is one that a runner prints. */
export function fitOf(line: string): number {
  const fitting = logFormats().all.filter((form) => form.test(line))
  if (fitting.length === 0) return FIT.none
  return fitting.some((form) => !form.test(`~ ${line}`)) ? FIT.start : FIT.anywhere
}

/** Every frame has a line number close behind a file name, and most lines of a log do not. */
export const mayHoldFrame = (text: string): boolean =>
  /\.[A-Za-z]\w{0,5}(?:[:(]\[?|", line |:line | on line |: \(|:? line )\d|, line \d|\.dart \d/.test(text)

/** Whether a runner that has this trait runs the file. */
export const hasTrait = (trait: 'hasTitles' | 'isDeepestLast', path: string): boolean =>
  logFormats().formats.some((format) => format[trait] && format.sources?.test(path))
