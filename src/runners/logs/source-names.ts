import { memoize } from '../../collections.js'
import { sketchOutline } from '../../languages/outline/sketch.js'
import type { FileSource } from '../../workspace/file-source.js'
import { fitsTemplate } from '../javascript-titles.js'
import type { FailedTest } from './failed-tests.js'

/** The languages in which a test has a title, which a log may fill in or join to the titles around it. */
const TITLED = /\.(?:[cm]?[jt]sx?|rb)$/

/** The tests under the names that their files give them, where the file is known, and without repeats. */
export function withSourceNames(tests: FailedTest[], files: FileSource): FailedTest[] {
  const titlesIn = memoize((path: string): string[] =>
    sketchOutline(path, files.text(path) ?? '')
      .flatMap(({ kind, name }) => (kind === 'test' ? [name] : []))
      .sort((a, b) => b.length - a.length),
  )
  const renamed = tests.map(({ name, path }): FailedTest => {
    if (path === undefined) return { name }
    const titles = TITLED.test(path) ? titlesIn(path) : []
    const title =
      titles.find((title) => title === name || `test_${title.replace(/\s+/g, '_')}` === name) ??
      titles.find((title) => name.endsWith(` ${title}`)) ??
      titles.find((title) => fitsTemplate(title, name))
    return { name: title ?? name, path }
  })
  return [...new Map(renamed.map((test) => [`${test.name}\0${test.path}`, test])).values()]
}
