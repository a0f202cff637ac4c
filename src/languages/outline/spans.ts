import { contains, type LineRange, type Lines } from '../../base/lines.js'
import type { Definition } from '../definition.js'

/** Lines that are matched as one: a definition, a part of a long one, or the lines between definitions. */
export interface Span extends LineRange {
  /** The innermost definition that holds it. */
  definition: Definition | undefined
}

/** A longer run is cut into parts of about `PART_LINES`, so that its match is not drowned by the rest. */
const MAX_SPAN_LINES = 44
const PART_LINES = 28

/** Cuts a file into short spans that never overlap and that together hold every line that says something. */
export const spansOf = (lines: Lines, outline: readonly Definition[]): Span[] =>
  wholeSpansOf(lines, outline).flatMap((span) =>
    cutSpan(lines, span, MAX_SPAN_LINES, (first) => blankNear(lines, first + PART_LINES - 1)),
  )

/** The same from `firstLine` on, with each as long as its definition or the gap between two allows. */
export function wholeSpansOf(lines: Lines, outline: readonly Definition[], firstLine = 1): Span[] {
  const spans: Span[] = []
  const open: Definition[] = []
  let next = firstLine
  const advanceTo = (end: number): void => {
    const range = { firstLine: next, lastLine: Math.min(end, lines.count) }
    next = Math.max(next, range.lastLine + 1)
    while (range.lastLine >= range.firstLine && lines.isBlank(range.lastLine)) range.lastLine--
    // The closing bracket of a class says nothing.
    if (range.lastLine - range.firstLine < 3 && /^[\s)\]};,]*(end\s*)?$/.test(lines.text(range))) return
    while (lines.isBlank(range.firstLine)) range.firstLine++
    spans.push({ ...range, definition: open.at(-1) })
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
export function cutSpan(lines: Lines, span: Span, maxLines: number, endOf: (firstLine: number) => number): Span[] {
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
