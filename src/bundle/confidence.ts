import { sum } from '../collections.js'
import { PRESENCE } from '../graph/text/term-counts.js'
import { wordsOf } from '../graph/text/words.js'
import type { RankedFile } from './rank-files.js'
import type { Search } from './search.js'

/** Words of conversation. Any large workspace holds them somewhere, which says nothing about a task. */
const CHAT_WORDS = new Set(
  `afternoon agree ahead alright amazing anyway appreciate awesome brilliant bye carry cheers continue cool day dear evening
  excellent feel feeling fine folks fun glad go going good goodbye got great guess happy help hmm hope idea job keep know
  later lgtm lol look looks lot love lovely make makes mind morning nah never nevermind nice night nope perfect proceed right
  see sense sorry sound sounds sure talk tell today tomorrow tonight wait weekend welcome wonderful work worries wow yeah yep yesterday`.split(
    /\s+/,
  ),
)

const LEADERS = 5
const LEAST_STRENGTH = 0

export function isConfident(searches: readonly Search[], files: readonly RankedFile[]): boolean {
  return searches.some((search) => {
    if (search.facet.anchors.length > 0 || search.facet.pointers.length > 0 || search.mentions().length > 0) return true
    return (matchFeatures(search, files)[0] as number) > LEAST_STRENGTH
  })
}

export function matchFeatures(search: Search, files: readonly RankedFile[]): number[] {
  const { survey } = search
  const { labels } = survey.counter.vocabulary
  const leaders = files.slice(0, LEADERS)
  const out: number[] = []
  for (const part of ['title', 'words'] as const) {
    const words = search
      .emphasis(part)
      .map((weight, term) => (weight > 0 && !CHAT_WORDS.has(labels[term] as string) ? 1 : 0))
    const count = sum(words, (each) => each)
    const best = (scores: Iterable<number>): number => [...scores].reduce((a, b) => Math.max(a, b), 0)
    const frequencies = survey.corpus.bodies.frequencies()
    const named = new Set(
      leaders.flatMap(({ path, index }) => {
        const definitions = survey.definitionCounts(path)
        return [
          survey.corpus.names.termsOf(index),
          survey.corpus.folders.termsOf(index),
          ...definitions.lengths.map((_, at) => definitions.termsOf(at)),
        ]
          .flat()
          .map(([term]) => term)
      }),
    )
    const phrases = search.emphasis(part === 'title' ? 'titlePhrases' : 'phrases').map(Math.sign)
    out.push(
      count,
      sum(words.entries(), ([term, is]) => (is && frequencies[term] ? 1 : 0)),
      best(leaders.map(({ path }) => best(survey.spanCounts(path).bm25(words, PRESENCE)))),
      best(leaders.map(({ index }) => sum(survey.corpus.bodies.termsOf(index), ([term]) => words[term] as number))),
      sum(named, (term) => words[term] as number),
      best(leaders.map(({ index }) => sum(survey.corpus.bodies.termsOf(index), ([term]) => phrases[term] as number))),
      wordsOf(part === 'title' ? search.facet.title : search.facet.body).length,
    )
  }
  out.push(search.mentions().length + search.facet.pointers.length)
  return out
}
