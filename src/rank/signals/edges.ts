import { groupBy, sum, unique } from '../../base/collections.js'
import { identifiersOf, squash } from '../../base/words.js'
import type { CoChange } from '../../graph/co-change.js'
import type { CorpusFile } from '../../search/corpus.js'
import { PRESENCE, TermCounts } from '../../search/term-counts.js'
import { Vocabulary } from '../../search/vocabulary.js'
import type { QueryMatch } from '../query-match.js'
import { bestIndex, type Round, type Tally } from './signal.js'

/** Files to start from, each with how much it counts. */
export type Seeds = ReadonlyArray<[path: string, weight: number]>

/** One kind of edge. It credits the files that the seeds lead to, each by up to its seed's weight. */
export type Edge = (findings: Tally, seeds: Seeds, match: QueryMatch, round: Round) => void

const fromEach =
  (
    follow: (from: string, match: QueryMatch, round: Round) => Array<[path: string, amount: number, via: string]>,
  ): Edge =>
  (findings, seeds, match, round) => {
    for (const [from, weight] of seeds) {
      for (const [path, amount, via] of follow(from, match, round))
        if (path !== from) findings.add(path, weight * amount, via)
    }
  }

/** A file that leads to many others says less about each. */
const sharedOut = (count: number): number => count ** -0.35

export const saturated = (amount: number): number => amount / (1 + amount)

export const coChange = (measure: (link: CoChange, ownCommits: number, otherCommits: number) => number): Edge =>
  fromEach((from, { found }) => {
    const own = found.history.agesOf(from).length
    return [...found.history.changedWith(from)].map(([path, link]) => [
      path,
      measure(link, own, found.history.agesOf(path).length),
      `changed with ${from} in ${link.together} of ${own} commits`,
    ])
  })

const namesake = (wantsTwins: boolean): Edge =>
  fromEach((from, { found: { scan } }) => {
    const twins = scan.namesakes.twinsOf(from)
    const found = [...scan.namesakes.of(from)].filter(([path]) => twins.has(path) === wantsTwins)
    // A name such as `utils` has namesakes everywhere, and says little about any one of them.
    const crowd = Math.sqrt(
      Math.max(
        1,
        sum(found, ([, strength]) => strength ** 3),
      ),
    )
    return found.map(([path, strength]) => [path, strength ** 1.5 / crowd, `is named like ${from}`])
  })

/** A source file's test by name, or a test's source file. */
export const twin = namesake(true)
export const otherNamesake = namesake(false)

export const imported = fromEach((from, _, { imports }) => {
  const targets = imports.get(from) ?? []
  return targets.map((path) => [path, sharedOut(targets.length), `is imported by ${from}`])
})

export const importing = fromEach((from, _, { importers }) => {
  const users = importers.get(from) ?? []
  return users.map((path) => [path, sharedOut(users.length), `imports ${from}`])
})

/** The candidates that use the definition with which a seed matches the request best. */
export const calling = fromEach((from, match, { candidates }) => {
  const { found } = match
  const bestNames = (['title', 'words'] as const).map(
    (part) => found.spans(from)[bestIndex(match.spanScores(part)(from))]?.definition?.name ?? '',
  )
  return unique(bestNames.filter((name) => /^\w{5,}$/.test(name))).flatMap((name) => {
    const word = new RegExp(`\\b${name}\\b`)
    const users = candidates.filter(({ path }) => path !== from && word.test(found.file(path).text))
    return users.map(({ path }): [string, number, string] => [
      path,
      0.7 / Math.sqrt(users.length),
      `contains ${name}, which ${from} defines`,
    ])
  })
})

const FILE_NAME = /(?<![\w./-])[\w./-]{3,200}\.[a-z]{1,4}\b/g

export const named = fromEach((from, { found }) => {
  const mentions = found.scan.mentions.in(found.file(from).text.slice(0, 30_000).match(FILE_NAME)?.join(' ') ?? '')
  return [...groupBy(mentions, ({ path }) => path)].map(([path, [first]]) => [
    path,
    (first?.certainty ?? 0) * sharedOut(mentions.length),
    `is named in ${from}`,
  ])
})

/** How much of its path each candidate shares with a seed, from the start. */
export const near = fromEach((from, _, { candidates }) => {
  const segmentsOf = (path: string): string[] => path.replace(/\.\w+$/, '').split(/[/_]/)
  const own = segmentsOf(from)
  return candidates.map(({ path }) => {
    const other = segmentsOf(path)
    const shared = own.findIndex((segment, at) => segment !== other[at])
    return [path, (2 * (shared < 0 ? own.length : shared)) / (own.length + other.length), `lies near ${from}`]
  })
})

const MAX_COMPARED_NAMES = 900

/** The candidates that use the same uncommon identifiers as a seed. A second count of their bytes finds those. */
export const alike: Edge = (findings, seeds, { found }, { candidates }) => {
  if (seeds.length === 0 || candidates.length === 0) return
  const vocabulary = new Vocabulary()
  const seedTerms = seeds.map(([from]) =>
    unique(identifiersOf(found.file(from).text))
      .filter((name) => name.length > 6)
      .slice(0, MAX_COMPARED_NAMES)
      .flatMap((name) => vocabulary.identifier(squash(name), name) ?? []),
  )
  const counts = new TermCounts(vocabulary)
  for (const { path } of candidates) counts.add(found.file(path).lines.bytes)
  const frequencies = counts.frequencies()
  seeds.forEach(([from, weight], seed) => {
    const weights = new Float64Array(vocabulary.size)
    for (const term of seedTerms[seed] ?? []) weights[term] = 1 / ((frequencies[term] as number) || 1)
    counts.bm25(weights, PRESENCE).forEach((shared, at) => {
      const { path, index } = candidates[at] as CorpusFile
      const size = (200 + (found.corpus.bodies.lengths[index] as number)) ** 0.35
      if (path !== from) findings.add(path, (weight * shared) / size, `uses the same names as ${from}`)
    })
  })
}
