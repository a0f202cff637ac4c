import { describeBytes, LIMITS } from './limits.js'

export type JsonObject = Record<string, unknown>

/** Where a line stands in an unresolved merge conflict. */
type ConflictSide = 'ours' | 'base' | 'theirs'

export type JsonlEntry =
  /** `start` and `end` are the line's offsets in the UTF-8 bytes. */
  | { kind: 'record'; line: number; value: JsonObject; side: ConflictSide | undefined; start: number; end: number }
  /** `problem` completes "Line 3 …", and never quotes the line, which may hold a secret. */
  | { kind: 'malformed' | 'conflict'; line: number; problem: string }

const CONFLICT_MARKER = /^(?:<{7}|\|{7}|={7}|>{7})/
const SIDE_AFTER_MARKER: Record<string, ConflictSide> = { '<': 'ours', '|': 'base', '=': 'theirs' }
/** The parser's own message quotes the text, which may hold a secret. */
const LIKELY_CAUSES: [sign: RegExp, cause: string][] = [
  [/^<{7}/m, 'it has merge-conflict markers'],
  [/^```/, 'it has a Markdown fence'],
  [/^[ \t]{0,80}(?:\/[/*]|#)/m, 'it has a comment'],
  [/^\[$/, 'it opens a list, but JSONL has one record on each line'],
  [/": ?-?(?:NaN|Infinity)\b/, 'it has NaN or Infinity'],
  [/,\s{0,80}[}\]]|\},$/, 'it seems to have a trailing comma'],
  [/^[{[].*[^}\]\s]\s{0,8}$/s, 'it seems to be cut short'],
]

/** Each object and each fault of a JSONL file, given as text or UTF-8. A bad line costs that line only. */
export function* readJsonl(source: string | Buffer): Generator<JsonlEntry> {
  const bytes = typeof source === 'string' ? Buffer.from(source) : source
  const lineEnd = bytes.includes(0x0a) ? 0x0a : 0x0d
  let side: ConflictSide | undefined
  for (let line = 1, start = 0, end = 0; start < bytes.length; line++, start = end) {
    end = bytes.indexOf(lineEnd, start) + 1 || bytes.length
    if (end - start - 1 > LIMITS.recordBytes) {
      yield { kind: 'malformed', line, problem: `is larger than ${describeBytes(LIMITS.recordBytes)}` }
      continue
    }
    // Trimming also drops the byte-order marks that joining files leaves in the middle.
    const text = bytes.toString('utf8', start, end).trim()
    if (text === '' || text === '\x1a') continue
    if (CONFLICT_MARKER.test(text)) {
      // A conflict is reported once, at its first marker.
      if (side === undefined) yield { kind: 'conflict', line, problem: 'is a merge-conflict marker' }
      side = SIDE_AFTER_MARKER[text.charAt(0)]
      continue
    }
    const { value, problem } = parseJson(text)
    if (isJsonObject(value)) yield { kind: 'record', line, value, side, start, end }
    else yield { kind: 'malformed', line, problem: problem ?? 'is not a JSON object' }
  }
}

/** `JSON.parse` within the depth limit. `problem` completes "The file …". */
export function parseJson(text: string): { value?: unknown; problem?: string } {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    const cause = LIKELY_CAUSES.find(([sign]) => sign.test(text))?.[1]
    return { problem: cause ? `is not valid JSON (${cause})` : 'is not valid JSON' }
  }
  return fitsDepth(value, LIMITS.recordDepth)
    ? { value }
    : { problem: `is nested more than ${LIMITS.recordDepth} deep` }
}

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  if (levels === 0) return false
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (!fitsDepth(child, levels - 1)) return false
  return true
}
