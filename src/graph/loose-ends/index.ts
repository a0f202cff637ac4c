import { uniqueBy } from '../../base/collections.js'
import { isRecord } from '../../languages/roles.js'
import type { Impact } from '../changes/affected.js'
import type { Edit } from '../changes/edit.js'
import type { History } from '../co-change.js'
import { findTexts } from '../find-texts.js'
import { outsideLargeFolders } from '../large-folders.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { Change, LOOSE_END_KINDS, type LooseEnd } from './change.js'
import { dependencyLeads } from './dependencies.js'
import { brokenUses, undefinedUses, unmatchedCalls } from './names.js'
import { newFileLeads } from './new-files.js'
import { newMemberLeads } from './new-members.js'
import { oldMessageLeads } from './old-messages.js'
import { oldValueLead } from './old-values.js'
import { addedLinesOf, replacementsOf } from './replacements.js'
import { sameCodeLeads } from './same-code.js'

/** Each gives a few texts to search for. */
const MAX_REPLACEMENTS = 120

/** What the edits have probably forgotten, the surest kinds first. Each line is named once. */
export function findLooseEnds(
  edits: readonly Edit[],
  impact: Impact,
  history: History,
  graph: WorkspaceGraph,
): LooseEnd[] {
  const change = new Change(
    edits.filter(({ path }) => !isRecord(path)),
    history,
    graph,
  )
  const added = addedLinesOf(change)
  const replacements = replacementsOf(change, new Set([...added.values()].flat()), MAX_REPLACEMENTS)
  const leads = [
    ...dependencyLeads(change, graph.imports),
    ...newFileLeads(change),
    ...newMemberLeads(replacements, change),
    ...oldMessageLeads(replacements, added, change),
    ...replacements.flatMap((replacement) => oldValueLead(replacement, change)),
    ...sameCodeLeads(replacements, change),
  ]
  const { files } = graph
  const searched = outsideLargeFolders(files).filter((path) => !isRecord(path))
  const holders = findTexts(
    leads.flatMap(({ texts }) => texts),
    files,
    searched,
  )
  const removed = new Set(impact.affected.flatMap(({ name, change }) => (change === 'removed' ? name : [])))
  const all = [
    ...brokenUses(impact),
    ...unmatchedCalls(change, graph.binder),
    ...undefinedUses(change, removed, graph.references),
    ...leads.flatMap((lead) => lead.follow((text) => holders.get(text) ?? [])),
  ]
  const placeOf = ({ kind }: LooseEnd): number => LOOSE_END_KINDS.indexOf(kind)
  return uniqueBy(
    all.sort((a, b) => placeOf(a) - placeOf(b)),
    ({ kind, source_path, line, message }) => `${source_path}:${line} ${kind.startsWith('not_') ? message : ''}`,
  )
}
