import { unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { firstFew, plural } from '../base/phrases.js'
import { identifiersOf, isDistinct } from '../base/words.js'
import type { Item } from '../bundle/item.js'
import type { Impact } from '../graph/changes/affected.js'
import type { FactsOf } from '../graph/file-facts.js'
import { findWords } from '../graph/find-words.js'
import { incomplete, type Unread, unreadNotes, withCauses } from '../graph/unread.js'
import { languageOf } from '../languages/index.js'
import { isCode, isOwnSource } from '../languages/roles.js'
import { absentCode } from '../lookups/gaps.js'
import type { QueryMatch } from '../rank/query-match.js'
import type { SearchResult } from '../rank/search-result.js'
import type { Corpus } from '../search/corpus.js'
import type { Scan } from '../search/scan.js'
import type { Task } from '../task/task.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { SETTINGS_PATH } from '../workspace/settings/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { mostEntries } from './impact.js'
import { unlistedMatches } from './matches.js'

const MAX_NOTEBOOKS = 3
const NAMED = 5
const SILENCE = `to "excludes" in ${SETTINGS_PATH}`

/** Notebooks whose words could not be searched, and selected components whose scripts may be cut wrongly. */
export function malformedFiles(items: readonly Item[], { files }: Corpus, factsOf: FactsOf): Diagnostic[] {
  const selected = unique(items.map(({ path }) => path))
  const notebooks = files
    .filter(({ kind, isWithheld }) => kind === 'malformed' && !isWithheld)
    .filter(({ path }) => isOwnSource(path) || selected.includes(path))
    .sort((a, b) => Number(selected.includes(b.path)) - Number(selected.includes(a.path)))
    .slice(0, MAX_NOTEBOOKS)
    .map(
      ({ path }): Diagnostic => ({
        reason: selected.includes(path) ? 'semantic_graph_malformed_inputs' : 'malformed_file_skipped',
        source_path: path,
        message: `${path} is not a valid Jupyter notebook of format 4, so it was matched by its path only.`,
        action: `Repair its JSON, or add it ${SILENCE}.`,
      }),
    )
  const components = selected.flatMap((path): Diagnostic[] => {
    const part = languageOf(path)
      ?.partsOf?.(factsOf(path).raw.text())
      .find(({ fault }) => fault)
    if (!part) return []
    const message = `${path} is malformed: ${part.fault}, so the rest of the file was read as code.`
    const reason = 'semantic_graph_malformed_inputs'
    return [{ reason, source_path: path, line: part.firstLine, message, action: 'Close it.' }]
  })
  return [...notebooks, ...components]
}

/** The notes that say what a preview did not look at. There are none where nothing of that could change it. */
export async function answerIncomplete(
  task: Task,
  found: SearchResult,
  maxItems: number,
  snapshot: Snapshot,
): Promise<Diagnostic[]> {
  const { impact } = task
  const { files } = snapshot
  const worded = found.matches.filter(({ query }) => query.kind !== 'changed')
  const uncompared = [...task.changes.unread, ...(impact?.uncompared ?? [])]
  const unread = [
    ...(impact?.unread ?? []),
    ...(worded.length > 0 ? unsearched(worded, found.corpus, files) : []),
    ...withheldFromSearch(task, found.corpus, files),
  ]
  const needsCode = worded.length > 0 || (impact?.affected.length ?? 0) > 0
  const isCut = task.bead !== undefined && task.bead.text.length > LIMITS.queryBytes
  const cut = `Only the first ${describeBytes(LIMITS.queryBytes)} of the bead's text were searched for.`
  return [
    ...uncomparedNotes(uncompared),
    ...unreadNotes(unread, files),
    ...(impact ? limitNotes(impact, maxItems) : []),
    ...(needsCode ? await absentCode(snapshot, '') : []),
    ...unlistedMatches(found.scan.hits),
    ...(isCut ? [incomplete(cut, 'Give what matters in the rest as the query.')] : []),
  ]
}

/** The code that the scan passed over: what may hold anything, and what contains a name that the request gives. */
function unsearched(matches: readonly QueryMatch[], corpus: Corpus, files: ContentSource): Unread[] {
  const skipped = corpus.files.filter(({ isWithheld, kind, role }) => isCode(role) && (kind !== 'text' || isWithheld))
  // A log contains hundreds of names, so of a failure only those of its title count.
  const names = matches.flatMap(({ query, terms }) =>
    [...terms.names.values()].filter(({ inTitle }) => inTitle || query.kind !== 'failing'),
  )
  const isLone = names.length === 1
  const wanted = new Set(names.flatMap(({ written }) => (isLone || isDistinct(written) ? written : [])))
  const plain = names.flatMap(({ written, inTitle }) => (inTitle ? written : []))
  const paths = skipped.map(({ path }) => path)
  return findWords([...wanted, ...plain], files, paths).unread.flatMap((file): Unread | [] => {
    if (!['generated', 'minified', 'malformed'].includes(file.cause)) return file
    if (file.cause === 'malformed' && isOwnSource(file.path)) return file
    // Nobody edits such code, so a plain word in it is no lead, and among tests and fixtures no word is.
    if (!isOwnSource(file.path)) return []
    const words = file.words?.filter((word) => wanted.has(word)) ?? []
    return words.length > 0 ? { ...file, words } : []
  })
}

/** The withheld code and configuration in which a `--grep` pattern, or a variable that the task names, may stand. */
export function withheldFromSearch({ patterns, queries }: Task, corpus: Corpus, files: ContentSource): Unread[] {
  const names = queries.flatMap(({ names }) => names.map(({ text }) => text))
  const words = [...patterns.flatMap(identifiersOf), ...names.filter((name) => /^[A-Z]\w*_[A-Z\d]+$/.test(name))]
  if (patterns.length + words.length === 0) return []
  const withheld = corpus.files.flatMap(({ path, isWithheld }) => (isWithheld ? path : []))
  return findWords(words, files, withheld).unread
}

function uncomparedNotes(files: readonly Unread[]): Diagnostic[] {
  if (files.length === 0) return []
  const named = files.filter(({ cause }) => cause !== 'withheld')
  const which = [
    named.length > 0 ? withCauses(named) : [],
    named.length < files.length ? `${files.length - named.length} withheld` : [],
  ]
  const subject = plural(files.length, 'changed source file')
  const message = `What the change removed or altered in ${subject} is not known: ${which.flat().join('; ')}.`
  return [incomplete(message, 'Read their diff, and ask ctx symbol for the names that it takes out.', named[0]?.path)]
}

function limitNotes({ affected, unfollowed, untried, unresolved }: Impact, maxItems: number): Diagnostic[] {
  const unlisted = affected.slice(mostEntries(maxItems)).flatMap(({ name, uses }) => (uses.length > 0 ? name : []))
  const narrow = 'Ask ctx symbol for those that matter, or give fewer files with --changed-path.'
  const noteOn = (all: string[], noun: string, fault: string, action: string): Diagnostic | [] =>
    all.length > 0 ? incomplete(`${fault} ${plural(all.length, noun)}: ${firstFew(all, NAMED)}.`, action) : []
  return [
    noteOn(unfollowed, 'changed name', 'The change is so large that no uses were looked up for', narrow),
    untried > 0 ? incomplete(`${untried} removed flags, variables or keys were not looked up.`, narrow) : [],
    noteOn(unresolved, 'file', 'Changed names occur so often that their lines were not resolved in', narrow),
    noteOn(unlisted, 'more changed name', 'The impact has no room for the uses of', 'Raise --max-items.'),
  ].flat()
}

export function skippedFolders({ skipped }: Scan): Diagnostic[] {
  const folders = [...skipped].map(([folder, count]) => `${folder}/ (${count} files)`)
  if (folders.length === 0) return []
  return [
    {
      reason: 'large_folder_skipped',
      source_path: [...skipped.keys()][0],
      message: `Vendored code or fixtures were not searched: ${firstFew(folders, NAMED)}.`,
      action: 'To search there, name the folder, or use --within or --grep.',
    },
  ]
}
