import { uniqueBy } from '../base/collections.js'
import { fileNameOf } from '../base/paths.js'
import { escapeRegExp } from '../base/words.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isCode } from '../languages/roles.js'
import type { UndefinedName } from '../schemas/matches.js'
import type { FacetMatch } from '../search/facet-match.js'
import { isFlagAbsent, nearestSpellings } from '../search/siblings.js'
import { holdersOf, spellersOf } from '../search/spellers.js'
import { isCompound, type WrittenName } from '../task/names.js'
import type { Task } from '../task/task.js'

const MAX_NAMES = 8

/** What the failing tests use, or the task's text writes as code, and no code of the workspace has. */
export function undefinedNames(matches: readonly FacetMatch[], { bead }: Task, graph: WorkspaceGraph): UndefinedName[] {
  const all = matches.flatMap((match) => {
    const { kind, names, body } = match.facet
    const origin =
      kind === 'bead' ? { source_path: graph.ledger.path, line: bead?.line ?? null } : { source_path: null, line: null }
    // A report's snippet is the reporter's own program. A bead's is often the code that is to be written.
    const telling = names.filter(
      ({ place, text }) => place !== 'snippet' || (kind === 'bead' && !isAssigned(text, body)),
    )
    const absent = telling.slice(0, 4 * MAX_NAMES).filter((name) => isAbsent(name, match, graph))
    return absent.map(({ text, form }) => ({ name: text, form, match, ...origin }))
  })
  const ofTests = matches.flatMap((match) =>
    match.facet.unresolved.map(({ name, path, line, owner, module }) => {
      const home = owner && { name: owner.definition.name, source_path: owner.path, line: owner.definition.firstLine }
      const lacking = home ?? (module === undefined ? undefined : { name: module, source_path: module, line: null })
      return { name, form: 'name', match, source_path: path, line, ...(lacking && { owner: lacking }) }
    }),
  )
  return uniqueBy([...ofTests, ...all], ({ name }) => name)
    .slice(0, MAX_NAMES)
    .map(({ match, form, ...name }) => {
      const closest = form === 'path' ? [] : nearestSpellings(name.name, match.found, graph)
      return { ...name, ...(closest.length > 0 && { closest_names: closest }) }
    })
}

const isAssigned = (name: string, text: string): boolean => new RegExp(`${escapeRegExp(name)}\\s*:?=`).test(text)

function isAbsent({ form, text }: WrittenName, { found }: FacetMatch, graph: WorkspaceGraph): boolean {
  if (form === 'literal' || (form === 'name' && !isCompound(text))) return false
  if (form === 'path') {
    const isOwnForm = /^[\w-][\w./-]*\/[\w.-]+$/.test(text) && graph.files.isFolder(text.split('/')[0] as string)
    return isOwnForm && !graph.files.paths.some((path) => path.endsWith(`/${fileNameOf(text)}`))
  }
  if (form === 'flag') return isFlagAbsent(text, found, graph)
  const holders = holdersOf(text, found)?.filter(({ role }) => isCode(role))
  return holders !== undefined && spellersOf(text, holders, graph, 0).length === 0
}
