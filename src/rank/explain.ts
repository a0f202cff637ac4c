import type { Reason } from './reasons.js'
import { familyOf, isPrior } from './signals/index.js'

const FILE_FACTS = 2
/** A fact worth fewer points is noise to a reader. `--why` still lists it. */
const LEAST_POINTS = 0.15

/** A name, a trace or an import tells a reader more than shared words do, even with fewer points. */
const DIRECT = /named|given|pointed|trace|_log|twin|quoted|import|request/
/** These only say that something near by matches. */
const INDIRECT = /^(next_to|in_matching|called_by|calls_matching|shares_names|commit_)/

const worthOf = ({ signal, points }: Reason): number =>
  points * (DIRECT.test(signal) ? 3 : INDIRECT.test(signal) ? 0.25 : 1)

const mostTelling = (reasons: readonly Reason[]): Reason[] =>
  reasons.filter(({ signal, points }) => points > 0 && !isPrior(signal)).sort((a, b) => worthOf(b) - worthOf(a))

/** Two facts that open alike, such as two files that it changed with, tell a reader one thing. */
const openingOf = (fact: string): string =>
  fact
    .split(' ', 3)
    .join(' ')
    .replace(/^(changed with) .*/, '$1')

/** The most telling fact about the lines, if there are lines, then those about the file, one from each family. */
export function explain(spanReasons: readonly Reason[], fileReasons: readonly Reason[]): string {
  const aboutLines = mostTelling(spanReasons)
    .find(({ via }) => via() !== '')
    ?.via()
  // Words that match elsewhere in the file would read as if they stood in these lines.
  const told = new Set(aboutLines ? ['text'] : [])
  const aboutFile: string[] = []
  for (const reason of mostTelling(fileReasons)) {
    const isSaid = told.has(familyOf(reason.signal)) || (aboutLines && reason.signal.startsWith('definition'))
    if (isSaid || aboutFile.length === FILE_FACTS || (reason.points < LEAST_POINTS && told.size > 0)) continue
    told.add(familyOf(reason.signal))
    if (![aboutLines ?? '', ...aboutFile].some((fact) => openingOf(fact) === openingOf(reason.via())))
      aboutFile.push(reason.via())
  }
  return (
    (aboutLines ? [aboutLines, ...aboutFile.map((fact) => `file ${fact}`)] : aboutFile).join('; ') ||
    'matches the request'
  )
}
