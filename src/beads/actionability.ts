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
export class Readiness {
  readonly #blocked = lazy(() => this.#findBlocked())
  readonly #children = memoize((id: string) => {
    const all = childrenOf(this.records, id)
    return {
      open: all.find((child) => !this.#isDone(child)),
      anyClosed: all.some((child) => child.status === 'closed'),
    }
  })

  constructor(private readonly records: Records) {}

  of(bead: Bead, now: number): Actionability {
    if (this.records.conflicted.has(bead.id)) return unknown('on both sides of a merge conflict')
    if (bead.status === 'tombstone') return { status: 'tombstone_reference_only', why: 'deleted' }
    if (bead.status === 'closed') return { status: 'closed_reference_only', why: 'closed' }
    if (bead.unreadableField) return unknown(`its ${bead.unreadableField} field cannot be read`)
    if (/^(in_?progress|hooked)$/.test(bead.status)) return claimedOrStalled(bead, now)
    if (bead.status === 'draft') return { status: 'deferred', why: 'a draft, not ready for work' }
    // `bd` opens a deferred bead again once its date has passed.
    const wakes = bead.status === 'deferred' && (bead.deferUntil ?? Infinity) <= now
    if (bead.status === 'deferred' && !wakes)
      return { status: 'deferred', why: this.#deferral(bead, now) ?? 'marked deferred' }
    const blocker = this.#blocked().get(bead)
    if (bead.status === 'blocked') return { status: 'blocked', why: blocker ?? 'marked blocked' }
    if (bead.notWork) return unknown(`${bead.notWork}, so never offered as work`)
    if (bead.status !== 'open' && !wakes)
      return unknown(`has the unknown status ${JSON.stringify(bead.status.slice(0, 40))}`)
    if (blocker) return { status: 'blocked', why: blocker }
    const deferral = this.#deferral(bead, now)
    if (deferral) return { status: 'deferred', why: deferral }
    // This does not pass down to the children, which are the work that the epic waits for.
    const child = bead.issueType === 'epic' ? this.#children(bead.id).open : undefined
    if (child) return { status: 'blocked', why: `an epic that waits for its child ${child.id}` }
    return { status: 'actionable_open', why: `${wakes ? 'past its deferral' : 'open'}, with no open blocker` }
  }

  #findBlocked(): Map<Bead, string> {
    const blocked = new Map<Bead, string>()
    for (const bead of this.records.beads) {
      for (const dependency of bead.dependencies) {
        const why = blocked.has(bead) ? undefined : this.#obstacle(dependency)
        if (why) blocked.set(bead, why)
      }
    }
    // Iterating a Map also visits the entries added on the way, so this reaches every descendant once.
    for (const parent of blocked.keys()) {
      for (const child of childrenOf(this.records, parent.id)) {
        if (!blocked.has(child)) blocked.set(child, `its parent ${parent.id} is blocked`)
      }
    }
    return blocked
  }

  #obstacle({ dependsOnId, type, anyChild }: Dependency): string | undefined {
    if (!BLOCKING_TYPES.has(type)) return undefined
    const target = this.records.byId.get(dependsOnId)
    if (!target) {
      return `blocked by ${dependsOnId} (${dependsOnId.startsWith('external:') ? 'in another project' : 'not in the file'})`
    }
    if (!this.#isDone(target)) {
      return `blocked by ${target.id} (${this.records.conflicted.has(target.id) ? 'in a merge conflict' : target.status})`
    }
    if (type !== 'waits-for') return undefined
    const { open, anyClosed } = this.#children(target.id)
    return open && !(anyChild && anyClosed) ? `waits for ${open.id}, a child of ${target.id}` : undefined
  }

  #deferral(bead: Bead, now: number): string | undefined {
    const parents = bead.dependencies.flatMap(({ type, dependsOnId }) =>
      type === 'parent-child' ? (this.records.byId.get(dependsOnId) ?? []) : [],
    )
    for (const holder of [bead, ...parents]) {
      if (holder.deferUntil === undefined || holder.deferUntil <= now) continue
      const until = `deferred until ${new Date(holder.deferUntil).toISOString().replace('.000', '')}`
      return holder === bead ? until : `its parent ${holder.id} is ${until}`
    }
    return undefined
  }

  #isDone(bead: Bead): boolean {
    return (bead.status === 'closed' || bead.status === 'tombstone') && !this.records.conflicted.has(bead.id)
  }
}

function claimedOrStalled(bead: Bead, now: number): Actionability {
  const claimed = bead.assignee ? `claimed by ${bead.assignee}` : 'claimed'
  const hours = Math.floor((now - (bead.touchedAt ?? now)) / HOUR_MS)
  const isLeased = (bead.leaseExpiresAt ?? now) > now
  if (isLeased || hours < STALLED_AFTER_HOURS) return { status: 'claimed_in_progress', why: claimed }
  const idle = hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`
  return { status: 'stalled_reopen_candidate', why: `${claimed}, untouched for ${idle}` }
}

const unknown = (why: string): Actionability => ({ status: 'unknown_fail_closed', why })
