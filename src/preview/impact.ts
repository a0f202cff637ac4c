import { groupBy, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { oneLine } from '../base/lines.js'
import { firstFew } from '../base/phrases.js'
import type { Affected, Impact as ChangeImpact } from '../graph/changes/affected.js'
import { isDistinct } from '../graph/names/meaning.js'
import type { Use } from '../graph/names/uses.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Role, roleOf } from '../languages/roles.js'
import { Quoter } from '../lookups/quoting.js'
import type { Impact } from '../schemas/uses.js'
import type { Changes } from '../task/changes.js'
import type { Pointer } from '../task/query.js'
import type { Task } from '../task/task.js'
import { inOrderOfRisk } from './review.js'

/** For each item of the budget: how many entries are listed, and how many uses among them. */
const PER_ITEM = { entries: 2, uses: 6 }
const SHARE_OF_USES = { removed: 0.75, signature: 0.15, body: 0.04 }
const LEAST_USES = 3
const NAMED_PLACES = 3
const MAX_WARNINGS = 8

/** What the edits affect, most urgent first and with every use; undefined where no lines could be compared. */
export async function findImpact({ edits }: Changes, graph: WorkspaceGraph): Promise<ChangeImpact | undefined> {
  if (edits.length === 0) return undefined
  return (await import('../graph/changes/affected.js')).impactOf(edits, graph)
}

/** How many entries `bundle.impact` lists. A small budget does not hide what a change breaks. */
export const mostEntries = (maxItems: number): number => PER_ITEM.entries * Math.max(maxItems, USUAL_BUDGET.maxItems)

/** `bundle.impact` lists the rest. */
const DEPENDENT_FILES: Record<Role, number> = { source: 6, test: 2, doc: 3, evidence: 0, other: 1 }
const STRENGTH = { broken: 1, caller: 0.7, example: 0.3 }

/**
 * The task, with its changes in the order of their risk, and with the lines that they break or outdate.
 * Of each file, those of the most urgent names count.
 */
export function withImpact(task: Task, affected: readonly Affected[] = [], graph: WorkspaceGraph): Task {
  const all = affected.flatMap(({ name, change, uses, broken }): Pointer[] => {
    const at = ({ path, line }: Use, strength: number, why: string): Pointer => ({
      path,
      ...oneLine(line),
      strength,
      why,
    })
    const isExample = ({ path, line }: Use): boolean =>
      roleOf(path) === 'doc' && isDistinct(name) && graph.facts(path).lines().text(oneLine(line)).includes(`${name}(`)
    return [
      ...broken.map((use) =>
        at(
          use,
          roleOf(use.path) === 'doc' ? STRENGTH.example : STRENGTH.broken,
          `still has ${name}, which was removed`,
        ),
      ),
      ...(change === 'signature' ? uses : []).flatMap((use) => {
        const strength = use.certain && use.kind === 'call' ? STRENGTH.caller : isExample(use) ? STRENGTH.example : 0
        return strength > 0 ? at(use, strength, `has a call of ${name}, whose signature changed`) : []
      }),
    ]
  })
  const byFile = groupBy(
    all.sort((a, b) => b.strength - a.strength),
    ({ path }) => path,
  )
  const ofRole = groupBy(byFile.values(), ([first]) => roleOf(first?.path ?? ''))
  const dependents = [...ofRole].flatMap(([role, files]) =>
    files.slice(0, DEPENDENT_FILES[role]).flatMap((own) => own.slice(0, LEAST_USES)),
  )
  const queries = task.queries.map((query) =>
    query.kind === 'changed' ? { ...inOrderOfRisk(query, task.changes.edits, affected), dependents } : query,
  )
  return { ...task, queries }
}

/** In the shape of `bundle.impact`. */
export function listImpact(affected: readonly Affected[], maxItems: number, graph: WorkspaceGraph): Impact[] {
  const scale = Math.max(maxItems, USUAL_BUDGET.maxItems)
  const quoter = new Quoter(graph)
  const total = PER_ITEM.uses * scale
  let room = total
  return affected.slice(0, mostEntries(maxItems)).map(({ name, change, path, defined, uses }) => {
    const listed = uses.slice(0, Math.max(LEAST_USES, Math.min(room, Math.ceil(SHARE_OF_USES[change] * total))))
    room -= listed.length
    const { parents = [], firstLine, lastLine } = defined?.definition ?? {}
    return {
      name,
      ...(parents.length > 0 && { owner: parents.join('.') }),
      change,
      source_path: path,
      ...(change !== 'removed' && { line_start: firstLine, line_end: lastLine }),
      use_count: uses.length,
      text_count: uses.filter(({ kind }) => kind === 'text').length,
      uses: listed.map((use) => quoter.place(use)),
    }
  })
}

export function removedButUsed(affected: readonly Affected[] = []): Diagnostic[] {
  const all = affected.filter(({ broken }) => broken.length > 0)
  const about = {
    reason: 'removed_name_still_used',
    action: 'Change those lines, or keep the old name as an alias.',
  } as const
  const warnings = all.slice(0, MAX_WARNINGS).map(({ name, path, broken }): Diagnostic => {
    const [first] = broken as [Use]
    const byVerb = groupBy(broken, ({ kind, certain }) => {
      if (kind === 'implementation') return 'declared by an interface, a base type or an implementation'
      return kind === 'text' ? 'spelled in comments, strings or docs' : certain ? 'used' : 'possibly used'
    })
    const still = [...byVerb].map(([verb, uses]) => {
      const places = uniqueBy(uses, (use) => use.path).map((use) => `${use.path}:${use.line}`)
      return `${verb} at ${firstFew(places, NAMED_PLACES, 'file')}`
    })
    return {
      ...about,
      source_path: first.path,
      line: first.line,
      message: `${name} was removed from ${path}, but is still ${still.join('; and ')}.`,
    }
  })
  const rest = all.slice(MAX_WARNINGS).map(({ name }) => name)
  const message = `More of what was removed is still used or spelled: ${firstFew(rest, 10)}.`
  return rest.length > 0 ? [...warnings, { ...about, message }] : warnings
}
