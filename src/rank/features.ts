import { memoize } from '../base/collections.js'
import type { CorpusFile } from '../search/corpus.js'
import type { Query } from '../task/query.js'
import type { QueryMatch } from './query-match.js'
import { FILE_SIGNALS, type FileSignalName } from './signals/index.js'
import type { FileSignal, Reading, Round } from './signals/signal.js'

/** One signal, as read for one query. */
export interface Feature {
  name: FileSignalName
  kind: FileSignal['kind']
  /** From 0 to about 1. */
  value(file: CorpusFile): number
  /** The fact behind the value, in words. */
  via(file: CorpusFile): string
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
