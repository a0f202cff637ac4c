import { type FileDiff, rangeOfHunk } from '../base/line-diff.js'
import type { LineRange } from '../base/lines.js'
import type { Unresolved } from '../graph/references.js'
import type { Definition } from '../languages/definition.js'
import type { WrittenName } from './names.js'

/**
 * Each kind has its own fitted weights. A `short` query is one line, which is `guided` when patterns come with it.
 * A `report` is anything longer.
 */
export const QUERY_KINDS = ['short', 'report', 'bead', 'changed', 'failing', 'guided'] as const

export type QueryKind = (typeof QUERY_KINDS)[number]

/** Lines that the request points at. */
export interface Pointer extends LineRange {
  path: string
  /** From 0 to 1. */
  strength: number
  why: string
}

/** One thing that a request gives, such as its words, a bead, a change or a failure, in the one shape that is ranked. */
export interface Query {
  kind: QueryKind
  /** The task in one line: a report's first line, a test's name, a changed file's name. */
  title: string
  /** Everything that it says, the title included. */
  body: string
  /** Text that is near the task: a bead's neighbours, a diff, the opening of a report. */
  context: string
  /** The body is source code, so each of its identifiers is meant as a name. */
  bodyIsCode: boolean
  /** The files that it starts from: those changed, or those that hold the failing tests. */
  anchors: string[]
  /** The tests that fail, by file. */
  failingTests: Map<string, Definition[]>
  /** Stack frames, compiler errors and changed lines. */
  pointers: Pointer[]
  /** Lines elsewhere that must follow: they use a name that was removed or reshaped, or lack one that a test uses. */
  dependents: Pointer[]
  /** What its text writes as code. */
  names: WrittenName[]
  /** What the failing tests use and the workspace lacks. */
  unresolved: Array<Unresolved & { path: string }>
  /** What has changed in the files that it starts from. */
  diffs: Map<string, FileDiff>
  /** The bead that was asked for with weight 1, and its neighbours with less. */
  beads: Map<string, number>
}

export const queryOf = (kind: QueryKind, parts: Partial<Query>): Query => ({
  kind,
  title: '',
  body: '',
  context: '',
  bodyIsCode: false,
  anchors: [],
  failingTests: new Map(),
  pointers: [],
  dependents: [],
  names: [],
  unresolved: [],
  diffs: new Map(),
  beads: new Map(),
  ...parts,
})

const ORIGINS: Partial<Record<QueryKind, string>> = {
  bead: 'the bead',
  changed: 'the change',
  failing: 'the failing test or its log',
}

/** Where a query's words come from, as a reason says it. */
export const originOf = ({ kind }: Query): string => ORIGINS[kind] ?? 'the request'

export const isOneLine = ({ kind }: Query): boolean => kind === 'short' || kind === 'guided'

/** Ranking sets each against each piece, and no bundle has room for more. */
const MAX_POINTERS = { inFile: 300, all: 10_000 }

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
