import { uniqueBy } from '../../base/collections.js'
import { testsIn } from '../project-files.js'
import { fitsTemplate } from '../titles.js'
import { withPlainSpaces } from './lines.js'
import type { LogPaths } from './log-paths.js'

export interface FailedTest {
  /** The test's own name as it stands in the source, without its class, suites or parameters. */
  name: string
  path?: string
}

const MOST_TESTS = 100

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

  /** The tests without repeats. In a file that `hasTitles`, a printed name is replaced by the title in the source. */
  list(hasTitles: (path: string) => boolean): FailedTest[] {
    const all = [...this.tests]
    const renamed = all.flatMap(({ name, path }): FailedTest[] => {
      // A log names a test several times, and only some of them give its file.
      if (path === undefined) return all.some((other) => other.name === name && other.path) ? [] : [{ name }]
      const titles = hasTitles(path) ? testsIn(this.paths.files, path).map((test) => test.name) : []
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
