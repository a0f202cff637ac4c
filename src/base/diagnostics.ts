export const DEGRADED_REASONS = [
  'semantic_graph_missing_inputs',
  'semantic_graph_malformed_inputs',
  'semantic_graph_unreadable_inputs',
  'bead_not_found',
  'context_bundle_empty',
  'context_low_confidence',
  'context_bundle_partial_coverage',
  'selected_code_without_test_link',
  'stale_or_unsafe_evidence_suppressed',
  'context_cache_pressure',
] as const

export type DegradedReason = (typeof DEGRADED_REASONS)[number]

/** Worth telling, though the bundle can still be trusted. */
export const NOTICE_REASONS = [
  'path_claimed_by_other_bead',
  'bead_not_actionable',
  'bead_may_be_done',
  'beads_export_stale',
  'live_beads_unavailable',

  'scope_without_rules',
  'workspace_empty',
  'removed_name_still_used',
  'change_without_test',
  'answer_incomplete',
  'better_question',
  'changes_not_shown',
  'git_unavailable',
  'failing_command_not_understood',
  'malformed_file_skipped',
  'nested_repository_skipped',
  'large_folder_skipped',
] as const

/** Something that went wrong or was withheld, and what to do about it. */
export interface Diagnostic {
  reason: DegradedReason | (typeof NOTICE_REASONS)[number]
  source_path?: string
  line?: number
  message: string
  action: string
}

/** The degraded reasons among `diagnostics`, each once, in a fixed order. */
export function degradedReasons(diagnostics: readonly Diagnostic[]): DegradedReason[] {
  return DEGRADED_REASONS.filter((reason) => diagnostics.some((diagnostic) => diagnostic.reason === reason))
}

/** `problem` completes "Line 3 …". */
export type LineFault = { line: number; problem: string }

export function malformedLine(path: string, { line, problem }: LineFault, action: string): Diagnostic {
  const message = `Line ${line} of ${path} ${problem}.`
  return { reason: 'semantic_graph_malformed_inputs', source_path: path, line, message, action }
}
