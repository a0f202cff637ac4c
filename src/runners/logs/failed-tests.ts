import { perFile, textIn } from '../../languages/imports/files.js'
import { outlineOf } from '../../languages/outline/outline.js'
import type { LogPaths } from './log-paths.js'

export interface FailedTest {
  /** The test's own name as it stands in the source, without its class, suites or parameters. */
  name: string
  path?: string
}

const MOST_TESTS = 100

/** What `.each` tables and template literals fill in when the test runs, and what cannot be printed. */
export const PLACEHOLDER = /%[sdifjoOpc#$%]|\$\{[^{}]*\}|\$[\w#][\w.]*|\p{Cc}/gu

/** Collects the failing tests of a log. */
export class FailedTests {
  private readonly tests = new Set<FailedTest>()

  constructor(private readonly paths: LogPaths) {}

  add(name: string, path?: string): FailedTest | undefined {
    // Node reports a file that fails to load as a test of that name.
    if (this.tests.size >= MOST_TESTS || (!name.includes(' ') && this.paths.file(name) !== undefined)) return undefined
    if ([...this.tests].some((test) => test.name === name && test.path === path)) return undefined
    const test = path ? { name, path } : { name }
    this.tests.add(test)
    return test
  }

  remove(test: FailedTest): void {
    this.tests.delete(test)
  }

  /** The tests without repeats. Those of a file that `hasTitles` get the names that it gives them. */
  list(hasTitles: (path: string) => boolean): FailedTest[] {
    const all = [...this.tests]
    const renamed = all.flatMap(({ name, path }): FailedTest[] => {
      // A log names a test several times, and only some of them give its file.
      if (path === undefined) return all.some((other) => other.name === name && other.path) ? [] : [{ name }]
      const titles = hasTitles(path) ? titlesIn(this.paths.files, path) : []
      const title =
        titles.find((title) => title === name || `test_${title.replace(/\s+/g, '_')}` === name) ??
        titles.find((title) => name.endsWith(` ${title}`)) ??
        titles.find((title) => fitsTemplate(title, name))
      return [{ name: title ?? name, path }]
    })
    return [...new Map(renamed.map((test) => [`${test.name}\0${test.path}`, test])).values()]
  }
}

const titlesIn = perFile((files, path): string[] =>
  outlineOf(path, textIn(files, path))
    .flatMap(({ kind, name }) => (kind === 'test' ? [name] : []))
    .sort((a, b) => b.length - a.length),
)

/** Whether `title` has placeholders, and `printed` holds all the text between them. */
export function fitsTemplate(title: string, printed: string): boolean {
  const fixed = title.split(PLACEHOLDER).map((part) => part.trim())
  return fixed.length > 1 && fixed.join('') !== '' && fixed.every((part) => printed.includes(part))
}
