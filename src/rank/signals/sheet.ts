import { countBefore, lazy, memoize, sum, unique } from '../../base/collections.js'
import { isTestCode } from '../../languages/definition.js'
import type { Piece } from '../../languages/outline/pieces.js'
import type { CorpusFile } from '../../search/corpus.js'
import type { TermCounts } from '../../search/term-counts.js'
import { type Part, type QueryMatch, SPAN_SHAPE } from '../query-match.js'

/** The best-matching definition of a likely file. */
export interface Lead {
  path: string
  name: string
  probability: number
}

/** Lines of today's file that a past commit wrote. */
export interface PastEdit {
  /** The commit's place in the log, from 0. */
  age: number
  lines: number[]
}

/** What is known around a file, beside its own text. */
export interface Surroundings {
  edits: readonly PastEdit[]
  leads: readonly Lead[]
}

/** One file's pieces, set against one query. */
export class PieceSheet {
  readonly pieces: readonly Piece[]
  readonly counts: TermCounts
  readonly #localRarity = lazy(() => this.counts.rarity())
  /** The imports contain many names, and inline tests many words, so neither sets the scale. */
  readonly #setsScale = lazy(() =>
    this.pieces.map(
      ({ shape, definition }) => shape !== 'header' && !(this.file.role === 'source' && isTestCode(definition)),
    ),
  )
  readonly nameCounts = lazy(() =>
    this.match.found.countEach(this.pieces, ({ members }) => members.map(({ name }) => name).join(' x ')),
  )

  constructor(
    readonly match: QueryMatch,
    readonly file: Pick<CorpusFile, 'path' | 'role'>,
    readonly around: Surroundings,
  ) {
    this.pieces = match.found.pieces(file.path)
    this.counts = match.found.pieceCounts(file.path)
  }

  /** A word that fills the whole file says little about where in it to look. */
  readonly weights = memoize((part: Part) =>
    this.match.weights(part).map((weight, term) => weight && weight * Math.sqrt(this.#localRarity()[term] as number)),
  )

  readonly matches = memoize((part: Part): number[] => this.scaled(this.counts.bm25(this.weights(part), SPAN_SHAPE)))

  /** How well each piece matches by words alone. The signals that spread within a file start from it. */
  readonly heat = lazy((): number[] =>
    this.scaled(
      this.pieces.map((_, at) =>
        sum(['title', 'words', 'phrases'] as const, (part) => this.matches(part)[at] as number),
      ),
    ).map((value) => value ** 2),
  )

  readonly text = memoize((piece: Piece): string => this.match.found.file(this.file.path).lines.text(piece))

  /** The places of the pieces that hold these lines, each once. */
  readonly placesOf = (lines: readonly number[]): number[] =>
    unique(
      lines.flatMap((line) => {
        const at = countBefore(this.pieces, ({ lastLine }) => lastLine, line)
        return (this.pieces[at]?.firstLine ?? Infinity) <= line ? at : []
      }),
    )

  /** As shares of the best. */
  scaled(values: ArrayLike<number>): number[] {
    const setsScale = this.#setsScale()
    let [own, any] = [0, 0]
    for (let at = 0; at < values.length; at++) {
      any = Math.max(any, values[at] as number)
      if (setsScale[at]) own = Math.max(own, values[at] as number)
    }
    return setsScale.map((_, at) => Math.min(1, (values[at] as number) / (own || any || 1)))
  }
}

export interface PieceSignal {
  /** A value from 0 to about 1 for each piece. */
  read(sheet: PieceSheet): number[]
  /** Only evidence has words for it. The other signals describe a piece's shape, and may weigh less than 0. */
  via?(sheet: PieceSheet, at: number): string
}
