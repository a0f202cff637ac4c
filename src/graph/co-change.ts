import { append, lazy, memoize, memoizeWeakly } from '../base/collections.js'
import { beadsNamedBy } from '../beads/ids.js'
import type { Ledger } from '../beads/ledger.js'
import type { Commit } from '../workspace/git/history.js'

/** How one file has changed together with another. */
export interface CoChange {
  /** Commits that touched both. */
  together: number
  /** The same, with a small commit counting more than a large one. */
  strength: number
  /** The same again, with the given file's own latest commits counting most. */
  latestStrength: number
  /** And with the repository's latest commits counting most. */
  recentStrength: number
}

const HALF_AGE = 15

const agesByPathIn = memoizeWeakly((commits: readonly Commit[]) => {
  const ages = new Map<string, number[]>()
  for (const [age, { paths }] of commits.entries()) for (const path of paths) append(ages, path, age)
  return ages
})

/** History by file and by bead. A commit's age is its place in the log, from 0. */
export class History {
  readonly #commitsByBead = lazy(() => {
    const commits = new Map<string, Commit[]>()
    for (const commit of this.commits) for (const id of beadsNamedBy(commit, this.ledger)) append(commits, id, commit)
    return commits
  })

  constructor(
    readonly commits: readonly Commit[],
    private readonly ledger: Ledger,
  ) {}

  /** The ages of the commits that touched `path`, newest first. */
  agesOf(path: string): readonly number[] {
    return agesByPathIn(this.commits).get(path) ?? []
  }

  /** The commits that name a bead, newest first. */
  commitsFor(beadId: string): readonly Commit[] {
    return this.#commitsByBead().get(beadId) ?? []
  }

  readonly changedWith = memoize((path: string): Map<string, CoChange> => {
    const partners = new Map<string, CoChange>()
    this.agesOf(path).forEach((age, nth) => {
      const { paths } = this.commits[age] as Commit
      const share = 1 / Math.sqrt(paths.length)
      for (const other of paths) {
        if (other === path) continue
        const partner = partners.get(other) ?? { together: 0, strength: 0, latestStrength: 0, recentStrength: 0 }
        partner.together++
        partner.strength += 3 / paths.length
        partner.latestStrength += share / (1 + nth)
        partner.recentStrength += (3 * share * HALF_AGE) / (HALF_AGE + age)
        partners.set(other, partner)
      }
    })
    return partners
  })
}
