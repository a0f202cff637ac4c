import { ASKS_ABOUT_CODE, CHAT_WORDS, TASK_WORDS } from '../base/chat-words.js'
import { sum } from '../base/collections.js'
import { isStopWord, wordsOf } from '../base/words.js'
import { PRESENCE } from '../search/term-counts.js'
import type { RankedFile } from './files.js'
import type { QueryMatch } from './query-match.js'

const LEADERS = 5
/** A request longer than this need not match any more than one of this length. */
const ENOUGH_WORDS = 4
const FILLER_WEIGHT = 0.25
/** Matches for each word of the request. docs/ranking.md says how this was calibrated. */
const LEAST_STRENGTH = 1.15
/** In a workspace with fewer words than this, a match is less often an accident, so less is asked for. */
const LARGE_WORKSPACE_WORDS = 100_000

/** Whether the request matches the workspace well enough for the order to mean something. */
export function isConfident(matches: readonly QueryMatch[], files: readonly RankedFile[]): boolean {
  const leaders = files.slice(0, LEADERS)
  return matches.some((match) => pointsSomewhere(match) || matchesWell(match, leaders))
}

const pointsSomewhere = ({ query, found, mentions, answers }: QueryMatch): boolean =>
  found.scan.hits.some(({ lines }) => lines.size > 0) ||
  answers.size + query.anchors.length + query.pointers.length + mentions().length > 0

/** Counts the request's words that stand together in one span, those that name something, and its phrases. */
function matchesWell(match: QueryMatch, leaders: readonly RankedFile[]): boolean {
  const { found } = match
  const { bodies, names, folders } = found.corpus
  const isTelling = (word = ''): boolean =>
    !CHAT_WORDS.has(word) && !TASK_WORDS.has(word) && !(isStopWord(word) && word < '\x7f')
  const words = match
    .emphasis('words')
    .map((weight, term) => Number(weight > 0 && isTelling(found.corpus.vocabulary.labels[term])))
  const phrases = match.emphasis('phrases')
  const wordCount = sum(words, (each) => each)
  const mostIn = (count: (file: RankedFile) => number): number => Math.max(0, ...leaders.map(count))

  const inSpans = (path: string): Float64Array => found.spanCounts(path).bm25(words, PRESENCE)
  const together = mostIn(({ path }) => inSpans(path).reduce((a, b) => Math.max(a, b), 0))
  const naming = leaders.flatMap(({ path, index }) => [
    ...names.termsOf(index),
    ...folders.termsOf(index),
    ...found.allNameCounts(path).termsOf(0),
  ])
  const named = sum(new Set(naming.map(([term]) => term)), (term) => words[term] as number)
  const phrased = mostIn(({ index }) => bodies.termsOf(index).filter(([term]) => phrases[term]).length)

  const filler = Math.max(0, wordsOf(match.query.body).filter((word) => !TASK_WORDS.has(word)).length - wordCount)
  if (wordCount === 0 || (filler === 0 && together === wordCount)) return wordCount > 0
  if (named === wordCount && ASKS_ABOUT_CODE.test(match.query.title)) return true
  const size = Math.min(1, Math.log1p(sum(bodies.lengths, (length) => length)) / Math.log(LARGE_WORKSPACE_WORDS))
  const expected = Math.min(ENOUGH_WORDS, wordCount + FILLER_WEIGHT * filler)
  return together + named + phrased >= LEAST_STRENGTH * size ** 1.5 * expected
}
