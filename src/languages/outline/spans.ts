import { contains, type LineRange, type Lines } from '../../lines.js'
import type { Definition } from '../definition.js'

/** The unit that is scored and packed: a definition, a piece of a long one, or the lines between definitions. */
export interface Span extends LineRange {
  /** The innermost definition that holds it. */
  definition: Definition | undefined
}

/** A longer run is cut into pieces of about `PIECE_LINES`, so that its relevant part can be chosen alone. */
const MAX_SPAN_LINES = 44
const PIECE_LINES = 28

/** Cuts a file into spans that never overlap and that together hold every line that says something. */
export function spansOf(lines: Lines, outline: readonly Definition[]): Span[] {
  const spans: Span[] = []
  const open: Definition[] = []
  let next = 1
  const advanceTo = (lastLine: number): void => {
    const end = Math.min(lastLine, lines.count)
    cut(lines, { firstLine: next, lastLine: end, definition: open.at(-1) }, spans)
    next = Math.max(next, end + 1)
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

function cut(lines: Lines, { firstLine, lastLine, definition }: Span, spans: Span[]): void {
  let first = firstLine
  let last = lastLine
  while (last >= first && lines.isBlank(last)) last--
  // The closing bracket of a class is not worth an item.
  if (last - first < 3 && /^[\s)\]};,]*(end\s*)?$/.test(lines.text({ firstLine: first, lastLine: last }))) return
  while (first <= last) {
    if (lines.isBlank(first)) {
      first++
      continue
    }
    let end = last - first < MAX_SPAN_LINES ? last : breakNear(lines, first + PIECE_LINES - 1)
    while (lines.isBlank(end)) end--
    spans.push({ firstLine: first, lastLine: end, definition })
    first = end + 1
  }
}

/** The nearest blank line, since that is where an author saw a break. */
function breakNear(lines: Lines, line: number): number {
  for (let distance = 0; distance <= 8; distance++) {
    if (lines.isBlank(line + distance)) return line + distance
    if (lines.isBlank(line - distance)) return line - distance
  }
  return line
}
