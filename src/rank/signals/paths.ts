import { memoize, sum } from '../../base/collections.js'
import { fileNameOf, folderOf } from '../../base/paths.js'
import { wordStem, wordsOf } from '../../base/words.js'
import type { Mention } from '../../graph/mentions.js'
import { subjectOf } from '../../languages/roles.js'
import { PRESENCE, times } from '../../search/term-counts.js'
import { originOf, type QueryKind } from '../../task/query.js'
import type { Part } from '../query-match.js'
import { bm25Reading, type FileSignal, NAME_SHAPE, perCandidate, tally } from './signal.js'

const inFileName = (part: Part): FileSignal => ({
  kind: 'evidence',
  screen: 1.5,
  read: (match) => {
    const weights = times(match.emphasis(part), match.found.corpus.names.rarity())
    return bm25Reading(match.found.corpus.names, weights, NAME_SHAPE, 'is named for')
  },
})

const inFolders = (part: Part): FileSignal => ({
  kind: 'evidence',
  screen: 0.5,
  read: (match) => {
    const weights = times(match.emphasis(part), match.found.corpus.folders.rarity())
    return bm25Reading(match.found.corpus.folders, weights, PRESENCE, 'lies under')
  },
})

/** The request uses every word of the file's name. */
const wholeFileName = (part: Part): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 1,
  read: (match) => {
    const { names } = match.found.corpus
    const found = names.bm25(match.emphasis(part).map(Math.sign), PRESENCE)
    return {
      value: ({ index }) => Math.min(1, (found[index] as number) / ((names.lengths[index] as number) || 1)) ** 2,
      via: ({ index }) => names.describe('is named for', index, match.emphasis(part)),
    }
  },
})

/** Names abbreviate words and run them together: `dep` for dependency, `docfields` for field. */
const resembling = (nameOf: (path: string) => string): FileSignal => ({
  kind: 'evidence',
  read: (match) => {
    const weights = match.weights('title')
    const words = match.found.corpus.vocabulary.labels.flatMap((label, term) =>
      weights[term] ? { word: label, stem: wordStem(label), weight: weights[term] } : [],
    )
    const ofPiece = memoize((piece: string): number => {
      const own = wordStem(piece)
      return sum(words, ({ word, stem, weight }) => {
        if (stem === own) return 0
        if (stem.length >= 4 && piece.includes(stem)) return weight * Math.min(1, 0.3 + stem.length / piece.length)
        if (piece.length >= 3 && word.startsWith(own)) return weight * 0.7
        return own.length >= 4 && word.includes(own) ? weight * 0.5 : 0
      })
    })
    return perCandidate(
      ({ path }) => sum(wordsOf(nameOf(path)), ofPiece),
      ({ path }) => `has a name, ${nameOf(path)}, like the request's words`,
    )
  },
})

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
  file_name_title: inFileName('title'),
  file_name_words: inFileName('words'),
  folder_title: inFolders('title'),
  folder_words: inFolders('words'),
  whole_name_title: wholeFileName('title'),
  whole_name_words: wholeFileName('words'),
  file_name_like: resembling(subjectOf),
  folder_like: resembling((path) => fileNameOf(folderOf(path))),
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
