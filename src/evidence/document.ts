import { groupBy } from '../base/collections.js'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { describeBytes, LIMITS } from '../base/limits.js'

import { topLevelStrings } from './own-output.js'

export interface Field {
  /** As the file spells it. */
  key: string
  value: unknown
}

const TIME_KEYS = ['generated_at', 'generated_at_utc', 'generated', 'verified_at_utc', 'last_verified_utc']

/** Parsed evidence. Its top-level keys match in any case and style, so `generatedAt` is `generated_at`. */
export class EvidenceDocument {
  readonly #fields: Map<string, Field[]>

  constructor(readonly value: unknown) {
    const entries = isJsonObject(value) ? Object.entries(value) : []
    this.#fields = groupBy(
      entries.map(([key, child]) => ({ key, value: child })),
      ({ key }) => plainKey(key),
    )
  }

  /** The fields that are present, in the order of `keys`. */
  fields(...keys: string[]): Field[] {
    return keys.flatMap((key) => this.#fields.get(plainKey(key)) ?? [])
  }

  /** The fields that should hold a generation time. A bare `generated` may also be a flag, a count or a list. */
  timeFields(): Field[] {
    return this.fields(...TIME_KEYS).filter(({ key, value }) =>
      plainKey(key) === 'generated'
        ? typeof value === 'string' || (typeof value === 'number' && value >= 1e9)
        : value !== null,
    )
  }
}

const plainKey = (key: string): string => key.toLowerCase().replace(/[_ -]/g, '')

/** The document, or a problem that completes "The file …". */
export function parseEvidence(text: string): EvidenceDocument | string {
  if (Buffer.byteLength(text) > LIMITS.recordBytes) return `is larger than ${describeBytes(LIMITS.recordBytes)}`
  if (text.trim() === '') return 'is empty'
  const { value, problem } = parseJson(text)
  if (problem) return problem
  // `JSON.parse` keeps the last of two values, so a second verdict could hide the first.
  const line = lineOfRepeatedKey(text)
  return line === undefined ? new EvidenceDocument(value) : `repeats a key on line ${line}`
}

/** Whether JSON has a generation time. Broken JSON that seems to is evidence too, and fails closed. */
export function hasGenerationTime(text: string): boolean {
  if (!/"(?:generated(?:[_ -]?at(?:[_ -]?utc)?)?|verified_?at_?utc|last_?verified_?utc)"\s{0,80}:/i.test(text))
    return false
  // The time is mostly among the first fields, which spares parsing a large report.
  if (new EvidenceDocument(Object.fromEntries(topLevelStrings(text.slice(0, 1024)))).timeFields().length > 0)
    return true
  const { value, problem } = parseJson(text)
  return problem !== undefined || new EvidenceDocument(value).timeFields().length > 0
}

/** For text that is known to be JSON, where a colon outside a string always follows a key. */
function lineOfRepeatedKey(json: string): number | undefined {
  const objects: Set<string>[] = []
  let start = 0
  let end = 0
  for (let index = 0; index < json.length; index++) {
    const character = json[index]
    if (character === '{') objects.push(new Set())
    else if (character === '}') objects.pop()
    else if (character === '"') {
      start = index++
      while (json[index] !== '"') index += json[index] === '\\' ? 2 : 1
      end = index
    } else if (character === ':') {
      const spelled = json.slice(start + 1, end)
      const key: string = spelled.includes('\\') ? JSON.parse(`"${spelled}"`) : spelled
      if (objects.at(-1)?.has(key)) return json.slice(0, start).split('\n').length
      objects.at(-1)?.add(key)
    }
  }
  return undefined
}
