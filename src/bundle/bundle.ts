import { unique } from '../collections.js'
import { compareText } from '../paths.js'
import type { RankedFile } from '../rank/files.js'
import { scoreOf } from '../rank/reasons.js'
import type { RankedLines } from '../rank/spans.js'
import type { Search } from '../search/search.js'
import { isUsable } from './bead-items.js'
import { claimsOf } from './claims.js'
import { fileExclusion } from './exclusions.js'
import { runItem } from './file-items.js'
import type { Exclusion, Item } from './item.js'
import type { Budget, Run } from './packer.js'
import { type Selection, select } from './selection.js'

/** What a bundle is made from. Each list is best first. */
export interface Material {
  search: Search
  ranked: RankedFile[]
  /** Those of them that may be shown. */
  files: RankedFile[]
  testFiles: RankedFile[]
  linesOf(file: RankedFile): RankedLines | undefined
  beads: Item[]
  requestedBead: Item | undefined
}

export interface Bundle {
  /** In rank order, as are the other lists. */
  items: Item[]
  runs: Run[]
  exclusions: Exclusion[]
  suppressions: Exclusion[]
}

/** Lines are scored in this many files, and in any other that room is held for. */
const FILES_WITH_OFFERS = 12

export const offeredFiles = ({ files }: Material, { maxItems }: Budget): RankedFile[] =>
  files.slice(0, Math.max(FILES_WITH_OFFERS, maxItems / 2))

/** Fills the budget. After a `draft`, only its files offer more lines. */
export function pack(material: Material, budget: Budget, evidence: Item[] = [], draft?: Selection): Selection {
  const { search, linesOf, beads, requestedBead } = material
  const otherBeads = beads.filter((item) => item !== requestedBead && isUsable(item.bead?.status))
  const claims = claimsOf({ ...material, otherBeads, evidence }, search, budget.maxItems)
  const offering = draft ? unique(draft.runs.map(({ source }) => source.file)) : offeredFiles(material, budget)
  return select(
    claims,
    offering.flatMap((file) => linesOf(file) ?? []),
    search.matches,
    budget,
  )
}

/** The items of a selection, and an account of everything else that was in the running. */
export function account(
  material: Material,
  { runs, items: others }: Selection,
  budget: Budget,
  evidence: { current: Item[]; unsafe: Exclusion[]; suppressed: Exclusion[] },
): Bundle {
  const items = inRankOrder([...others, ...runs.map(runItem)], (item) => item)
  const offered = offeredFiles(material, budget)
  const isSelected = (item: Item): boolean =>
    items.some(({ path, bead }) => path === item.path && bead?.id === item.bead?.id)
  const exclusions = [
    ...material.ranked
      .filter(({ path }) => !items.some((item) => item.path === path))
      .map((file) =>
        fileExclusion(file, offered.includes(file) ? material.linesOf(file) : undefined, material.search.found),
      ),
    ...[...material.beads, ...evidence.current].filter((item) => !isSelected(item)).map(itemExclusion),
  ]
  return {
    items,
    runs,
    exclusions: inRankOrder([...exclusions, ...evidence.unsafe], ({ item }) => item),
    suppressions: inRankOrder(evidence.suppressed, ({ item }) => item),
  }
}

const itemExclusion = (item: Item): Exclusion =>
  isUsable(item.bead?.status)
    ? { item, reason: 'budget_exceeded', detail: 'likelier items got the room' }
    : { item, reason: 'bead_not_usable', detail: item.bead?.status ?? '' }

function inRankOrder<T>(entries: T[], itemOf: (entry: T) => Item): T[] {
  const keyed = entries.map((entry) => ({ entry, item: itemOf(entry), score: scoreOf(itemOf(entry).reasons) }))
  const lineOf = ({ range }: Item): number => range?.firstLine ?? 0
  keyed.sort((a, b) => b.score - a.score || compareText(a.item.path, b.item.path) || lineOf(a.item) - lineOf(b.item))
  return keyed.map(({ entry }) => entry)
}
