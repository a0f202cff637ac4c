import { FILE_SIGNALS } from '../../src/rank/signals/index.js'
import { SPAN_SIGNALS } from '../../src/rank/signals/spans.js'
import { FACET_KINDS } from '../../src/task/facet.js'
import type { Choice, Sample } from './samples.js'
import type { Problem } from './softmax-fit.js'

/** Beside ranking the answers, a task teaches at this weight how tests and docs stand against source. */
const ALL_ROLES_WEIGHT = 0.1

const byColumn = (samples: readonly Sample[], choicesOf: (sample: Sample) => Choice[]): Choice[][] =>
  FACET_KINDS.map((_, column) => samples.filter((sample) => sample.column === column).flatMap(choicesOf))

export const fileProblem = (samples: readonly Sample[]): Problem => ({
  columns: byColumn(samples, fileChoices),
  // A match is never allowed to count against a file.
  least: FILE_SIGNALS.map(([, signal]) => signal.least ?? (signal.kind === 'prior' ? -Infinity : 0)),
  pull: { together: 2, zero: 4 },
})

export const spanProblem = (samples: readonly Sample[]): Problem => ({
  columns: byColumn(samples, ({ spanChoices }) => spanChoices),
  least: SPAN_SIGNALS.map(([, signal]) => (signal.via ? 0 : -Infinity)),
  pull: { together: 8, zero: 0.5 },
})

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
