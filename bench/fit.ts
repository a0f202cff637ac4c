// Refits the weights on samples from `npm run bench:replay -- --samples`, and says how well they carry over.

import { groupBy } from '../src/base/collections.js'
import { columns } from '../src/output/graph-text.js'
import { PROBABILITY_TERMS } from '../src/rank/probability.js'
import { FILE_SIGNALS } from '../src/rank/signals/index.js'
import { PIECE_SIGNALS } from '../src/rank/signals/pieces.js'
import { QUERY_KINDS } from '../src/task/query.js'
import { fileProblem, pieceProblem, probabilityChoices, probabilityProblem } from './fit/problems.js'
import type { Sample } from './fit/samples.js'
import { dot, type Fit, fitWeights } from './fit/softmax-fit.js'
import { writeWeights } from './fit/weights-file.js'
import { inProject, percent, quit, readArguments, readRecords } from './script.js'

const { values: flags, positionals: files } = readArguments(
  'npm run bench:fit -- SAMPLES... [--write] [--without REPOSITORY]',
  {
    write: { type: 'boolean' },
    without: { type: 'string' },
  },
)
const signals = { files: FILE_SIGNALS.map(([name]) => name), pieces: PIECE_SIGNALS.map(([name]) => name) }
const samples = files
  .flatMap((file) => readRecords<Sample>(file))
  .filter(({ repository }) => repository !== flags.without)
if (samples.length === 0 || samples.some((sample) => JSON.stringify(sample.signals) !== JSON.stringify(signals))) {
  quit(
    'There are no samples, or they were made with other signals. Make them with: npm run bench:replay -- CLONE --samples FILE',
  )
}

const fit = fitWeights(fileProblem(samples))
const repositories = [...groupBy(samples, ({ repository }) => repository).values()]
const heldOut = (repositories.length > 1 ? repositories : []).map((own) => {
  const others = repositories.filter((group) => group !== own).flat()
  return { own, others, ranker: fitWeights(fileProblem(others), fit) }
})
const outcomes = {
  'all repositories': samples.map((sample) => outcomeOf(sample, fit)),
  'the other repositories': heldOut.flatMap(({ own, ranker }) => own.map((sample) => outcomeOf(sample, ranker))),
}
const rows = Object.entries(outcomes).map(([label, all]) => [
  label,
  ...QUERY_KINDS.map((_, column) => {
    const own = all.filter((outcome) => outcome.column === column)
    return `${percent(own.map(({ top1 }) => top1))} / ${percent(own.map(({ top5 }) => top5))}`
  }),
])
console.log(columns([['top1 / top5, fitted on', ...QUERY_KINDS], ...rows]).join('\n'))

// The probabilities are fitted to the rankings of repositories that the ranker has not seen, or they would be too sure.
const rankerOf = ({ repository }: Sample): Fit =>
  heldOut.find(({ own }) => own[0]?.repository === repository)?.ranker ?? fit
const probabilities = fitWeights(probabilityProblem(samples, rankerOf))
const bets = heldOut.flatMap(({ own, others, ranker }) => {
  const { weights } = fitWeights(probabilityProblem(others, rankerOf), probabilities)
  return own.flatMap((sample) =>
    probabilityChoices(sample, ranker).map(({ rows: [terms = []], wanted: [isRight = 0] }) => ({
      probability: 1 / (1 + Math.exp(-dot(weights[sample.column] ?? [], terms))),
      isRight,
    })),
  )
})
const bands = [...groupBy(bets, ({ probability }) => Math.floor(5 * probability))]
  .sort(([a], [b]) => a - b)
  .map(([band, all]) => [
    `${20 * band} to ${20 * band + 20}`,
    String(all.length),
    percent(all.map(({ probability }) => probability)),
    percent(all.map(({ isRight }) => isRight)),
  ])
console.log(columns([['probability, fitted on the other repositories', 'files', 'said', 'right'], ...bands]).join('\n'))

if (flags.write) {
  const path = inProject('src/rank/weights.ts')
  writeWeights(path, 'FILE_WEIGHTS', signals.files, fit)
  writeWeights(path, 'PIECE_WEIGHTS', signals.pieces, fitWeights(pieceProblem(samples)))
  writeWeights(
    path,
    'PROBABILITY_WEIGHTS',
    PROBABILITY_TERMS.map(([name]) => name),
    probabilities,
  )
  console.log('Wrote src/rank/weights.ts. Build again to use it.')
}

function outcomeOf(
  { column, candidates, answerCount }: Sample,
  { weights }: Fit,
): { column: number; top1: number; top5: number } {
  const scoreOf = (values: number[]): number => dot(weights[column] ?? [], values)
  const ranked = candidates.filter(({ competes }) => competes).sort((a, b) => scoreOf(b.values) - scoreOf(a.values))
  const rightAmong = (first: number): number => ranked.slice(0, first).filter(({ isAnswer }) => isAnswer).length
  return { column, top1: rightAmong(1), top5: rightAmong(5) / answerCount }
}
