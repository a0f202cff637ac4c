import { groupBy, sum } from '../base/collections.js'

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
