import { unique } from '../../base/collections.js'
import { literalsOfRegex, regexMatcher } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import type { Definition } from '../../languages/definition.js'
import type { FileSource } from '../../workspace/file-source.js'
import { fitsTemplate, PLACEHOLDER } from '../logs/failed-tests.js'
import { headOf } from '../project-files.js'
import type { TestTarget } from '../runner.js'

export const SKIPPED = {
  test: /^[ \t]*(?:x(?:it|test|describe)\b|(?:it|test|describe|suite|Deno\.test)(?:\.describe)?\.(?:(?:skip|todo|fixme|ignore)\b|skipIf\(!process\.env\.|runIf\(process\.env\.\w+\)))/m,
}
const LONGEST_TITLE = 200

/** The tests of a target that a title can select. */
export function titledTests(files: FileSource, target: TestTarget): Definition[] {
  // A title that is not a literal, as in `it(name, …)`, is not known until the test runs.
  const isLiteral = (test: Definition): boolean =>
    !headOf(files, target.path, test).includes(`(${test.name},`) &&
    /[\p{L}\p{N}]/u.test(test.name.replace(PLACEHOLDER, ''))
  return target.tests.filter(isLiteral)
}

/**
 * An expression for the ends of the tests' full names. Suite titles are left out, because runners and their versions
 * differ in how they join them.
 */
export function titlePattern(titles: string[], end = '$'): string {
  const patterns = titles.map((title) => {
    const shown = [...title.trim()].slice(0, LONGEST_TITLE).join('')
    const gaps = shown.match(PLACEHOLDER) ?? []
    const pattern = shown
      .split(PLACEHOLDER)
      .map((part, index) => escapeRegExp(part) + gapPattern(gaps[index]))
      .join('')
    // A leading dash would be an option, and a leading slash a regular expression literal.
    return pattern.replace(/^[-/]/, '[$&]') + (shown === title ? end : '')
  })
  return unique(patterns).join('|')
}

const gapPattern = (gap: string | undefined): string => (gap === undefined ? '' : gap.length === 1 ? '[^]' : '.*')

/** The filter of `-t` and `--grep`, which see the suite titles and the test's own joined by spaces or, in Vitest 5, by ` > `. */
export function titleFilter(pattern: string, ignoreCase = false): (test: Definition) => boolean {
  const matches = regexMatcher(pattern, ignoreCase)
  const literals = literalsOfRegex(pattern)
  return ({ parents, name }) => {
    // The user saw a template's title with the values filled in.
    return (
      [' ', ' > '].some((joint) => matches([...parents, name].join(joint))) || fitsTemplate(name, literals.join(' '))
    )
  }
}
