// The lists of single lines in a preview, for text and prompt alike. A line that is quoted is not printed again.
import { firstFew, plural } from '../base/phrases.js'
import type { Callers, MatchedFile, Matches, UndefinedName } from '../schemas/matches.js'
import type { PreviewItem } from '../schemas/preview.js'

const NAMED_COUNTS = 5

export function patternLines({ patterns }: Matches): string[] {
  return patterns.map(({ pattern, line_count, file_count, closest_names = [], sibling_of }) => {
    const count = line_count > 0 ? `${plural(line_count, 'line')} in ${plural(file_count, 'file')}` : 'no match'
    const aside = sibling_of ? ` (a sibling of ${sibling_of})` : ''
    return `${pattern}${aside}: ${count}${closest_names.length > 0 ? `; closest: ${closest_names.join(', ')}` : ''}`
  })
}

/** A block for each file with lines that `shown` does not quote, and then one that counts the lines not listed. */
export function fileBlocks(files: readonly MatchedFile[], shown: readonly PreviewItem[]): string[][] {
  const blocks = files.flatMap(({ source_path, lines }) => {
    const quoted = shown.filter((item) => item.source_path === source_path && item.excerpt !== undefined)
    const isQuoted = (line: number): boolean =>
      quoted.some(
        ({ line_start, line_end, imports = [], signature }) =>
          ((line_start ?? 0) <= line && line <= (line_end ?? 0)) ||
          [...imports, signature].some((at) => at?.line === line),
      )
    const rest = lines.filter(({ line }) => !isQuoted(line))
    const rows = rest.map(({ line, within, text }, at) => {
      const holder = within === null || within === rest[at - 1]?.within ? '' : ` [${within}]`
      return `${line}${holder}${text === undefined ? '' : ` ${text}`}`
    })
    if (rows.length === 0) return []
    const isOneLine = rows.length === 1 || rest[0]?.text === undefined
    return [isOneLine ? [`${source_path}:${rows.join(', ')}`] : [source_path, ...rows.map((row) => `  ${row}`)]]
  })
  const counts = files.flatMap(({ source_path, line_count, lines }) =>
    line_count > lines.length ? `${source_path} (${line_count - lines.length})` : [],
  )
  return counts.length > 0 ? [...blocks, [`Not listed: ${firstFew(counts, NAMED_COUNTS, 'file')}`]] : blocks
}

export function callerLines(callers: Callers | undefined, shown: readonly PreviewItem[]): string[] {
  const lines = fileBlocks(callers?.files ?? [], shown).flat()
  return callers && lines.length > 0
    ? [`${callers.name}: ${plural(callers.line_count, 'use')} outside tests`, ...lines]
    : []
}

export const undefinedLines = (names: readonly UndefinedName[]): string[] =>
  names.map(({ name, source_path, line, owner, closest_names = [] }) => {
    const facts = [
      source_path === null || source_path.endsWith('.jsonl') ? [] : `used at ${source_path}:${line}`,
      owner ? `not in ${owner.name}${owner.line === null ? '' : ` (${owner.source_path}:${owner.line})`}` : [],
      closest_names.length > 0 ? `closest: ${closest_names.join(', ')}` : [],
    ].flat()
    return facts.length > 0 ? `${name} - ${facts.join('; ')}` : name
  })
