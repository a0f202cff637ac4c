import { groupBy, sum } from '../base/collections.js'
import { isPrior } from './signals/index.js'

/** One part of a score. A score is nothing but the sum of its reasons. */
export interface Reason {
  signal: string
  points: number
  /** The fact behind the points. Most reasons are never shown, so it is put into words only on request. */
  via(): string
}

export const scoreOf = (reasons: ReadonlyArray<{ points: number }>): number => sum(reasons, ({ points }) => points)

/** Scores as probabilities. The weights are fitted so that this reading holds. */
export function softmax(scores: readonly number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), -Infinity)
  const odds = scores.map((score) => Math.exp(score - best))
  const total = sum(odds, (each) => each)
  return odds.map((each) => each / total)
}

/** The mean of several lists of reasons, with one entry for each signal, explained by its strongest part. */
export function mergeReasons(lists: readonly Reason[][]): Reason[] {
  if (lists.length === 1) return lists[0] as Reason[]
  return [...groupBy(lists.flat(), ({ signal }) => signal)].map(([signal, parts]) => ({
    signal,
    points: scoreOf(parts) / lists.length,
    via: parts.reduce((best, part) => (part.points > best.points ? part : best)).via,
  }))
}

/** A name, a trace or an import tells a reader more than shared words do, even with fewer points. */
const DIRECT = /named|depends|pointed|trace|_log|twin|quoted|import|^pattern_(?!span)|request|_file$/
/** These only say that something near by matches. */
const INDIRECT = /_changed|^(next_to|near|uses_lead|in_matching|called_by|shares_names|commit_|owner_)/
/** These tell what a file's text holds, which would read as if it stood in the lines shown. */
const ABOUT_OTHER_LINES = /^(title_|all_|context_|identifiers|span_|quoted|defin|pattern_)/
/** With fewer points than this, what the lines hold says less than the reasons of their file. */
const LEAST_POINTS = 0.3

const worthOf = ({ signal, points }: Reason): number =>
  points * (DIRECT.test(signal) ? 3 : INDIRECT.test(signal) ? 0.25 : 1)

function mostTelling(reasons: readonly Reason[], least = 0): string | undefined {
  const telling = reasons.filter((reason) => worthOf(reason) > least && !isPrior(reason.signal))
  return telling
    .sort((a, b) => worthOf(b) - worthOf(a))
    .find(({ via }) => via() !== '')
    ?.via()
}

/** The one fact that says best why a file is offered. */
export const explainFile = (reasons: readonly Reason[]): string => mostTelling(reasons) ?? 'matches the request'

/** The one fact that says best why these lines are offered: about them if they match, else about their file. */
export function explainLines(lineReasons: readonly Reason[], fileReasons: readonly Reason[]): string {
  const aboutFile = (): string | undefined => {
    const fact = mostTelling(fileReasons.filter(({ signal }) => !ABOUT_OTHER_LINES.test(signal)))
    return fact && `is in a file that ${fact.replace(/^changed /, 'was changed ')}`
  }
  return (
    mostTelling(lineReasons, LEAST_POINTS) ??
    aboutFile() ??
    mostTelling(lineReasons) ??
    'is in a file that matches the task'
  )
}
