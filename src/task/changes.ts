import { lazy, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import type { FileDiff } from '../base/line-diff.js'
import { fileNameOf, foldersAbove, isUnder } from '../base/paths.js'
import { isAbsoluteAnywhere } from '../base/platform-paths.js'
import { type Comparison, compareWith, diffsOf, type HiddenChange } from '../graph/changes/edit.js'
import { contentKindOf } from '../graph/content-kind.js'
import type { Preview } from '../schemas/preview.js'
import {
  baseOf,
  changedInSubmodules,
  pathsChangedSince,
  pathsCommittedSince,
  submodulesChangedSince,
} from '../workspace/git/diff.js'
import { blamingEmptiness, type Snapshot } from '../workspace/snapshot.js'
import { isLockedAway, locateUserPath } from '../workspace/user-paths.js'
import type { PreviewRequest } from './request.js'

type Normalization = Preview['bundle']['path_normalization'][number]

/** What a request says has changed. */
export interface Changes extends Pick<Comparison, 'edits' | 'unread'> {
  /** As the request names them: files, folders and deleted paths. */
  paths: string[]
  /** The same with each folder replaced by its files. */
  files: string[]
  /** The changed lines of each file that may be shown. */
  diffs: Map<string, FileDiff>
  /** Why a changed path has no lines to show, for each that has none. It has the paths that are not inputs too. */
  hidden: Map<string, HiddenChange | 'submodule' | 'own_folder' | 'excluded'>
  normalization: Normalization[]
  diagnostics: Diagnostic[]
}

export async function readChanges(request: PreviewRequest, snapshot: Snapshot): Promise<Changes> {
  const typed = unique(request.changedPaths ?? []).filter((path) => path.trim() !== '')
  const reference = request.changedSince?.trim()
  if (typed.length === 0 && !reference)
    return {
      paths: [],
      files: [],
      diffs: new Map(),
      edits: [],
      unread: [],
      hidden: new Map(),
      normalization: [],
      diagnostics: [],
    }
  const { git, repository } = snapshot
  const { base, isRange } = reference
    ? await baseOf(git, reference, snapshot.gitProblem).catch(blamingEmptiness(snapshot))
    : { base: repository?.head, isRange: false }
  const modified = snapshot.uncommitted().then((paths) => paths.modified)
  const [tracked, inSubmodules, committed, uncommitted, pointers] = await Promise.all([
    reference && git && base ? pathsChangedSince(git, base, modified) : [],
    git && base ? changedInSubmodules(git, base) : [],
    isRange && git && base ? pathsCommittedSince(git, base).then((all) => new Set(all)) : undefined,
    snapshot.uncommitted(),
    reference && git && base ? submodulesChangedSince(git, base) : [],
  ])
  const isInRange = (path: string): boolean =>
    !committed || [path, ...foldersAbove(path)].some((at) => committed.has(at))
  const listed = (reference ? [...tracked, ...inSubmodules, ...uncommitted.untracked] : []).filter(isInRange).sort()
  const since = listed.filter((path) => isSubject(path, snapshot))
  const edited = new Set([...tracked, ...inSubmodules, ...uncommitted.modified, ...uncommitted.untracked])

  const pastPaths = lazy(async () => withFolders((await snapshot.history()).flatMap(({ paths }) => paths)))
  const normalization = await Promise.all(typed.map((raw) => normalize(raw, snapshot, edited, pastPaths)))
  const named = pathsOf(normalization.filter(({ accepted }) => accepted))
  const filesOf = (some: string[]): string[] => unique(some.flatMap((path) => filesAt(path, snapshot, edited)))
  // A folder's listing lacks its deleted files, and one of them may also be what a named file was moved from.
  const deleted =
    named.length > 0 ? [...edited].filter((path) => !snapshot.files.has(path) || isMissing(path, snapshot)) : []
  const asked = new Set([
    ...filesOf([...named, ...since]),
    ...deleted.filter((path) => named.some((at) => isUnder(path, at))),
  ])
  const compared = unique([...asked, ...deleted]).filter((path) => edited.has(path) && snapshot.isInput(path))
  const comparison = git && base ? await compareWith(git, base, compared, snapshot.files) : undefined
  const edits = (comparison?.edits ?? []).filter(({ path, movedTo = path }) => asked.has(path) || asked.has(movedTo))
  const unread = (comparison?.unread ?? []).filter(({ path }) => asked.has(path))
  const hidden: Changes['hidden'] = new Map([...(comparison?.hidden ?? [])].filter(([path]) => asked.has(path)))
  // To git, a file that was only taken out of its index is both deleted and new.
  const unchanged = new Set(uncommitted.untracked.filter((path) => hidden.get(path) === 'same_text'))
  for (const path of unchanged) hidden.delete(path)
  const paths = unique([...named, ...since.filter((path) => !unchanged.has(path))])
  const given = pathsOf(normalization)
  const inGiven = [...edited].filter((path) => given.some((at) => isUnder(path, at)))
  for (const path of [...listed, ...inGiven])
    if (!snapshot.isInput(path)) hidden.set(path, snapshot.settings.isExcluded(path) ? 'excluded' : 'own_folder')
  for (const path of pointers.filter(isInRange)) hidden.set(path, 'submodule')
  const diagnostics = normalization.flatMap(diagnosticOf)
  if (reference && paths.length === 0 && !hasOtherSignal(request)) {
    diagnostics.push({
      reason: 'context_bundle_empty',
      message: `Nothing differs from ${reference}, apart from files that are not inputs.`,
      action: 'Give an earlier commit to --changed-since, or describe the task in words.',
    })
  }
  return {
    paths: paths.map((path) => path || '.'),
    files: filesOf(paths),
    diffs: diffsOf(edits),
    edits,
    unread,
    hidden,
    normalization,
    diagnostics,
  }
}

const hasOtherSignal = ({ query, bead, failingCommand, failureOutput }: PreviewRequest): boolean =>
  [query, bead, failingCommand, failureOutput].some((signal) => signal?.trim())

const withFolders = (paths: Iterable<string>): Set<string> =>
  new Set(unique(paths).flatMap((path) => [path, ...foldersAbove(path)]))

const isMissing = (path: string, { files }: Snapshot): boolean => files.peek(path).problem === 'missing'

const isSubject = (path: string, { isInput, files }: Snapshot): boolean =>
  isInput(path) && contentKindOf(path, files.peek(path)) !== 'own_output'

/** A folder stands for its edited files or, when it has none, for all of them. */
function filesAt(path: string, snapshot: Snapshot, edited: Set<string>): readonly string[] {
  if (!snapshot.files.isFolder(path)) return [path]
  const all = snapshot.files.under(path)
  const changed = all.filter((file) => edited.has(file) && isSubject(file, snapshot))
  return changed.length > 0 ? changed : all
}

const pathsOf = (entries: Normalization[]): string[] =>
  entries.flatMap(({ normalized_path: path }) => (path === '.' ? '' : (path ?? [])))

async function normalize(
  raw: string,
  { files, root }: Snapshot,
  edited: Set<string>,
  pastPaths: () => Promise<Set<string>>,
): Promise<Normalization> {
  const isListed = (path: string): boolean => files.has(path) || files.isFolder(path)
  const isKnown = (path: string): boolean => isListed(path) || edited.has(path)
  const { path, exists } = locateUserPath(raw, root, isKnown)
  const absolute = path === undefined ? `<outside>/${fileNameOf(raw.replaceAll('\\', '/'))}` : `<root>/${path}`
  const raw_path = isAbsoluteAnywhere(raw) ? absolute : raw
  if (path === undefined) return { raw_path, normalized_path: null, accepted: false, reason: 'outside_root' }
  const entry = { raw_path, normalized_path: path || '.', accepted: !exists || isListed(path) }
  if (exists) return { ...entry, reason: entry.accepted ? 'normalized' : 'not_an_input' }
  if (isLockedAway(`${root}/${path}`)) return { ...entry, reason: 'unreadable' }
  return { ...entry, reason: isKnown(path) || (await pastPaths()).has(path) ? 'deleted' : 'not_found' }
}

const FAULTS: Record<string, [fault: string, action: string]> = {
  outside_root: ['lies outside the root', 'Give a path inside the workspace, or choose another with --root.'],
  not_an_input: ['is ignored or excluded', 'Read it by hand, or take it out of the ignore rules and "excludes".'],
  unreadable: ['lies in a folder that may not be read', 'Check its permissions.'],
  not_found: ['does not exist', 'Check its spelling. A changed path is never a glob.'],
}

function diagnosticOf({ raw_path, normalized_path, reason: state }: Normalization): Diagnostic | [] {
  const source_path = normalized_path ?? raw_path
  const [fault, action = ''] = FAULTS[state] ?? []
  // The tracker's and the tool's own files change with every task, so naming them is no fault.
  if (!fault || (state === 'not_an_input' && /(^|\/)\.(beads|ctx)(\/|$)/.test(source_path))) return []
  const reason = state === 'unreadable' ? 'semantic_graph_unreadable_inputs' : 'semantic_graph_missing_inputs'
  return { reason, source_path, message: `The changed path ${source_path} ${fault}.`, action }
}
