import picomatch from 'picomatch'
import { RE2JS } from 're2js'
import { escapeRegExp } from './words.js'

export type Matcher = (text: string) => boolean

const LONGEST_PATTERN = 4096

/**
 * Whether backtracking takes at most quadratic time: no repeated group, count, lookaround or back-reference, two
 * repeats at most (a free start is one), and few choices. Most filters are like that, and spare the loading of re2js.
 */
function isSimple(source: string): boolean {
  const syntax = source.replace(/\\[^\dk]|\[(?:\\.|[^\\\]])*\]/gs, 'x').replaceAll('(?:', '(')
  const count = (signs: RegExp): number => syntax.match(signs)?.length ?? 0
  const isAnchored = syntax.startsWith('^') && !syntax.replace(/\([^()]*\)/g, '').includes('|')
  return !/[\\{]|\(\?|\)[*+]/.test(syntax) && count(/[*+]/g) <= (isAnchored ? 2 : 1) && count(/[?|]/g) <= 8
}

/**
 * A test for someone else's regular expression, which cannot be made to hang. One that needs backtracking (lookaround,
 * back-references) or does not compile matches any text that holds the literal parts of one of its alternatives.
 */
export function regexMatcher(pattern: string, ignoreCase = false): Matcher {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text)
  const source = pattern
    .slice(0, LONGEST_PATTERN)
    .replace(/\\.|[^\\]+/gs, (part) => (part[0] === '\\' ? part : fold(part)))
  if (!ignoreCase && source.startsWith('(?i)')) return regexMatcher(source.slice(4), true)
  try {
    const expression = isSimple(source) ? new RegExp(source) : RE2JS.compile(RE2JS.translateRegExp(source))
    return (text) => expression.test(fold(text))
  } catch {
    const alternatives = source
      .replace(/\(\?<?![^()]*\)/g, '')
      .split('|')
      .map(literalsOfRegex)
    return (text) => alternatives.some((literals) => literals.every((literal) => fold(text).includes(literal)))
  }
}

/** The runs of plain text in a regular expression. */
export function literalsOfRegex(pattern: string): string[] {
  const syntax = /\\(.)|\[(.)\]|\[[^[\]]*\]|\{[\d,]*\}|\(\?(?:[a-z]*[:)]|<?[=!])|[.*+?^$|()]/gs
  return pattern
    .replace(
      syntax,
      (_, escaped?: string, only?: string) => only ?? (escaped && /[\W_]/.test(escaped) ? escaped : '\0'),
    )
    .split('\0')
    .map((literal) => literal.trim())
    .filter((literal) => literal !== '')
}

/** An expression that matches exactly one of the names. */
export function exactRegex(names: readonly string[]): string {
  const alternatives = names.map(escapeRegExp).join('|')
  return names.length > 1 ? `^(${alternatives})$` : `^${alternatives}$`
}

/** A wildcard pattern as a regular expression for a whole name. */
export const wildcardRegex = (pattern: string): string =>
  `^${escapeRegExp(pattern).replaceAll('\\*', '.*').replaceAll('\\?', '.')}$`

/** A test for a whole name, where `*` is any text and `?` any character. */
export function wildcardMatcher(pattern: string): Matcher {
  if (!/[*?]/.test(pattern)) return (text) => text === pattern
  return regexMatcher(wildcardRegex(pattern))
}

export const literalsOfWildcard = (pattern: string): string[] => pattern.split(/[*?]/).filter((part) => part !== '')

/** What picomatch adds to keep a wildcard from matching nothing, `.` or `..`. No path of a workspace has those. */
const DOT_GUARD = /\(\?!(?:\(\?:\^\|\\\/\))?\\\.\{1,2\}\(\?:\\\/\|\$\)\)|\(\?=\.\)/g

/** A test for a path glob as vitest and jest read it, with picomatch. Unlike its own matcher, this cannot be made to hang. */
export function pathGlobMatcher(glob: string): Matcher {
  const pattern = picomatch.makeRe(glob.slice(0, LONGEST_PATTERN) || '.', { dot: true, nonegate: true })
  const source = pattern.source
    .replace(DOT_GUARD, '')
    .replaceAll('(?:.)*?', '.*')
    .replaceAll('(?:.*)', '.*')
    .replaceAll('*?', '*')
  // Only a backtracking engine can run `!(…)`, which is safe with few wildcards and no repeated group.
  const isSafe =
    glob.includes('!(') && glob.split(/\*+/).length <= 5 && !/[*+]\(|\)[*+]/.test(glob.replace(/\)\*/g, ')'))
  return isSafe ? (path) => pattern.test(path) : regexMatcher(source)
}

/** The expression and flags of `/…/i`, or the text itself. */
export function regexLiteral(text: string): { pattern: string; ignoreCase: boolean } {
  const [, pattern = text, flags = ''] = /^\/(.*)\/([a-z]{0,4})$/s.exec(text) ?? []
  return { pattern, ignoreCase: flags.includes('i') }
}
