import { sum } from '../../base/collections.js'
import { wordStem, wordsOf } from '../../base/words.js'
import type { Mention } from '../../graph/mentions.js'
import { type Bm25Shape, PRESENCE, times } from '../../search/term-counts.js'
import { originOf, type Query } from '../../task/query.js'
import { bm25Reading, type FileSignal, NAME_SHAPE, NAME_SHARES_WORDS, perCandidate, tallied } from './signal.js'

const mentioned = (form: Mention['form'], least: number): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 4,
  least,
  read: tallied((findings, match) => {
    const mentions = match.mentions().filter((mention) => mention.form === form)
    // One file in a long list is less of a lead than the only one that is named.
    const count = sum(mentions, ({ certainty }) => certainty)
    const crowd = Math.max(1, count) ** 0.25
    for (const { path, certainty } of mentions)
      findings.raise(path, certainty / crowd, `is named in ${originOf(match.query)}`)
  }),
})

type Pointed = ReadonlyArray<{ path: string; strength: number; why: string }>

const pointedAt = (screen: number, pointersOf: (query: Query) => Pointed): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen,
  read: tallied((findings, { query }) => {
    for (const { path, strength, why } of pointersOf(query)) findings.raise(path, strength, why)
  }),
})

const inNames = (table: 'names' | 'folders', shape: Bm25Shape, screen: number, phrase: string): FileSignal => ({
  kind: 'evidence',
  screen,
  read: ({ emphasis, found: { corpus } }) =>
    bm25Reading(corpus[table], times(emphasis('words'), corpus[table].rarity()), shape, phrase),
})

/** The area that a title starts with: `fix(parser): …`, `parser: …`, `[parser] …`. */
const AREA = /^\W?(?:\w+\(([^)]{1,40})\)|([\w/. -]{2,25}))!?[:\]]/
const KIND_OF_WORK = /^(fix|feat|bug|refact)/
const IN_WORDS: Array<Query['kind']> = ['short', 'guided', 'report', 'bead']

/** What a file and its folders are called, and whether the request points to it. */
export const PATH_SIGNALS = {
  file_name_words: inNames('names', NAME_SHAPE, 3, NAME_SHARES_WORDS),
  folder_words: inNames('folders', PRESENCE, 1, 'is in a folder whose name has words of the request:'),
  // The title has every word of the file's name.
  whole_name_title: {
    kind: 'evidence',
    absolute: true,
    screen: 2,
    read: ({ emphasis, found }) => {
      const { names } = found.corpus
      const counts = names.bm25(emphasis('title').map(Math.sign), PRESENCE)
      return {
        value: ({ index }) => Math.min(1, (counts[index] as number) / ((names.lengths[index] as number) || 1)) ** 2,
        via: ({ index }) => names.describe(NAME_SHARES_WORDS, index, emphasis('title')),
      }
    },
  },
  area_named: {
    kind: 'evidence',
    absolute: true,
    read: ({ query }) => {
      const [, inBrackets, bare] = AREA.exec(query.title) ?? []
      const area = wordsOf(inBrackets ?? bare ?? '')
        .map(wordStem)
        .filter((stem) => !KIND_OF_WORK.test(stem))
      return perCandidate(
        ({ path }) => {
          const own = area.length > 0 ? wordsOf(path).map(wordStem) : []
          return area.filter((stem) => own.includes(stem)).length / (area.length || 1)
        },
        () => `lies in the area ${inBrackets ?? bare}`,
      )
    },
  },
  path_named: mentioned('path', 1.5),
  module_named: mentioned('module', 0.3),
  in_trace: { ...pointedAt(4, ({ kind, pointers }) => (IN_WORDS.includes(kind) ? pointers : [])), least: 0.4 },
  in_failure_log: pointedAt(4, ({ kind, pointers }) => (kind === 'failing' ? pointers : [])),
  depends_on_change: { ...pointedAt(20, ({ dependents }) => dependents), least: 2 },
} satisfies Record<string, FileSignal>
