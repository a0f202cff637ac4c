import { sum, unique } from '../../base/collections.js'
import { identifiersOf, squash } from '../../base/words.js'
import type { CoChange } from '../../graph/co-change.js'
import type { CorpusFile } from '../../search/corpus.js'
import { PRESENCE, TermCounts } from '../../search/term-counts.js'
import { Vocabulary } from '../../search/vocabulary.js'
import type { QueryMatch } from '../query-match.js'
import { type FileSignal, FOLLOWED_GIVEN_FILES, type Round, saturated, type Tally, tallied } from './signal.js'

/** Files to start from, each with how much it counts. */
type Seeds = ReadonlyArray<[path: string, weight: number]>

/** One kind of edge. It credits the files that the seeds lead to, each by up to its seed's weight. */
type Edge = (findings: Tally, seeds: Seeds, match: QueryMatch, round: Round) => void

type Link = [path: string, amount: number, via: string]

function fromEach(follow: (from: string, match: QueryMatch, round: Round) => Link[]): Edge {
  return (findings, seeds, match, round) => {
    for (const [from, weight] of seeds)
      for (const [path, amount, via] of follow(from, match, round))
        if (path !== from) findings.add(path, weight * amount, via)
  }
}

/** A file that leads to many others says less about each. */
const sharedOut = (count: number): number => count ** -0.35

const coChange = (measure: (link: CoChange) => number): Edge =>
  fromEach((from, { found }) => {
    const own = found.history.agesOf(from).length
    return [...found.history.changedWith(from)].map(([path, link]) => [
      path,
      measure(link),
      `changed with ${from} in ${link.together} of ${own} commits`,
    ])
  })

const namesake = (wantsTwins: boolean): Edge =>
  fromEach((from, { found: { scan } }) => {
    const twins = scan.namesakes.twinsOf(from)
    const found = [...scan.namesakes.of(from)].filter(([path]) => twins.has(path) === wantsTwins)
    // A name such as `utils` has namesakes everywhere, and says little about any one of them.
    const rivals = sum(found, ([, strength]) => strength ** 3)
    const crowd = Math.sqrt(Math.max(1, rivals))
    return found.map(([path, strength]) => [path, strength ** 1.5 / crowd, `has a name like ${from}`])
  })

/** A source file's test by name, or a test's source file. */
const twin = namesake(true)
const otherNamesake = namesake(false)

const imported = fromEach((from, _, { imports }) => {
  const targets = imports.get(from) ?? []
  return targets.map((path) => [path, sharedOut(targets.length), `is imported by ${from}`])
})

const importing = fromEach((from, _, { importers }) => {
  const users = importers.get(from) ?? []
  return users.map((path) => [path, sharedOut(users.length), `imports ${from}`])
})

/** How much of its path each candidate shares with a seed, from the start. */
const near = fromEach((from, _, { candidates }) => {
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
const alike: Edge = (findings, seeds, { found }, { candidates }) => {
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

type Origin = { kind: FileSignal['kind']; seeds(match: QueryMatch, round: Round): Seeds }

const anchors = (most: number): Origin => ({
  kind: 'evidence',
  seeds: ({ query }) =>
    query.anchors.slice(0, most).map((path) => [path, 1 / Math.sqrt(Math.min(most, query.anchors.length))]),
})

const openedAnchors = anchors(FOLLOWED_GIVEN_FILES)
/** History is cheap enough for many more files than are opened. */
const allAnchors = anchors(200)
const sources: Origin = { kind: 'spread', seeds: (_, { leaders }) => leaders.source }
const tests: Origin = { kind: 'spread', seeds: (_, { leaders }) => leaders.test }

const along = ({ kind, seeds }: Origin, edge: Edge, more: Partial<FileSignal> = {}): FileSignal => ({
  kind,
  absolute: true,
  read: tallied((findings, match, round) => edge(findings, seeds(match, round), match, round)),
  ...more,
})

const everTogether = coChange(({ strength }) => saturated(strength))
const latelyTogether = coChange(({ recentStrength }) => saturated(recentStrength))
const lastTogether = coChange(({ latestStrength }) => latestStrength)

/** Edges from the files that the request gives. */
export const ANCHOR_SIGNALS = {
  changed_with: along(allAnchors, everTogether, { screen: 5, least: 0.3 }),
  changed_last_with: along(allAnchors, lastTogether, { screen: 4 }),
  twin: along(openedAnchors, twin, { screen: 5 }),
  namesake: along(openedAnchors, otherNamesake, { screen: 3, least: 0.3 }),
  imported: along(openedAnchors, imported, { screen: 3, least: 0.4 }),
  importing: along(openedAnchors, importing, { least: 0.4 }),
  shares_names: along(openedAnchors, alike, { absolute: false }),
  nearby: along(openedAnchors, near, { kind: 'prior' }),
} satisfies Record<string, FileSignal>

/** Edges from the files that lead the first round. A matching test is a bridge to the source. */
export const SPREAD_SIGNALS = {
  twin_of_match: along(sources, twin, { least: 0.3 }),
  changed_lately_with_match: along(sources, latelyTogether),
  imported_by_match: along(sources, imported),
  twin_of_test: along(tests, twin, { least: 0.25 }),
  imported_by_test: along(tests, imported, { least: 0.25 }),
  changed_with_test: along(tests, everTogether, { absolute: false }),
} satisfies Record<string, FileSignal>
