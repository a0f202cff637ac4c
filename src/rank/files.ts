import { memoize, sum } from '../base/collections.js'
import { compareText } from '../base/paths.js'
import type { CorpusFile } from '../search/corpus.js'
import { QUERY_KINDS, type Query, type QueryKind } from '../task/query.js'
import { probabilityOf, standingsAmong } from './probability.js'
import type { QueryMatch } from './query-match.js'
import { mergeReasons, type Reason, scoreOf } from './reasons.js'
import { FILE_SIGNALS, type FileSignalName } from './signals/index.js'
import type { FileSignal, Reading, Round } from './signals/signal.js'
import { FILE_WEIGHTS } from './weights.js'

export interface RankedFile extends CorpusFile {
  /** The sum of its reasons. */
  score: number
  reasons: Reason[]
  /** How likely the task is to need it, from 0 to 1. */
  probability: number
  /** Its points without those of priors, as a share of the best file's. */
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
/** Where nothing matches well, the best file's few points must not make every stray match look relevant. */
const WEAKEST_BEST_EVIDENCE = 1

/** Ranks files for all queries at once. A score is the mean of the queries' scores, and so is a probability. */
export function rankFiles(
  queries: readonly QueryFeatures[],
  candidates: readonly CorpusFile[],
  isOffered: (path: string) => boolean = () => true,
): Ranking {
  const judges = queries.map((features) => judgeOf(features, candidates, isOffered))
  const rank = (file: CorpusFile): RankedFile => {
    const verdicts = judges.map((judge) => judge(file))
    const given = verdicts.find((verdict) => verdict.given)?.given
    const reasons = mergeReasons(verdicts.map((verdict) => verdict.reasons))
    return {
      ...file,
      score: scoreOf(reasons),
      reasons,
      probability: given ? 1 : sum(verdicts, ({ probability }) => probability) / verdicts.length,
      relevance: Math.max(...verdicts.map(({ relevance }) => relevance)),
      given,
    }
  }
  return { files: candidates.map(rank).sort((a, b) => b.score - a.score || compareText(a.path, b.path)), rank }
}

export const weightOf = (signal: FileSignalName, kind: QueryKind): number =>
  FILE_WEIGHTS[signal]?.[QUERY_KINDS.indexOf(kind)] ?? 0

/** The one place where features meet weights. */
export function reasonsFor(file: CorpusFile, { query, features }: QueryFeatures): Reason[] {
  const reasons: Reason[] = []
  for (const { name, value, via } of features) {
    const points = weightOf(name, query.kind) * value(file)
    if (points !== 0) reasons.push({ signal: name, points, via: () => via(file) })
  }
  return reasons
}

type Verdict = Omit<RankedFile, keyof CorpusFile | 'score'>

function judgeOf(
  features: QueryFeatures,
  candidates: readonly CorpusFile[],
  isOffered: (path: string) => boolean,
): (file: CorpusFile) => Verdict {
  const { query } = features
  const anchors = new Map(query.anchors.map((path, place) => [path, place]))
  const reasonsOf = memoize((file: CorpusFile) => reasonsFor(file, features))
  const others = candidates.filter(({ path }) => !anchors.has(path))
  // What was read already, or lies elsewhere, leaves its probability to the rest.
  const standingOf = standingsAmong(
    others.filter(({ path }) => isOffered(path)),
    reasonsOf,
  )
  const bestScore = Math.max(0, ...others.map((file) => scoreOf(reasonsOf(file))))
  const bestEvidence = Math.max(
    WEAKEST_BEST_EVIDENCE,
    ...others.map((file) => (isOffered(file.path) ? standingOf(file).evidence : 0)),
  )
  return (file) => {
    const place = anchors.get(file.path)
    if (place === undefined) {
      const standing = standingOf(file)
      return {
        reasons: reasonsOf(file),
        probability: probabilityOf(standing, query.kind),
        relevance: standing.evidence / bestEvidence,
        given: undefined,
      }
    }
    const given = query.kind === 'changed' ? 'changed' : 'failing'
    // The small last term keeps given files in their own order.
    const points = bestScore + GIVEN_LEAD + 0.1 / (1 + place)
    const failing = query.failingTests.has(file.path) ? 'holds a failing test' : 'is named by the failing command'
    return {
      reasons: [{ signal: `${given}_file`, points, via: () => (given === 'changed' ? 'is changed' : failing) }],
      probability: 1,
      relevance: 1,
      given,
    }
  }
}

/** One signal, as read for one query. Its values are from 0 to about 1. */
interface Feature extends Pick<Reading, 'value' | 'via'> {
  name: FileSignalName
  kind: FileSignal['kind']
}

/** All that ranking knows about one query. */
export interface QueryFeatures {
  query: Pick<Query, 'kind' | 'anchors' | 'failingTests'>
  features: Feature[]
}

/** Reads the signals of one query. Those of the first pass hold for every round, and are read once. */
export class SignalReader {
  readonly #firstPass = memoize((signal: FileSignal) => signal.read(this.match, this.opening))

  constructor(
    readonly match: QueryMatch,
    /** The round before there are any candidates. */
    readonly opening: Round,
  ) {}

  read(signal: FileSignal, round: Round = this.opening): Reading {
    return signal.screen ? this.#firstPass(signal) : signal.read(this.match, round)
  }

  features(round: Round, isWanted: (name: FileSignalName, signal: FileSignal) => boolean): QueryFeatures {
    const { candidates } = round
    const features = FILE_SIGNALS.filter(([name, signal]) => isWanted(name, signal)).map(([name, signal]): Feature => {
      const reading = this.read(signal, round)
      const values = signal.absolute ? [] : candidates.map((file) => reading.value(file))
      const scale = scaleOf(values, candidates.map(shareOfScale))
      return { name, kind: signal.kind, value: (file) => reading.value(file) / scale, via: (file) => reading.via(file) }
    })
    return { query: this.match.query, features }
  }
}

/** Tests and docs repeat a request's words more than code does, so they set the scale only when far ahead of it. */
export const shareOfScale = ({ role }: CorpusFile): number => (role === 'source' ? 1 : 0.7)

/** What a signal's values are divided by, so that the request's best source file has about 1. */
export function scaleOf(values: ArrayLike<number>, shares: ArrayLike<number>): number {
  let most = 0
  for (let at = 0; at < values.length; at++) most = Math.max(most, (values[at] as number) * (shares[at] as number))
  return most || 1
}
