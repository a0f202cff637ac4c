import { beadIdsIn } from '../beads/ids.js'
import { append, lazy, memoize, sum } from '../collections.js'
import type { History } from '../graph/co-change.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import type { Span } from '../languages/outline/spans.js'
import type { Corpus } from './corpus.js'
import type { Counter } from './counting/counter.js'
import { TermCounts } from './counting/term-counts.js'

/** The workspace as measured for one request's vocabulary. All of the request's facets share it. */
export class Survey {
  /** The files that got a closer look. */
  readonly #examined = new Set<string>()
  readonly bodyRarity = lazy(() => this.corpus.bodies.rarity())
  readonly nameRarity = lazy(() => this.corpus.names.rarity())
  readonly folderRarity = lazy(() => this.corpus.folders.rarity())
  readonly messages = lazy(() => this.countTexts(this.history.commits.map(({ message }) => message)))
  readonly subjects = lazy(() => this.countTexts(this.history.commits.map(({ message }) => subjectLine(message))))

  constructor(
    readonly graph: WorkspaceGraph,
    readonly counter: Counter,
    readonly corpus: Corpus,
    readonly history: History,
  ) {}

  /** The term counts of each of a file's spans. */
  readonly spanCounts = memoize((path: string) => this.countSpans(path, this.graph.facts(path).spans()))

  /** What a file defines. A source file's inline tests are left out, since they only repeat its words. */
  readonly ownDefinitions = memoize((path: string): Definition[] => {
    const outline = this.graph.facts(path).outline()
    return this.#isSource(path) ? outline.filter((definition) => !isTestCode(definition)) : outline
  })

  /** The places of a source file's inline tests among its spans. */
  readonly inlineTestSpans = memoize((path: string): number[] =>
    this.#isSource(path)
      ? this.graph
          .facts(path)
          .spans()
          .flatMap(({ definition }, at) => (isTestCode(definition) ? at : []))
      : [],
  )

  /** The term counts of each name that a file defines. */
  readonly definitionCounts = memoize((path: string) =>
    this.countTexts(this.ownDefinitions(path).map(({ name }) => name)),
  )

  /** The same names as one text, with a word between them so that no phrase spans two. */
  readonly allNameCounts = memoize((path: string) =>
    this.countTexts([
      this.ownDefinitions(path)
        .map(({ name }) => name)
        .join(' x '),
    ]),
  )

  readonly changedWith = memoize((path: string) => this.history.changedWith(path))

  /** The ages of the commits that name each bead. */
  readonly beadCommits = lazy(() => {
    const ages = new Map<string, number[]>()
    this.history.commits.forEach(({ message }, age) => {
      for (const id of beadIdsIn(message, this.graph.ledger)) append(ages, id, age)
    })
    return ages
  })

  readonly beadTitles = lazy(() => this.countTexts(this.graph.ledger.beads.map(({ title }) => title)))

  /** The size of the part of the graph that was built: every file and bead, and what the candidates contain. */
  extent(): { nodes: number; edges: number } {
    const { graph, corpus } = this
    const definitions = sum(this.#examined, (path) => graph.facts(path).outline().length)
    const dependencies = sum(graph.ledger.beads, (bead) => bead.dependencies.length)
    return {
      nodes: corpus.files.length + definitions + graph.ledger.beads.length,
      edges: definitions + dependencies + graph.importEdges,
    }
  }

  #isSource(path: string): boolean {
    return this.corpus.byPath.get(path)?.role === 'source'
  }

  countTexts(texts: readonly string[]): TermCounts {
    return TermCounts.of(this.counter, texts)
  }

  countSpans(path: string, spans: readonly Span[]): TermCounts {
    this.#examined.add(path)
    const lines = this.graph.facts(path).lines()
    const counts = new TermCounts(this.counter)
    counts.addBytes(lines.bytes, {
      starts: spans.map((span) => lines.start(span.firstLine)),
      ends: spans.map((span) => lines.start(span.lastLine + 1)),
    })
    return counts
  }
}

export const subjectLine = (message: string): string => message.split('\n', 1)[0] ?? ''
