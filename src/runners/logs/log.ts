import { firstOf, uniqueBy } from '../../base/collections.js'
import type { FileSource } from '../../workspace/file-source.js'
import { testsIn } from '../project-files.js'
import type { LogFormat } from '../runner.js'
import { fitsTemplate } from '../titles.js'
import { hasTrait, logFormats, mayHoldFrame } from './formats.js'
import { linesOfLog, unpasted, withoutEscapes, withPlainSpaces } from './lines.js'
import { LogPaths } from './log-paths.js'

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

type Groups = Record<string, string | undefined>

const MOST_FRAMES = 200
const MOST_MESSAGES = 20
const LONGEST_MESSAGE = 300

/** The frames of any text. Most requests have none, so a quick test comes before the formats are built and tried. */
export const framesIn = (text: string, files: FileSource, root: string): Frame[] =>
  mayHoldFrame(withoutEscapes(unpasted(text))) ? parseFailureOutput(text, files, root).frames : []

/** Reads the frames, failing tests and messages of a test or compiler log. `root` is the absolute root. */
export function parseFailureOutput(text: string, files: FileSource, root: string): FailureLog {
  const { formats, passed, traceStart, places, announcement, messages: messageForms } = logFormats()
  const lines = formats.reduce(withoutPassedOutput, linesOfLog(text)).filter((line) => !passed.test(line))
  const paths = new LogPaths(files, root)
  const traces = new Traces()
  const tests = new FailedTests(paths)
  const messages = new Set<string>()
  const readers = formats.flatMap((format) => format.follow?.(tests, paths, lines) ?? [])
  const headings = new Map<LogFormat, Groups>()
  let previous = ''

  function readContext(line: string, index: number): void {
    for (const format of formats) {
      const [folder, heading] = [format.folder?.exec(line)?.[1], format.heading?.exec(line)]
      if (folder) paths.enter(folder)
      if (heading) headings.set(format, { ...heading.groups })
    }
    for (const reader of readers) reader.read?.(line, index)
  }

  function readFrame(line: string): void {
    if (traceStart.test(line)) traces.end()
    if (!mayHoldFrame(line) || formats.some((format) => format.isNoFault?.(line, previous))) return
    const place = places.find(({ form }) => form.test(line))
    const { file, line: number, className } = place?.form.exec(line)?.groups ?? {}
    if (file === undefined) return
    const located = (): string | undefined => paths.file(file) ?? firstOf(readers, (reader) => reader.locate?.(file))
    const path = className ? paths.inPackageOf(className, file) : located()
    if (path !== undefined) traces.add(path, Number(number), hasTrait('isDeepestLast', file))
    if (place?.standsAlone) traces.end()
  }

  function readMessage(line: string): void {
    const match = announcement.test(previous) ? [line] : messageForms.find((form) => form.test(line))?.exec(line)
    const message = match?.[1] ?? match?.[0]
    if (message) messages.add(message.slice(0, LONGEST_MESSAGE))
  }

  function readTest(kind: 'tests' | 'twoLineTests', text: string): void {
    const format = formats.find((each) => each[kind]?.some((form) => form.test(text)))
    if (!format) return
    const own = firstOf(format[kind] ?? [], (form) => form.exec(text)?.groups)
    const { name, file, dotted }: Groups = { ...headings.get(format), ...own }
    if (name) tests.add(name, file === undefined ? dotted && paths.dotted(dotted, format.sources) : paths.file(file))
  }

  for (const [index, line] of lines.entries()) {
    readContext(line, index)
    readFrame(line)
    readTest('twoLineTests', `${line}\n${lines[index + 1] ?? ''}`)
    readTest('tests', line)
    if (messages.size < MOST_MESSAGES) readMessage(line)
    previous = line
  }
  traces.end()
  return { frames: [...traces.frames.values()], tests: tests.list(), messages: [...messages] }
}

/** The lines without what was printed by tests that passed. Those that try out error paths print whole traces. */
function withoutPassedOutput(lines: string[], { output }: LogFormat): string[] {
  const failed = new Set(output && lines.flatMap((line) => output.closes.exec(line)?.[1] ?? []))
  if (!output || failed.size === 0) return lines
  let owner: string | undefined
  return lines.filter((line) => {
    owner = output.closes.test(line) ? undefined : (output.opens.exec(line)?.[1] ?? owner)
    return owner === undefined || failed.has(owner)
  })
}

/** Gives each frame its depth, once the end of its trace shows which way that runs. */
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

export interface FailedTest {
  /** The test's own name as it stands in the source, without its class, suites or parameters. */
  name: string
  path?: string
}

const MOST_TESTS = 100

export class FailedTests {
  readonly found = new Set<FailedTest>()

  constructor(private readonly paths: LogPaths) {}

  add(name: string, path?: string): FailedTest | undefined {
    // Node reports a file that fails to load as a test of that name.
    if (this.found.size >= MOST_TESTS || (!name.includes(' ') && this.paths.file(name) !== undefined)) return undefined
    if ([...this.found].some((test) => test.name === name && test.path === path)) return undefined
    const test = path ? { name, path } : { name }
    this.found.add(test)
    return test
  }

  /** The tests without repeats. Where tests have titles, a printed name is replaced by the title in the source. */
  list(): FailedTest[] {
    const all = [...this.found]
    const renamed = all.flatMap(({ name, path }): FailedTest[] => {
      // A log names a test several times, and only some of them give its file.
      if (path === undefined) return all.some((other) => other.name === name && other.path) ? [] : [{ name }]
      const titles = hasTrait('hasTitles', path) ? testsIn(this.paths.files, path).map((test) => test.name) : []
      return [{ name: titleFor(name, titles) ?? name, path }]
    })
    return uniqueBy(renamed, ({ name, path }) => `${name}\0${path}`)
  }
}

/** The title behind a name that a log prints, which may have its suites before it, and tags after it. */
export function titleFor(printed: string, titles: readonly string[]): string | undefined {
  const ways = [
    (title: string) => withPlainSpaces(title) === printed || `test_${title.replace(/\s+/g, '_')}` === printed,
    (title: string) => printed.endsWith(` ${title}`),
    (title: string) => fitsTemplate(title, printed),
    (title: string) => `${printed} `.includes(`${title} @`),
  ]
  const longestFirst = titles.toSorted((a, b) => b.length - a.length)
  return ways.map((fits) => longestFirst.find(fits)).find(Boolean)
}
