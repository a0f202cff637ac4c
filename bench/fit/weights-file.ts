import { readFileSync, writeFileSync } from 'node:fs'
import type { Fit } from './softmax-fit.js'

/** A smaller weight changes no order that matters, and a signal of weight 0 is not even read. */
const LEAST_WEIGHT = 0.08

/** Rewrites the rows of one table in weights.ts. A signal that never varied in the samples keeps its row. */
export function writeWeights(
  path: string,
  table: string,
  signals: readonly string[],
  { weights, curvatures }: Fit,
): void {
  const text = readFileSync(path, 'utf8')
  const start = text.indexOf('{\n', text.indexOf(`const ${table}`)) + 2
  const end = text.indexOf('}\n', start)
  const oldRows = text.slice(start, end).split('\n')
  const rows = signals.map((name, at) => {
    const taught = curvatures.map((curvature) => curvature[at * signals.length + at] as number)
    const isTaught = taught.some((amount) => amount > 0.05)
    // A kind whose tasks hardly exercise a signal, as a bead does a pattern, takes the weight of the kind that does most.
    const teacher = taught.indexOf(Math.max(...taught))
    const values = taught
      .map((amount, column) => weights[amount < 0.02 * (taught[teacher] as number) ? teacher : column]?.[at] as number)
      .map((weight) => (Math.abs(weight) < LEAST_WEIGHT ? 0 : Number(weight.toFixed(2))))
    return (!isTaught && oldRows.find((row) => row.startsWith(`  ${name}:`))) || `  ${name}: [${values.join(', ')}],`
  })
  writeFileSync(path, `${text.slice(0, start)}${rows.join('\n')}\n${text.slice(end)}`)
}
