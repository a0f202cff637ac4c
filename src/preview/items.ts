import { unique } from '../base/collections.js'
import { oneLine } from '../base/lines.js'
import { firstFew } from '../base/phrases.js'
import type { Exclusion, Item } from '../bundle/item.js'
import { nodeId } from '../graph/nodes.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, signatureOf } from '../languages/definition.js'
import { lengthOf } from '../languages/outline/pieces.js'
import { MASK } from '../privacy/redact.js'
import { type Reason, scoreOf } from '../rank/reasons.js'
import type { PreviewItem } from '../schemas/preview.js'
import { contentHash } from './fingerprint.js'

const BYTES_PER_TOKEN = 4
const SELECTED_REASONS = 6
const MAX_TITLE_NAMES = 3
const MAX_OUTLINE_ENTRIES = 40

export const tokensOf = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN)

/** Writes a bundle's items in the shape of the JSON output. */
export class ItemWriter {
  constructor(
    private readonly graph: WorkspaceGraph,
    private readonly withHashes: boolean,
  ) {}

  selected(item: Item, withExcerpt: boolean): PreviewItem {
    const { range, path } = item
    const entry = this.#entry(item, SELECTED_REASONS)
    if (item.text !== undefined) return { ...entry, excerpt: item.text }
    if (item.outline)
      return { ...entry, outline: this.#outlineOf(path, item.outline), outline_count: item.outline.length }
    if (!range) return entry
    const { written = [], removed = [], removedCount } = item.changes ?? {}
    if (written.length > 0) entry.changed_lines = written
    if (!withExcerpt) return entry
    const facts = this.graph.facts(path)
    const signature = item.partOf && item.type !== 'doc_section' && signatureOf(item.partOf, facts.text().split('\n'))
    const imports = item.imports?.map((line) => ({ line, text: facts.lines().text(oneLine(line)).trimEnd() }))
    return {
      ...entry,
      ...(imports && { imports }),
      ...(removed.length > 0 && { removed_lines: removed, removed_count: removedCount }),
      ...(signature && signature.line < range.firstLine && { signature }),
      excerpt: facts.lines().text(range).replace(/\n$/, ''),
      redaction_status:
        facts.isMasked(range) || removed.some(({ text }) => text.includes(MASK)) ? 'redacted' : entry.redaction_status,
    }
  }

  pointer(item: Item): PreviewItem {
    return this.#entry(item, 1)
  }

  excluded({ item, reason, detail }: Exclusion): PreviewItem {
    return { ...this.#entry(item, 1), reason, detail }
  }

  /** Of a long outline, the longest definitions. */
  #outlineOf(path: string, all: readonly Definition[]): PreviewItem['outline'] {
    const main = all.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_OUTLINE_ENTRIES)
    return all
      .filter((each) => main.includes(each))
      .map(this.graph.facts(path).masked)
      .map(({ name, firstLine, lastLine }) => ({ name, line_start: firstLine, line_end: lastLine }))
  }

  #entry(item: Item, reasonsShown: number): PreviewItem {
    const { score, reasons } = roundReasons(item.reasons, reasonsShown)
    const names = item.definitions?.map((each) => titleOf(this.graph.facts(item.path).masked(each))) ?? []
    const isCode = item.range && (item.type === 'code_symbol' || item.type === 'file_region')
    const type = isCode && this.graph.isProviderSurface(item.path) ? 'provider_surface' : item.type
    return {
      node_id: nodeId(type, item.bead?.id ?? item.path, item.range?.firstLine),
      node_type: type,
      source_path: item.path,
      title: firstFew(unique(names), MAX_TITLE_NAMES) || item.title,
      line_start: item.range?.firstLine ?? null,
      line_end: item.range?.lastLine ?? null,
      score,
      chance: Math.round(item.probability * 100) / 100,
      reason: item.explanation,
      reasons,
      estimated_bytes: item.bytes,
      estimated_tokens: tokensOf(item.bytes),
      redaction_status: item.withholding?.status ?? 'none',
      content_sha256: this.withHashes ? contentHash({ path: item.path, beadId: item.bead?.id }, this.graph) : null,
      ...(item.summary !== undefined && { summary: item.summary }),
      ...(item.freshness && { freshness_status: item.freshness }),
      ...(item.bead && { bead_id: item.bead.id, bead_actionability_status: item.bead.status }),
      ...(item.withholding && { sensitive_class: item.withholding.sensitiveClass }),
    }
  }
}

/** Terraform's custom is to call most resources `this`. */
const titleOf = ({ name, parents }: Definition): string =>
  name === 'this' ? [...parents.slice(-1), name].join('.') : name

const round = (value: number): number => Math.round(value * 1000) / 1000 + 0

/** The largest `most` reasons and one for all the rest, rounded so that they still add up to the rounded score. */
export function roundReasons(all: readonly Reason[], most: number): Pick<PreviewItem, 'score' | 'reasons'> {
  const score = round(scoreOf(all))
  const sorted = [...all].sort((a, b) => Math.abs(b.points) - Math.abs(a.points))
  const smaller = sorted.slice(most)
  const rest = { signal: 'other_signals', points: scoreOf(smaller), via: () => `${smaller.length} smaller reasons` }
  const shown = smaller.length > 1 ? [...sorted.slice(0, most), rest] : sorted
  const reasons = shown.map(({ signal, points, via }) => ({
    signal,
    points: round(points),
    via: via() || 'matches only common words',
  }))
  // The last one takes up the error of rounding, and never more than that.
  const error = score - scoreOf(reasons)
  const last = reasons.at(-1)
  if (last && Math.abs(error) <= (reasons.length + 1) / 2000) last.points = round(last.points + error)
  return { score, reasons }
}
