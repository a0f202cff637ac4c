import { sum } from '../../collections.js'
import { times } from '../../graph/text/term-counts.js'
import type { Commit } from '../../workspace/history.js'
import type { Part, Search } from '../search.js'
import { subjectLine } from '../survey.js'
import { type FileSignal, type Tally, tally } from './signal.js'

const MESSAGE_SHAPE = { k1: 0.8, b: 0.6 }
const MOST_SIMILAR = 30

const describe = ({ id, message }: Commit): string => `${id.slice(0, 7)} "${subjectLine(message)}"`

function credit(findings: Tally, commit: Commit, amount: number, via: string): void {
  for (const path of commit.paths) findings.add(path, amount / Math.sqrt(commit.paths.length), via)
}

/** The best of `scores`, by place, each as a steep share of the best of all. */
function mostSimilar(
  scores: Float64Array,
  isWanted: (index: number) => boolean,
): Array<[index: number, share: number]> {
  const ranked = [...scores.keys()].filter((index) => (scores[index] as number) > 0 && isWanted(index))
  ranked.sort((a, b) => (scores[b] as number) - (scores[a] as number))
  const best = scores[ranked[0] ?? 0] as number
  return ranked.slice(0, MOST_SIMILAR).map((index) => [index, ((scores[index] as number) / best) ** 3])
}

/** `halfAge` is the age, in commits, at which a match counts half. */
const similarCommits = (
  part: Part,
  table: 'messages' | 'subjects',
  screen: number,
  halfAge = Infinity,
): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (search) =>
    tally((findings) => {
      const { commits } = search.survey.history
      const counts = search.survey[table]()
      const scores = counts
        .bm25(times(search.emphasis(part), counts.rarity()), MESSAGE_SHAPE)
        .map((score, age) => score / Math.cbrt(1 + age / halfAge))
      for (const [age, share] of mostSimilar(scores, (at) => commits[at]?.paths.length !== 0)) {
        const commit = commits[age] as Commit
        credit(findings, commit, share, `changed in the similar commit ${describe(commit)}`)
      }
    }),
})

const beadCommits = (weightsOf: (search: Search) => Iterable<[id: string, weight: number]>): FileSignal => ({
  kind: 'evidence',
  screen: 1.5,
  read: (search) =>
    tally((findings) => {
      for (const [id, weight] of weightsOf(search)) {
        for (const age of search.survey.beadCommits().get(id) ?? []) {
          credit(findings, search.survey.history.commits[age] as Commit, weight, `changed for ${id}`)
        }
      }
    }),
})

function similarBeads(search: Search): Array<[string, number]> {
  if (search.facet.kind !== 'bead') return []
  const { survey } = search
  const idOf = (index: number): string => survey.graph.ledger.beads[index]?.id ?? ''
  const scores = survey.beadTitles().bm25(times(search.emphasis('title'), survey.beadTitles().rarity()), MESSAGE_SHAPE)
  return mostSimilar(scores, (index) => survey.beadCommits().has(idOf(index))).map(([index, share]) => [
    idOf(index),
    share,
  ])
}

/** `halfAge` is the age, in commits, at which a change counts half. */
const recency = (halfAge: number, screen?: number): FileSignal => ({
  kind: 'prior',
  absolute: true,
  screen,
  read: ({ survey: { history } }) => ({
    value: ({ path }) => halfAge / (halfAge + (history.agesOf(path)[0] ?? Infinity)),
    via: ({ path }) => {
      const age = history.agesOf(path)[0] ?? 0
      return age === 0 ? 'changed in the last commit' : `changed ${age + 1} commits ago`
    },
  }),
})

const churn = (halfAge: number, screen?: number): FileSignal => ({
  kind: 'prior',
  screen,
  read: ({ survey: { history } }) => ({
    value: ({ path }) => Math.log1p(sum(history.agesOf(path), (age) => 0.5 ** (age / halfAge))),
    via: ({ path }) => `changed in ${history.agesOf(path).length} of the last ${history.commits.length} commits`,
  }),
})

/** What past commits say. */
export const HISTORY_SIGNALS = {
  similar_subjects: similarCommits('title', 'subjects', 1),
  similar_commits: similarCommits('words', 'messages', 1),
  similar_recent_commits: similarCommits('title', 'messages', 1, 10),
  similar_commit_phrases: similarCommits('phrases', 'messages', 0.5),
  bead_commits: beadCommits(({ facet }) => [...facet.beads].slice(0, 1)),
  neighbour_commits: beadCommits(({ facet }) => [...facet.beads].slice(1)),
  similar_bead_commits: beadCommits(similarBeads),
  just_changed: recency(2),
  recently_changed: recency(30, 1),
  recent_churn: churn(60),
  churn: churn(Infinity, 1),
} satisfies Record<string, FileSignal>
