import { memoize, sum } from '../base/collections.js'
import type { Role } from '../languages/roles.js'
import { QUERY_KINDS, type QueryKind } from '../task/query.js'
import { scoreOf, softmax } from './reasons.js'
import { isPrior } from './signals/index.js'
import { PROBABILITY_WEIGHTS } from './weights.js'

/** How a file stands among the candidates of one query. */
interface Standing {
  role: Role
  /** Its share of the softmax over all candidates. */
  share: number
  /** The share of all candidates of its role together. */
  roleShare: number
  /** Its points without those of priors. */
  evidence: number
}

/** How each file stands among `candidates`, from the reasons that it has for one query. */
export function standingsAmong<File extends { role: Role }>(
  candidates: readonly File[],
  reasonsOf: (file: File) => Array<{ signal: string; points: number }>,
): (file: File) => Standing {
  const scores = candidates.map((file) => scoreOf(reasonsOf(file)))
  const shares = softmax(scores)
  const [bestScore, bestShare] = [Math.max(...scores), Math.max(0, ...shares)]
  const shareOfRole = memoize((role: Role) =>
    sum(shares.keys(), (at) => (candidates[at]?.role === role ? (shares[at] as number) : 0)),
  )
  return (file) => {
    const reasons = reasonsOf(file)
    const share = bestShare * Math.exp(Math.min(0, scoreOf(reasons) - bestScore))
    const evidence = scoreOf(reasons.filter(({ signal }) => !isPrior(signal)))
    return { role: file.role, share, roleShare: Math.max(share, shareOfRole(file.role), Number.MIN_VALUE), evidence }
  }
}

const LEAST_SHARE = 1e-4

const logOf = (share: number): number => Math.log(Math.max(LEAST_SHARE, share))

/** A task needs several files, and may need none of the candidates, so a share of one choice is not yet a probability. */
const TERMS = {
  base: () => 1,
  share_in_role: ({ share, roleShare }) => logOf(share / roleShare),
  share_of_others: ({ share, roleShare }) => logOf(1 - share / roleShare + 0.02),
  share_of_role: ({ roleShare }) => logOf(roleShare),
  evidence: ({ evidence }) => Math.log1p(Math.max(0, evidence)),
  test: ({ role }) => Number(role === 'test'),
  doc: ({ role }) => Number(role === 'doc'),
  other: ({ role }) => Number(role === 'other' || role === 'evidence'),
} satisfies Record<string, (standing: Standing) => number>

export type ProbabilityTermName = keyof typeof TERMS

export const PROBABILITY_TERMS = Object.entries(TERMS) as Array<[ProbabilityTermName, (standing: Standing) => number]>

/** How likely the task is to need the file, from 0 to 1. */
export function probabilityOf(standing: Standing, kind: QueryKind): number {
  const column = QUERY_KINDS.indexOf(kind)
  let odds = 0
  for (const [name, value] of PROBABILITY_TERMS) odds += (PROBABILITY_WEIGHTS[name][column] as number) * value(standing)
  return 1 / (1 + Math.exp(-odds))
}
