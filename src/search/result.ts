import { lazy, memoize, sum } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import type { Ledger } from '../beads/ledger.js'
import type { History } from '../graph/co-change.js'
import type { FileFacts } from '../graph/file-facts.js'
import type { Mentions } from '../graph/mentions.js'
import type { Namesakes } from '../graph/namesakes.js'
import type { Withholding } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import type { Corpus } from './corpus.js'
import type { Text } from './counting/counter.js'
import { TermCounts } from './counting/term-counts.js'
import type { Vocabulary } from './counting/vocabulary.js'
import type { Hits } from './grep.js'

/** A file whose bytes are in memory. One that is withheld has no text. */
export interface OpenedFile extends FileFacts {
  withholding: Withholding | undefined
}

/** What is known of a workspace without opening any of its files. */
export interface Listing {
  ledger: Ledger
  mentions: Mentions
  namesakes: Namesakes
}

/** The workspace as counted for one task's terms. It is all in memory: nothing here reaches a file or git. */
export class SearchResult {
  /** The files that got a closer look. Only `openFiles` adds to them. */
  readonly opened = new Map<string, OpenedFile>()
  readonly bodyRarity = lazy(() => this.corpus.bodies.rarity())
  readonly nameRarity = lazy(() => this.corpus.names.rarity())
  readonly folderRarity = lazy(() => this.corpus.folders.rarity())
  readonly messages = lazy(() => this.countEach(this.history.commits, ({ message }) => message))
  readonly subjects = lazy(() => this.countEach(this.history.commits, ({ message }) => subjectLine(message)))
  readonly beadTitles = lazy(() => this.countEach(this.listing.ledger.beads, ({ title }) => title))
  readonly changedWith = memoize((path: string) => this.history.changedWith(path))
  readonly #examined = new Set<string>()

  constructor(
    readonly listing: Listing,
    readonly vocabulary: Vocabulary,
    readonly corpus: Corpus,
    readonly history: History,
    /** Of the caller's patterns, and of the sibling of a new flag. */
    readonly hits: readonly Hits[],
  ) {}

  file(path: string): OpenedFile {
    const file = this.opened.get(path)
    if (!file) throw new Error(`${path} was not opened before it was ranked.`)
    return file
  }

  /** The term counts of each of a file's spans. */
  readonly spanCounts = memoize((path: string) => this.countRanges(path, this.file(path).spans()))

  readonly pieceCounts = memoize((path: string) => this.countRanges(path, this.file(path).pieces()))

  /** What a file defines. A source file's inline tests are left out, since they only repeat its words. */
  readonly ownDefinitions = memoize((path: string): Definition[] => {
    const outline = this.file(path).outline()
    return this.#isSource(path) ? outline.filter((definition) => !isTestCode(definition)) : outline
  })

  /** The places of a source file's inline tests among its spans. */
  readonly inlineTestSpans = memoize((path: string): number[] =>
    (this.#isSource(path) ? this.file(path).spans() : []).flatMap(({ definition }, at) =>
      isTestCode(definition) ? at : [],
    ),
  )

  /** The term counts of each name that a file defines. */
  readonly definitionCounts = memoize((path: string) => this.countEach(this.ownDefinitions(path), ({ name }) => name))

  /** The same names as one text, with a word between them so that no phrase spans two. */
  readonly allNameCounts = memoize((path: string) => {
    const own = this.ownDefinitions(path)
    return TermCounts.of(this.vocabulary, [own.map(({ name }) => name).join(' x ')])
  })

  /** How many definitions the files that got a closer look hold. */
  get definitionCount(): number {
    return sum(this.#examined, (path) => this.file(path).outline().length)
  }

  /** One text for each entry. */
  countEach<T>(list: readonly T[], textOf: (entry: T) => Text): TermCounts {
    return TermCounts.of(this.vocabulary, list.map(textOf))
  }

  countRanges(path: string, ranges: readonly LineRange[]): TermCounts {
    this.#examined.add(path)
    const lines = this.file(path).lines()
    return this.countEach(ranges, (range) => lines.slice(range))
  }

  #isSource(path: string): boolean {
    return this.corpus.byPath.get(path)?.role === 'source'
  }
}

export const subjectLine = (message: string): string => message.split('\n', 1)[0] ?? ''
