import { memoize, sum } from '../collections.js'
import { compareText } from '../paths.js'
import type { CorpusFile } from '../search/corpus.js'
import { FACET_KINDS, type FacetKind } from '../task/facet.js'
import type { FacetFeatures } from './features.js'
import { mergeReasons, type Reason, scoreOf, softmax } from './reasons.js'
import { type FileSignalName, isPrior } from './signals/index.js'
import { FILE_WEIGHTS } from './weights.js'

export interface RankedFile extends CorpusFile {
  /** The sum of its reasons. */
  score: number
  reasons: Reason[]
  /** How likely the task is to need it, from 0 to 1. */
  chance: number
  /** The points that tie it to the request or to a leading file, as a share of the best file's. */
  relevance: number
  /** The request gives it, as a changed file or as the home of a failing test. */
  given: 'changed' | 'failing' | undefined
}

export interface Ranking {
  /** Best first. */
  files: RankedFile[]
  /** Scores any opened file on the same scale, also one that was never a candidate. */
  rank(file: CorpusFile): RankedFile
}

/** A given file outscores the best of the rest by this much, since it is known to matter. */
const GIVEN_LEAD = 1
/** The given files together get this chance, which leaves most of the bundle to what they affect. */
const GIVEN_CHANCE = 0.12
/** A failing inline test most likely exercises the file that holds it. */
const INLINE_TEST_CHANCE = 1
/** Where nothing matches well, the best file's few points must not make every stray match look relevant. */
const WEAKEST_BEST_TIE = 1

/** Ranks files for all facets at once. A score is the mean of the facets' scores, and a chance the mean of theirs. */
export function rankFiles(facets: readonly FacetFeatures[], candidates: readonly CorpusFile[]): Ranking {
  const judges = facets.map((features) => judgeOf(features, candidates))
  const rank = (file: CorpusFile): RankedFile => {
    const verdicts = judges.map((judge) => judge(file))
    const reasons = mergeReasons(verdicts.map((verdict) => verdict.reasons))
    return {
      ...file,
      score: scoreOf(reasons),
      reasons,
      chance: sum(verdicts, ({ chance }) => chance) / verdicts.length,
      relevance: Math.max(...verdicts.map(({ relevance }) => relevance)),
      given: verdicts.find((verdict) => verdict.given)?.given,
    }
  }
  return { files: candidates.map(rank).sort((a, b) => b.score - a.score || compareText(a.path, b.path)), rank }
}

export const weightOf = (signal: FileSignalName, kind: FacetKind): number =>
  FILE_WEIGHTS[signal]?.[FACET_KINDS.indexOf(kind)] ?? 0

/** The one place where features meet weights. */
export function reasonsFor(file: CorpusFile, { facet, features }: FacetFeatures): Reason[] {
  const reasons: Reason[] = []
  for (const { name, value, via } of features) {
    const points = weightOf(name, facet.kind) * value(file)
    if (points !== 0) reasons.push({ signal: name, points, via: () => via(file) })
  }
  return reasons
}

type Verdict = Omit<RankedFile, keyof CorpusFile | 'score'>

function judgeOf(features: FacetFeatures, candidates: readonly CorpusFile[]): (file: CorpusFile) => Verdict {
  const { facet } = features
  const anchors = new Set(facet.anchors)
  const reasonsOf = memoize((file: CorpusFile) => reasonsFor(file, features))
  const tieOf = (file: CorpusFile): number => scoreOf(reasonsOf(file).filter(({ signal }) => !isPrior(signal)))
  const rivals = candidates.filter(({ path }) => !anchors.has(path))
  const scores = rivals.map((file) => scoreOf(reasonsOf(file)))
  const bestScore = scores.length > 0 ? Math.max(...scores) : 0
  const bestChance = Math.max(0, ...softmax(scores))
  const bestTie = Math.max(WEAKEST_BEST_TIE, ...rivals.map(tieOf))
  return (file) => {
    if (!anchors.has(file.path)) {
      const reasons = reasonsOf(file)
      const chance = bestChance * Math.exp(Math.min(0, scoreOf(reasons) - bestScore))
      return { reasons, chance, relevance: tieOf(file) / bestTie, given: undefined }
    }
    const given = facet.kind === 'changed' ? 'changed' : 'failing'
    // The small last term keeps given files in their own order.
    const points = Math.max(0, bestScore) + GIVEN_LEAD + 0.1 / (1 + facet.anchors.indexOf(file.path))
    const failing = facet.failingTests.has(file.path) ? 'holds a failing test' : 'is named by the failing command'
    return {
      reasons: [{ signal: `${given}_file`, points, via: () => (given === 'changed' ? 'is changed' : failing) }],
      chance: (given === 'failing' && file.role === 'source' ? INLINE_TEST_CHANCE : GIVEN_CHANCE) / anchors.size,
      relevance: 1,
      given,
    }
  }
}
