import { CtxError } from '../base/errors.js'
import { whyBarred } from '../bundle/candidate.js'
import { fileExclusion, pathItem, whyPathOnly } from '../bundle/item.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { copiedFolderOf } from '../languages/roles.js'
import type { Shortlist } from '../offers/shortlist.js'
import type { Ranking } from '../rank/files.js'
import type { Preview } from '../schemas/preview.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { openFiles } from './candidates.js'
import { roundReasons } from './items.js'
import type { Outcome } from './shape.js'

/** How one file scored, and why it is in the bundle or out of it. */
export function explainPath(
  typed: string,
  { bundle, suppressions }: Pick<Outcome, 'bundle' | 'suppressions'>,
  ranking: Ranking,
  shortlist: Shortlist,
  root: string,
  graph: WorkspaceGraph,
): Preview['why'] {
  const { path, exists } = locateUserPath(typed, root, (reading) => graph.files.has(reading))
  if (path === undefined)
    throw new CtxError('path_outside_root', '--why names a path outside the root. Give a file of the workspace.')
  const item = bundle.items.find((each) => each.path === path)
  const left = [...suppressions, ...bundle.exclusions].find((each) => each.item.path === path)
  const selected = item !== undefined
  const listed = shortlist.found.corpus.byPath.get(path)
  if (!listed) {
    const skipped = graph.files.isFolder(path)
      ? 'it is a folder'
      : shortlist.found.scan.skipped.has(copiedFolderOf(path) ?? '')
        ? 'it lies in a large folder of vendored code or fixtures, which was not searched'
        : 'it is not an input: it is ignored, excluded, output of ctx, or read by its own parser'
    const reason = item?.explanation ?? left?.detail ?? (exists ? skipped : 'it does not exist')
    return { source_path: path || '.', selected, rank: null, score: null, reason, reasons: [] }
  }
  const place = ranking.files.findIndex((ranked) => ranked.path === path)
  openFiles([path], shortlist.found, graph)
  const file = shortlist.candidateOf(ranking.files[place] ?? ranking.rank(listed))
  const whyOut = (): string => {
    if (!shortlist.scope.offers(path)) return 'it lies outside --within, or is skipped'
    if (place < 0 && !left && !whyBarred(file)) return 'the first pass put too many other files ahead of it'
    const { reason, detail } = left ?? fileExclusion(file, false)
    const pointer = bundle.related.some((each) => each.path === path) ? ', so it only has a pointer' : ''
    return `${reason}: ${detail}${pointer}`
  }
  const said = item?.explanation ?? whyOut()
  const cause = whyPathOnly(file)
  // An item's own reason may end with the cause already.
  const pathOnly = `${said.replace(`; ${cause}`, '')}; it is matched by path only, as ${cause}`
  const { reasons } = pathItem(file)
  return {
    source_path: path,
    selected,
    rank: place < 0 ? null : place + 1,
    ...roundReasons(reasons, reasons.length),
    reason: file.kind === 'text' || said.startsWith('matched_by_path_only') ? said : pathOnly,
  }
}
