import type { Exclusion } from '../bundle/item.js'
import { type Plan, planBundle } from '../bundle/plan.js'
import { groupBy, sum } from '../collections.js'
import { type Diagnostic, degradedReasons } from '../diagnostics.js'
import { openGraph } from '../graph/open-graph.js'
import { GUIDANCE_SHARE, offerGuidance } from '../guidance/offer.js'
import { resolveDomain } from '../guidance/scope.js'
import type { Preview } from '../output/schemas/preview.js'
import { REDACTION_POLICY_VERSION, worstStatus } from '../privacy/redact.js'
import type { Search } from '../search/facet-match.js'
import { formatTime, type PreviewRequest, resolveNow } from '../task/request.js'
import { inquire } from '../task/task.js'
import { isListed } from '../workspace/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { CACHE_TTL_SECONDS, inputFingerprint } from './fingerprint.js'
import { changedWhileRead, workspaceDiagnostics } from './health.js'
import { ItemWriter, tokensOf } from './items.js'
import { publish } from './publish.js'
import { explainPath } from './why.js'

const MAX_LISTED = { exclusionsPerReason: 20, suppressions: 20, diagnosticsPerReason: 10, paths: 50 }

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildPreview(request: PreviewRequest, snapshot: Snapshot): Promise<Preview> {
  const { settings, root } = snapshot
  const now = resolveNow(request.now)
  // This walks all of history, so it waits until the log, which is needed sooner, no longer wants the core.
  const workspaceId = snapshot.history().then(snapshot.workspaceId)
  const graph = openGraph(snapshot, now)
  const inquiry = await inquire(request, snapshot, graph)
  const { searches, bead, failing, changes } = inquiry
  const { survey } = searches[0] as Search
  const budget = { maxItems: request.maxItems ?? settings.maxItems, maxBytes: request.maxBytes ?? settings.maxBytes }
  const domain = resolveDomain(request.scope)
  const task = [...searches.map(({ facet }) => facet.body), ...changes.paths.slice(0, MAX_LISTED.paths)].join('\n')
  const offer = await offerGuidance(snapshot, { task, domain, session: request.session })
  const guidanceRoom = Math.floor(GUIDANCE_SHARE * budget.maxBytes)
  const plan = await planBundle({
    searches,
    budget,
    bead,
    failing,
    changedPaths: changes.files,
    commandWrappers: settings.commandWrappers,
    reservedBytes: (paths) => offer.forPaths(paths, guidanceRoom).bytes,
  })
  const itemBytes = sum(plan.items, (item) => item.bytes)
  const guidance = offer.forPaths(
    plan.items.filter((item) => !item.bead).map(({ path }) => path),
    Math.min(guidanceRoom, budget.maxBytes - itemBytes),
  )

  const diagnostics = [
    ...inquiry.diagnostics,
    // Beads that were listed on purpose are no fault until one is asked for.
    ...(request.bead || !isListed(settings, graph.ledger.path) ? graph.ledger.diagnostics : []),
    ...plan.diagnostics,
    ...offer.diagnostics,
    ...workspaceDiagnostics(snapshot),
    ...changedWhileRead(plan.items, snapshot),
  ]
  const degraded = degradedReasons(diagnostics)
  const writer = new ItemWriter(graph)
  const selected = plan.items.map((item) => writer.selected(item, request.excerpts ?? false))
  const fingerprint = inputFingerprint(
    selected.map((item) => ({ path: item.source_path, beadId: item.bead_id, hash: item.content_sha256 })),
  )
  const draft: Preview = {
    schema: 'ctx.context_bundle_preview.v1',
    generated_at_utc: formatTime(now),
    status: degraded.length > 0 ? 'degraded' : 'ready',
    degraded_reasons: degraded,
    diagnostics: firstOfEachReason<Diagnostic>(diagnostics, MAX_LISTED.diagnosticsPerReason),
    diagnostic_count: diagnostics.length,
    command: { invocation: 'ctx context-preview', read_only: true, provider_calls: 0, writes: 0 },
    request: {
      query: request.query ?? null,
      bead_id: bead?.id ?? request.bead ?? null,
      changed_paths: changes.paths.slice(0, MAX_LISTED.paths),
      changed_path_count: changes.paths.length,
      changed_since: request.changedSince ?? null,
      failing_command: request.failingCommand ?? null,
      scope: domain ?? null,
    },
    graph: { ...survey.extent(), input_fingerprints: fingerprint.count },
    bundle: {
      budget: { max_items: budget.maxItems, max_bytes: budget.maxBytes },
      selected_items: selected,
      excluded_items: firstOfEachReason<Exclusion>(plan.exclusions, MAX_LISTED.exclusionsPerReason).map((entry) =>
        writer.excluded(entry),
      ),
      excluded_count: plan.exclusions.length,
      stale_evidence_suppressions: plan.suppressions
        .slice(0, MAX_LISTED.suppressions)
        .map((entry) => writer.excluded(entry)),
      stale_evidence_suppression_count: plan.suppressions.length,
      suggested_validation_commands: plan.commands.map(({ command }) => command),
      rules: guidance.rules,
      patterns: guidance.patterns,
      redaction_summary: { ...withheldSummary(plan), masked_strings: guidance.masked },
      invalidation_policy: {
        workspace_id: await workspaceId,
        branch: snapshot.repository?.branch ?? null,
        session_id: request.session ?? null,
        input_fingerprint_sha256: fingerprint.sha256,
        cache_ttl_seconds: CACHE_TTL_SECONDS,
        expires_at_utc: formatTime(now + 1000 * CACHE_TTL_SECONDS),
        cacheable: !degraded.includes('context_cache_pressure'),
      },
      path_normalization: changes.normalization.slice(0, MAX_LISTED.paths),
      estimated_bytes: itemBytes + guidance.bytes,
      estimated_tokens: sum(plan.items, (item) => tokensOf(item.bytes)) + tokensOf(guidance.bytes),
    },
    ...(request.why !== undefined && { why: explainPath(request.why, plan, survey, root) }),
  }
  return publish(draft, root)
}

/** Keeps the order. */
function firstOfEachReason<T extends { reason: string }>(entries: readonly T[], most: number): T[] {
  const kept = new Set([...groupBy(entries, ({ reason }) => reason).values()].flatMap((group) => group.slice(0, most)))
  return entries.filter((entry) => kept.has(entry))
}

/** What was withheld whole. Masked strings are counted later, by the step that masks them. */
function withheldSummary({ items, exclusions }: Plan): Preview['bundle']['redaction_summary'] {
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
