import type { Bundle } from '../bundle/bundle.js'
import { fileExclusion, whyBarred } from '../bundle/exclusions.js'
import { CtxError } from '../errors.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Preview } from '../output/schemas/preview.js'
import type { Ranking } from '../rank/files.js'
import { openFiles } from '../search/close-look.js'
import type { SearchResult } from '../search/result.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { roundReasons } from './items.js'

/** How one file scored, and why it is in the bundle or out of it. */
export function explainPath(
  typed: string,
  bundle: Bundle,
  ranking: Ranking,
  found: SearchResult,
  graph: WorkspaceGraph,
  root: string,
): Preview['why'] {
  const { path, exists } = locateUserPath(typed, root, (reading) => graph.files.has(reading))
  if (path === undefined)
    throw new CtxError('path_outside_root', '--why names a path outside the root. Give a file of the workspace.')
  const items = bundle.items.filter((item) => item.path === path)
  const left = [...bundle.suppressions, ...bundle.exclusions].find(({ item }) => item.path === path)
  const file = found.corpus.byPath.get(path)
  if (!file) {
    const skipped = graph.files.isFolder(path)
      ? 'it is a folder'
      : 'it is not an input: it is ignored, excluded, output of ctx, or read by its own parser'
    const absent = exists ? skipped : 'it does not exist'
    return {
      source_path: path || '.',
      selected: items.length > 0,
      rank: null,
      score: null,
      reason: items[0]?.explanation ?? left?.detail ?? absent,
      reasons: [],
    }
  }
  openFiles([path], found, graph)
  const place = ranking.files.findIndex((ranked) => ranked.path === path)
  const ranked = ranking.files[place] ?? ranking.rank(file)
  const exclusion = left ?? fileExclusion(ranked, undefined, found)
  const isUnscreened = place < 0 && !left && !whyBarred(ranked, found)
  const out = isUnscreened
    ? 'the first pass put too many other files ahead of it'
    : `${exclusion.reason}: ${exclusion.detail}`
  const reasons = graph.withholding(path) ? exclusion.item.reasons : ranked.reasons
  return {
    source_path: path,
    selected: items.length > 0,
    rank: place < 0 ? null : place + 1,
    ...roundReasons(reasons, reasons.length),
    reason: items[0]?.explanation ?? out,
  }
}
