import type { Diagnostic } from '../diagnostics.js'
import type { RankedFile } from '../rank/files.js'
import type { RankedLines } from '../rank/spans.js'
import type { SearchResult } from '../search/result.js'
import type { Bundle } from './bundle.js'
import { pathItem, runItem, whyPathOnly } from './file-items.js'
import type { Exclusion, ExclusionReason } from './item.js'

/** Under this share of the best file's points, what ties a file to the request is taken for chance. */
const LEAST_RELEVANCE = 0.12
/** Tests and docs only support the code, so one source file that matches very well must not bar them all. */
const LEAST_SUPPORT_RELEVANCE = 0.08
/** A file that can only be matched by its path must be a near best to be worth a slot or a warning. */
const LEAST_PATH_RELEVANCE = 0.6

/** Why a ranked file cannot be in the bundle whatever the budget, if it cannot. */
export function whyBarred(file: RankedFile, found: SearchResult): ExclusionReason | undefined {
  const isSupport = file.role === 'test' || file.role === 'doc'
  if (file.relevance < (isSupport ? LEAST_SUPPORT_RELEVANCE : LEAST_RELEVANCE)) return 'low_relevance'
  const { withholding, lines } = found.file(file.path)
  if (withholding?.status === 'unsafe_to_emit') return 'unsafe_to_emit'
  if (withholding || lines().count > 0 || file.given) return undefined
  return file.relevance < LEAST_PATH_RELEVANCE ? 'matched_by_path_only' : undefined
}

/** A file that is not in the bundle, shown by its best lines where it has been read. */
export function fileExclusion(file: RankedFile, source: RankedLines | undefined, found: SearchResult): Exclusion {
  const item = source
    ? runItem({ source, spans: [source.best], firstLine: source.best.firstLine, lastLine: source.best.lastLine })
    : pathItem(file, found)
  const reason = whyBarred(file, found) ?? 'budget_exceeded'
  const details: Partial<Record<ExclusionReason, string>> = {
    low_relevance: 'too little ties it to the request',
    unsafe_to_emit: item.withholding?.sensitiveClass,
    matched_by_path_only: whyPathOnly(file.kind),
  }
  return { item, reason, detail: details[reason] ?? 'likelier items got the room' }
}

/** A large change is ranked only in part. The rest of its files still count as left out. */
export function unlistedChanges(changed: readonly string[], bundle: Bundle, found: SearchResult): Exclusion[] {
  const listed = [...bundle.items, ...[...bundle.exclusions, ...bundle.suppressions].map(({ item }) => item)]
  const known = new Set(listed.map(({ path }) => path))
  const reasons = [{ signal: 'changed_file', points: 0, via: () => 'is changed' }]
  return changed
    .flatMap((path) => (!known.has(path) && found.corpus.byPath.get(path)) || [])
    .map((file) =>
      fileExclusion({ ...file, score: 0, chance: 0, relevance: 1, given: 'changed', reasons }, undefined, found),
    )
}

export function unreadableDiagnostics(files: readonly RankedFile[]): Diagnostic[] {
  return files
    .filter(
      ({ kind, relevance }) => (kind === 'too_large' || kind === 'unreadable') && relevance >= LEAST_PATH_RELEVANCE / 2,
    )
    .map(({ path, kind }) => ({
      reason: 'semantic_graph_unreadable_inputs',
      source_path: path,
      message: `${path} was matched by its path only, because ${whyPathOnly(kind)}.`,
      action:
        kind === 'too_large'
          ? 'FacetMatch that file by hand, or add it to "excludes" in the settings.'
          : 'Check its permissions.',
    }))
}
