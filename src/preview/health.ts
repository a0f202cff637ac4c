import { memoize, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { joinPath } from '../base/paths.js'
import type { Ledger } from '../beads/ledger.js'
import type { Item } from '../bundle/item.js'
import { emptyWorkspace } from '../workspace/empty.js'
import { inputMatcher } from '../workspace/settings/globs.js'
import { isListed, SETTINGS_PATH, type Settings } from '../workspace/settings/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'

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
    diagnostics.push({
      reason: 'git_unavailable',
      source_path: '.git',
      message,
      action: gitProblem.includes('is older than') ? 'Install a newer git.' : 'Run `git status` to see what is wrong.',
    })
  }
  const operation = repository?.operation
  if (operation) {
    const [go, stop] = operation === 'bisect' ? ['good` or `bad', 'reset'] : ['--continue', '--abort']
    diagnostics.push({
      reason: 'context_cache_pressure',
      source_path: '.git',
      message: `\`git ${operation}\` is under way, so the files are about to change.`,
      action: `Go on with \`git ${operation} ${go}\`, or end it with \`git ${operation} ${stop}\`. Then ask again.`,
    })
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
