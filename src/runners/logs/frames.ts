/** A place in the code, as a log prints it. */
export interface PrintedFrame {
  file: string
  line: number
  /** The class of a JVM frame, whose package says which folder the file is in. */
  className?: string | undefined
  /** A compiler's complaint is no part of a trace. */
  stands: 'alone' | 'in trace'
}

/** Each has the groups `file` and `line`. They are anchored, so that a line is tried once, not at every offset. */
const FORMATS: [RegExp, PrintedFrame['stands']][] = [
  // Python
  [/^(?:[E|>+] +)?File "(?<file>[^"]+)", line (?<line>\d+)/, 'in trace'],
  // The JVM
  [
    /^(?:\[\w+\] +)?(?:at )?(?:[\w.@-]*\/\/?)?(?<className>[\w.$]+)\.[^.(]+\((?<file>[\w$]+\.\w+):(?<line>\d+)\)/,
    'in trace',
  ],
  // .NET
  [/^at [^)]+\) in (?<file>.+):line (?<line>\d+)$/, 'in trace'],
  // tsc, csc and MSVC; javac through Maven; rustc
  [/^(?<file>[^(]+)\((?<line>\d+)(?:,\d+)?\): (?:fatal )?error/, 'alone'],
  [/^\[ERROR\] (?<file>[^[]+):\[(?<line>\d+),\d+\]/, 'alone'],
  [/^--> (?<file>.+?):(?<line>\d+):\d+$/, 'alone'],
  // PHP
  [/^#\d+ (?<file>[^(]+)\((?<line>\d+)\): /, 'in trace'],
  [/^(?:PHP )?(?:Fatal error|Parse error|Warning):.* in (?<file>\S+) on line (?<line>\d+)/, 'alone'],
  // gcc, clang, javac and `tsc --pretty`
  [/^(?<file>(?:[A-Za-z]:)?[^:]+):(?<line>\d+)(?::\d+)?(?::| -) (?:fatal )?error/, 'alone'],
  // Whole lines that are a place, where the path may hold spaces: V8, vitest, Rust, Ruby, pytest and Go
  [/^at [^(]*\((?<file>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^:]+):(?<line>\d+):\d+\)/, 'in trace'],
  [
    /^(?:at (?:async )?|❯ |# |from |thread '[^']*' (?:\(\d+\) )?panicked at )?(?<file>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^:]+\.\w+):(?<line>\d+)/,
    'in trace',
  ],
]

/** Every format has a line number close behind a file name, and most lines of a log do not. */
const MAY_HOLD_FRAME = /\.\w{1,6}(?:[:(]\[?|", line |:line | on line )\d/

/** Warnings, quoted source, and the places at which tests are declared. */
const NO_FAULT = /: (?:warning|note)\b|\d: \w{1,40}Warning: |^(?:> )?\d+ ?\||^(?:location: |test at |rspec )/

/** The first place that a line of a log points to. */
export function frameIn(line: string, previous: string): PrintedFrame | undefined {
  if (!MAY_HOLD_FRAME.test(line) || NO_FAULT.test(line)) return undefined
  if (line.startsWith('--> ') && /^(?:warning|note|help)\b/.test(previous)) return undefined
  for (const [format, stands] of FORMATS) {
    const { file, line: number, className } = format.exec(line)?.groups ?? {}
    if (file !== undefined) return { file, line: Number(number), className, stands }
  }
  const [, file, number] =
    /(?:^|[\s(['"`=])((?:file:\/\/)?(?:[A-Za-z]:)?[^\s:()['"`=]+\.\w{1,6}):(\d+)/.exec(line) ?? []
  return file === undefined ? undefined : { file, line: Number(number), stands: 'in trace' }
}

/** Python prints the frame nearest to the fault last; everything else prints it first. */
export const isDeepestLast = ({ file }: PrintedFrame): boolean => file.endsWith('.py')

const TRACE_START =
  /^(?:Traceback \(|_{3,} \S|-{3,} \S|={3,} \S|thread '|goroutine \d|Caused by:|During handling|The above exception|FAIL\b|ERROR:|●|✖|not ok |\d+\) |Failed |Failure:|Error:|Exception in |[\w.$]{0,200}(?:Error|Exception)\b|rspec )/

export const startsTrace = (line: string): boolean => TRACE_START.test(line)
