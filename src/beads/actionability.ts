import { lazy, memoize } from '../base/collections.js'
import { type Bead, childrenOf, type Dependency, type Records } from './bead.js'

export const BEAD_STATUSES = [
  'actionable_open',
  'claimed_in_progress',
  'stalled_reopen_candidate',
  'blocked',
  'deferred',
  'closed_reference_only',
  'tombstone_reference_only',
  'unknown_fail_closed',
] as const

export type BeadStatus = (typeof BEAD_STATUSES)[number]

export interface Actionability {
  status: BeadStatus
  /** A short phrase, such as `blocked by bd-7k2 (open)`. */
  why: string
}

/** The edges by which one bead waits for another. */
export const BLOCKING_TYPES: ReadonlySet<string> = new Set(['blocks', 'conditional-blocks', 'waits-for'])

const HOUR_MS = 3_600_000
const STALLED_AFTER_HOURS = 24

/** Whether a bead can be worked on. Where `bd` and `br` disagree on edges, it takes the reading that is not actionable. */
export function readinessOf(records: Records, now: number): (bead: Bead) => Actionability {
  const isDone = (bead: Bead): boolean => isFinished(bead) && !records.conflicted.has(bead.id)
  const children = memoize((id: string) => {
    const all = childrenOf(records, id)
    return { open: all.find((child) => !isDone(child)), anyClosed: all.some((child) => child.status === 'closed') }
  })

  const obstacleOf = ({ dependsOnId: id, type, anyChild }: Dependency): string | undefined => {
    if (!BLOCKING_TYPES.has(type)) return undefined
    const target = records.byId.get(id)
    if (!target) return `blocked by ${id} (${id.startsWith('external:') ? 'in another project' : 'not in the file'})`
    if (records.conflicted.has(id)) return `blocked by ${id} (in a merge conflict)`
    if (!isFinished(target)) return `blocked by ${id} (${target.status})`
    if (type !== 'waits-for') return undefined
    const { open, anyClosed } = children(id)
    return open && !(anyChild && anyClosed) ? `waits for ${open.id}, a child of ${id}` : undefined
  }

  const blockers = lazy(() => {
    const blocked = new Map<Bead, string>()
    for (const bead of records.beads) {
      const why = bead.dependencies.map(obstacleOf).find(Boolean)
      if (why) blocked.set(bead, why)
    }
    // Iterating a Map also visits the entries added on the way, so this reaches every descendant once.
    for (const parent of blocked.keys())
      for (const child of childrenOf(records, parent.id))
        if (!blocked.has(child)) blocked.set(child, `its parent ${parent.id} is blocked`)
    return blocked
  })

  const deferralOf = (bead: Bead): string | undefined => {
    const parents = bead.dependencies.filter(({ type }) => type === 'parent-child')
    for (const holder of [bead, ...parents.map(({ dependsOnId }) => records.byId.get(dependsOnId))]) {
      if (holder?.deferUntil === undefined || holder.deferUntil <= now) continue
      const until = `deferred until ${new Date(holder.deferUntil).toISOString().replace('.000', '')}`
      return holder === bead ? until : `its parent ${holder.id} is ${until}`
    }
    return undefined
  }

  return (bead) => {
    if (records.conflicted.has(bead.id)) return unknown('on both sides of a merge conflict')
    if (bead.status === 'tombstone') return { status: 'tombstone_reference_only', why: 'deleted' }
    if (bead.status === 'closed') return { status: 'closed_reference_only', why: 'closed' }
    if (bead.unreadableField) return unknown(`its ${bead.unreadableField} field cannot be read`)
    if (/^(in_?progress|hooked)$/.test(bead.status)) return claimedOrStalled(bead, now)
    if (bead.status === 'draft') return { status: 'deferred', why: 'a draft, not ready for work' }
    // `bd` opens a deferred bead again once its date has passed.
    const wakes = bead.status === 'deferred' && (bead.deferUntil ?? Infinity) <= now
    if (bead.status === 'deferred' && !wakes) return { status: 'deferred', why: deferralOf(bead) ?? 'marked deferred' }
    const blocker = blockers().get(bead)
    if (bead.status === 'blocked') return { status: 'blocked', why: blocker ?? 'marked blocked' }
    if (bead.notWork) return unknown(`${bead.notWork}, so never offered as work`)
    if (bead.status !== 'open' && !wakes)
      return unknown(`has the unknown status ${JSON.stringify(bead.status.slice(0, 40))}`)
    if (blocker) return { status: 'blocked', why: blocker }
    const deferral = deferralOf(bead)
    if (deferral) return { status: 'deferred', why: deferral }
    // This does not pass down to the children, which are the work that the epic waits for.
    const child = bead.issueType === 'epic' ? children(bead.id).open : undefined
    if (child) return { status: 'blocked', why: `an epic that waits for its child ${child.id}` }
    return { status: 'actionable_open', why: `${wakes ? 'past its deferral' : 'open'}, with no open blocker` }
  }
}

export const isFinished = ({ status }: Bead): boolean => status === 'closed' || status === 'tombstone'

function claimedOrStalled(bead: Bead, now: number): Actionability {
  const claimed = bead.assignee ? `claimed by ${bead.assignee}` : 'claimed'
  const hours = Math.floor((now - (bead.touchedAt || now)) / HOUR_MS)
  const isLeased = (bead.leaseExpiresAt ?? now) > now
  if (isLeased || hours < STALLED_AFTER_HOURS) return { status: 'claimed_in_progress', why: claimed }
  const idle = hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`
  return { status: 'stalled_reopen_candidate', why: `${claimed}, untouched for ${idle}` }
}

const unknown = (why: string): Actionability => ({ status: 'unknown_fail_closed', why })
