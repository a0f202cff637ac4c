import { lazy, memoize, sum } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import { squash } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import type { ScannedQuery } from '../search/scan.js'
import { type Bm25Shape, PRESENCE, type TermWeights, times } from '../search/term-counts.js'
import type { Field, QueryTerms } from '../search/terms.js'
import type { Query } from '../task/query.js'
import type { SearchResult } from './search-result.js'

/** The parts of a request that are matched apart from each other. */
export type Part = 'title' | 'words' | 'phrases' | 'identifiers' | 'context'

export interface NamedDefinition {
  definition: Definition
  strength: number
  inTitle: boolean
}

const MESSAGE_SHAPE: Bm25Shape = { k1: 0.8, b: 0.6 }
export const SPAN_SHAPE: Bm25Shape = { k1: 1, b: 0.5, usualLength: 110 }

/** How much a plain word counts as a name, beside one that is written as code. */
const PLAIN_WORD_AS_NAME = 0.3
/** A word in one commit subject of ten, such as `fix`, counts half. */
const HABIT_DAMPING = 10

const NOT_NAMED = { strength: 0, inTitle: false }

/** One query of the request, set against what the search found. */
export class QueryMatch {
  readonly query: Query
  readonly terms: QueryTerms
  readonly answers: ScannedQuery['answers']
  readonly definitions: ScannedQuery['definitions']
  readonly mentions = lazy(() => (this.query.kind === 'changed' ? [] : this.found.scan.mentions.in(this.query.body)))
  /** The files that the request names beyond doubt. */
  readonly namedPaths = lazy(
    () =>
      new Set(this.mentions().flatMap(({ path, form, certainty }) => (form === 'path' && certainty === 1 ? path : []))),
  )

  constructor(
    readonly found: SearchResult,
    scanned: ScannedQuery,
  ) {
    this.query = scanned.query
    this.terms = scanned.terms
    this.answers = scanned.answers
    this.definitions = scanned.definitions
  }

  /** How much the request cares about each term, whatever the workspace holds. */
  readonly emphasis = memoize((part: Part): TermWeights => {
    const { title, body, context } = this.terms
    const fields: Record<Part, Field[]> = {
      title: [title.words],
      words: [body.words],
      phrases: [body.phrases],
      identifiers: [body.identifiers],
      context: [context.words, context.identifiers],
    }
    const weights = new Float64Array(this.found.corpus.vocabulary.size)
    for (const [term, count] of fields[part].flatMap((field) => [...field])) {
      weights[term] = (1 + Math.log(count)) * (this.#novelty()[term] as number)
    }
    return weights
  })

  /** Emphasis times rarity in the workspace's text. */
  readonly weights = memoize((part: Part): TermWeights => times(this.emphasis(part), this.found.corpus.bodies.rarity()))

  /** How strongly the request gives the name of `definition`; 0 if it does not. */
  naming(definition: Definition): Omit<NamedDefinition, 'definition'> {
    const name = this.terms.names.get(squash(definition.name))
    if (!name) return NOT_NAMED
    const rarity = name.term === undefined ? 1 : (this.found.corpus.bodies.rarity()[name.term] as number)
    const isQualified = this.terms.names.has(squash(definition.parents.at(-1) ?? ''))
    const exactness = (name.isCode ? 1 : PLAIN_WORD_AS_NAME) * (name.written === definition.name ? 1 : 0.5)
    return { strength: (1 + rarity) * exactness * (isQualified ? 1.5 : 1), inTitle: name.inTitle }
  }

  /** The definitions of a file that the request names, the strongest one for each name. */
  readonly namedDefinitions = memoize((path: string): NamedDefinition[] => {
    const named = this.found.ownDefinitions(path).flatMap((definition) => {
      const naming = this.naming(definition)
      return naming.strength > 0 ? { definition, ...naming } : []
    })
    named.sort((a, b) => a.strength - b.strength)
    return [...new Map(named.map((entry) => [squash(entry.definition.name), entry])).values()]
  })

  /** Each term's share of a part's weight. A text that holds every term has them all, which add up to 1. */
  readonly shares = memoize((part: Part): TermWeights => {
    const total = sum(this.weights(part), (weight) => weight) || 1
    return this.weights(part).map((weight) => weight / total)
  })

  /** The share of the title that each range of a file holds. */
  coverageOf(path: string, ranges: readonly LineRange[]): Float64Array {
    return this.found.countRanges(path, ranges).bm25(this.shares('title'), PRESENCE)
  }

  /** How well each span of a file matches a part. A source file is not ranked for its inline tests. */
  readonly spanScores = memoize((part: Part) =>
    memoize((path: string): Float64Array => {
      const scores = this.found.spanCounts(path).bm25(this.weights(part), SPAN_SHAPE)
      for (const at of this.found.inlineTestSpans(path)) scores[at] = 0
      return scores
    }),
  )

  /** How well each commit's message matches a part, by age. */
  readonly messageScores = (part: Part): Float64Array => {
    const { messages } = this.found.scan
    return messages.bm25(times(this.emphasis(part), messages.rarity()), MESSAGE_SHAPE)
  }

  /** How like the task each commit is, by age, from 0 to 1: by its message, or by the bead that it names. */
  readonly commitLikeness = lazy((): Float64Array => {
    const { history } = this.found
    const scores = this.messageScores('words')
    const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1
    const likeness = scores.map((score) => (score / best) ** 2)
    for (const [id, nearness] of this.query.beads)
      for (const age of history.commitsFor(id).map((commit) => history.commits.indexOf(commit)))
        likeness[age] = Math.max(likeness[age] as number, nearness)
    return likeness
  })

  /** The request's quotes that stand word for word in a file. */
  readonly quotesIn = memoize((path: string): string[] =>
    this.terms.quotes.filter((quote) => this.found.file(path).text.includes(quote)),
  )

  /** Words that this team puts in many commit subjects describe work in general, not this task. */
  readonly #novelty = lazy(() => {
    const subjects = this.found.subjects()
    return Float64Array.from(
      subjects.frequencies(),
      (found) => 1 / (1 + (HABIT_DAMPING * found) / (subjects.size + 200)),
    )
  })
}
