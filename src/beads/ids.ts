import type { Commit } from '../workspace/git/history.js'
import type { Ledger } from './ledger.js'

const WORD = /[\p{Script=Latin}\d][\p{Script=Latin}\w.-]*/gu
/** The most hyphenated parts that an id is taken to have. It keeps a long word from costing quadratic time. */
const MAX_ID_PARTS = 8
/** Git rounds a time down to the second, and Dolt may round it up. */
const ROUNDING_MS = 1000

/**
 * The known ids that a text names, each once, in order. `x.1` names neither `x.10` nor `x`.
 * An id may be joined to other words by hyphens, as in the branch name `fix-bd-7k2-parser`.
 */
export function beadIdsIn(text: string, ledger: Ledger): string[] {
  if (ledger.beads.length === 0) return []
  const ids = new Set<string>()
  for (const word of text.replaceAll('..', ' ').match(WORD) ?? []) {
    if (!word.includes('-') && !word.includes('.')) continue
    const parts = word.split('-')
    for (let start = 0; start < parts.length; start++) {
      // The longest reading wins, so that `web-app-r71` does not also name `app-r71`.
      for (let end = Math.min(parts.length, start + MAX_ID_PARTS); end > start; end--) {
        const spelled = withoutEnding(parts.slice(start, end).join('-'))
        const bead = ledger.get(spelled) ?? ledger.get(spelled.toLowerCase())
        if (!bead) continue
        ids.add(bead.id)
        start = end - 1
        break
      }
    }
  }
  return [...ids]
}

/** The beads that a commit's message names. A commit from before a bead was created meant something else by its id. */
export const beadsNamedBy = ({ message, time }: Commit, ledger: Ledger): string[] =>
  beadIdsIn(message, ledger).filter((id) => 1000 * time + ROUNDING_MS >= (ledger.get(id)?.createdAt ?? 0))

/** Drops a full stop or a file extension after the last part, but never a child's number. */
function withoutEnding(candidate: string): string {
  const lastPart = candidate.lastIndexOf('-') + 1
  const ending = candidate.slice(lastPart).search(/\.(?!\d)|_$/)
  return ending < 0 ? candidate : candidate.slice(0, lastPart + ending)
}
