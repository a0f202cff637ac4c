import { holdsLine } from '../base/lines.js'
import { lineBytes } from '../bundle/changed-lines.js'
import type { Item } from '../bundle/item.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'

const MAX_IMPORT_BYTES = 500

/** The items, with the imports of the file at `path` on its first one, if they are short and fit in `room` bytes. */
export function withImports(
  items: readonly Item[],
  path: string | undefined,
  room: number,
  graph: WorkspaceGraph,
): Item[] {
  const own = items.filter((item) => item.path === path && item.range)
  if (path === undefined || own.length === 0) return [...items]
  const facts = graph.facts(path)
  const header = facts.pieces().find(({ shape }) => shape === 'header')
  const firstLine = facts.imports()[0]?.line
  if (!header || firstLine === undefined || firstLine > header.lastLine) return [...items]
  // Go's list opens on the line before its first import.
  const opening = /^import \($/.test(
    facts
      .lines()
      .text({ firstLine: firstLine - 1, lastLine: firstLine - 1 })
      .trim(),
  )
  const start = firstLine - Number(opening)
  const imports = facts
    .lines()
    .text({ firstLine: start, lastLine: header.lastLine })
    .split('\n')
    .map((text, at) => ({ line: start + at, text }))
    .filter(({ line, text }) => text.trim() !== '' && !own.some(({ range }) => range && holdsLine(range, line)))
  const isShort = imports.length > 0 && lineBytes(imports) <= Math.min(room, MAX_IMPORT_BYTES)
  return items.map((item) => (item === own[0] && isShort ? { ...item, imports } : item))
}
