// What the task names is shown, or is said not to exist.

import { groupBy, sum } from '../base/collections.js'
import { holdsLine, oneLine } from '../base/lines.js'
import { identifiersOf, squash } from '../base/words.js'
import type { Defined } from '../graph/names/meaning.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { isOwnSource } from '../languages/roles.js'
import type { Hits } from '../search/grep.js'
import type { QueryMatch } from '../search/query-match.js'
import { definersOf } from '../search/spellers.js'
import { isCompound, type WrittenName } from '../task/names.js'
import { textOfPattern } from '../task/patterns.js'
import { originOf } from '../task/query.js'
import { type Claim, inContext, wholeAround } from './claims.js'

/** How likely a reader is to look up a name that stands alone in each place. Several names share the attention. */
const NEED: Record<WrittenName['place'], number> = { title: 0.9, prose: 0.4, snippet: 0.04 }
const CROWDING = 0.7
const MAX_NAMES = 16
/** A name that more files define is told apart only by its owner, or by the ranking. */
const MAX_DEFINERS = 3
/** Even a file that the ranking overlooked may hold the definition that is meant. */
const LEAST_FILE_CHANCE = 0.01
const LIKELY_FILE_CHANCE = 0.3
/** A named file of up to this size is shown whole. */
const SHORT_FILE_BYTES = 3000

/** The definitions and short files that the task's text names. */
export function namedClaims(match: QueryMatch, chanceOf: (path: string) => number, graph: WorkspaceGraph): Claim[] {
  const { query, found } = match
  const named = query.names
    .filter(({ form }) => form === 'name')
    .slice(0, MAX_NAMES)
    .map((name) => ({ ...name, meant: meantBy(name, definersOf(name.text, found, graph), chanceOf) }))
    .filter(({ meant }) => meant.length > 0)
  const paths = query.bodyIsCode ? [] : [...match.namedPaths()]
  const files = paths.filter((path) => found.corpus.byPath.get(path)?.role !== 'evidence')
  const crowd =
    Math.max(
      1,
      sum(named, ({ place }) => (place === 'snippet' ? 0.2 : 1)),
    ) ** CROWDING
  const via = `is named in ${originOf(query)}`
  return [
    ...named.flatMap(({ place, meant }) =>
      meant.flatMap(([{ path, definition }, share]) =>
        wholeAround({ ...definition, path, need: (share * NEED[place]) / crowd, via }, graph.facts),
      ),
    ),
    ...files.slice(0, MAX_NAMES).flatMap((path): Claim | [] => {
      const { count, bytes } = graph.facts(path).lines()
      const need = NEED.prose / files.length ** CROWDING
      const isShort = count > 0 && bytes.length <= SHORT_FILE_BYTES
      return isShort ? { path, firstLine: 1, lastLine: count, line: 1, need, via, definitions: [] } : []
    }),
  ]
}

/** The likeliest of a name's definitions, each with its share. */
function meantBy(
  { text, owner }: WrittenName,
  all: readonly Defined[],
  chanceOf: (path: string) => number,
): Array<[Defined, share: number]> {
  const isOwned = ({ path, definition }: Defined): boolean =>
    [
      definition.parents.at(-1) ?? '',
      ...path
        .replace(/\.\w+$/, '')
        .split('/')
        .slice(-2),
    ]
      .map(squash)
      .includes(squash(owner ?? '.'))
  const owned = owner ? all.filter(isOwned) : []
  // `buffer.write` is not just any `write`, unless the ranking finds it in a likely file.
  const isPlausible = ({ path }: Defined): boolean => !owner || isCompound(text) || chanceOf(path) >= LIKELY_FILE_CHANCE
  const fitting = owned.length > 0 ? owned : all.filter(isPlausible)
  const weightOf = ({ path, definition }: Defined): number =>
    (chanceOf(path) + LEAST_FILE_CHANCE) * (definition.lastLine - definition.firstLine < 2 ? 0.2 : 1)
  const total = sum(fitting, weightOf)
  return fitting
    .filter(({ path }) => fitting.length <= MAX_DEFINERS || chanceOf(path) > 5 * LEAST_FILE_CHANCE)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, 2)
    .map((defined) => [defined, weightOf(defined) / total])
}

const PATTERN_NEED = 0.8
const MAX_PATTERN_FILES = 12

/** The definitions that a pattern spells out by name. `likeliest` are the source files, best first. */
export function patternClaims(hits: readonly Hits[], likeliest: readonly string[], graph: WorkspaceGraph): Claim[] {
  return hits.flatMap(({ pattern, lines, siblingOf }) => {
    const names = new Set(siblingOf ? [] : identifiersOf(textOfPattern(pattern)).map(squash))
    const isIt =
      (path: string) =>
      (definition: Definition): boolean =>
        names.has(squash(definition.name)) &&
        !isTestCode(definition) &&
        (lines.get(path) ?? []).some(
          (line) =>
            holdsLine(definition, line) && graph.facts(path).lines().text(oneLine(line)).includes(definition.name),
        )
    const defined = likeliest
      .filter((path) => lines.has(path))
      .slice(0, MAX_PATTERN_FILES)
      .filter((path) => graph.facts(path).outline().some(isIt(path)))
      .flatMap((path) =>
        graph
          .facts(path)
          .parsedOutline()
          .filter(isIt(path))
          .map((definition) => ({ path, definition })),
      )
    // Of several definitions of one name, those in likelier files come first.
    return [...groupBy(defined, ({ definition }) => definition.name).values()].flatMap((alike) =>
      alike.flatMap(({ path, definition }, at) =>
        wholeAround(
          { ...definition, path, need: PATTERN_NEED / (1 + at) ** 3, via: `defines ${definition.name}` },
          graph.facts,
        ),
      ),
    )
  })
}

const SIBLING_NEED = 0.4

/** Where the code declares and reads the sibling of a flag that is to be added. */
export function siblingClaims(hits: readonly Hits[], graph: WorkspaceGraph): Claim[] {
  const places = hits.flatMap(({ pattern, lines, siblingOf }) =>
    [...(siblingOf ? lines : [])].flatMap(([path, numbers]) =>
      numbers
        .filter((line) => !/^\s*(?:\/[/*]|[*#])/.test(graph.facts(path).lines().text(oneLine(line))))
        .map((line) => ({ path, ...oneLine(line), strength: 1, why: `has ${pattern}, a sibling of ${siblingOf}` })),
    ),
  )
  return inContext(places, () => SIBLING_NEED, graph.facts)
}

const MESSAGE = { need: 0.4, places: 2 }

/** The functions that hold a message which the task quotes. */
export function messageClaims(rare: readonly Hits[], graph: WorkspaceGraph): Claim[] {
  return rare.flatMap(({ pattern, lines }) => {
    const places = [...lines].flatMap(([path, numbers]) =>
      isOwnSource(path) && pattern.includes(' ') ? numbers.map((line) => ({ path, ...oneLine(line) })) : [],
    )
    return (places.length > MESSAGE.places ? [] : places).flatMap((at) =>
      wholeAround({ ...at, need: MESSAGE.need / places.length, via: `holds "${pattern}"` }, graph.facts),
    )
  })
}
