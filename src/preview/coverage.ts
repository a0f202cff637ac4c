import { unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { overlaps } from '../base/lines.js'
import type { Bundle } from '../bundle/bundle.js'
import { type Candidate, LEAST_PATH_RELEVANCE, whyBarred } from '../bundle/candidate.js'
import { whyPathOnly } from '../bundle/file-items.js'
import type { Item } from '../bundle/item.js'
import { isConfident } from '../rank/confidence.js'
import type { FacetMatch } from '../search/facet-match.js'

export interface Coverage {
  matches: readonly FacetMatch[]
  files: readonly Candidate[]
  bundle: Bundle
  hasCommand: boolean
  /** The test that checks the work lies outside `--within`, or was skipped. */
  hasTestElsewhere: boolean
}

const BE_MORE_EXACT = 'Name a function, a file or an error message, or add --changed-path or --failing-command.'

/** What a reader must know about the bundle as a whole. */
export function coverageDiagnostics({ matches, files, bundle, hasCommand, hasTestElsewhere }: Coverage): Diagnostic[] {
  const { items, related, exclusions } = bundle
  const diagnostics = [...unreadableFiles(files), ...changesNotShown(files, items)]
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
  if (!hasOnlyNotes && !isConfident(matches, eligible)) {
    diagnostics.push({
      reason: 'context_low_confidence',
      message: 'The request matches the workspace too weakly to trust the order.',
      action: BE_MORE_EXACT,
    })
  }
  const fileOf = (path: string): Candidate | undefined => files.find((file) => file.path === path)
  const code = items.find(({ path, range }) => range && fileOf(path)?.role === 'source')?.path
  const hasTest =
    hasTestElsewhere ||
    [...items, ...related].some(
      ({ path, type }) => type === 'test_case' || fileOf(path)?.role === 'test' || fileOf(path)?.isCheck,
    )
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

const NAMED_CHANGES = 6

/** A review that shows only a part of the change must say so. */
function changesNotShown(files: readonly Candidate[], items: readonly Item[]): Diagnostic[] {
  const changed = files.filter(({ given }) => given === 'changed')
  const pieces = changed.flatMap(({ path, pieces: own }) =>
    own.flatMap((piece) => {
      if (!piece.claim?.changed.length) return []
      const isShown = items.some((item) => item.path === path && item.range && overlaps(item.range, piece))
      return {
        isShown,
        subject: piece.definition ?? piece,
        name: piece.definition?.name ?? `${path}:${piece.firstLine}`,
      }
    }),
  )
  const left = pieces.filter(({ isShown }) => !isShown)
  const unseen = changed.filter(({ path }) => !items.some((item) => item.path === path))
  const [all, missing] = [pieces, left].map((list) => new Set(list.map(({ subject }) => subject)).size)
  const names = unique(left.map(({ name }) => name))
  const listed = `${names.slice(0, NAMED_CHANGES).join(', ')}${names.length > NAMED_CHANGES ? ' and more' : ''}`
  const message = [
    missing ? `${missing} of ${all} changed definitions did not fit: ${listed}.` : [],
    unseen.length > 0 ? `${unseen.length} of ${changed.length} changed files are not shown.` : [],
  ].flat()
  const action = 'Ask again with --skip for what you have read, or raise --max-bytes and --max-items.'
  return message.length > 0 ? [{ reason: 'changes_not_shown', message: message.join(' '), action }] : []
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
