import type { Diagnostic } from '../base/diagnostics.js'
import type { Bundle } from '../bundle/bundle.js'
import { type Candidate, LEAST_PATH_RELEVANCE, whyBarred } from '../bundle/candidate.js'
import { whyPathOnly } from '../bundle/item.js'
import { DOUBT } from '../bundle/worth.js'
import { isConfident } from '../rank/confidence.js'
import type { Offering } from './offering.js'

const BE_MORE_EXACT = 'Ask again with --grep for the names that you guess, or name a file or an error message.'

/** What a reader must know about the bundle as a whole. */
export function coverageDiagnostics(offering: Offering, bundle: Bundle, hasCommand: boolean): Diagnostic[] {
  const { files, targets, tests } = offering
  const { found, scope } = offering.shortlist
  const { items, related, exclusions } = bundle
  const diagnostics = unreadableFiles(files)
  const eligible = files.filter((file) => !whyBarred(file))
  if (items.length === 0) {
    const lackedRoom = exclusions.some(({ reason }) => reason === 'budget_exceeded')
    diagnostics.push({
      reason: 'context_bundle_empty',
      message: lackedRoom
        ? 'Nothing that matches fits the budget.'
        : 'Nothing in the workspace that may be shown matches the request.',
      action: lackedRoom ? 'Raise --max-bytes.' : BE_MORE_EXACT,
    })
  }
  const hasOnlyNotes = eligible.length === 0 && items.length > 0
  const isUnsure =
    (targets[0]?.probability ?? 1) < DOUBT.probability &&
    offering.reader === 'short' &&
    !files.some(({ given }) => given) &&
    !offering.offers.some(({ origin, need }) => origin !== 'ranking' && need > 0.4)
  if (!hasOnlyNotes && (isUnsure || !isConfident(found.matches, eligible))) {
    const message = isUnsure
      ? 'No file stands out, so these are guesses.'
      : 'The request matches the workspace too weakly to trust the order.'
    diagnostics.push({ reason: 'context_low_confidence', message, action: BE_MORE_EXACT })
  }
  const fileOf = (path: string): Candidate | undefined => files.find((file) => file.path === path)
  const code = items.find(({ path, range }) => range && fileOf(path)?.role === 'source')?.path
  const hasTest =
    tests.targets.some(({ path }) => !scope.offers(path) || scope.skippedLines.has(path)) ||
    [...items, ...related].some(({ path, type }) => type === 'test_case' || fileOf(path)?.role === 'test')
  if (code !== undefined && !(hasTest && hasCommand)) {
    const lacking = [hasTest ? [] : 'no test', hasCommand ? [] : 'no validation command'].flat().join(' and ')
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

function unreadableFiles(files: readonly Candidate[]): Diagnostic[] {
  return files
    .filter(
      ({ kind, relevance }) => (kind === 'too_large' || kind === 'unreadable') && relevance >= LEAST_PATH_RELEVANCE / 2,
    )
    .map(({ path, kind }) => ({
      reason: 'semantic_graph_unreadable_inputs',
      source_path: path,
      message: `${path} was matched by its path only, because ${whyPathOnly({ path, kind })}.`,
      action:
        kind === 'too_large'
          ? 'Search that file by hand, or add it to "excludes" in the settings.'
          : 'Check its permissions.',
    }))
}
