// Finds the beads that a text, a commit or a person means by an id.

import { lazy } from '../base/collections.js'
import { compareText } from '../base/paths.js'
import { editDistance, escapeRegExp } from '../base/words.js'
import type { Commit } from '../workspace/git/history.js'
import type { Bead } from './bead.js'
import type { Ledger } from './ledger.js'

const WORD = lazy(() => /[\p{Script=Latin}\d][\p{Script=Latin}\w.-]*/gu)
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
  for (const word of text.replaceAll('..', ' ').match(WORD()) ?? []) {
    if (!word.includes('-') && !word.includes('.')) continue
    const parts = word.split('-')
    for (let start = 0; start < parts.length; start++) {
      // The longest reading wins, so that `web-app-r71` does not also name `app-r71`.
      for (let end = Math.min(parts.length, start + MAX_ID_PARTS); end > start; end--) {
        const written = withoutEnding(parts.slice(start, end).join('-'))
        const bead = ledger.get(written) ?? ledger.get(written.toLowerCase())
        if (!bead) continue
        ids.add(bead.id)
        start = end - 1
        break
      }
    }
  }
  return [...ids]
}

/** Whether a text has an id with the tracker's prefix, or one that the export knows. Other hyphens are not worth a run of `bd`. */
export function mayNameLiveBead(text: string, exported: Ledger): boolean {
  const { embedded } = exported.saved
  if (!embedded) return false
  // The database is named for the prefix, with underscores for its hyphens.
  const prefixes = new Set([embedded.prefix, ...exported.beads.map(({ id }) => id.slice(0, id.lastIndexOf('-')))])
  const anyPrefix = [...prefixes].map((prefix) => escapeRegExp(prefix).replaceAll('_', '[-_]')).join('|')
  return new RegExp(`\\b(?:${anyPrefix})-[a-z\\d]`, 'i').test(text)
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

export type Resolution = { bead: Bead } | { bead?: undefined; closest: string[] }

const MAX_CLOSEST = 5
/** A shorter fragment would pick a bead by accident. */
const SHORTEST_FRAGMENT = 3
/** Ids are far shorter. The cut keeps a pasted paragraph from slowing the search for near misses. */
const COMPARED_LENGTH = 64

/** The one bead meant by an id in any letter case, by its hash alone, or by the start of its hash. */
export function resolveShortId(given: string, beads: readonly Bead[]): Resolution {
  const wanted = given.trim().replace(/^#/, '').toLowerCase()
  const fragment = hashOf(wanted)
  const prefix = wanted.slice(0, wanted.length - fragment.length)
  const readings = [
    (id: string) => id === wanted,
    (id: string) => id.endsWith(`-${wanted}`),
    // Child numbers must be given whole, so that `x.1` never means `x.10` and `x` never means `x.1`.
    (id: string) =>
      fragment.length >= SHORTEST_FRAGMENT &&
      id.startsWith(prefix) &&
      !/^\d+$/.test(hashOf(id)) &&
      !`${fragment}${hashOf(id)}`.includes('.') &&
      hashOf(id).includes(fragment),
  ]
  for (const matches of readings) {
    const [bead, ...others] = beads.filter(({ id }) => matches(id.toLowerCase()))
    if (bead && others.length === 0) return { bead }
    if (bead) return { closest: closestIds(wanted, [bead, ...others]) }
  }
  return { closest: closestIds(wanted, beads) }
}

const hashOf = (id: string): string => id.slice(id.lastIndexOf('-') + 1)

function closestIds(wanted: string, beads: readonly Bead[]): string[] {
  const comparable = (id: string): string => (wanted.includes('-') ? id : hashOf(id)).slice(0, COMPARED_LENGTH)
  const target = comparable(wanted)
  return beads
    .map(({ id }) => ({ id, distance: editDistance(target, comparable(id.toLowerCase())) }))
    .sort((a, b) => a.distance - b.distance || compareText(a.id, b.id))
    .slice(0, MAX_CLOSEST)
    .map(({ id }) => id)
}
