import { testsIn } from '../project-files.js'
import type { LogPaths } from './log-paths.js'
import { withPlainSpaces } from './pasted.js'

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
      const titles = hasTitles(path) ? testsIn(this.paths.files, path).map((test) => test.name) : []
      return [{ name: titleFor(name, titles) ?? name, path }]
    })
    return [...new Map(renamed.map((test) => [`${test.name}\0${test.path}`, test])).values()]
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

/** Whether `title` has placeholders, and `printed` holds all the text between them. */
export function fitsTemplate(title: string, printed: string): boolean {
  const fixed = title.split(PLACEHOLDER).map((part) => part.trim())
  return fixed.length > 1 && fixed.join('') !== '' && fixed.every((part) => printed.includes(part))
}
