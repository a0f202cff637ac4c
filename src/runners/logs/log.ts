import type { FileSource } from '../../workspace/file-source.js'
import type { LogFormat } from '../runner.js'
import { type FailedTest, FailedTests } from './failed-tests.js'
import {
  DOTTED_EXTENSIONS,
  FORMATS,
  frameIn,
  hasTrait,
  mayHoldFrame,
  messageIn,
  PASSED,
  TRACE_START,
} from './formats.js'
import { linesOfLog, withoutEscapes } from './lines.js'
import { LogPaths } from './log-paths.js'
import { withoutPassedOutput } from './passed-output.js'
import { unpasted } from './pasted.js'

export interface FailureLog {
  frames: Frame[]
  tests: FailedTest[]
  /** Assertion and error lines. */
  messages: string[]
}

export interface Frame {
  path: string
  line: number
  /** Among the workspace's frames of its trace, 0 is the nearest to the fault. */
  depth: number
}

const TEST_FORMS = FORMATS.flatMap((format) => (format.tests ?? []).map((form) => ({ format, form })))
const MOST_FRAMES = 200
const MOST_MESSAGES = 20

/** The frames of any text. Most requests have none, and are spared the trying of every format. */
export const framesIn = (text: string, files: FileSource, root: string): Frame[] =>
  mayHoldFrame(withoutEscapes(unpasted(text))) ? parseFailureOutput(text, files, root).frames : []

/** Reads the frames, failing tests and messages of a test or compiler log. `root` is the absolute root. */
export function parseFailureOutput(text: string, files: FileSource, root: string): FailureLog {
  const lines = withoutPassedOutput(linesOfLog(text)).filter((line) => !PASSED.test(line))
  const paths = new LogPaths(files, root)
  const traces = new Traces()
  const tests = new FailedTests(paths)
  const messages = new Set<string>()
  const readers = FORMATS.flatMap((format) => format.follow?.(tests, paths, lines) ?? [])
  const testFiles = new Map<LogFormat, string>()
  let previous = ''

  function readContext(line: string, index: number): void {
    for (const format of FORMATS) {
      const [folder, file] = [format.folder?.exec(line)?.[1], format.testFile?.exec(line)?.[1]]
      if (folder) paths.enter(folder)
      if (file) testFiles.set(format, file)
    }
    for (const reader of readers) reader.read?.(line, index)
  }

  function readFrame(line: string): void {
    if (TRACE_START.test(line)) traces.end()
    const frame = frameIn(line, previous)
    if (!frame) return
    const { file, className } = frame
    const path = className
      ? paths.inPackageOf(className, file)
      : (paths.file(file) ?? readers.map((reader) => reader.locate?.(file)).find(Boolean))
    if (path !== undefined) traces.add(path, frame.line, hasTrait('isDeepestLast', file))
    if (frame.standsAlone) traces.end()
  }

  function readTest(line: string): void {
    const { format, form } = TEST_FORMS.find(({ form }) => form.test(line)) ?? {}
    if (!format || !form) return
    const { name = '', file = testFiles.get(format), dotted } = form.exec(line)?.groups ?? {}
    const extensions = format.dottedExtensions ?? DOTTED_EXTENSIONS
    tests.add(name, file === undefined ? dotted && paths.dotted(dotted, extensions) : paths.file(file))
  }

  for (const [index, line] of lines.entries()) {
    readContext(line, index)
    readFrame(line)
    readTest(line)
    const message = messages.size < MOST_MESSAGES ? messageIn(line, previous) : undefined
    if (message) messages.add(message)
    previous = line
  }
  traces.end()
  const named = tests.list((path) => hasTrait('hasTitles', path))
  return { frames: [...traces.frames.values()], tests: named, messages: [...messages] }
}

class Traces {
  readonly frames = new Map<string, Frame>()
  private current: { path: string; line: number }[] = []
  private deepestLast = false

  add(path: string, line: number, deepestLast: boolean): void {
    if (deepestLast !== this.deepestLast) this.end()
    this.deepestLast = deepestLast
    const last = this.current.at(-1)
    if (last?.path !== path || last.line !== line) this.current.push({ path, line })
  }

  end(): void {
    if (this.deepestLast) this.current.reverse()
    for (const [depth, { path, line }] of this.current.slice(0, MOST_FRAMES).entries()) {
      const known = this.frames.get(`${path}:${line}`)
      if (known) known.depth = Math.min(known.depth, depth)
      else if (this.frames.size < MOST_FRAMES) this.frames.set(`${path}:${line}`, { path, line, depth })
    }
    this.current = []
  }
}
