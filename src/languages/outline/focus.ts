import type { Definition } from '../definition.js'
import { Lines } from './line-index.js'

export interface Focus {
  /** The lines that matter, most important first. */
  lines: number[]
  /** How much text may be parsed. */
  maxBytes: number
}

type Span = Pick<Definition, 'firstLine' | 'lastLine'>

/** A definition with the lines up to the next one, and the `frame` that it needs to parse: its class's head and end. */
interface Block extends Span {
  frame: Span[]
}

/** The sketch, with the blocks around the focus replaced by what `parse` finds in an excerpt that holds just those. */
export function refineAround(
  focus: Focus,
  text: string,
  sketch: Definition[],
  prelude: string,
  parse: (excerpt: string) => Definition[] | undefined,
): Definition[] {
  const lines = new Lines(text)
  const textOf = ({ firstLine, lastLine }: Span): string =>
    text.slice(lines.startOf(firstLine), lines.startOf(lastLine + 1))
  const { blocks, excerpt } = chooseBlocks(focus, sketch, lines.at(text.length), (span) =>
    Buffer.byteLength(textOf(span)),
  )
  if (blocks.length === 0) return sketch

  const source = excerpt.map(textOf).join('')
  const added = prelude && excerpt[0]?.firstLine !== 1 ? `${prelude}\n` : ''
  const originalLines = excerpt.flatMap(({ firstLine, lastLine }) =>
    Array.from({ length: lastLine - firstLine + 1 }, (_, index) => firstLine + index),
  )
  const parsed = (parse(added + source) ?? []).map((definition) => ({
    ...definition,
    firstLine: originalLines[definition.firstLine - (added ? 2 : 1)] ?? 0,
    lastLine: originalLines[definition.lastLine - (added ? 2 : 1)] ?? 0,
  }))

  let outline = sketch
  for (const block of blocks) {
    const found = parsed.filter((definition) => holds(block, definition))
    const replaced = outline.filter((definition) => holds(block, definition))
    // Out of its context a block may mean something else, and then the sketch knows better.
    const fits = replaced[0] === undefined || found[0]?.parents.join() === replaced[0].parents.join()
    if (fits) outline = [...outline.filter((definition) => !holds(block, definition)), ...found]
  }
  return outline.sort(
    (a, b) => a.firstLine - b.firstLine || b.lastLine - a.lastLine || a.parents.length - b.parents.length,
  )
}

function chooseBlocks(
  focus: Focus,
  sketch: Definition[],
  lineCount: number,
  bytesOf: (span: Span) => number,
): { blocks: Block[]; excerpt: Span[] } {
  const blocks: Block[] = []
  const spans = new Map<number, Span>()
  let bytesLeft = focus.maxBytes
  for (const line of focus.lines) {
    const point = { firstLine: line, lastLine: line }
    if (line < 1 || line > lineCount || blocks.some((block) => holds(block, point))) continue
    for (const block of blocksAround(point, sketch, { firstLine: 1, lastLine: lineCount }, [])) {
      if (blocks.some((chosen) => holds(block, chosen))) continue
      const needed = [block, ...block.frame].filter(({ firstLine }) => !spans.has(firstLine))
      const bytes = needed.reduce((total, span) => total + bytesOf(span), 0)
      if (bytes > bytesLeft) continue
      bytesLeft -= bytes
      blocks.push(block)
      for (const span of needed) spans.set(span.firstLine, span)
      break
    }
  }
  return { blocks, excerpt: [...spans.values()].sort((a, b) => a.firstLine - b.firstLine) }
}

/** The blocks that hold `point`, from the outermost in. */
function* blocksAround(point: Span, inside: Definition[], region: Span, frame: Span[]): Generator<Block> {
  const siblings: Definition[] = []
  for (const definition of inside)
    if (definition.firstLine > (siblings.at(-1)?.lastLine ?? 0)) siblings.push(definition)
  const index = siblings.findLastIndex(({ firstLine }) => firstLine <= point.firstLine)
  const owner = siblings[index]
  const nextLine = siblings[index + 1]?.firstLine ?? region.lastLine + 1
  yield { firstLine: owner?.firstLine ?? region.firstLine, lastLine: nextLine - 1, frame }

  const members = owner ? inside.filter((definition) => definition !== owner && holds(owner, definition)) : []
  const firstLine = members[0]?.firstLine ?? 0
  if (!owner || firstLine <= owner.firstLine) return
  const isClosed = members.every(({ lastLine }) => lastLine < owner.lastLine)
  const body = { firstLine, lastLine: isClosed ? owner.lastLine - 1 : owner.lastLine }
  const head = { firstLine: owner.firstLine, lastLine: firstLine - 1 }
  const end = isClosed ? [{ firstLine: owner.lastLine, lastLine: owner.lastLine }] : []
  if (holds(body, point)) yield* blocksAround(point, members, body, [...frame, head, ...end])
}

const holds = (outer: Span, inner: Span): boolean =>
  outer.firstLine <= inner.firstLine && inner.lastLine <= outer.lastLine
