import { unique } from '../../base/collections.js'
import type { DegradedReason, Diagnostic } from '../../base/diagnostics.js'
import { CtxError } from '../../base/errors.js'
import { plural } from '../../base/phrases.js'
import { FRESHNESS_STATUSES } from '../../evidence/catalog.js'
import { missingExpectedInputs } from '../../preview/health.js'
import { buildPreview } from '../../preview/preview.js'
import { REDACTION_POLICY_VERSION } from '../../privacy/redact.js'
import type { Posture } from '../../schemas/doctor.js'
import type { Preview } from '../../schemas/preview.js'
import { describeTally, type Observation, tally } from '../finding.js'
import type { Inventory } from './inventory.js'
import { drawTrial } from './trial.js'

const ID = 'context_intelligence'
/** Operators' runpack scripts look for this schema id. */
const HEADER = {
  schema: 'pi.doctor.context_intelligence_posture.v1',
  mode: 'audit_only',
  mutation_performed: false,
} as const

/** A preview's advice for these is about its request, which the operator did not write. */
const OPERATOR_ACTIONS: Partial<Record<Diagnostic['reason'], string>> = {
  context_bundle_empty: 'Check that "excludes" and "maxBytes" in the settings leave something to select.',
  context_low_confidence: 'Name files or functions in the beads that are claimed.',
  context_bundle_partial_coverage:
    'Add tests and a test runner to the project, or tell agents how to check their work.',
}

/** Builds a trial bundle, and reports how far it could be trusted. */
export async function postureFinding(inventory: Inventory | CtxError): Promise<Observation> {
  if (inventory instanceof CtxError) return unavailable(inventory)
  const { request, described } = await drawTrial(inventory)
  const preview = await buildPreview(request, inventory.snapshot)
  const data = postureOf(preview, described, inventory)
  const problems = data.degraded_reasons.flatMap((reason) => {
    const [first, ...others] = data.diagnostics.filter((each) => each.reason === reason)
    return `${reason}: ${first?.message ?? ''}${others.length > 0 ? ` (and ${others.length} more like it)` : ''}`
  })
  return {
    id: ID,
    severity: data.status === 'ready' ? 'pass' : 'warn',
    title: `Context intelligence is ${data.status}`,
    detail: [...describe(data), ...problems].join('\n'),
    ...(data.recommended_actions.length > 0 && { remediation: data.recommended_actions.join('\n') }),
    data,
  }
}

function postureOf(preview: Preview, trial: Posture['trial'], inventory: Inventory): Posture {
  const { bundle, degraded_reasons } = preview
  const diagnostics = preview.diagnostics.filter(({ reason }) => degraded_reasons.some((each) => each === reason))
  const countOf = (wanted: DegradedReason): number => diagnostics.filter(({ reason }) => reason === wanted).length
  const pressure = countOf('context_cache_pressure')
  const fingerprints = preview.graph.input_fingerprints
  const isPartial = countOf('context_bundle_partial_coverage') + countOf('selected_code_without_test_link') > 0
  return {
    ...HEADER,
    status: preview.status,
    trial,
    graph: graphPosture(preview, inventory),
    bundle: {
      coverage_status: bundle.selected_items.length === 0 ? 'empty' : isPartial ? 'partial' : 'covered',
      selected_count: bundle.selected_items.length,
      excluded_count: bundle.excluded_count,
      stale_evidence_suppression_count: bundle.stale_evidence_suppression_count,
      missing_test_link_count: countOf('selected_code_without_test_link'),
      suggested_validation_command_count: bundle.suggested_validation_commands.length,
      estimated_bytes: bundle.estimated_bytes,
      estimated_tokens: bundle.estimated_tokens,
    },
    cache: {
      fingerprint_count: fingerprints,
      pressure_count: pressure,
      pressure: pressure > 0,
      cacheable: bundle.invalidation_policy.cacheable,
      status_counts: { [pressure > 0 ? 'not_reusable' : 'valid']: fingerprints },
    },
    redaction_summary: bundle.redaction_summary,
    degraded_reasons,
    diagnostics,
    recommended_actions:
      trial.drawn_from.length === 0
        ? ['Add a source file or a doc, or choose another workspace with --root.']
        : unique(diagnostics.map(({ reason, action }) => OPERATOR_ACTIONS[reason] ?? action)),
  }
}

