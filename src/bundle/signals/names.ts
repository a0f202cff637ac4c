import { groupBy, sum } from '../../collections.js'
import { subjectOf } from '../../graph/corpus.js'
import type { Mention } from '../../graph/mentions.js'
import { times } from '../../graph/text/term-counts.js'
import { squash } from '../../graph/text/words.js'
import type { Part } from '../search.js'
import { bestIndex, bm25Reading, type FileSignal, NAME_SHAPE, PRESENCE, tally } from './signal.js'

const inFileName = (part: Part, screen: number): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (search) => {
    const weights = times(search.emphasis(part), search.survey.nameRarity())
    return bm25Reading(search.survey.corpus.names, weights, NAME_SHAPE, 'is named for')
  },
})

const inFolders = (part: Part, screen: number): FileSignal => ({
  kind: 'evidence',
  screen,
  read: (search) => {
    const weights = times(search.emphasis(part), search.survey.folderRarity())
    return bm25Reading(search.survey.corpus.folders, weights, PRESENCE, 'lies under')
  },
})

/** The request uses every word of the file's name. */
const wholeFileName = (part: Part): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 0.5,
  read: (search) => {
    const { names } = search.survey.corpus
    const found = names.bm25(search.emphasis(part).map(Math.sign), PRESENCE)
    return {
      value: ({ index }) => Math.min(1, (found[index] as number) / ((names.lengths[index] as number) || 1)) ** 2,
      via: ({ index }) => `is named for ${names.bestWords(index, search.emphasis(part)).join(', ')}`,
    }
  },
})

const mentioned = (form: Mention['form']): FileSignal => ({
  kind: 'evidence',
  absolute: true,
  screen: 4,
  read: (search) =>
    tally((findings) => {
      const mentions = search.mentions().filter((mention) => mention.form === form)
      // One file in a long list is less of a lead than the only one that is named.
      const crowd =
        Math.max(
          1,
          sum(mentions, ({ certainty }) => certainty),
        ) ** 0.25
      for (const { path, certainty } of mentions) findings.raise(path, certainty / crowd, 'is named in the request')
    }),
})

const inBestDefinition = (part: Part): FileSignal => ({
  kind: 'evidence',
  read: (search, { candidates }) =>
    tally((findings) => {
      for (const { path } of candidates) {
        const scores = search.survey.definitionCounts(path).bm25(search.weights(part), NAME_SHAPE)
        const best = bestIndex(scores)
        const definition = search.survey.graph.facts(path).outline()[best]
        if (definition) findings.add(path, scores[best] as number, `has ${definition.name}`)
      }
    }),
})

/** A name that several candidates define is shared out among them. */
const definesNamed = (titleOnly: boolean): FileSignal => ({
  kind: 'evidence',
  read: (search, { candidates }) =>
    tally((findings) => {
      const found = candidates.flatMap(({ path, role }) =>
        search.namedDefinitions(path).flatMap((named) => (!titleOnly || named.inTitle ? { ...named, path, role } : [])),
      )
      for (const definers of groupBy(found, ({ definition }) => squash(definition.name)).values()) {
        const rivals = Math.max(1, definers.filter(({ role }) => role === 'source').length)
        for (const { path, role, strength, definition } of definers) {
          findings.add(
            path,
            strength / (role === 'source' ? rivals : 2 * definers.length),
            `defines ${definition.name}`,
          )
        }
      }
      for (const entry of findings.entries.values()) entry.total = Math.sqrt(entry.total)
    }),
})

/** What a file is called, and what it calls the things that it defines. */
export const NAME_SIGNALS = {
  file_name_title: inFileName('title', 1.5),
  file_name_words: inFileName('words', 1.5),
  folder_title: inFolders('title', 0.5),
  folder_words: inFolders('words', 0.5),
  whole_name_title: wholeFileName('title'),
  whole_name_words: wholeFileName('words'),
  file_name_spelled: {
    kind: 'evidence',
    screen: 1.5,
    read: (search) => ({
      value: ({ path }) => {
        const spelled = search.terms.names.get(squash(subjectOf(path)))
        if (spelled?.term === undefined || !spelled.isCode) return 0
        return (search.survey.nameRarity()[spelled.term] as number) * (spelled.inTitle ? 2 : 1)
      },
      via: ({ path }) => `is named for ${subjectOf(path)}`,
    }),
  },
  path_named: mentioned('path'),
  module_named: mentioned('module'),
  in_trace: {
    kind: 'evidence',
    absolute: true,
    screen: 4,
    read: ({ facet }) =>
      tally((findings) => {
        for (const { path, strength, why } of facet.kind === 'changed' ? [] : facet.pointers)
          findings.raise(path, strength, why)
      }),
  },
  definition_title: inBestDefinition('title'),
  definition_words: inBestDefinition('words'),
  defines_named: definesNamed(false),
  defines_title_named: definesNamed(true),
} satisfies Record<string, FileSignal>
