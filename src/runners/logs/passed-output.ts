import { FORMATS } from './formats.js'

const OUTPUTS = FORMATS.flatMap(({ output }) => output ?? [])

/** The lines without what was printed by tests that passed. Those that try out error paths print whole traces. */
export function withoutPassedOutput(lines: string[]): string[] {
  return OUTPUTS.reduce((kept, { opens, closes }) => {
    const failed = new Set(kept.flatMap((line) => closes.exec(line)?.[1] ?? []))
    if (failed.size === 0) return kept
    let owner: string | undefined
    return kept.filter((line) => {
      owner = closes.test(line) ? undefined : (opens.exec(line)?.[1] ?? owner)
      return owner === undefined || failed.has(owner)
    })
  }, lines)
}
