// A review accounts for every changed path: it is shown, or a note names it with the cause.
import { groupBy, unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { contains } from '../base/lines.js'
import { firstFew, plural } from '../base/phrases.js'
import type { Item } from '../bundle/item.js'
import type { Offer } from '../bundle/offer.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Task } from '../task/task.js'

/** Each ends the sentence "The change to PATH is not shown, because the file…". */
const CAUSES = {
  withheld: 'is withheld',
  withheld_before: 'was withheld before the change',
  copy_of_withheld: 'has the content of a withheld file',
  own_folder: 'lies in .ctx/ or .beads/, which are never quoted',
  excluded: 'is in "excludes" in the settings',
  symlink: 'is a symbolic link',
  submodule: 'is a submodule that is not checked out',
  same_text: 'has the same text, with another mode, encoding or line ends',
  deleted: 'is deleted or emptied',
  evidence: 'is evidence, which is judged and never quoted',
  generated: 'is generated',
  minified: 'is minified',
  binary: 'is binary',
  too_large: `is over ${describeBytes(LIMITS.fileBytes)}`,
  malformed: 'is not a valid notebook',
  unreadable: 'cannot be read',
  no_old_version: 'has an old version that git cannot give',
}

type Cause = keyof typeof CAUSES

/** The item of such a file says what it is. */
const TOLD_BY_ITEM: Cause[] = ['deleted', 'evidence', 'generated', 'minified', 'binary', 'too_large', 'malformed']
const NAMED = { files: 8, places: 14 }
/** A preview lists no more notes of one reason. */
const MAX_NOTES = 10

export function changesNotShown(
  { changes, scope }: Pick<Task, 'changes' | 'scope'>,
  offers: readonly Offer[],
  items: readonly Item[],
  graph: WorkspaceGraph,
): Diagnostic[] {
  const shownIn = groupBy(items, ({ path }) => path)
  const causes = new Map(changes.hidden as Map<string, Cause>)
  const emptied = new Set(changes.edits.flatMap(({ path, after }) => (after.raw.text() === '' ? path : [])))
  const causeOf = (path: string): Cause | undefined => {
    const { problem } = graph.files.peek(path)
    if (graph.withholding(path)) return 'withheld'
    if (graph.evidence.isEvidence(path)) return 'evidence'
    return problem === 'symlink' ? problem : problem === 'missing' || emptied.has(path) ? 'deleted' : undefined
  }
  // The path that a file has left is accounted for by its new one.
  const paths = unique([...changes.files, ...changes.diffs.keys()]).filter((path) => !changes.diffs.get(path)?.movedTo)
  for (const path of paths) {
    const cause = causes.get(path) ?? (shownIn.has(path) ? undefined : causeOf(path))
    if (cause) causes.set(path, cause)
  }
  const untold = [...causes].filter(
    ([path, cause]) => scope.offers(path) && !(shownIn.has(path) && TOLD_BY_ITEM.includes(cause)),
  )
  const byCause = [...groupBy(untold, ([, cause]) => cause)].map(([cause, entries]): Diagnostic => {
    const paths = entries.map(([path]) => path)
    const [changeIs, file] =
      paths.length === 1 ? ['change to', 'is not shown, because it'] : ['changes to', 'are not shown, because each']
    return {
      reason: 'changes_not_shown',
      source_path: paths[0],
      message: `The ${changeIs} ${firstFew(paths, NAMED.files, 'file')} ${file} ${CAUSES[cause]}.`,
      action: cause.includes('withheld')
        ? 'Ask someone who may read it to check it.'
        : 'If it matters, read it with git diff.',
    }
  })

  const isShown = ({ file, range }: Offer): boolean =>
    (shownIn.get(file.path) ?? []).some((item) => item.range && range && contains(item.range, range))
  const cut = groupBy(
    offers.filter((offer) => offer.origin === 'change' && !isShown(offer)),
    ({ file }) => file.path,
  )
  const isLeft = (path: string): boolean => scope.offers(path) && !scope.skippedLines.has(path)
  const unseen = paths.filter((path) => isLeft(path) && !shownIn.has(path) && !causes.has(path))
  const about = {
    reason: 'changes_not_shown',
    action: 'Ask again with --skip for what you have read, or raise --max-bytes and --max-items.',
  } as const
  const room = Math.max(0, Math.min(NAMED.files, MAX_NOTES - 1 - byCause.length))
  const named = [...cut].slice(0, room).map(([path, own]): Diagnostic => {
    const places = own.map(({ range, definitions: [first] }) =>
      `${range?.firstLine}-${range?.lastLine} ${own.length > NAMED.places / 2 || !first ? '' : graph.facts(path).masked(first).name}`.trimEnd(),
    )
    const message = `Changes in ${path} did not fit: ${firstFew(unique(places), NAMED.places, 'place')}.`
    return { ...about, source_path: path, message }
  })
  const rest = unique([...cut.keys(), ...unseen]).slice(named.length)
  const message = `${plural(rest.length, 'changed file')} did not fit: ${firstFew(rest, NAMED.files)}.`
  return [...named, ...(rest.length > 0 ? [{ ...about, message }] : []), ...byCause]
}
