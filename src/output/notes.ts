import type { Diagnostic } from '../base/diagnostics.js'

/** The notes that a reader must see before the bundle. */
const URGENT = [
  'removed_name_still_used',
  'answer_incomplete',
  'changes_not_shown',
  'workspace_empty',
  'better_question',
  'context_low_confidence',
]

export const isUrgent = ({ reason }: Diagnostic): boolean => URGENT.includes(reason)

/** Their message says all that a reader can act on. */
const PLAIN = [
  'better_question',
  'selected_code_without_test_link',
  'context_bundle_partial_coverage',
  'bead_may_be_done',
]

export const noteLine = ({ reason, message, action }: Diagnostic): string =>
  `${reason}: ${message}${PLAIN.includes(reason) ? '' : ` ${action}`}`
