import { memoize, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { joinPath } from '../base/paths.js'
import type { Ledger } from '../beads/ledger.js'
import type { Bundle } from '../bundle/bundle.js'
import { type Candidate, LEAST_PATH_RELEVANCE, whyBarred } from '../bundle/candidate.js'
import { type Item, whyPathOnly } from '../bundle/item.js'
import { DOUBT } from '../bundle/worth.js'
import { isConfident } from '../rank/confidence.js'
import { inputMatcher } from '../workspace/settings/globs.js'
import { isListed, SETTINGS_PATH, type Settings } from '../workspace/settings/settings.js'
import { emptyWorkspace, type Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import type { Offering } from './offering.js'

/** What is wrong with the workspace itself, whatever the request. */
export function workspaceDiagnostics(snapshot: Snapshot): Diagnostic[] {
  const { gitProblem, repository } = snapshot
  const diagnostics = missingExpectedInputs(snapshot).map(
    (path): Diagnostic => ({
      reason: 'semantic_graph_missing_inputs',
      source_path: path,
      message: `The settings expect ${path}, which is absent.`,
      action: `Restore it, or take it out of "expectedInputs" in ${SETTINGS_PATH}.`,
    }),
  )
  if (gitProblem) {
    const message = `git could not be used (${gitProblem}), so files were listed from disk and history played no part.`
    const action = gitProblem.includes('is older than')
      ? 'Install a newer git.'
      : 'Run `git status` to see what is wrong.'
    diagnostics.push({ reason: 'git_unavailable', source_path: '.git', message, action })
  }
  const operation = repository?.operation
  if (operation) {
    const [go, stop] = operation === 'bisect' ? ['good` or `bad', 'reset'] : ['--continue', '--abort']
    const message = `\`git ${operation}\` is under way, so the files are about to change.`
    const action = `Go on with \`git ${operation} ${go}\`, or end it with \`git ${operation} ${stop}\`. Then ask again.`
    diagnostics.push({ reason: 'context_cache_pressure', source_path: '.git', message, action })
  }
  return [...emptyWorkspace(snapshot), ...diagnostics]
}

export function missingExpectedInputs({ settings, files, root }: Snapshot): string[] {
  const covers = memoize(inputMatcher)
  return settings.expectedInputs
    .filter((path) => !locateUserPath(`${root}/${path}`, root, () => false).exists)
    .filter((path) => !files.paths.some((each) => covers(path)(each) && files.peek(each).problem !== 'missing'))
    .map((path) => joinPath(path.replaceAll('\\', '/')))
}

/** Line numbers from a file that has changed since it was read cannot be trusted. */
export function changedWhileRead(items: readonly Item[], { files }: Snapshot): Diagnostic[] {
  return unique(items.map(({ path }) => path))
    .filter((path) => files.changedSinceRead(path))
    .map((path) => ({
      reason: 'context_cache_pressure',
      source_path: path,
      message: `${path} changed while it was being read.`,
      action: 'Ask again.',
    }))
}

/** Beads that were listed as private on purpose are no fault until one is asked for. */
export const ledgerDiagnostics = (ledger: Ledger, settings: Settings, isAskedFor: boolean): Diagnostic[] =>
  isAskedFor || !isListed(settings, ledger.path) ? ledger.diagnostics : []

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
    const [message, action] = lackedRoom
      ? ['Nothing that matches fits the budget.', 'Raise --max-bytes.']
      : ['Nothing in the workspace that may be shown matches the request.', BE_MORE_EXACT]
    diagnostics.push({ reason: 'context_bundle_empty', message, action })
  }
  const hasOnlyNotes = eligible.length === 0 && items.length > 0
  const isUnsure =
    (targets[0]?.probability ?? 1) < DOUBT.probability &&
    (offering.reader === 'short' || offering.reader === 'topic') &&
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
