import { lazy } from '../../base/collections.js'
import { sensitiveClassOfContent } from '../../privacy/sensitive.js'
import type { FileDiff, Hunk } from '../../workspace/diff.js'
import { textOf } from '../../workspace/file-content.js'
import { type FileFacts, factsOf } from '../file-facts.js'
import type { WorkspaceGraph } from '../workspace-graph.js'

/** One changed file, as it was and as it is. */
export interface Edit {
  path: string
  hunks: Hunk[]
  before: FileFacts
  after: FileFacts
  /** Whether the change wrote this line of today's file. */
  wrote(line: number): boolean
}

/** The edits that may be shown. The old text is today's with the patch undone, which spares asking git for it. */
export function editsOf(diffs: ReadonlyMap<string, FileDiff>, graph: WorkspaceGraph): Edit[] {
  return [...diffs].flatMap(([path, { hunks }]): Edit | [] => {
    const after = graph.facts(path)
    // The old text is masked whole, since what shows a removed line to be a secret may lie in another line.
    const lines = textOf(graph.files.content(path)).split('\n')
    const isUnread =
      after.text() === '' &&
      (graph.files.content(path).bytes?.length ?? Number(graph.files.content(path).problem !== 'missing')) > 0
    if (graph.withholding(path) || isUnread) return []
    let next = 0
    const kept = hunks.flatMap(({ firstLine, count, removed }) => {
      const same = lines.slice(next, firstLine - 1)
      next = firstLine - 1 + count
      return [same, removed]
    })
    const old = [...kept, lines.slice(next)].flat().join('\n')
    if (sensitiveClassOfContent(path, old)) return []
    const written = lazy(
      () => new Set(hunks.flatMap(({ firstLine, count }) => Array.from({ length: count }, (_, at) => firstLine + at))),
    )
    const before = factsOf(path, { bytes: Buffer.from(old) })
    return {
      path,
      hunks: before.isMasked() ? withLinesOf(before, hunks) : hunks,
      before,
      after,
      wrote: (line) => written().has(line),
    }
  })
}

/** The hunks with their removed lines as the masked old text has them. */
function withLinesOf(before: FileFacts, hunks: Hunk[]): Hunk[] {
  const lines = before.text().split('\n')
  let shift = 0
  return hunks.map((hunk) => {
    const start = hunk.firstLine - 1 + shift
    shift += hunk.removed.length - hunk.count
    return { ...hunk, removed: lines.slice(start, start + hunk.removed.length) }
  })
}
