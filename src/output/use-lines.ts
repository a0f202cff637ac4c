import { groupBy } from '../base/collections.js'
import type { ReportedUse } from '../schemas/uses.js'

const LISTED_LINES = 12

/** A file's uses on one line. */
export function briefUses(uses: readonly ReportedUse[]): string {
  const more = uses.length > LISTED_LINES ? ` and ${uses.length - LISTED_LINES} more` : ''
  return `${uses[0]?.source_path}:${uses
    .slice(0, LISTED_LINES)
    .map(({ line }) => line)
    .sort((a, b) => a - b)
    .join(', ')}${more}`
}

/** A file's uses with their numbered lines. An import says little, so beside other uses it is only pointed to. */
export function quotedUses(uses: ReadonlyArray<ReportedUse & { text: string }>): string[] {
  const others = uses.filter(({ kind }) => kind !== 'import')
  const imports = others.length > 0 ? uses.flatMap(({ kind, line }) => (kind === 'import' ? line : [])) : []
  return [
    `${uses[0]?.source_path}${imports.length > 0 ? ` (imported at ${imports.join(', ')})` : ''}`,
    ...(others.length > 0 ? others : uses).map(({ line, text, within }, at, all) => {
      const isNew = within !== null && within !== all[at - 1]?.within
      return `${String(line).padStart(6)}  ${text}${isNew ? `  [in ${within}]` : ''}`
    }),
  ]
}

export const usesByFile = <T extends ReportedUse>(uses: readonly T[]): T[][] => [
  ...groupBy(uses, ({ source_path }) => source_path).values(),
]
