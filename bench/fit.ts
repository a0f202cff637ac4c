// Refits the weights on samples from `npm run bench:replay -- --samples`, and says how well they carry over.

import { groupBy } from '../src/collections.js'
import { columns } from '../src/output/terminal.js'
import { FILE_SIGNALS } from '../src/rank/signals/index.js'
import { SPAN_SIGNALS } from '../src/rank/signals/spans.js'
import { FACET_KINDS } from '../src/task/facet.js'
import { fileProblem, spanProblem } from './fit/problems.js'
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
const signals = { files: FILE_SIGNALS.map(([name]) => name), spans: SPAN_SIGNALS.map(([name]) => name) }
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
const outcomes = {
  'all repositories': samples.map((sample) => outcomeOf(sample, fit)),
  'the other repositories': (repositories.length > 1 ? repositories : []).flatMap((own) => {
    const others = fitWeights(fileProblem(repositories.filter((group) => group !== own).flat()), fit)
    return own.map((sample) => outcomeOf(sample, others))
  }),
}
const rows = Object.entries(outcomes).map(([label, all]) => [
  label,
  ...FACET_KINDS.map((_, column) => {
    const own = all.filter((outcome) => outcome.column === column)
    return `${percent(own.map(({ top1 }) => top1))} / ${percent(own.map(({ top5 }) => top5))}`
  }),
])
console.log(columns([['top1 / top5, fitted on', ...FACET_KINDS], ...rows]).join('\n'))

if (flags.write) {
  const path = inProject('src/rank/weights.ts')
  writeWeights(path, 'FILE_WEIGHTS', signals.files, fit)
  writeWeights(path, 'SPAN_WEIGHTS', signals.spans, fitWeights(spanProblem(samples)))
  console.log('Wrote src/bundle/weights.ts. Build again to use it.')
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
