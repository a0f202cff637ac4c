import { addTo, memoize, unique } from '../base/collections.js'
import type { LineRange } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import { contentKindOf } from '../graph/content-kind.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isTestCode } from '../languages/definition.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import { type FileDiff, rangeOfHunk } from '../workspace/git/diff.js'
import { type Pointer, type Query, queryOf } from './query.js'

/** Past this many changed files, the rest still count through history and folders, but are not read for words. */
const MAX_READ_FILES = 12
const MAX_SORTED_BY_CONTENT = 200
const MAX_NAMES = 160
const MAX_COMMON_IDENTIFIERS = 40
/** Ranking sets each against each piece, and no bundle has room for more. */
const MAX_POINTERS = { inFile: 300, all: 10_000 }
const MAX_EDITED = { line: 500, side: 20_000 }

/** The query of changed files. Its words are the names that they define, and so lead to the code that uses them. */
export function changedQuery(changed: string[], diffs: Map<string, FileDiff>, graph: WorkspaceGraph): Query {
  const paths = inReadingOrder(changed, graph)
  const read = paths.slice(0, MAX_READ_FILES)
  const share = (most: number): number => Math.ceil(most / read.length)
  const names = read.flatMap((path) => {
    const definitions = graph
      .facts(path)
      .parsedOutline()
      .filter((definition) => !isTestCode(definition) && definition.kind !== 'suite')
    const isChanged = new Uint8Array(graph.facts(path).lines().count + 2)
    for (const { firstLine, lastLine } of diffs.get(path)?.hunks.map(rangeOfHunk) ?? [])
      isChanged.fill(1, firstLine, lastLine + 1)
    const touched = definitions.filter(({ firstLine, lastLine }) =>
      isChanged.subarray(firstLine, lastLine + 1).includes(1),
    )
    // With a diff at hand, only the definitions that it touches are what changed.
    const changed = touched.length > 0 ? touched : definitions.sort((a, b) => a.parents.length - b.parents.length)
    return unique(changed.map(({ name }) => name)).slice(0, share(MAX_NAMES))
  })
  const title = unique(read.map(subjectOf)).join(', ')
  const edits = read.map((path) => {
    const diff = diffs.get(path)
    if (!diff) return commonIdentifiers(graph.facts(path).text(), share(MAX_COMMON_IDENTIFIERS))
    const { added, removed } = editedText(path, diff, graph)
    return added + removed
  })
  return queryOf('changed', {
    title,
    body: [title, ...names].join(',\n'),
    context: edits.join('\n'),
    bodyIsCode: true,
    anchors: paths,
    diffs,
  })
}

/** The start of what a diff adds and removes, from the masked text of each version. */
export function editedText(
  path: string,
  { hunks }: FileDiff,
  graph: WorkspaceGraph,
): { added: string; removed: string } {
  const startOf = (lines: string[]): string =>
    lines
      .map((line) => `${line.slice(0, MAX_EDITED.line)}\n`)
      .join('')
      .slice(0, MAX_EDITED.side)
  const lines = graph.facts(path).text().split('\n')
  return {
    added: startOf(hunks.flatMap(({ afterLine, count }) => lines.slice(afterLine, afterLine + count))),
    removed: startOf(hunks.flatMap(({ removed }) => removed)),
  }
}

const ROLE_ORDER: Role[] = ['source', 'test', 'doc', 'other']

/** A large change is cut short, so its source comes first and its lock files last. */
function inReadingOrder(paths: string[], graph: WorkspaceGraph): string[] {
  const isText = (path: string): boolean =>
    paths.length > MAX_SORTED_BY_CONTENT || contentKindOf(path, graph.files.peek(path)) === 'text'
  const placeOf = memoize((path: string) => (isText(path) ? ROLE_ORDER.indexOf(roleOf(path)) : ROLE_ORDER.length))
  return paths.toSorted((a, b) => placeOf(a) - placeOf(b))
}

export const diffPointers = (diffs: Map<string, FileDiff>, why: string, strength = 1): Pointer[] =>
  [...diffs].flatMap(([path, { hunks }]) => {
    const most = Math.ceil(Math.min(MAX_POINTERS.inFile, MAX_POINTERS.all / diffs.size))
    return joined(hunks.map(rangeOfHunk), most).map((range) => ({ ...range, path, strength, why }))
  })

/** At most `most` ranges that cover the same lines. They stay apart only at the widest gaps. */
function joined(ranges: readonly LineRange[], most: number): LineRange[] {
  const gaps = ranges.slice(1).map(({ firstLine }, at) => ({ at, width: firstLine - (ranges[at]?.lastLine ?? 0) }))
  const widest = gaps.sort((a, b) => b.width - a.width).slice(0, most - 1)
  const kept = new Set(widest.map(({ at }) => at))
  const result: LineRange[] = []
  for (const [at, range] of ranges.entries()) {
    const before = kept.has(at - 1) ? undefined : result.pop()
    result.push({ ...range, firstLine: (before ?? range).firstLine })
  }
  return result
}

/** The longer identifiers that a file uses most. They stand for its subject when there is no diff. */
function commonIdentifiers(text: string, most: number): string {
  const counts = new Map<string, number>()
  for (const name of identifiersOf(text.slice(0, 200_000))) if (name.length > 6) addTo(counts, name, 1)
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name)
    .join(',\n')
}
