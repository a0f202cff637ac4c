import { groupBy, sum } from '../base/collections.js'
import { type Diagnostic, degradedReasons } from '../base/diagnostics.js'
import type { Bundle } from '../bundle/bundle.js'
import type { Exclusion } from '../bundle/item.js'
import type { Budget } from '../bundle/packer.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Guidance } from '../guidance/offer.js'
import { Quoter } from '../lookups/quoting.js'
import { REDACTION_POLICY_VERSION, worstStatus } from '../privacy/redact.js'
import type { SearchResult } from '../rank/search-result.js'
import type { LooseEnd, Preview, PreviewItem } from '../schemas/preview.js'
import { formatTime, type PreviewRequest } from '../task/request.js'
import type { Task } from '../task/task.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { CACHE_TTL_SECONDS, inputFingerprint } from './fingerprint.js'
import { listImpact } from './impact.js'
import { ItemWriter, tokensOf } from './items.js'
import { listed } from './loose-ends.js'
import type { Leads } from './matches.js'

/** All that the steps of a preview have worked out. */
export interface Outcome {
  request: PreviewRequest
  now: number
  domain: string | undefined
  budget: Budget
  task: Task
  found: SearchResult
  bundle: Bundle
  leads: Leads
  looseEnds: LooseEnd[]
  suppressions: Exclusion[]
  commands: string[]
  guidance: Guidance
  diagnostics: Diagnostic[]
  /** Undefined where no hash is wanted. */
  workspaceId: string | undefined
  why: Preview['why']
}

const MAX_LISTED = { exclusionsPerReason: 20, suppressions: 20, diagnosticsPerReason: 10, paths: 50 }

/** A preview in its public shape, not yet redacted. */
export function shapePreview(outcome: Outcome, snapshot: Snapshot, graph: WorkspaceGraph): Preview {
  const { request, now, budget, bundle, suppressions, guidance, diagnostics, looseEnds, why } = outcome
  const { bead, changes, impact } = outcome.task
  const degraded = degradedReasons(diagnostics)
  const withHashes = outcome.workspaceId !== undefined
  const writer = new ItemWriter(graph, withHashes)
  const excluded = (entry: Exclusion): PreviewItem => writer.excluded(entry)
  const selected = bundle.items.map((item) => writer.selected(item, request.excerpts ?? false))
  const besideItems = guidance.bytes + (request.excerpts ? sum(bundle.items, (item) => item.extraBytes ?? 0) : 0)
  const inputs = selected.map((item) => ({ path: item.source_path, beadId: item.bead_id, hash: item.content_sha256 }))
  const fingerprint = withHashes ? inputFingerprint(inputs) : { sha256: '', count: 0 }
  return {
    schema: 'ctx.context_bundle_preview.v1',
    generated_at_utc: formatTime(now),
    status: degraded.length > 0 ? 'degraded' : 'ready',
    degraded_reasons: degraded,
    diagnostics: firstOfEachReason<Diagnostic>(diagnostics, MAX_LISTED.diagnosticsPerReason),
    diagnostic_count: diagnostics.length,
    command: { invocation: 'ctx context-preview', read_only: true, provider_calls: 0, writes: 0 },
    beads_source: graph.ledger.source,
    request: {
      query: request.query ?? null,
      bead_id: bead?.id ?? request.bead ?? null,
      changed_paths: changes.paths.slice(0, MAX_LISTED.paths),
      changed_path_count: changes.paths.length,
      changed_since: request.changedSince ?? null,
      failing_command: request.failingCommand ?? null,
      grep: outcome.task.patterns,
      scope: outcome.domain ?? null,
      within: (request.within ?? []).slice(0, MAX_LISTED.paths),
      skip: (request.skip ?? []).slice(0, MAX_LISTED.paths),
    },
    graph: { ...extentOf(outcome.found, graph.importEdges), input_fingerprints: fingerprint.count },
    bundle: {
      budget: { max_items: budget.maxItems, max_bytes: budget.maxBytes },
      ...((impact || request.changedSince) && { loose_ends: listed(looseEnds), loose_end_count: looseEnds.length }),
      selected_items: selected,
      related_items: bundle.related.map((item) => writer.pointer(item)),
      ...outcome.leads,
      ...(impact && {
        impact: listImpact(impact.affected, budget.maxItems, new Quoter(impact.binder)),
        impact_count: impact.affected.length,
      }),
      excluded_items: firstOfEachReason(bundle.exclusions, MAX_LISTED.exclusionsPerReason).map(excluded),
      excluded_count: bundle.exclusions.length,
      stale_evidence_suppressions: suppressions.slice(0, MAX_LISTED.suppressions).map(excluded),
      stale_evidence_suppression_count: suppressions.length,
      suggested_validation_commands: outcome.commands,
      rules: guidance.rules,
      patterns: guidance.patterns,
      redaction_summary: { ...withheldSummary(bundle), masked_strings: guidance.masked },
      invalidation_policy: {
        workspace_id: outcome.workspaceId ?? '',
        branch: snapshot.repository?.branch ?? null,
        session_id: request.session ?? null,
        input_fingerprint_sha256: fingerprint.sha256,
        cache_ttl_seconds: CACHE_TTL_SECONDS,
        expires_at_utc: formatTime(now + 1000 * CACHE_TTL_SECONDS),
        cacheable: !degraded.includes('context_cache_pressure'),
      },
      path_normalization: changes.normalization.slice(0, MAX_LISTED.paths),
      estimated_bytes: sum(bundle.items, (item) => item.bytes) + besideItems,
      estimated_tokens: sum(bundle.items, (item) => tokensOf(item.bytes)) + tokensOf(besideItems),
    },
    ...(why && { why }),
  }
}

/** The size of the part of the graph that was built: every file and bead, and what the candidates contain. */
function extentOf(found: SearchResult, importEdges: number): { nodes: number; edges: number } {
  const { corpus, definitionCount, scan } = found
  const { beads } = scan.ledger
  return {
    nodes: corpus.files.length + definitionCount + beads.length,
    edges: definitionCount + sum(beads, (bead) => bead.dependencies.length) + importEdges,
  }
}

/** Keeps the order. */
function firstOfEachReason<T extends { reason: string }>(entries: readonly T[], most: number): T[] {
  const kept = new Set([...groupBy(entries, ({ reason }) => reason).values()].flatMap((group) => group.slice(0, most)))
  return entries.filter((entry) => kept.has(entry))
}

/** What was withheld whole. Masked strings are counted later, by the step that masks them. */
function withheldSummary({ items, exclusions }: Bundle): Preview['bundle']['redaction_summary'] {
  const unsafe = exclusions.filter(({ reason }) => reason === 'unsafe_to_emit').map(({ item }) => item)
  const statuses = [...items, ...unsafe].flatMap(({ withholding }) => withholding?.status ?? [])
  return {
    policy_version: REDACTION_POLICY_VERSION,
    overall_status: worstStatus(statuses),
    masked_strings: 0,
    sensitive_omitted_items: statuses.length - unsafe.length,
    unsafe_items: unsafe.length,
  }
}
