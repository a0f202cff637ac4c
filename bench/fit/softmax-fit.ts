import { sum } from '../../src/base/collections.js'
import type { Choice } from './samples.js'

export interface Problem {
  /** The choices of each column of the weights table. */
  columns: Choice[][]
  /** By signal: the least that its weight may be. */
  least: number[]
  /** How hard each column is pulled towards the mean of all columns, and towards 0. */
  pull: { together: number; zero: number }
}

export interface Fit {
  /** By column, then by signal. */
  weights: Float64Array[]
  curvatures: Float64Array[]
}

const SWEEPS = 150
const MAX_ROUNDS = 30
const SETTLED_GAIN = 0.01

/**
 * Minimises the softmax loss of the wanted rows by projected Newton steps.
 * A `near` fit of almost the same problem lends its weights and curvature, which makes a refit cheap.
 */
export function fitWeights(problem: Problem, near?: Fit): Fit {
  const size = problem.least.length
  const start = Float64Array.from(problem.least, (least) => Math.max(0, least))
  const curvatures = near?.curvatures ?? problem.columns.map(() => new Float64Array(size * size))
  let here = measure(problem, near?.weights ?? problem.columns.map(() => start))
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (!near && round < 8) measure(problem, here.weights, curvatures)
    let next = measure(problem, step(problem, here, curvatures))
    // Far from the minimum, a full step overshoots.
    for (let retreat = 0; retreat < 8 && next.loss > here.loss; retreat++) {
      const halfway = next.weights.map((own, column) =>
        own.map((weight, at) => (weight + (here.weights[column]?.[at] ?? 0)) / 2),
      )
      next = measure(problem, halfway)
    }
    const gain = here.loss - next.loss
    if (gain > 0) here = next
    if (gain < SETTLED_GAIN) break
  }
  return { weights: here.weights, curvatures }
}

interface Point {
  weights: Float64Array[]
  /** Of the data alone, while `loss` holds the pulls too. */
  gradients: Float64Array[]
  loss: number
}

function measure({ columns, pull }: Problem, weights: Float64Array[], curvatures?: Float64Array[]): Point {
  const slopes = columns.map((choices, column) =>
    slopeAt(weights[column] as Float64Array, choices, curvatures?.[column]?.fill(0)),
  )
  const pulls = (weight: number, at: number): number =>
    pull.together * (weight - meanAt(weights, at)) ** 2 + pull.zero * weight ** 2
  const penalty = sum(weights, (own) => sum(own.entries(), ([at, weight]) => pulls(weight, at))) / 2
  return { weights, gradients: slopes.map(({ gradient }) => gradient), loss: penalty + sum(slopes, ({ loss }) => loss) }
}

const meanAt = (weights: readonly Float64Array[], signal: number): number =>
  sum(weights, (own) => own[signal] as number) / weights.length

export const dot = (weights: ArrayLike<number>, row: readonly number[]): number => {
  let total = 0
  for (let at = 0; at < row.length; at++) total += (weights[at] as number) * (row[at] as number)
  return total
}

/** The loss and its gradient. With `curvature`, its second derivatives are added there too. */
function slopeAt(
  weights: Float64Array,
  choices: readonly Choice[],
  curvature?: Float64Array,
): { loss: number; gradient: Float64Array } {
  const gradient = new Float64Array(weights.length)
  let loss = 0
  for (const { rows, wanted } of choices) {
    const total = wanted.reduce((a, b) => a + b, 0)
    if (total === 0) continue
    const scores = rows.map((row) => dot(weights, row))
    const best = Math.max(...scores)
    const odds = scores.map((score) => Math.exp(score - best))
    const allOdds = odds.reduce((a, b) => a + b, 0)
    const mean = new Float64Array(weights.length)
    rows.forEach((row, at) => {
      const probability = (odds[at] as number) / allOdds
      addScaled(mean, row, probability)
      if (wanted[at]) addScaled(gradient, row, -wanted[at])
      if (wanted[at]) loss -= wanted[at] * Math.log(probability)
      if (curvature) addOuter(curvature, row, total * probability)
    })
    addScaled(gradient, mean, total)
    if (curvature) addOuter(curvature, mean, -total)
  }
  return { loss, gradient }
}

function addScaled(target: Float64Array, row: ArrayLike<number>, factor: number, offset = 0): void {
  for (let at = 0; at < row.length; at++) (target[offset + at] as number) += factor * (row[at] as number)
}

function addOuter(matrix: Float64Array, row: ArrayLike<number>, factor: number): void {
  for (let at = 0; at < row.length; at++)
    if (row[at]) addScaled(matrix, row, factor * (row[at] as number), at * row.length)
}

/** The minimum of the quadratic model, found one weight at a time so that each can stop at its bound. */
function step({ least, pull }: Problem, from: Point, curvatures: Float64Array[]): Float64Array[] {
  const size = least.length
  const weights = from.weights.map((own) => own.slice())
  const gradients = from.gradients.map((own) => own.slice())
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let signal = 0; signal < size; signal++) {
      weights.forEach((own, column) => {
        const gradient = gradients[column] as Float64Array
        const bends = (curvatures[column] as Float64Array).subarray(signal * size, (signal + 1) * size)
        const before = own[signal] as number
        const slope =
          (gradient[signal] as number) + pull.together * (before - meanAt(weights, signal)) + pull.zero * before
        own[signal] = Math.max(
          least[signal] as number,
          before - slope / ((bends[signal] as number) + pull.together + pull.zero),
        )
        addScaled(gradient, bends, (own[signal] as number) - before)
      })
    }
  }
  return weights
}
