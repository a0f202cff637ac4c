import { addTo, sum } from '../../base/collections.js'
import { subjectLine } from '../../base/lines.js'
import type { CorpusFile } from '../../search/corpus.js'
import { PRESENCE, times } from '../../search/term-counts.js'
import type { Commit } from '../../workspace/git/history.js'
import { MESSAGE_SHAPE, type Part, type QueryMatch } from '../query-match.js'
import { bestIndices, type FileSignal, perCandidate, type Tally, tally } from './signal.js'

const MOST_SIMILAR = 30

export const describeCommit = ({ id, message }: Commit): string => `${id.slice(0, 7)} "${subjectLine(message)}"`

function credit(findings: Tally, commit: Commit, amount: number, via: string): void {
  for (const path of commit.paths) findings.add(path, amount / Math.sqrt(commit.paths.length), via)
}

/** The best of `scores`, by place, each as a steep share of the best of all. */
function mostSimilar(
  scores: Float64Array,
  isWanted: (index: number) => boolean,
): Array<[index: number, share: number]> {
  const ranked = bestIndices(scores, MOST_SIMILAR, isWanted)
  return ranked.map((index) => [index, ((scores[index] as number) / (scores[ranked[0] ?? 0] as number)) ** 3])
}

/** `halfAge` is the age, in commits, at which a match counts half. */
const similarCommits = (part: Part, screen: number, halfAge = Infinity): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (match) =>
    tally((findings) => {
      const { commits } = match.found.history
      const counts = match.found.messages()
      const scores = counts.bm25(times(match.emphasis(part), counts.rarity()), MESSAGE_SHAPE)
      for (let age = 0; age < scores.length; age++) (scores[age] as number) /= Math.cbrt(1 + age / halfAge)
      for (const [age, share] of mostSimilar(scores, (at) => commits[at]?.paths.length !== 0)) {
        const commit = commits[age] as Commit
        credit(findings, commit, share, `changed in the similar commit ${describeCommit(commit)}`)
      }
    }),
})

const beadCommits = (weightsOf: (match: QueryMatch) => Iterable<[id: string, weight: number]>): FileSignal => ({
  kind: 'evidence',
  screen: 1.5,
  read: (match) =>
    tally((findings) => {
      for (const [id, weight] of weightsOf(match)) {
        for (const commit of match.found.history.commitsFor(id)) credit(findings, commit, weight, `changed for ${id}`)
      }
    }),
})

function similarBeads(match: QueryMatch): Array<[string, number]> {
  if (match.query.kind !== 'bead') return []
  const { found } = match
  const idOf = (index: number): string => found.scan.ledger.beads[index]?.id ?? ''
  const scores = found.beadTitles().bm25(times(match.emphasis('title'), found.beadTitles().rarity()), MESSAGE_SHAPE)
  return mostSimilar(scores, (index) => found.history.commitsFor(idOf(index)).length > 0).map(([index, share]) => [
    idOf(index),
    share,
  ])
}

/** `halfAge` is the age, in commits, at which a change counts half. */
const recency = (halfAge: number, screen?: number): FileSignal => ({
  kind: 'prior',
  absolute: true,
  screen,
  read: ({ found: { history } }) => ({
    value: ({ path }) => halfAge / (halfAge + (history.agesOf(path)[0] ?? Infinity)),
    via: ({ path }) => {
      const age = history.agesOf(path)[0] ?? 0
      return age === 0 ? 'changed in the last commit' : `changed ${age + 1} commits ago`
    },
  }),
})

/** How well the messages of all of a file's commits, taken together, match. `b` marks down a file with many. */
const commitWords = (part: Part, table: 'messages' | 'subjects', b: number): FileSignal => ({
  kind: 'evidence',
  read: (match) => {
    const { history } = match.found
    const counts = match.found[table]()
    const weights = times(match.emphasis(part), counts.rarity())
    // Few commits hold any term, so the others are passed over at once.
    const holdsAny = counts.bm25(weights, PRESENCE)
    const pointsOf = ({ path }: CorpusFile): Array<[term: number, points: number]> => {
      const found = new Map<number, number>()
      const ages = history.agesOf(path)
      for (const age of ages) {
        if (holdsAny[age] === 0) continue
        const share = (history.commits[age] as Commit).paths.length ** -0.5
        counts.forEachWeighted(age, weights, (term) => addTo(found, term, share))
      }
      return Array.from(found, ([term, count]) => [
        term,
        ((weights[term] as number) * count) / (count + 0.7 + b * ages.length),
      ])
    }
    return perCandidate(
      (file) => sum(pointsOf(file), ([, points]) => points),
      (file) => match.found.corpus.vocabulary.describe('has commits about', pointsOf(file)),
    )
  },
})

const churn = (weightOf: (age: number, files: number) => number, screen?: number): FileSignal => ({
  kind: 'prior',
  screen,
  read: ({ found: { history } }) => {
    const weights = history.commits.map(({ paths }, age) => weightOf(age, paths.length))
    return {
      value: ({ path }) => Math.log1p(sum(history.agesOf(path), (age) => weights[age] as number)),
      via: ({ path }) => `changed in ${history.agesOf(path).length} of the last ${history.commits.length} commits`,
    }
  },
})

/** What past commits say. */
export const HISTORY_SIGNALS = {
  similar_commits: similarCommits('words', 1.5),
  similar_recent_commits: similarCommits('title', 1.5, 10),
  commit_subjects: commitWords('title', 'subjects', 0.1),
  commit_words: commitWords('words', 'messages', 0.05),
  commit_phrases: commitWords('phrases', 'messages', 0.02),
  bead_commits: { ...beadCommits(({ query }) => [...query.beads].slice(0, 1)), least: 0.6 },
  neighbour_commits: beadCommits(({ query }) => [...query.beads].slice(1)),
  similar_bead_commits: beadCommits(similarBeads),
  just_changed: recency(2),
  recently_changed: recency(30, 1),
  recent_churn: churn((age, files) => 30 / files / (5 + age)),
  churn: churn((age) => 0.5 ** (age / 200), 1),
} satisfies Record<string, FileSignal>
