// What the workspace has that is most like a name which it lacks: a near miss, or a sibling to copy.
import { addTo, memoize, sum } from '../base/collections.js'
import { compareText } from '../base/paths.js'
import { editDistance, isStopWord, squash, wordStem, wordsOf } from '../base/words.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isCode, isOwnSource, isPeripheral } from '../languages/roles.js'
import { PRESENCE } from './counting/term-counts.js'
import type { Hits } from './grep.js'
import { type SearchResult, subjectLine } from './result.js'
import { linesMatching } from './spellers.js'

const MAX_SEARCHED = { files: 24, bytes: 2_000_000 }
const MAX_NEAREST = 3
/** The share of the two names' words, by rarity, that they must have in common. */
const LEAST_LIKENESS = { name: 0.7, flag: 0.3 }
const NAMES = /\b[A-Za-z_]\w{3,60}\b/g
const FLAGS = /(?<![\w-])--[a-z][a-z\d-]{2,40}/g

/** The names, or for a flag the flags, that the workspace spells most like one that it lacks. */
export function nearestSpellings(
  wanted: string,
  { corpus, vocabulary, bodyRarity }: SearchResult,
  graph: WorkspaceGraph,
): string[] {
  const isFlag = wanted.startsWith('--')
  const words = wordsOf(wanted).filter((word) => !isStopWord(word))
  const weights = new Float64Array(vocabulary.size)
  const weightOfStem = new Map<string, number>()
  for (const word of words) {
    const term = vocabulary.spellings.get(word)
    // A word that no file has is the new part of the name, and must not outweigh the rest.
    const weight = term === undefined ? 1 : Math.min(2.5, 0.5 + (bodyRarity()[term] as number))
    if (term !== undefined) weights[term] = weight
    weightOfStem.set(wordStem(word), weight)
  }
  const held = corpus.bodies.bm25(weights, PRESENCE)
  const dense = corpus.bodies.bm25(weights, { k1: 3, b: 0.5 })
  const scoreOf = (index: number): number => (held[index] as number) + (dense[index] as number)
  // Some languages declare a flag without its dashes, and then only its tests and docs spell it.
  const searched = corpus.files
    .filter(({ path, role, index }) => held[index] && (isFlag || role === 'source') && !isPeripheral(path, role))
    .sort((a, b) => scoreOf(b.index) - scoreOf(a.index))
    .slice(0, MAX_SEARCHED.files)
  const counts = new Map<string, number>()
  let room = MAX_SEARCHED.bytes
  for (const { path } of searched) {
    if (room < 0) break
    const text = graph.facts(path).text()
    room -= text.length
    for (const name of new Set(text.match(isFlag ? FLAGS : NAMES))) addTo(counts, name, 1)
  }
  const total = sum(weightOfStem.values(), Number)
  const squashed = squash(wanted)
  const likenessOf = memoize((name: string): number => {
    const stems = new Set(wordsOf(name).map(wordStem))
    const shared = sum(stems, (stem) => weightOfStem.get(stem) ?? 0)
    if (shared === 0 || name === wanted) return 0
    const byWords =
      (2 * shared) / (total + shared + sum(stems, (stem) => (weightOfStem.has(stem) ? 0 : total / words.length)))
    const isTypo = Math.abs(squash(name).length - squashed.length) < 3 && editDistance(squash(name), squashed) < 3
    return isTypo ? 1 + byWords : stems.size > 1 || isFlag ? byWords : 0
  })
  const meritOf = (name: string): number => likenessOf(name) + 0.03 * Math.log(counts.get(name) ?? 1)
  return [...counts.keys()]
    .filter((name) => likenessOf(name) >= LEAST_LIKENESS[isFlag ? 'flag' : 'name'])
    .sort((a, b) => meritOf(b) - meritOf(a) || compareText(a, b))
    .slice(0, MAX_NEAREST)
}

/** `--split-output` as it may be spelled in code: also `splitOutput`, `split_output` and `SPLIT_OUTPUT`. */
const anySpelling = (flag: string): RegExp =>
  new RegExp(
    flag.includes('-', 2) ? `\\b${flag.slice(2).replaceAll('-', '[-_]?')}\\b` : `(?:--|["'])${flag.slice(2)}\\b`,
    'i',
  )

const codeSpelling = (spelling: RegExp, { corpus }: SearchResult, graph: WorkspaceGraph): string[] =>
  corpus.files.flatMap(({ path, role, kind }) =>
    kind === 'text' && isCode(role) && spelling.test(graph.files.peek(path).bytes?.toString('latin1') ?? '')
      ? path
      : [],
  )

export const isFlagAbsent = (flag: string, found: SearchResult, graph: WorkspaceGraph): boolean =>
  !codeSpelling(anySpelling(flag), found, graph).some((path) => anySpelling(flag).test(graph.facts(path).text()))

/** A flag that more source files spell is no pattern to follow. */
const MAX_SIBLING_FILES = 8
const MAX_TRIED_SIBLINGS = 5

/** For a flag that is to be added: the places of the most like one or, failing that, of the one that came last. */
export function siblingHits(flag: string, found: SearchResult, graph: WorkspaceGraph): Hits[] {
  if (!isFlagAbsent(flag, found, graph)) return []
  const latest = found.history.commits.flatMap(({ message }) => subjectLine(message).match(FLAGS) ?? [])
  for (const sibling of [...new Set([...nearestSpellings(flag, found, graph), ...latest])].slice(
    0,
    MAX_TRIED_SIBLINGS,
  )) {
    const spelling = anySpelling(sibling)
    const lines = codeSpelling(spelling, found, graph)
      .filter(isOwnSource)
      .slice(0, MAX_SIBLING_FILES + 1)
      .map((path) => [path, linesMatching(spelling, graph.facts(path).text())] as const)
      .filter(([, numbers]) => numbers.length > 0)
    if (lines.length > 0 && lines.length <= MAX_SIBLING_FILES)
      return [{ pattern: sibling, lines: new Map(lines), siblingOf: flag }]
  }
  return []
}
