import { sum } from '../../base/collections.js'
import { wordStem, wordsOf } from '../../base/words.js'
import type { Mention } from '../../graph/mentions.js'
import { PRESENCE, times } from '../../search/term-counts.js'
import { originOf, type QueryKind } from '../../task/query.js'
import { bm25Reading, type FileSignal, NAME_SHAPE, NAME_SHARES_WORDS, perCandidate, tally } from './signal.js'

const mentioned = (form: Mention['form'], least: number): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 4,
  least,
  read: (match) =>
    tally((findings) => {
      const mentions = match.mentions().filter((mention) => mention.form === form)
      // One file in a long list is less of a lead than the only one that is named.
      const crowd =
        Math.max(
          1,
          sum(mentions, ({ certainty }) => certainty),
        ) ** 0.25
      for (const { path, certainty } of mentions)
        findings.raise(path, certainty / crowd, `is named in ${originOf(match.query)}`)
    }),
})

const pointedAt = (kinds: QueryKind[]): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 4,
  read: ({ query }) =>
    tally((findings) => {
      for (const { path, strength, why } of kinds.includes(query.kind) ? query.pointers : [])
        findings.raise(path, strength, why)
    }),
})

/** The area that a title starts with: `fix(parser): …`, `parser: …`, `[parser] …`. */
const AREA = /^\W?(?:\w+\(([^)]{1,40})\)|([\w/. -]{2,25}))!?[:\]]/
const KIND_OF_WORK = /^(fix|feat|bug|refact)/

/** What a file and its folders are called, and whether the request points to it. */
export const PATH_SIGNALS = {
  file_name_words: {
    kind: 'evidence',
    screen: 3,
    read: ({ emphasis, found: { corpus } }) =>
      bm25Reading(corpus.names, times(emphasis('words'), corpus.names.rarity()), NAME_SHAPE, NAME_SHARES_WORDS),
  },
  folder_words: {
    kind: 'evidence',
    screen: 1,
    read: ({ emphasis, found: { corpus } }) =>
      bm25Reading(
        corpus.folders,
        times(emphasis('words'), corpus.folders.rarity()),
        PRESENCE,
        'is in a folder whose name has words of the request:',
      ),
  },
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
  in_trace: { ...pointedAt(['short', 'guided', 'report', 'bead']), least: 0.4 },
  in_failure_log: pointedAt(['failing']),
  depends_on_change: {
    kind: 'evidence',
    absolute: true,
    screen: 20,
    least: 2,
    read: ({ query }) =>
      tally((findings) => {
        for (const { path, strength, why } of query.dependents) findings.raise(path, strength, why)
      }),
  },
} satisfies Record<string, FileSignal>
