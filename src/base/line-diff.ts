import { countBefore } from './collections.js'
import type { LineRange } from './lines.js'

/** `count` new lines, after the new text's first `afterLine`, stand for `oldCount` old ones after its `oldAfterLine`. */
interface Replacement {
  afterLine: number
  count: number
  oldAfterLine: number
  oldCount: number
}

type Pair = [old: number, now: number]

/** Each level reads its lines again, so this keeps the time in step with the size. */
const MAX_DEPTH = 12

/**
 * How two texts differ, in order. This is a patience diff: lines that each text has once are matched first. The usual
 * method takes time with the square of the change, which a file that loses half its lines cannot afford.
 */
export function lineDiff(old: readonly string[], now: readonly string[]): Replacement[] {
  const found: Replacement[] = []
  const compare = ([oldFrom, from]: Pair, [oldTo, to]: Pair, depth: number): void => {
    for (; oldFrom < oldTo && from < to && old[oldFrom] === now[from]; from++) oldFrom++
    for (; oldFrom < oldTo && from < to && old[oldTo - 1] === now[to - 1]; to--) oldTo--
    if (oldFrom === oldTo && from === to) return
    const anchors = depth < MAX_DEPTH ? longestRising(sharedOnce(old.slice(oldFrom, oldTo), now.slice(from, to))) : []
    if (anchors.length === 0) {
      found.push({ afterLine: from, count: to - from, oldAfterLine: oldFrom, oldCount: oldTo - oldFrom })
      return
    }
    let start: Pair = [oldFrom, from]
    for (const [oldAt, at] of anchors) {
      compare(start, [oldFrom + oldAt, from + at], depth + 1)
      start = [oldFrom + oldAt + 1, from + at + 1]
    }
    compare(start, [oldTo, to], depth + 1)
  }
  compare([0, 0], [old.length, now.length], 0)
  let floor = 0
  return found.map((each, at) => {
    const { afterLine, count, oldAfterLine, oldCount } = each
    if (count === 0 || oldCount === 0) {
      const room = { up: afterLine - floor, down: (found[at + 1]?.afterLine ?? now.length) - afterLine - count }
      const shift = count === 0 ? shiftOf(old, oldAfterLine, oldCount, room) : shiftOf(now, afterLine, count, room)
      each.afterLine += shift
      each.oldAfterLine += shift
    }
    floor = each.afterLine + count
    return each
  })
}

/** How far a block slides to start after a blank line. A new function then has its own `/**`, and not the next one's. */
function shiftOf(lines: readonly string[], from: number, count: number, room: { up: number; down: number }): number {
  const isAfterBlank = (shift: number): boolean => !lines[from + shift - 1]?.trim()
  const repeats = (at: number): boolean => lines[from + at] === lines[from + at + count]
  for (let up = 0; up <= room.up && (up === 0 || repeats(-up)); up++) if (isAfterBlank(-up)) return -up
  for (let down = 1; down <= room.down && repeats(down - 1); down++) if (isAfterBlank(down)) return down
  return 0
}

/** The places of the lines that each text has exactly once, in the order of the old text. */
function sharedOnce(old: readonly string[], now: readonly string[]): Pair[] {
  const placesIn = (lines: readonly string[]): Map<string, number> => {
    const places = new Map<string, number>()
    for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at)
    return places
  }
  const places = placesIn(now)
  return Array.from(placesIn(old), ([line, at]): Pair => [at, places.get(line) ?? -1]).filter(
    ([oldAt, at]) => oldAt >= 0 && at >= 0,
  )
}

/** The most pairs that are in the same order in both texts. */
function longestRising(pairs: readonly Pair[]): Pair[] {
  type Chain = { pair: Pair; before: Chain | undefined }
  const ends: Chain[] = []
  for (const pair of pairs) {
    const at = countBefore(ends, (end) => end.pair[1], pair[1])
    ends[at] = { pair, before: ends[at - 1] }
  }
  const rising: Pair[] = []
  for (let chain = ends.at(-1); chain; chain = chain.before) rising.push(chain.pair)
  return rising.reverse()
}

/** How one file differs from a commit. */
export interface FileDiff {
  hunks: Hunk[]
  /** A moved file is compared with its old self. The path that it left has no hunks. */
  movedFrom?: string
  movedTo?: string
}

/** `count` lines of today's file, after its line `afterLine`, stand where the `removed` ones stood. */
export interface Hunk {
  afterLine: number
  count: number
  /** With their secrets masked. */
  removed: string[]
}

/** Its lines in today's file. A deletion counts as the line that now follows it. */
export const rangeOfHunk = ({ afterLine, count }: Hunk): LineRange => ({
  firstLine: afterLine + 1,
  lastLine: afterLine + (count || 1),
})
