import { sum, unique } from '../collections.js'
import { compareText } from '../paths.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Search } from '../search/facet-match.js'
import { FacetRanker, type Scoreboard, type ScoringOptions } from './features.js'
import { mergeReasons, type Reason, softmax } from './reasons.js'

export interface RankedFile extends CorpusFile {
  score: number
  /** How likely the task is to need it, from 0 to 1. */
  chance: number
  /** The points that tie it to the request or to a leading file, as a share of the best file's. */
  relevance: number
  /** The request gives it, as a changed file or as the home of a failing test. */
  given: 'changed' | 'failing' | undefined
  reasons(): Reason[]
}

export interface Ranking {
  /** Best first. */
  files: RankedFile[]
  /** Scores any file on the same scale, also one that was never a candidate. */
  rank(file: CorpusFile): RankedFile
  boards: Scoreboard[]
}

/** A given file outscores the best of the rest by this much, since it is known to matter. */
const GIVEN_LEAD = 1
/** The given files together get this chance, which leaves most of the bundle to what they affect. */
const GIVEN_CHANCE = 0.12
/** A failing inline test most likely exercises the file that holds it. */
const INLINE_TEST_CHANCE = 1
/** This many given files are ranked, or as many as the bundle has room for. */
const RANKED_GIVEN_FILES = 60

/** Ranks files for all facets at once. A score is the mean of the facets' scores, and a chance the mean of theirs. */
export function rankFiles(searches: readonly Search[], options: ScoringOptions = {}, room = 0): Ranking {
  const rankers = searches.map((search) => new FacetRanker(search, options))
  const given = searches.flatMap(({ facet, survey }) =>
    facet.anchors.slice(0, Math.max(RANKED_GIVEN_FILES, room)).flatMap((path) => survey.corpus.byPath.get(path) ?? []),
  )
  const candidates = unique([...rankers.flatMap((ranker) => ranker.candidates), ...given])
  const boards = rankers.map((ranker) => ranker.finalBoard(candidates))
  const judges = searches.map((search, at) => judgeOf(search, boards[at] as Scoreboard, candidates))

  const rank = (file: CorpusFile): RankedFile => {
    const verdicts = judges.map((judge) => judge(file))
    return {
      ...file,
      score: sum(verdicts, ({ score }) => score) / verdicts.length,
      chance: sum(verdicts, ({ chance }) => chance) / verdicts.length,
      relevance: Math.max(...verdicts.map(({ relevance }) => relevance)),
      given: verdicts.find((verdict) => verdict.given)?.given,
      reasons: () => mergeReasons(verdicts.map((verdict) => verdict.reasons())),
    }
  }
  return { files: candidates.map(rank).sort((a, b) => b.score - a.score || compareText(a.path, b.path)), rank, boards }
}

type Verdict = Omit<RankedFile, keyof CorpusFile>

function judgeOf(
  { facet }: Search,
  board: Scoreboard,
  candidates: readonly CorpusFile[],
): (file: CorpusFile) => Verdict {
  const anchors = new Set(facet.anchors)
  const rivals = candidates.filter(({ path }) => !anchors.has(path))
  const scores = rivals.map((file) => board.points(file))
  const bestScore = scores.length > 0 ? Math.max(...scores) : 0
  const bestChance = Math.max(0, ...softmax(scores))
  const tie = (file: CorpusFile): number => board.points(file, ({ kind }) => kind !== 'prior')
  const bestTie = Math.max(WEAKEST_BEST_TIE, ...rivals.map(tie))
  return (file) => {
    if (!anchors.has(file.path)) {
      const score = board.points(file)
      const chance = bestChance * Math.exp(Math.min(0, score - bestScore))
      return { score, chance, relevance: tie(file) / bestTie, given: undefined, reasons: () => board.reasons(file) }
    }
    const given = facet.kind === 'changed' ? 'changed' : 'failing'
    // The small last term keeps given files in their own order.
    const score = Math.max(0, bestScore) + GIVEN_LEAD + 0.1 / (1 + facet.anchors.indexOf(file.path))
    const via =
      given === 'changed'
        ? 'is changed'
        : facet.failingTests.has(file.path)
          ? 'holds a failing test'
          : 'is named by the failing command'
    return {
      score,
      chance: (given === 'failing' && file.role === 'source' ? INLINE_TEST_CHANCE : GIVEN_CHANCE) / anchors.size,
      relevance: 1,
      given,
      reasons: () => [{ signal: `${given}_file`, points: score, via }],
    }
  }
}

/** Where nothing matches well, the best file's few points must not make every stray match look relevant. */
const WEAKEST_BEST_TIE = 1
