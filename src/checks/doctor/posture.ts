import { unique } from '../../base/collections.js'
import type { DegradedReason, Diagnostic } from '../../base/diagnostics.js'
import { CtxError } from '../../base/errors.js'
import { plural } from '../../base/phrases.js'
import type { Bead } from '../../beads/ledger.js'
import { FRESHNESS_STATUSES } from '../../evidence/document.js'
import type { ContentKind } from '../../graph/content-kind.js'
import { isOwnSource } from '../../languages/roles.js'
import { missingExpectedInputs } from '../../preview/health.js'
import { buildPreview } from '../../preview/preview.js'
import { REDACTION_POLICY_VERSION } from '../../privacy/redact.js'
import type { Posture } from '../../schemas/checks.js'
import type { Preview } from '../../schemas/preview.js'
import type { PreviewRequest } from '../../task/request.js'
import { describeTally, type Observation, tally } from '../finding.js'
import { type Inventory, NO_GRAPH } from './workspace.js'

/** A preview's advice for these is about its request, which the operator did not write. */
const OPERATOR_ACTIONS: Partial<Record<Diagnostic['reason'], string>> = {
  context_bundle_empty: 'Check that "excludes" and "maxBytes" in the settings leave something to select.',
  context_low_confidence: 'Name files or functions in the beads that are claimed.',
  context_bundle_partial_coverage:
    'Add tests and a test runner to the project, or tell agents how to check their work.',
}

const ADD_FILES = 'Add a source file or a doc, or choose another workspace with --root.'

const NOTHING_REDACTED = {
  policy_version: REDACTION_POLICY_VERSION,
  overall_status: 'none',
  masked_strings: 0,
  sensitive_omitted_items: 0,
  unsafe_items: 0,
} as const

/** Builds a trial bundle, and reports how far it could be trusted. */
export async function postureFinding(inventory: Inventory | CtxError): Promise<Observation> {
  const id = 'context_intelligence'
  if (inventory instanceof CtxError) {
    const { message: remediation } = inventory
    const noTrial = { drawn_from: [], changed_paths: [], bead_ids: [] }
    const data = { ...postureOf(noTrial), recommended_actions: [remediation] }
    return { id, severity: 'fail', title: 'Context intelligence is unavailable', detail: NO_GRAPH, remediation, data }
  }
  const { request, described } = await drawTrial(inventory)
  const data = postureOf(described, await buildPreview(request, inventory.snapshot), inventory)
  const problems = data.degraded_reasons.flatMap((reason) => {
    const [first, ...others] = data.diagnostics.filter((each) => each.reason === reason)
    return `${reason}: ${first?.message ?? ''}${others.length > 0 ? ` (and ${others.length} more like it)` : ''}`
  })
  return {
    id,
    severity: data.status === 'ready' ? 'pass' : 'warn',
    title: `Context intelligence is ${data.status}`,
    detail: [...describe(data), ...problems].join('\n'),
    ...(data.recommended_actions.length > 0 && { remediation: data.recommended_actions.join('\n') }),
    data,
  }
}

/** Where no preview could run, every count is 0. */
function postureOf(trial: Posture['trial'], preview?: Preview, inventory?: Inventory): Posture {
  const { bundle, degraded_reasons = ['semantic_graph_unavailable' as const] } = preview ?? {}
  const diagnostics =
    preview?.diagnostics.filter(({ reason }) => degraded_reasons.some((each) => each === reason)) ?? []
  const countOf = (wanted: DegradedReason): number => diagnostics.filter(({ reason }) => reason === wanted).length
  const pressure = countOf('context_cache_pressure')
  const fingerprints = preview?.graph.input_fingerprints ?? 0
  const isPartial = countOf('context_bundle_partial_coverage') + countOf('selected_code_without_test_link') > 0
  const coverage = bundle?.selected_items.length === 0 ? 'empty' : isPartial ? 'partial' : 'covered'
  const actions = unique(diagnostics.map(({ reason, action }) => OPERATOR_ACTIONS[reason] ?? action))
  return {
    // Operators' runpack scripts look for this schema id.
    schema: 'pi.doctor.context_intelligence_posture.v1',
    mode: 'audit_only',
    mutation_performed: false,
    status: preview?.status ?? 'degraded',
    trial,
    graph: graphPosture(preview, inventory),
    bundle: {
      coverage_status: bundle ? coverage : 'unavailable',
      selected_count: bundle?.selected_items.length ?? 0,
      excluded_count: bundle?.excluded_count ?? 0,
      stale_evidence_suppression_count: bundle?.stale_evidence_suppression_count ?? 0,
      missing_test_link_count: countOf('selected_code_without_test_link'),
      suggested_validation_command_count: bundle?.suggested_validation_commands.length ?? 0,
      estimated_bytes: bundle?.estimated_bytes ?? 0,
      estimated_tokens: bundle?.estimated_tokens ?? 0,
    },
    cache: {
      fingerprint_count: fingerprints,
      pressure_count: pressure,
      pressure: pressure > 0,
      cacheable: bundle?.invalidation_policy.cacheable ?? false,
      status_counts: preview ? { [pressure > 0 ? 'not_reusable' : 'valid']: fingerprints } : {},
    },
    redaction_summary: bundle?.redaction_summary ?? NOTHING_REDACTED,
    degraded_reasons,
    diagnostics,
    recommended_actions: trial.drawn_from.length === 0 ? [ADD_FILES] : actions,
  }
}

