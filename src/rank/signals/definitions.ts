import { groupBy } from '../../base/collections.js'
import { squash } from '../../base/words.js'
import { isNamed } from '../../languages/definition.js'
import type { NamedDefinition, Part } from '../query-match.js'
import { bestIndex, type FileSignal, NAME_SHAPE, perCandidate, tallied } from './signal.js'

/** The length, in words, of all the names that a typical file defines. */
const ALL_NAMES_SHAPE = { k1: 1, b: 0.4, usualLength: 70 }

const inAllNames = (part: Part): FileSignal => ({
  kind: 'evidence',
  read: ({ found, weights }) =>
    perCandidate(
      ({ path }) => found.allNameCounts(path).bm25(weights(part), ALL_NAMES_SHAPE)[0] ?? 0,
      ({ path }) => {
        const own = found.ownDefinitions(path)
        const counts = found.countEach(own, ({ name }) => name)
        const best = bestIndex(counts.bm25(weights(part), NAME_SHAPE))
        if (!own[best]) return ''
        return isNamed(own[best])
          ? `defines ${own[best].name}`
          : counts.describe('has a test or a heading with words of the task:', best, weights(part))
      },
    ),
})

/** A name that several candidates define is shared out among them. */
const definesNamed = (weightOf: (named: NamedDefinition) => number): FileSignal => ({
  kind: 'evidence',
  read: tallied((findings, match, { candidates }) => {
    const found = candidates.flatMap(({ path, role }) =>
      match.namedDefinitions(path).flatMap((named) => (weightOf(named) > 0 ? { named, path, role } : [])),
    )
    for (const definers of groupBy(found, ({ named }) => squash(named.definition.name)).values()) {
      const sources = definers.filter(({ role }) => role === 'source').length
      for (const { path, role, named } of definers) {
        const share = role === 'source' ? sources : 2 * definers.length
        findings.add(path, (weightOf(named) * named.strength) / share, `defines ${named.definition.name}`)
      }
    }
    for (const entry of findings.entries.values()) entry.total = Math.sqrt(entry.total)
  }),
})

const isTopLevelType = ({ definition }: NamedDefinition): boolean =>
  definition.parents.length === 0 && (definition.kind === 'container' || definition.kind === 'type')

/** What a file calls the things that it defines. */
export const DEFINITION_SIGNALS = {
  definitions_words: inAllNames('words'),
  definitions_phrases: inAllNames('phrases'),
  defines_named: definesNamed(() => 1),
  defines_title_named: definesNamed(({ inTitle }) => Number(inTitle)),
  defines_named_type: definesNamed((named) => (isTopLevelType(named) ? (named.inTitle ? 3 : 1) : 0)),
  // Someone who types nothing but a name or a message wants its definition, however often other files use it.
  defines_request: {
    kind: 'evidence',
    absolute: true,
    screen: 20,
    read: tallied((findings, { answers }) => {
      for (const [path, { fit, via }] of answers) findings.add(path, fit, via)
    }),
  },
} satisfies Record<string, FileSignal>
