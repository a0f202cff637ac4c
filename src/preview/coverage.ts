import type { Item } from '../bundle/item.js'
import type { Run } from '../bundle/packer.js'
import type { Diagnostic } from '../diagnostics.js'
import { isConfident } from '../rank/confidence.js'
import type { RankedFile } from '../rank/files.js'
import type { SuggestedCommand } from '../runners/suggest.js'
import type { FacetMatch } from '../search/facet-match.js'

export interface Outcome {
  matches: readonly FacetMatch[]
  files: readonly RankedFile[]
  items: readonly Item[]
  runs: readonly Run[]
  commands: readonly SuggestedCommand[]
  /** Something matched, whether or not it fitted. */
  hadCandidates: boolean
}

/** What a reader must know about the bundle as a whole. */
export function coverageDiagnostics({ matches, files, items, runs, commands, hadCandidates }: Outcome): Diagnostic[] {
  const diagnostics: Diagnostic[] = []
  const beMoreExact = 'Name a function, a file or an error message, or add --changed-path or --failing-command.'
  if (items.length === 0) {
    diagnostics.push({
      reason: 'context_bundle_empty',
      message: hadCandidates
        ? 'Nothing that matches fits the budget.'
        : 'Nothing in the workspace that may be shown matches the request.',
      action: hadCandidates ? 'Raise --max-bytes.' : beMoreExact,
    })
  }
  if (!items.some(({ type }) => type === 'bead' || type === 'evidence_artifact') || files.length > 0) {
    if (!isConfident(matches, files)) {
      diagnostics.push({
        reason: 'context_low_confidence',
        message: 'The request matches the workspace too weakly to trust the order.',
        action: beMoreExact,
      })
    }
  }
  const code = runs.find(({ source }) => source.file.role === 'source')?.source.file.path
  const hasTest = runs.some(
    ({ source, spans }) => source.file.role === 'test' || spans.some(({ definition }) => definition?.kind === 'test'),
  )
  if (code !== undefined && (!hasTest || commands.length === 0)) {
    const lacking = [hasTest ? [] : 'no test', commands.length > 0 ? [] : 'no validation command'].flat().join(' and ')
    diagnostics.push({
      reason: 'context_bundle_partial_coverage',
      source_path: code,
      message: `The bundle holds code, but ${lacking}.`,
      action:
        'Pass --failing-command or a test file as --changed-path, raise the caps, or decide by hand how to check the work.',
    })
  }
  return diagnostics
}