function graphPosture(preview?: Preview, inventory?: Inventory): Posture['graph'] {
  const { evidence = [], snapshot, graph } = inventory ?? {}
  const countOf = (...kinds: ContentKind[]): number => inventory?.pathsOfKind(...kinds).length ?? 0
  const statuses = tally(evidence, ({ status }) => status, FRESHNESS_STATUSES)
  const noted = preview?.diagnostics.flatMap(({ reason, source_path }) =>
    reason === 'semantic_graph_missing_inputs' ? (source_path ?? []) : [],
  )
  const missing = unique([...(snapshot ? missingExpectedInputs(snapshot) : []), ...(noted ?? [])]).length
  const malformed = (graph?.ledger.faultCount ?? 0) + (statuses.malformed ?? 0)
  const unreadable = countOf('unreadable', 'too_large') + Number(graph?.ledger.state === 'unreadable')
  const read = { indexed: countOf('text'), path_only: countOf('binary', 'generated', 'minified') }
  return {
    node_count: preview?.graph.nodes ?? 0,
    edge_count: preview?.graph.edges ?? 0,
    missing_input_count: missing,
    malformed_input_count: malformed,
    unreadable_input_count: unreadable,
    stale_or_untrusted_evidence_count: evidence.length - (statuses.current ?? 0),
    validation_link_count: preview?.bundle.selected_items.filter((item) => item.node_type === 'test_case').length ?? 0,
    trace_status_counts: inventory ? { ...read, missing, malformed, unreadable } : {},
    evidence_freshness_status_counts: statuses,
  }
}

function describe({ trial, graph, bundle }: Posture): string[] {
  const sources = {
    uncommitted_paths: plural(trial.changed_paths.length, 'uncommitted path'),
    claimed_beads: plural(trial.bead_ids.length, 'claimed bead'),
    last_commit: 'the last commit',
    sample_file: trial.changed_paths[0],
  }
  const subject = trial.drawn_from.map((source) => sources[source]).join(' and ') || 'an empty workspace'
  const evidence = describeTally(graph.evidence_freshness_status_counts)
  const commands = plural(bundle.suggested_validation_command_count, 'command')
  return [
    `A trial bundle for ${subject} has ${plural(bundle.selected_count, 'item')} and ${commands}.`,
    ...(evidence ? [`Evidence: ${evidence}`] : []),
  ]
}

type Trial = { request: PreviewRequest; described: Posture['trial'] }

const MAX_PATHS = 20
const MAX_BEADS = 5
const MAX_SAMPLED = 200

/** A request like those that agents are making here now: uncommitted paths and claimed beads, else the last commit. */
async function drawTrial(inventory: Inventory): Promise<Trial> {
  const { snapshot, graph, now } = inventory
  const unusable = new Set(inventory.pathsOfKind('own_output', 'symlink', 'not_a_file'))
  const isSubject = (path: string): boolean => snapshot.isInput(path) && !unusable.has(path)
  const isPresent = (path: string): boolean => snapshot.files.has(path) && isSubject(path)
  const trialOf = (drawn_from: Posture['trial']['drawn_from'], all: string[], beads: Bead[] = []): Trial => {
    const paths = all.slice(0, MAX_PATHS)
    const [first, ...others] = beads
    // A relative path would be read from the current folder.
    const changedPaths = paths.map((path) => `${snapshot.root}/${path}`)
    const query = others.map(({ title }) => title).join('\n') || undefined
    const described = { drawn_from, changed_paths: paths, bead_ids: beads.map(({ id }) => id) }
    return { request: { changedPaths, bead: first?.id, query, now: new Date(now) }, described }
  }

  const { modified, untracked } = await snapshot.uncommitted()
  const uncommitted = [...modified, ...untracked].filter(isPresent)
  const claimed = graph.ledger.beads
    .filter((bead) => /^(claimed|stalled)/.test(graph.ledger.actionability(bead).status))
    .sort((a, b) => b.touchedAt - a.touchedAt)
    .slice(0, MAX_BEADS)
  const sources: Posture['trial']['drawn_from'] = []
  if (uncommitted.length > 0) sources.push('uncommitted_paths')
  if (claimed.length > 0) sources.push('claimed_beads')
  if (sources.length > 0) return trialOf(sources, uncommitted, claimed)
  // A commit that only updates the tracker, or saves a report, says nothing about the work.
  const commit = (await snapshot.history()).find(({ paths }) => paths.some(isPresent))
  if (commit) return trialOf(['last_commit'], commit.paths.filter(isPresent))
  const sample = sampleFile(inventory)
  return sample === undefined ? trialOf([], []) : trialOf(['sample_file'], [sample])
}

/** With no history to go by: a source file, by preference one that has a test named for it. */
function sampleFile({ graph, pathsOfKind }: Inventory): string | undefined {
  const readable = pathsOfKind('text')
  const sources = readable
    .filter(isOwnSource)
    .slice(0, MAX_SAMPLED)
    .filter((path) => graph.facts(path).raw.outline().length > 0)
  return (
    sources.find((path) => graph.namesakes.twinsOf(path).size > 0) ??
    sources[0] ??
    readable.find((path) => !graph.withholding(path) && !graph.evidence.isEvidence(path))
  )
}
