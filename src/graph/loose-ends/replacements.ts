// The lines that a change took out, each with the line that took its place.
import { sum } from '../../base/collections.js'
import type { Hunk } from '../../base/line-diff.js'
import { MASK } from '../../privacy/redact.js'
import type { Edit } from '../changes/edit.js'
import { type Change, unindented } from './change.js'

/** Both lines are masked, and have no indentation. */
export interface Replacement {
  path: string
  /** Where the new line stands, or the old one stood. */
  line: number
  old: string
  /** Undefined where no added line is like it. */
  now: string | undefined
  hunk: Hunk
}

/** Each gives a few texts to search for. */
const MAX_REPLACEMENTS = 120
/** A larger hunk is a rewrite, in which no line stands for another. */
const MAX_HUNK_LINES = 60
const LINE_LENGTH = { least: 6, most: 400 }
const LEAST_LIKENESS = 0.5

const tokensOf = (text: string): string[] => text.match(/\d+(?:\.\d+)+|\w+|\s+|\S/g) ?? []

/** The share of their characters that lie in tokens which both lines have. */
function likenessOf(a: string[], b: string[]): number {
  const shared = (own: string[], other: Set<string>): number =>
    sum(own, (token) => (other.has(token) ? token.length : 0))
  return (shared(a, new Set(b)) + shared(b, new Set(a))) / sum([...a, ...b], ({ length }) => length)
}

/** All lines that the change wrote, by file. */
export function addedLinesOf({ edits, rawLines }: Change): Map<string, string[]> {
  const addedBy = ({ path, hunks }: Edit): string[] =>
    hunks.flatMap(({ afterLine, count }) => rawLines(path).slice(afterLine, afterLine + count))
  return new Map(edits.map((edit) => [edit.path, unindented(addedBy(edit))]))
}

/** Those of the smallest hunks come first. A line that was only moved is none. */
export function replacementsOf(change: Change, added: ReadonlySet<string>): Replacement[] {
  const hunks = change.edits.flatMap(({ path, hunks, after }) =>
    (after.raw.text() === '' ? [] : hunks).map((hunk) => ({ path, hunk })),
  )
  const found: Replacement[] = []
  for (const { path, hunk } of hunks.sort((a, b) => a.hunk.removed.length - b.hunk.removed.length)) {
    const { afterLine, count, removed } = hunk
    if (removed.length > MAX_HUNK_LINES || found.length >= MAX_REPLACEMENTS) break
    if (removed.length === 0) continue
    const olds = unindented(removed)
    const news = unindented(change.maskedLines(path).slice(afterLine, afterLine + Math.min(count, MAX_HUNK_LINES)))
    const tokens = news.map((text) => (olds.includes(text) || text.length > LINE_LENGTH.most ? [] : tokensOf(text)))
    for (const old of olds) {
      if (old.length < LINE_LENGTH.least || old.length > LINE_LENGTH.most || old.includes(MASK) || added.has(old))
        continue
      const own = tokensOf(old)
      const scores = tokens.map((each) => likenessOf(own, each))
      const best = olds.length === 1 && count === 1 ? 0 : scores.indexOf(Math.max(LEAST_LIKENESS, ...scores))
      found.push({ path, line: afterLine + 1 + Math.max(0, best), old, now: news[best], hunk })
    }
  }
  return found
}

/** The part that differs, in the old line and in the new one, and what both have around it. */
export interface Difference {
  before: string
  was: string
  is: string
  after: string
}

export function differenceOf(old: string, now: string): Difference {
  const [a, b] = [tokensOf(old), tokensOf(now)]
  const shortest = Math.min(a.length, b.length)
  let [from, back] = [0, 0]
  while (from < shortest && a[from] === b[from]) from++
  while (from + back < shortest && a.at(-1 - back) === b.at(-1 - back)) back++
  const [was = '', is = ''] = [a, b].map((tokens) => tokens.slice(from, tokens.length - back).join(''))
  return { before: a.slice(0, from).join(''), was, is, after: a.slice(a.length - back).join('') }
}

const MAX_QUOTED = 70

export const quoted = (text: string): string =>
  `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED - 1)}…` : text}\``
