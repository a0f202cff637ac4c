import { sum, unique } from '../base/collections.js'
import type { Role } from '../languages/roles.js'
import type { FacetKind } from '../task/facet.js'
import type { Candidate } from './candidate.js'

/** What a request is after. */
export interface Aim {
  /** The roles of file in which the work lies. The others only support it. */
  roles: readonly Role[]
  /** Reading stops where a kilobyte is expected to hold less of the task than this. */
  bar: number
  /** A file with this share of the task counts half. Less likely ones are better served by a pointer. */
  halfShare: number
  /** A file's best piece counts this many times, which puts a look at each likely file before depth in one. */
  breadth: number
  /** How much sooner reading stops when one piece of a likely file holds all of the request's words. */
  answerable: number
}

/** Each bar is set where the replay's bundles of that kind come to just under 20 KB on average. */
const AIMS: Record<FacetKind, Aim> = {
  query: { roles: ['source'], bar: 0.00205, halfShare: 0.03, breadth: 2.2, answerable: 14 },
  report: { roles: ['source'], bar: 0.00197, halfShare: 0.03, breadth: 1, answerable: 0 },
  bead: { roles: ['source', 'test'], bar: 0.00222, halfShare: 0.03, breadth: 1, answerable: 0 },
  changed: { roles: ['source', 'test', 'doc'], bar: 0.0023, halfShare: 0.003, breadth: 1, answerable: 0 },
  failing: { roles: ['source'], bar: 0.00192, halfShare: 0.03, breadth: 1, answerable: 0 },
}
/** Beside an exact answer, little else is wanted. */
const LOOK_UP_BAR = 12
/** A changed path without a diff says which files matter, but little about which of their lines. */
const NO_DIFF_BAR = 2.1

export function aimOf(kinds: readonly FacetKind[], isLookUp: boolean, files: readonly Candidate[]): Aim {
  const lacksDiff =
    kinds.length === 1 && kinds[0] === 'changed' && !files.some(({ pieces }) => pieces.some(({ claim }) => claim))
  const mean = (key: Exclude<keyof Aim, 'roles'>): number => sum(kinds, (kind) => AIMS[kind][key]) / kinds.length
  return {
    roles: unique(kinds.flatMap((kind) => AIMS[kind].roles)),
    bar: mean('bar') * (isLookUp ? LOOK_UP_BAR : lacksDiff ? NO_DIFF_BAR : 1),
    halfShare: mean('halfShare'),
    breadth: mean('breadth'),
    answerable: mean('answerable'),
  }
}

export const competes = ({ role, given }: Candidate, { roles }: Aim): boolean => !given && roles.includes(role)
