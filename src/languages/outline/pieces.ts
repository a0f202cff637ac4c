import { append } from '../../base/collections.js'
import type { LineRange, Lines } from '../../base/lines.js'
import type { Definition } from '../definition.js'
import { cutSpan, type Span, wholeSpansOf } from './spans.js'

/** Lines that are handed over as one, cut where a person would cut them. */
export interface Piece extends Span {
  /**
   * `part` is a stretch of something too long to show whole. `group` is several neighbouring short definitions, of
   * which `definition` is the first. `header` is the licence and the imports.
   */
  shape: 'whole' | 'part' | 'group' | 'header'
  /** The definitions that it shows. */
  members: Definition[]
}

/** A definition stays whole up to this size. */
const WHOLE = { lines: 70, bytes: 3600 }
const PART_LINES = { least: 14, most: 34 }
/** Fewer lines than this say little alone. */
export const SCRAP_LINES = 3
const MAX_GROUP_LINES = 16

export const lengthOf = ({ firstLine, lastLine }: Pick<Span, 'firstLine' | 'lastLine'>): number =>
  lastLine - firstLine + 1

/** Cuts a file into pieces that never overlap. Its first `headerLength` lines are a piece apart. */
export function piecesOf(lines: Lines, outline: readonly Definition[], headerLength: number): Piece[] {
  const pieces: Piece[] = []
  if (headerLength > 0)
    pieces.push({ firstLine: 1, lastLine: headerLength, definition: undefined, shape: 'header', members: [] })
  const held = heldByCells(lines, outline)
  const inner = new Set([...held.values()].flat())
  for (const span of wholeSpansOf(
    lines,
    outline.filter((each) => !inner.has(each)),
    headerLength + 1,
  )) {
    const members = span.definition ? [...(held.get(span.definition) ?? []), span.definition] : []
    const last = pieces.at(-1)
    if (last && belongTogether(last, span)) {
      Object.assign(last, { lastLine: span.lastLine, shape: 'group', members: [...last.members, ...members] })
    } else if (span.definition && staysWhole(lines, span)) {
      pieces.push({ ...span, shape: 'whole', members })
    } else {
      const parts = cutSpan(lines, span, PART_LINES.most + PART_LINES.least / 2, (first) => naturalEnd(lines, first))
      for (const part of parts) pieces.push({ ...part, shape: parts.length > 1 ? 'part' : 'whole', members })
    }
  }
  return pieces
}

const staysWhole = (lines: Lines, range: LineRange): boolean =>
  lengthOf(range) <= WHOLE.lines && lines.size(range) <= WHOLE.bytes

/** What each short cell of a notebook defines. It runs as one, so it is not cut at them. */
function heldByCells(lines: Lines, outline: readonly Definition[]): Map<Definition, Definition[]> {
  const held = new Map<Definition, Definition[]>()
  let cell: Definition | undefined
  for (const definition of outline) {
    if (definition.kind === 'section') cell = staysWhole(lines, definition) ? definition : undefined
    else if (cell) append(held, cell, definition)
  }
  return held
}

/** A list of constants or fields reads as one. Functions and tests stay apart, however short. */
function belongTogether(last: Piece, next: Span): boolean {
  const isListed = ({ definition }: Span): boolean => !definition || ['value', 'type'].includes(definition.kind)
  const isShort = (span: Span): boolean => lengthOf(span) < SCRAP_LINES
  return (
    last.shape !== 'header' &&
    (last.shape === 'group' || isShort(last)) &&
    isShort(next) &&
    isListed(last) &&
    isListed(next) &&
    next.lastLine - last.firstLine < MAX_GROUP_LINES
  )
}

/** Where a part that starts at `first` best ends: before the least indented statement, and at a blank line. */
function naturalEnd(lines: Lines, first: number): number {
  let best = { end: first + PART_LINES.most - 1, cost: Infinity }
  for (let end = first + PART_LINES.least - 1; end < first + PART_LINES.most; end++) {
    const [, indent = '', start = ''] =
      /^(\s*)(.{0,8})/.exec(lines.text({ firstLine: end + 1, lastLine: end + 1 })) ?? []
    if (start === '' || /^(?:[)\]}.*]|(?:else|elif|elsif|except|catch|finally|rescue|end)\b)/.test(start)) continue
    const cost = indent.replaceAll('\t', '    ').length + (lines.isBlank(end) ? 0 : 5)
    if (cost <= best.cost) best = { end, cost }
  }
  return best.end
}
