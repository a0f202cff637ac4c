import { PROBABILITY_TERMS, standingsAmong } from '../../src/rank/probability.js'
import { FILE_SIGNALS } from '../../src/rank/signals/index.js'
import { PIECE_SIGNALS } from '../../src/rank/signals/pieces.js'
import { QUERY_KINDS } from '../../src/task/query.js'
import type { Choice, Sample } from './samples.js'
import type { Fit, Problem } from './softmax-fit.js'

/** Beside ranking the answers, a task teaches at this weight how tests and docs stand against source. */
const ALL_ROLES_WEIGHT = 0.1

const byColumn = (samples: readonly Sample[], choicesOf: (sample: Sample) => Choice[]): Choice[][] =>
  QUERY_KINDS.map((_, column) => samples.filter((sample) => sample.column === column).flatMap(choicesOf))

export const fileProblem = (samples: readonly Sample[]): Problem => ({
  columns: byColumn(samples, fileChoices),
  // A match is never allowed to count against a file.
  least: FILE_SIGNALS.map(([, signal]) => signal.least ?? (signal.kind === 'prior' ? -Infinity : 0)),
  pull: { together: 2, zero: 4 },
})

export const pieceProblem = (samples: readonly Sample[]): Problem => ({
  columns: byColumn(samples, ({ pieceChoices }) => pieceChoices),
  least: PIECE_SIGNALS.map(([, signal]) => (signal.via ? 0 : -Infinity)),
  pull: { together: 8, zero: 0.5 },
})

/** Whether a file is needed is a choice between two rows: its terms, and none. `fitOf` gives the weights that rank. */
export const probabilityProblem = (samples: readonly Sample[], fitOf: (sample: Sample) => Fit): Problem => ({
  columns: byColumn(samples, (sample) => probabilityChoices(sample, fitOf(sample))),
  least: PROBABILITY_TERMS.map(() => -Infinity),
  pull: { together: 2, zero: 0.1 },
})

export function probabilityChoices({ candidates, column, knowsAllRoles }: Sample, { weights }: Fit): Choice[] {
  const standingOf = standingsAmong(candidates, ({ values }) =>
    FILE_SIGNALS.map(([signal], at) => ({ signal, points: (weights[column]?.[at] ?? 0) * (values[at] ?? 0) })),
  )
  return candidates
    .filter(({ competes }) => competes || knowsAllRoles)
    .map((file) => {
      const standing = standingOf(file)
      const terms = PROBABILITY_TERMS.map(([, value]) => value(standing))
      return { rows: [terms, terms.map(() => 0)], wanted: [Number(file.isTouched), Number(!file.isTouched)] }
    })
}

function fileChoices({ candidates, answerCount }: Sample): Choice[] {
  const competing = candidates.filter(({ competes }) => competes)
  const answers = {
    rows: competing.map(({ values }) => values),
    wanted: competing.map(({ isAnswer }) => Number(isAnswer) / answerCount),
  }
  const touchedCount = candidates.filter(({ isTouched }) => isTouched).length
  if (touchedCount === 0) return [answers]
  const wanted = candidates.map(({ isTouched }) => (ALL_ROLES_WEIGHT * Number(isTouched)) / touchedCount)
  return [answers, { rows: candidates.map(({ values }) => values), wanted }]
}
