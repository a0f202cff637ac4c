import { unique } from '../base/collections.js'
import { literalsOfRegex, regexLiteral, regexMatcher } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { headOf } from './project-files.js'
import type { Target } from './runner.js'

/** What `.each` tables and template literals fill in when the test runs, and what cannot be printed. */
export const PLACEHOLDER = /%[sdifjoOpc#$%]|\$\{[^{}]*\}|\$[\w#][\w.]*|\p{Cc}/gu

export const SKIPPED_TITLE = {
  test: /^[ \t]*(?:x(?:it|test|describe)\b|(?:it|test|describe|suite|Deno\.test)(?:\.describe)?\.(?:(?:skip|todo|fixme|ignore)\b|skipIf\(!process\.env\.|runIf\(process\.env\.\w+\)))/m,
}
const LONGEST_TITLE = 200

/** The tests of a target that a title can select. */
export function titledTests({ files, path, tests }: Target): Definition[] {
  // A title that is not a literal, as in `it(name, …)`, is not known until the test runs.
  const isLiteral = (test: Definition): boolean =>
    !headOf(files, path, test).includes(`(${test.name},`) && /[\p{L}\p{N}]/u.test(test.name.replace(PLACEHOLDER, ''))
  return tests.filter(isLiteral)
}

export const titlesOf = (target: Target): string[] => titledTests(target).map(({ name }) => name)

/**
 * An expression for the ends of the tests' full names. Suite titles are left out, because runners and their versions
 * differ in how they join them.
 */
export function titlePattern(titles: string[], end = '$'): string {
  const patterns = titles.map((title) => {
    const shown = [...title.trim()].slice(0, LONGEST_TITLE).join('')
    const gaps = shown.match(PLACEHOLDER) ?? []
    const parts = shown.split(PLACEHOLDER).map((part, index) => escapeRegExp(part) + gapPattern(gaps[index]))
    // A leading dash would be an option, and a leading slash a regular expression literal.
    return parts.join('').replace(/^[-/]/, '[$&]') + (shown === title ? end : '')
  })
  return unique(patterns).join('|')
}

const gapPattern = (gap: string | undefined): string => (gap === undefined ? '' : gap.length === 1 ? '[^]' : '.*')

/** An expression for a title that takes any text in place of its placeholders. */
export const withWildcards = (title: string, placeholder: RegExp): string =>
  title.split(placeholder).map(escapeRegExp).join('.*')

/** The expression of `/…/i` with its flag inside, or else the text itself. */
export function fromRegexLiteral(text: string): string {
  const { pattern, ignoreCase } = regexLiteral(text)
  return ignoreCase ? `(?i)${pattern}` : pattern
}

/** The filter of `-t` and `--grep`, which see a test's title after its suites', joined by spaces or by ` > `. */
export function titleFilter(pattern: string, eachTitle = false): (test: Definition) => boolean {
  const [matches, literals] = [regexMatcher(pattern), literalsOfRegex(pattern).join(' ')]
  return ({ parents, name }) => {
    const titles = [...parents, name]
    if ([titles.join(' '), titles.join(' > '), ...(eachTitle ? titles : [])].some(matches)) return true
    // The user saw a template's title with the values filled in.
    return (eachTitle ? titles : [name]).some((title) => fitsTemplate(title, literals))
  }
}

/** Whether `title` has placeholders, and `printed` holds all the text between them. */
export function fitsTemplate(title: string, printed: string): boolean {
  const fixed = title.split(PLACEHOLDER).map((part) => part.trim())
  return fixed.length > 1 && fixed.join('') !== '' && fixed.every((part) => printed.includes(part))
}
