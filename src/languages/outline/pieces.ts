import { append } from '../../base/collections.js'
import { contains, type LineRange, type Lines } from '../../base/lines.js'
import type { Definition } from '../definition.js'

/** Lines that are matched as one: a definition, a part of a long one, or the lines between definitions. */
export interface Span extends LineRange {
  /** The innermost definition that holds it. */
  definition: Definition | undefined
}

/** A longer run is cut into parts of about `SPAN_LINES`, so that its match is not drowned by the rest. */
const MAX_SPAN_LINES = 44
const SPAN_LINES = 28
const CLOSING = /^[\s)\]};,]*(end\s*)?$/

/** Cuts a file into short spans that never overlap and that together hold every line that says something. */
export const spansOf = (lines: Lines, outline: readonly Definition[]): Span[] =>
  wholeSpansOf(lines, outline).flatMap((span) =>
    cutSpan(lines, span, MAX_SPAN_LINES, (first) => blankNear(lines, first + SPAN_LINES - 1)),
  )

/** The same from `firstLine` on, with each as long as its definition or the gap between two allows. */
function wholeSpansOf(lines: Lines, outline: readonly Definition[], firstLine = 1): Span[] {
  const spans: Span[] = []
  const open: Definition[] = []
  let next = firstLine
  const advanceTo = (end: number): void => {
    const range = { firstLine: next, lastLine: Math.min(end, lines.count) }
    next = Math.max(next, range.lastLine + 1)
    while (range.lastLine >= range.firstLine && lines.isBlank(range.lastLine)) range.lastLine--
    // The closing bracket of a class says nothing.
    if (range.lastLine < range.firstLine || (lengthOf(range) <= 3 && CLOSING.test(lines.text(range)))) return
    while (lines.isBlank(range.firstLine)) range.firstLine++
    spans.push({ firstLine: range.firstLine, lastLine: range.lastLine, definition: open.at(-1) })
  }
  const closeUntil = (definition?: Definition): void => {
    for (let inner = open.at(-1); inner && !(definition && contains(inner, definition)); inner = open.at(-1)) {
      advanceTo(inner.lastLine)
      open.pop()
    }
  }
  for (const definition of outline) {
    closeUntil(definition)
    advanceTo(definition.firstLine - 1)
    open.push(definition)
  }
  closeUntil()
  advanceTo(lines.count)
  return spans
}

/** Parts of at most `maxLines`. `endOf` gives the last line of the part that starts at a line. */
function cutSpan(lines: Lines, span: Span, maxLines: number, endOf: (firstLine: number) => number): Span[] {
  if (lengthOf(span) <= maxLines) return [span]
  const parts: Span[] = []
  for (let first = span.firstLine; first <= span.lastLine; first++) {
    if (lines.isBlank(first)) continue
    let end = span.lastLine - first < maxLines ? span.lastLine : endOf(first)
    while (lines.isBlank(end)) end--
    parts.push({ firstLine: first, lastLine: end, definition: span.definition })
    first = end
  }
  return parts
}

/** The nearest blank line, since that is where an author saw a break. */
function blankNear(lines: Lines, line: number): number {
  for (let distance = 0; distance <= 8; distance++) {
    if (lines.isBlank(line + distance)) return line + distance
    if (lines.isBlank(line - distance)) return line - distance
  }
  return line
}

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

export const lengthOf = ({ firstLine, lastLine }: LineRange): number => lastLine - firstLine + 1

/** Cuts a file into pieces that never overlap. Its first `headerLength` lines are a piece apart. */
export function piecesOf(lines: Lines, outline: readonly Definition[], headerLength: number): Piece[] {
  const pieces: Piece[] = []
  if (headerLength > 0)
    pieces.push({ firstLine: 1, lastLine: headerLength, definition: undefined, shape: 'header', members: [] })
  const held = heldByCells(lines, outline)
  const inner = new Set([...held.values()].flat())
  const outer = outline.filter((each) => !inner.has(each))
  for (const span of wholeSpansOf(lines, outer, headerLength + 1)) {
    const members = span.definition ? [...(held.get(span.definition) ?? []), span.definition] : []
    const last = pieces.at(-1)
    if (last && belongTogether(last, span)) {
      Object.assign(last, { lastLine: span.lastLine, shape: 'group', members: [...last.members, ...members] })
    } else if (span.definition && staysWhole(lines, span)) {
      pieces.push(pieceOf(span, 'whole', members))
    } else {
      const parts = cutSpan(lines, span, PART_LINES.most + PART_LINES.least / 2, (first) => naturalEnd(lines, first))
      for (const part of parts) pieces.push(pieceOf(part, parts.length > 1 ? 'part' : 'whole', members))
    }
  }
  return pieces
}

/** Spreading the span would take several times as long. */
function pieceOf({ firstLine, lastLine, definition }: Span, shape: Piece['shape'], members: Definition[]): Piece {
  return { firstLine, lastLine, definition, shape, members }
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
  const isListItem = (span: Span, isGroup = false): boolean =>
    (isGroup || lengthOf(span) < SCRAP_LINES) && ['value', 'type', undefined].includes(span.definition?.kind)
  const fits = last.shape !== 'header' && next.lastLine - last.firstLine < MAX_GROUP_LINES
  return fits && isListItem(next) && isListItem(last, last.shape === 'group')
}

const CONTINUATION = /^(?:[)\]}.*]|(?:else|elif|elsif|except|catch|finally|rescue|end)\b)/
const [TAB, SPACE] = [9, 32]

/** Where a part that starts at `first` best ends: before the least indented statement, and at a blank line. */
function naturalEnd(lines: Lines, first: number): number {
  const { bytes } = lines
  let best = { end: first + PART_LINES.most - 1, cost: Infinity }
  for (let end = first + PART_LINES.least - 1; end < first + PART_LINES.most; end++) {
    let cost = lines.isBlank(end) ? 0 : 5
    let at = lines.start(end + 1)
    for (; bytes[at] === SPACE || bytes[at] === TAB; at++) cost += bytes[at] === TAB ? 4 : 1
    // Decoding is what takes time here, so only the start of a line that would be the best is looked at.
    if (cost <= best.cost && !lines.isBlank(end + 1) && !CONTINUATION.test(bytes.toString('latin1', at, at + 8)))
      best = { end, cost }
  }
  return best.end
}
