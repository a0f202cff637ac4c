import { addTo, sum } from '../../base/collections.js'
import { subjectLine } from '../../base/lines.js'
import type { CorpusFile } from '../../search/corpus.js'
import { PRESENCE, times } from '../../search/term-counts.js'
import type { Commit } from '../../workspace/git/history.js'
import type { Part, QueryMatch } from '../query-match.js'
import { bestIndices, type FileSignal, perCandidate, type Tally, tallied } from './signal.js'

const MOST_SIMILAR = 30

export const describeCommit = ({ id, message }: Commit): string => `${id.slice(0, 7)} "${subjectLine(message)}"`

function credit(findings: Tally, commit: Commit, amount: number, via: string): void {
  for (const path of commit.paths) findings.add(path, amount / Math.sqrt(commit.paths.length), via)
}

/** The files of the commits whose messages are most like the title. A match that is ten commits old counts a fifth less. */
const similarCommits: FileSignal = {
  kind: 'evidence',
  screen: 2.5,
  read: tallied((findings, { found, messageScores }) => {
    const { commits } = found.history
    const scores = messageScores('title').map((score, age) =>
      score > 0 && commits[age]?.paths.length ? score / Math.cbrt(1 + age / 10) : 0,
    )
    const ages = bestIndices(scores, MOST_SIMILAR)
    for (const age of ages) {
      const [commit, share] = [commits[age] as Commit, (scores[age] as number) / (scores[ages[0] ?? 0] as number)]
      credit(findings, commit, share ** 3, `changed in the similar commit ${describeCommit(commit)}`)
    }
  }),
}

const beadCommits = (weightsOf: (match: QueryMatch) => Iterable<[id: string, weight: number]>): FileSignal => ({
  kind: 'evidence',
  screen: 1.5,
  read: tallied((findings, match) => {
    for (const [id, weight] of weightsOf(match)) {
      for (const commit of match.found.history.commitsFor(id)) credit(findings, commit, weight, `changed for ${id}`)
    }
  }),
})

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
      (file) => match.found.corpus.vocabulary.describe('has commits with words of the task:', pointsOf(file)),
    )
  },
})

/** What past commits say. */
export const HISTORY_SIGNALS = {
  similar_recent_commits: similarCommits,
  commit_subjects: commitWords('title', 'subjects', 0.1),
  commit_words: commitWords('words', 'messages', 0.05),
  commit_phrases: commitWords('phrases', 'messages', 0.02),
  bead_commits: { ...beadCommits(({ query }) => [...query.beads].slice(0, 1)), least: 0.6 },
  neighbour_commits: beadCommits(({ query }) => [...query.beads].slice(1)),
  just_changed: recency(2),
  recently_changed: recency(30, 2),
} satisfies Record<string, FileSignal>