function graphPosture(preview: Preview, { snapshot, graph, evidence, pathsOfKind }: Inventory): Posture['graph'] {
  const statuses = evidence.map(({ status }) => status)
  const missing = unique([
    ...missingExpectedInputs(snapshot),
    ...preview.diagnostics.flatMap(({ reason, source_path }) =>
      reason === 'semantic_graph_missing_inputs' ? (source_path ?? []) : [],
    ),
  ]).length
  const malformed = graph.ledger.faultCount + statuses.filter((status) => status === 'malformed').length
  const unreadable = pathsOfKind('unreadable', 'too_large').length + Number(graph.ledger.state === 'unreadable')
  return {
    node_count: preview.graph.nodes,
    edge_count: preview.graph.edges,
    missing_input_count: missing,
    malformed_input_count: malformed,
    unreadable_input_count: unreadable,
    stale_or_untrusted_evidence_count: statuses.filter((status) => status !== 'current').length,
    validation_link_count: preview.bundle.selected_items.filter(({ node_type }) => node_type === 'test_case').length,
    trace_status_counts: {
      indexed: pathsOfKind('text').length,
      path_only: pathsOfKind('binary', 'generated', 'minified').length,
      missing,
      malformed,
      unreadable,
    },
    evidence_freshness_status_counts: tally(statuses, FRESHNESS_STATUSES),
  }
}

function describe({ trial, graph, bundle, cache, redaction_summary }: Posture): string[] {
  const sources = {
    uncommitted_paths: plural(trial.changed_paths.length, 'uncommitted path'),
    claimed_beads: plural(trial.bead_ids.length, 'claimed bead'),
    last_commit: 'the last commit',
    sample_file: trial.changed_paths[0],
  }
  const subject = trial.drawn_from.map((source) => sources[source]).join(' and ') || 'an empty workspace'
  const commands = plural(bundle.suggested_validation_command_count, 'command')
  return [
    `Trial for ${subject}: ${plural(bundle.selected_count, 'item')}, ${commands}, ${bundle.estimated_bytes} bytes`,
    `Graph: ${plural(graph.node_count, 'node')}, ${plural(graph.edge_count, 'edge')}`,
    `Evidence: ${describeTally(graph.evidence_freshness_status_counts) || 'none'}`,
    `Cache: ${cache.cacheable ? 'reusable' : 'not reusable'}. Redaction: ${redaction_summary.overall_status}`,
  ]
}

function unavailable({ message }: CtxError): Observation {
  const data: Posture = {
    ...HEADER,
    status: 'degraded',
    trial: { drawn_from: [], changed_paths: [], bead_ids: [] },
    graph: {
      node_count: 0,
      edge_count: 0,
      missing_input_count: 0,
      malformed_input_count: 0,
      unreadable_input_count: 0,
      stale_or_untrusted_evidence_count: 0,
      validation_link_count: 0,
      trace_status_counts: {},
      evidence_freshness_status_counts: {},
    },
    bundle: {
      coverage_status: 'unavailable',
      selected_count: 0,
      excluded_count: 0,
      stale_evidence_suppression_count: 0,
      missing_test_link_count: 0,
      suggested_validation_command_count: 0,
      estimated_bytes: 0,
      estimated_tokens: 0,
    },
    cache: { fingerprint_count: 0, pressure_count: 0, pressure: false, cacheable: false, status_counts: {} },
    redaction_summary: {
      policy_version: REDACTION_POLICY_VERSION,
      overall_status: 'none',
      masked_strings: 0,
      sensitive_omitted_items: 0,
      unsafe_items: 0,
    },
    degraded_reasons: ['semantic_graph_unavailable'],
    diagnostics: [],
    recommended_actions: [message],
  }
  const detail = 'semantic_graph_unavailable: No graph could be built, so no preview can run.'
  return { id: ID, severity: 'fail', title: 'Context intelligence is unavailable', detail, remediation: message, data }
}
