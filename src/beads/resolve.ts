import { compareText } from '../base/paths.js'
import { editDistance } from '../base/words.js'
import type { Bead } from './bead.js'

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
