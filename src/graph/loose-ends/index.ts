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

/** What the edits have probably forgotten, the surest kinds first. Each line is named once. */
export function findLooseEnds(
  edits: readonly Edit[],
  impact: Impact,
  history: History,
  graph: WorkspaceGraph,
): LooseEnd[] {
  const isCurrent = (path: string): boolean => !isRecord(path)
  const current = edits.filter(({ path }) => isCurrent(path))
  const change = new Change(current, history, graph)
  const added = addedLinesOf(change)
  const replacements = replacementsOf(change, new Set([...added.values()].flat()))
  const leads = [
    ...dependencyLeads(change, graph.imports),
    ...newFileLeads(change),
    ...newMemberLeads(replacements, change),
    ...oldMessageLeads(replacements, added, change),
    ...replacements.flatMap((replacement) => oldValueLead(replacement, change)),
    ...sameCodeLeads(replacements, change),
  ]
  const texts = leads.flatMap((lead) => lead.texts)
  const holders = findTexts(texts, graph.files, outsideLargeFolders(graph.files).filter(isCurrent))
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
