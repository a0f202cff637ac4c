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

const SWEEPS = 60

/**
 * Minimises the softmax loss of the wanted rows by projected Newton steps.
 * A `near` fit of almost the same problem lends its weights and curvature, which makes a refit cheap.
 */
export function fitWeights(problem: Problem, near?: Fit): Fit {
  const size = problem.least.length
  const weights = problem.columns.map((_, column) => Float64Array.from(near?.weights[column] ?? new Float64Array(size)))
  const curvatures = problem.columns.map((_, column) => near?.curvatures[column] ?? new Float64Array(size * size))
  for (let round = 0; round < (near ? 6 : 16); round++) {
    const isMeasured = !near && (round < 6 || round === 9)
    const gradients = problem.columns.map((choices, column) =>
      slopeAt(weights[column] as Float64Array, choices, isMeasured ? curvatures[column]?.fill(0) : undefined),
    )
    // The first steps start far from the minimum, where a full one would overshoot.
    step(problem, weights, gradients, curvatures, !near && round < 2 ? 0.5 : 1)
  }
  return { weights, curvatures }
}

export const dot = (weights: ArrayLike<number>, row: readonly number[]): number => {
  let total = 0
  for (let at = 0; at < row.length; at++) total += (weights[at] as number) * (row[at] as number)
  return total
}

/** The gradient of the loss. With `curvature`, its second derivatives are added there too. */
function slopeAt(weights: Float64Array, choices: readonly Choice[], curvature?: Float64Array): Float64Array {
  const gradient = new Float64Array(weights.length)
  for (const { rows, wanted } of choices) {
    const total = wanted.reduce((a, b) => a + b, 0)
    if (total === 0) continue
    const scores = rows.map((row) => dot(weights, row))
    const best = Math.max(...scores)
    const odds = scores.map((score) => Math.exp(score - best))
    const allOdds = odds.reduce((a, b) => a + b, 0)
    const mean = new Float64Array(weights.length)
    rows.forEach((row, at) => {
      const chance = (odds[at] as number) / allOdds
      addScaled(mean, row, chance)
      if (wanted[at]) addScaled(gradient, row, -wanted[at])
      if (curvature) addOuter(curvature, row, total * chance)
    })
    addScaled(gradient, mean, total)
    if (curvature) addOuter(curvature, mean, -total)
  }
  return gradient
}

function addScaled(target: Float64Array, row: ArrayLike<number>, factor: number, offset = 0): void {
  for (let at = 0; at < row.length; at++) (target[offset + at] as number) += factor * (row[at] as number)
}

function addOuter(matrix: Float64Array, row: ArrayLike<number>, factor: number): void {
  for (let at = 0; at < row.length; at++)
    if (row[at]) addScaled(matrix, row, factor * (row[at] as number), at * row.length)
}

/** Moves to the minimum of the quadratic model, one weight at a time, so that each can stop at its bound. */
function step(
  { least, pull }: Problem,
  weights: Float64Array[],
  gradients: Float64Array[],
  curvatures: Float64Array[],
  length: number,
): void {
  const size = least.length
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let signal = 0; signal < size; signal++) {
      const bends = curvatures.map((curvature) => (curvature[signal * size + signal] as number) / length)
      // A column in which the signal never varies has no say in the mean, and simply takes it.
      const informed = weights.filter((_, column) => (bends[column] as number) > 1e-6)
      const mean = informed.reduce((total, own) => total + (own[signal] as number), 0) / (informed.length || 1)
      weights.forEach((own, column) => {
        const [gradient, curvature, before] = [
          gradients[column] as Float64Array,
          curvatures[column] as Float64Array,
          own[signal] as number,
        ]
        const slope = (gradient[signal] as number) + pull.together * (before - mean) + pull.zero * before
        const after = before - slope / ((bends[column] as number) + pull.together + pull.zero)
        own[signal] = Math.max(least[signal] as number, after)
        addScaled(
          gradient,
          curvature.subarray(signal * size, (signal + 1) * size),
          ((own[signal] as number) - before) / length,
        )
      })
    }
  }
}
