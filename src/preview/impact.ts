import { groupBy, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { USUAL_BUDGET } from '../base/limits.js'
import { firstFew } from '../base/phrases.js'
import type { Affected } from '../graph/changes/affected.js'
import type { Use } from '../graph/names/uses.js'
import type { Quoter } from '../lookups/quoting.js'
import type { Impact } from '../schemas/common.js'

/** For each item of the budget: how many entries are listed, and how many uses among them. */
const PER_ITEM = { entries: 2, uses: 6 }
const SHARE_OF_USES = { removed: 0.75, signature: 0.15, body: 0.04 }
const LEAST_USES = 3
const NAMED_PLACES = 3
const MAX_WARNINGS = 8

/** How many entries `bundle.impact` lists. A small budget does not hide what a change breaks. */
export const mostEntries = (maxItems: number): number => PER_ITEM.entries * Math.max(maxItems, USUAL_BUDGET.maxItems)

/** In the shape of `bundle.impact`. */
export function listImpact(affected: readonly Affected[], maxItems: number, quoter: Quoter): Impact[] {
  const scale = Math.max(maxItems, USUAL_BUDGET.maxItems)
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
      return kind === 'text' ? 'mentioned in comments, strings or docs' : certain ? 'used' : 'possibly used'
    })
    const still = [...byVerb].map(([verb, uses]) => {
      const places = uniqueBy(uses, (use) => use.path).map((use) => `${use.path}:${use.line}`)
      return `${verb} at ${firstFew(places, NAMED_PLACES, 'file')}`
    })
    const message = `${name} was removed from ${path}, but is still ${still.join('; and ')}.`
    return { ...about, source_path: first.path, line: first.line, message }
  })
  const rest = all.slice(MAX_WARNINGS).map(({ name }) => name)
  const message = `More of what was removed is still used or mentioned: ${firstFew(rest, 10)}.`
  return rest.length > 0 ? [...warnings, { ...about, message }] : warnings
}
