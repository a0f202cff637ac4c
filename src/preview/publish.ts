import type { Edit } from '../graph/changes/edit.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { cut, relativeToRoot, withoutLocalPaths } from '../output/report.js'
import { MASK, redactDeep, worstStatus } from '../privacy/redact.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { DEFAULT_SETTINGS } from '../workspace/settings/settings.js'
import { LINE_CHARACTERS } from './matches.js'

/** JSON gets committed as evidence, and at the default caps must stay under 64 KB. */
const MAX_JSON_BYTES = 62_000
const CHARACTERS = { echo: 2000, message: 400, reason: 300, title: 160, via: 140, within: 60 }

/** The last step before a preview leaves the program: redact every string, and only then cut the long ones. */
export async function publish(
  draft: Preview,
  root: string,
  source: Pick<WorkspaceGraph, 'maskedText'>,
  edits: readonly Edit[],
): Promise<Preview> {
  const { value: preview, masked } = redacted(draft, source, edits)
  const { bundle, request } = preview
  const tidy = (text: string, most: number): string => cut(withoutLocalPaths(text, root), most)
  const itemsOf = ({ bundle: lists }: Preview): PreviewItem[] => [
    ...lists.selected_items,
    ...lists.related_items,
    ...lists.excluded_items,
    ...lists.stale_evidence_suppressions,
  ]

  const drafts = itemsOf(draft)
  const items = itemsOf(preview)
  items.forEach((item, at) => {
    if ((masked > 0 && JSON.stringify(item) !== JSON.stringify(drafts[at])) || holdsMask(item))
      item.redaction_status = worstStatus([item.redaction_status, 'redacted'])
    item.title = tidy(item.title, CHARACTERS.title)
    item.reason = tidy(item.reason, CHARACTERS.reason)
    for (const reason of item.reasons) reason.via = tidy(reason.via, CHARACTERS.via)
  })
  for (const key of ['query', 'bead_id', 'changed_since', 'failing_command', 'scope'] as const)
    request[key] &&= tidy(request[key], CHARACTERS.echo)
  for (const key of ['within', 'skip', 'grep'] as const)
    request[key] = request[key].map((path) => tidy(path, CHARACTERS.message))
  for (const note of preview.diagnostics) {
    note.message = tidy(note.message, CHARACTERS.message)
    if (note.source_path?.startsWith('/')) note.source_path = tidy(note.source_path, CHARACTERS.message)
  }
  for (const end of bundle.loose_ends ?? []) end.message = cut(end.message, CHARACTERS.message)
  bundle.suggested_validation_commands = bundle.suggested_validation_commands.map((command) =>
    relativeToRoot(command, root),
  )
  for (const use of (bundle.impact ?? []).flatMap(({ uses }) => uses)) use.within &&= cut(use.within, CHARACTERS.title)
  const matchedFiles = [bundle.matches, bundle.callers].flatMap((list) => list?.files ?? [])
  for (const line of matchedFiles.flatMap(({ lines }) => lines)) {
    line.within &&= cut(line.within, CHARACTERS.within)
    line.text &&= cut(line.text, LINE_CHARACTERS)
  }
  for (const entry of bundle.matches?.patterns ?? []) entry.pattern = tidy(entry.pattern, CHARACTERS.message)
  const summary = bundle.redaction_summary
  summary.masked_strings +=
    masked + drafts.filter((item) => item.redaction_status === 'redacted' || holdsMask(item)).length
  summary.overall_status = worstStatus([summary.overall_status, summary.masked_strings > 0 ? 'redacted' : 'none'])
  if (bundle.budget.max_items <= DEFAULT_SETTINGS.maxItems) shorten(preview)
  return preview
}

/** Masks every string, knowing the masked text of each file and of its old version. */
export function redacted<Value>(
  value: Value,
  source: Pick<WorkspaceGraph, 'maskedText'>,
  edits: readonly Edit[],
): { value: Value; masked: number } {
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  return redactDeep(value, {
    maskedTexts: (path) => [source.maskedText(path), editOf.get(path)?.before.text() ?? ''],
    secrets: (path) => editOf.get(path)?.secrets(),
  })
}

/** A bead's title and text are masked early, before they are cut to size. */
const holdsMask = ({ summary = '', bead_id, excerpt = '' }: PreviewItem): boolean =>
  summary.includes(MASK) || (bead_id !== undefined && excerpt.includes(MASK))

/** Drops the last entries of whichever list is longest. Each list has a count beside it, so nothing is hidden. */
function shorten(preview: Preview): void {
  const { bundle, request, diagnostics } = preview
  const lists: unknown[][] = [
    bundle.excluded_items,
    bundle.stale_evidence_suppressions,
    diagnostics,
    bundle.path_normalization,
    request.changed_paths,
    request.within,
    request.skip,
    // What a removal breaks is kept, unless nothing else is left to drop.
    ...(bundle.impact ?? []).flatMap(({ change, uses }) => (change === 'removed' ? [] : [uses])),
  ]
  const sizeOf = (value: unknown): number =>
    Buffer.byteLength(JSON.stringify(value, (key, each) => (key === 'excerpt' ? '' : each), 2))
  if (Buffer.byteLength(JSON.stringify(preview, null, 2)) <= MAX_JSON_BYTES) return
  while (sizeOf(preview) > MAX_JSON_BYTES) {
    const longestOf = (some: unknown[][]): unknown[] | undefined =>
      some.filter((list) => list.length > 1).sort((a, b) => sizeOf(b) - sizeOf(a))[0]
    const longest =
      longestOf(lists) ?? longestOf([bundle.impact ?? [], ...(bundle.impact ?? []).map(({ uses }) => uses)])
    if (!longest) break
    longest.splice(-Math.ceil(longest.length / 8))
  }
  // With very long paths the selected items alone can be too large, so the last ones give their reasons as a sum.
  for (const item of bundle.selected_items.toReversed()) {
    if (sizeOf(preview) <= MAX_JSON_BYTES) return
    const via = `${item.reasons.length} smaller reasons`
    if (item.reasons.length > 1) item.reasons = [{ signal: 'other_signals', points: item.score, via }]
  }
}
