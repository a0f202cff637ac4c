import { unique } from '../base/collections.js'
import { hasLines } from '../bundle/candidate.js'
import type { Shortlist } from '../offers/shortlist.js'
import type { SearchResult } from '../rank/search-result.js'
import type { PastEdit } from '../rank/signals/sheet.js'
import type { Git } from '../workspace/git/git.js'
import type { Commit } from '../workspace/git/history.js'
import { readWritten } from '../workspace/git/patches.js'

/** History is read for this many of the likeliest files. */
const FILES = 4
/** For each file, this many of its commits are read: the latest, the most like the request, and with a given file. */
const COMMITS = { latest: 5, similar: 2, withGiven: 2 }
/** Git compares the whole file for each commit, so a large file gets fewer. */
const COMPARED_BYTES = 1_000_000
/** A shorter line, such as a closing bracket, could have been written anywhere. */
const SHORTEST_LINE = 10

/** Where the commits that bear on the task wrote in each file, newest first. Lines are known again by their text. */
export async function readPastEdits(
  { found, targets }: Shortlist,
  git: Git | undefined,
): Promise<Map<string, PastEdit[]>> {
  const paths = targets.slice(0, FILES).flatMap((file) => (hasLines(file) ? file.path : []))
  return pastEditsOf(paths, found, git)
}

export async function pastEditsOf(
  paths: readonly string[],
  found: SearchResult,
  git: Git | undefined,
): Promise<Map<string, PastEdit[]>> {
  const { matches } = found
  const { commits } = found.history
  const likeness = (age: number): number => Math.max(...matches.map((match) => match.commitLikeness()[age] as number))
  const given = new Set(matches.flatMap(({ query }) => query.anchors).flatMap((path) => found.history.agesOf(path)))
  const ages = paths.flatMap((path) => {
    const all = found.history.agesOf(path)
    const similar = all.filter(likeness).sort((a, b) => likeness(b) - likeness(a))
    return unique([
      ...all.slice(0, 1),
      ...similar.slice(0, COMMITS.similar),
      ...all.filter((age) => given.has(age)).slice(0, COMMITS.withGiven),
      ...all.slice(0, COMMITS.latest),
    ]).slice(0, Math.ceil(COMPARED_BYTES / (found.file(path).lines.bytes.length + 1)))
  })
  const ageOf = new Map(ages.sort((a, b) => a - b).map((age) => [(commits[age] as Commit).id, age]))
  const written = git ? await readWritten(git, [...ageOf.keys()], paths) : undefined
  return new Map(
    paths.map((path) => {
      const lineOf = distinctLines(written?.has(path) ? found.file(path).text : '')
      const edits = (written?.get(path) ?? []).map(({ commit, lines }) => ({
        age: ageOf.get(commit) ?? 0,
        lines: lines.flatMap((text) => lineOf.get(text) || []),
      }))
      return [path, edits.filter(({ lines }) => lines.length > 0)]
    }),
  )
}

/** The number of each line by its text, or 0 where several lines have that text. */
function distinctLines(text: string): Map<string, number> {
  const numbers = new Map<string, number>()
  text.split('\n').forEach((whole, at) => {
    const line = whole.trim()
    if (line.length >= SHORTEST_LINE) numbers.set(line, numbers.has(line) ? 0 : at + 1)
  })
  return numbers
}
