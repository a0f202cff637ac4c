import { lazy, memoize, memoizeWeakly, sum } from '../base/collections.js'
import { type LineRange, type Lines, subjectLine } from '../base/lines.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { headerOf } from '../languages/outline/header.js'
import { piecesOf, spansOf } from '../languages/outline/pieces.js'
import { isCode, roleOf } from '../languages/roles.js'
import type { Withholding } from '../privacy/sensitive.js'
import type { Scan } from '../search/scan.js'
import { TermCounts } from '../search/term-counts.js'
import { QueryMatch } from './query-match.js'

/**
 * A file as plain data. Its text is raw, so a reason may quote the request's words and the identifiers that it
 * defines, but never its lines or titles. A file that is withheld has no text.
 */
export interface OpenedFile {
  text: string
  lines: Lines
  outline: readonly Definition[]
  withholding: Withholding | undefined
}

const subjectOf = ({ message }: { message: string }): string => subjectLine(message)
const titleOf = ({ title }: { title: string }): string => title

/** How a file is cut up. A server keeps that for as long as it keeps the file's lines and outline. */
const cutsOf = memoizeWeakly((lines: Lines) =>
  memoizeWeakly((outline: readonly Definition[]) => ({
    spans: lazy(() => spansOf(lines, outline)),
    pieces: memoize((path: string) =>
      piecesOf(lines, outline, isCode(roleOf(path)) ? headerOf(path, lines).lastLine : 0),
    ),
  })),
)

/** A scan and the files that were opened for it, with the counts that follow from them. Nothing here reads a file. */
export class SearchResult {
  readonly opened = new Map<string, OpenedFile>()
  /** One for each query. */
  readonly matches: QueryMatch[]
  readonly corpus: Scan['corpus']
  readonly history: Scan['history']
  readonly messages = (): TermCounts => this.scan.messages
  readonly subjects = lazy(() => TermCounts.ofKept(this.corpus.vocabulary, this.history.commits, subjectOf))
  readonly beadTitles = lazy(() => TermCounts.ofKept(this.corpus.vocabulary, this.scan.ledger.beads, titleOf))

  constructor(readonly scan: Scan) {
    this.corpus = scan.corpus
    this.history = scan.history
    this.matches = scan.queries.map((scanned) => new QueryMatch(this, scanned))
  }

  file(path: string): OpenedFile {
    const file = this.opened.get(path)
    if (!file) throw new Error(`${path} was not opened before it was ranked.`)
    return file
  }

  readonly #cuts = memoize((path: string) => cutsOf(this.file(path).lines)(this.file(path).outline))
  readonly spans = (path: string) => this.#cuts(path).spans()
  readonly pieces = (path: string) => this.#cuts(path).pieces(path)

  readonly spanCounts = memoize((path: string) => this.countRanges(path, this.spans(path)))
  readonly pieceCounts = memoize((path: string) => this.countRanges(path, this.pieces(path)))

  /** What a file defines. A source file's inline tests are left out, since they only repeat its words. */
  readonly ownDefinitions = memoize((path: string): Definition[] =>
    this.file(path).outline.filter((definition) => !this.#isInlineTest(path, definition)),
  )

  /** The places of a source file's inline tests among its spans. */
  readonly inlineTestSpans = memoize((path: string): number[] =>
    this.spans(path).flatMap(({ definition }, at) => (this.#isInlineTest(path, definition) ? at : [])),
  )

  /** The term counts of those names as one text, with a word between them so that no phrase spans two. */
  readonly allNameCounts = memoize((path: string) =>
    this.countEach([this.ownDefinitions(path)], (own) => own.map(({ name }) => name).join(' x ')),
  )

  /** How many definitions the opened files hold. */
  get definitionCount(): number {
    return sum(this.opened.values(), ({ outline }) => outline.length)
  }

  /** One text for each entry. */
  countEach<T>(list: readonly T[], textOf: (entry: T) => string): TermCounts {
    return TermCounts.of(this.corpus.vocabulary, list.map(textOf))
  }

  countRanges(path: string, ranges: readonly LineRange[]): TermCounts {
    const { lines } = this.file(path)
    const bounds = ranges.flatMap(({ firstLine, lastLine }) => [lines.start(firstLine), lines.start(lastLine + 1)])
    return new TermCounts(this.corpus.vocabulary).add(lines.bytes, bounds)
  }

  #isInlineTest(path: string, definition: Definition | undefined): boolean {
    return isTestCode(definition) && this.corpus.byPath.get(path)?.role === 'source'
  }
}
