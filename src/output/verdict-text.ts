import { type Paint, wrap } from './terminal.js'

type Severity = 'pass' | 'info' | 'warn' | 'fail'

const COLOURS = { pass: 'green', info: 'cyan', warn: 'yellow', fail: 'red' } as const
const INDENT = 8

export const paintVerdict = (word: string, severity: Severity, paint: Paint): string =>
  paint[COLOURS[severity]].bold(word)

/** One thing that was checked: its verdict in the margin, then what was seen and what to do. */
export function markedLines(
  entry: { severity: Severity; title: string; facts: readonly string[]; actions: readonly string[] },
  paint: Paint,
): string[] {
  const { severity, title, facts, actions } = entry
  const [first = '', ...rest] = wrap(title, INDENT)
  const isQuiet = severity === 'pass' || severity === 'info'
  return [
    `  ${paintVerdict(severity, severity, paint)}  ${first.trimStart()}`,
    ...rest,
    ...facts.flatMap((fact) => wrap(fact, INDENT + 2, INDENT)).map((line) => (isQuiet ? paint.dim(line) : line)),
    ...actions.filter((action) => action !== '').flatMap((action) => wrap(`Do: ${action}`, INDENT + 4, INDENT)),
  ]
}
