// One step along the graph's edges from the lines that a task is about.
import { groupBy, sum } from '../base/collections.js'
import { contains, type LineRange } from '../base/lines.js'
import { wordStem, wordsOf } from '../base/words.js'
import type { Candidate } from '../bundle/candidate.js'
import type { Offer } from '../bundle/offer.js'
import { isDistinct, symbolKey } from '../graph/names/meaning.js'
import type { Reference } from '../graph/references.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { roleOf } from '../languages/roles.js'
import type { Search } from '../search/search.js'
import { type Claim, wholeAround } from './claims.js'

/** Edges are followed from this many of the likeliest offers, if they are likely enough. */
const SEEDS = { most: 2, leastNeed: 0.25 }
/** A reader of some lines looks up one of the definitions that they use about this often. */
const LOOKED_UP = { fromCode: 0.25, fromTest: 0.35, fromTestElsewhere: 0.15, twin: 0.2 }
/** A test uses much that only sets it up, which mostly lies outside this many of the likeliest files. */
const NEAR_FILES = 5
/** How much likelier that is for one whose name shares a word with the task, and for one that the key line uses. */
const WEIGHT = { taskWord: 3, keyLine: 3 }
const MAX_TARGETS = 4
const MAX_TESTS = 2

/** The types and helpers that the likeliest lines use, and the functions that the failing tests reach. */
export function reachedBy(
  likely: readonly Offer[],
  rivals: readonly Candidate[],
  { matches }: Search,
  graph: WorkspaceGraph,
): Claim[] {
  const near = rivals.slice(0, NEAR_FILES).map(({ path }) => path)
  const taskWords = new Set(matches.flatMap(({ query }) => wordsOf(query.title)).map(wordStem))
  function follow(
    path: string,
    range: LineRange,
    keyLines: (line: number) => boolean,
    needIn: (home: string) => number,
    by: string,
  ): Claim[] {
    const weightOf = (uses: Reference[]): number => {
      const words = wordsOf(uses[0]?.definition.name ?? '').filter((word) => taskWords.has(wordStem(word)))
      return (1 + WEIGHT.taskWord * words.length) * (uses.some(({ line }) => keyLines(line)) ? WEIGHT.keyLine : 1)
    }
    const references = graph.references
      .in(path, range)
      .filter((to) => roleOf(to.path) === 'source' && !isTestCode(to.definition))
      .filter((to) => !(to.path === path && (contains(range, to.definition) || contains(to.definition, range))))
    const targets = [...groupBy(references, symbolKey).values()].sort((a, b) => weightOf(b) - weightOf(a))
    const total = sum(targets, weightOf) + WEIGHT.keyLine
    return targets.slice(0, MAX_TARGETS).flatMap((uses) => {
      const { path: home, definition, certain } = uses[0] as Reference
      const via = `${certain ? 'is' : 'may be'} used by ${by}`
      return wholeAround({ ...definition, path: home, need: (needIn(home) * weightOf(uses)) / total, via }, graph.facts)
    })
  }
  const seeds = likely.filter(({ need, definitions }) => need >= SEEDS.leastNeed && definitions.length > 0)
  const fromCode = seeds.slice(0, SEEDS.most).flatMap(({ file, range, need, definitions, focusLine }) => {
    const key = focusLine?.() ?? 0
    const by = definitions[0]?.name ?? ''
    return range
      ? follow(
          file.path,
          range,
          (line) => Math.abs(line - key) <= 1,
          () => need * LOOKED_UP.fromCode,
          by,
        )
      : []
  })
  const fromTests = matches.flatMap(({ query }) => {
    const tests = [...query.failingTests].flatMap(([path, found]) => found.map((test) => ({ path, test })))
    return (tests.length > 2 * MAX_TESTS ? [] : tests.slice(0, MAX_TESTS)).flatMap(({ path, test }) => {
      const fails = (line: number): boolean => query.pointers.some((at) => at.path === path && at.firstLine === line)
      return follow(
        path,
        test,
        fails,
        (home) => (near.includes(home) ? LOOKED_UP.fromTest : LOOKED_UP.fromTestElsewhere),
        'the failing test',
      )
    })
  })
  const twins = seeds.slice(0, 1).flatMap((seed) => twinsOf(seed, near, graph))
  return [...fromTests, ...fromCode, ...twins].map((claim) => ({ ...claim, isHop: true }))
}

/** A function's namesakes in the other likely files: another backend, or a copy, that needs the same edit. */
function twinsOf({ file, need, definitions: [own] }: Offer, near: readonly string[], graph: WorkspaceGraph): Claim[] {
  if (own?.kind !== 'function' || !isDistinct(own.name)) return []
  const isTwin = (each: Definition): boolean => each.name === own.name && each.kind === 'function' && !isTestCode(each)
  const twins = near
    .filter((path) => path !== file.path && graph.facts(path).outline().some(isTwin))
    .flatMap((path) =>
      graph
        .facts(path)
        .parsedOutline()
        .filter(isTwin)
        .map((twin) => ({ ...twin, path })),
    )
  const via = `defines ${own.name} too`
  return twins.flatMap((twin) =>
    wholeAround({ ...twin, need: (need * LOOKED_UP.twin) / twins.length, via }, graph.facts),
  )
}
