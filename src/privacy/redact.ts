import { memoize } from '../base/collections.js'
import { isJsonObject } from '../base/jsonl.js'
import { findBoundSecrets } from './bindings.js'
import { findArguments } from './calls.js'
import { findInCommands } from './commands.js'
import { findCredentials } from './credentials.js'
import { findGenerated, findRepeats } from './generated.js'
import { findSecretData } from './kubernetes.js'
import { HINT } from './names.js'
import { findPrivateKeys } from './private-keys.js'
import { findWithSecretlint } from './secretlint.js'
import { maskSpans, type Offsets } from './spans.js'
import { findInTables } from './tables.js'
import { findTokens } from './tokens.js'
import { findInTuples } from './tuples.js'

export { MASK } from './spans.js'

/** Raise it when what is masked or withheld changes, so that `ctx verify` turns down older previews. */
export const REDACTION_POLICY_VERSION = 'ctx.redaction.v3'

/** From the mildest to the most severe. */
export const REDACTION_STATUSES = ['none', 'redacted', 'sensitive_omitted', 'unsafe_to_emit'] as const

export type RedactionStatus = (typeof REDACTION_STATUSES)[number]

const FINDERS: Array<(text: string, path: string) => Offsets[]> = [
  findTokens,
  findPrivateKeys,
  findCredentials,
  findSecretData,
  findArguments,
  findInCommands,
  findInTables,
  findInTuples,
  findBoundSecrets,
  findGenerated,
]

/** A mask can lay bare the edge of the next secret, so masking repeats until nothing changes. */
const MAX_ROUNDS = 8
/** No secret and its context are shorter. */
const SHORTEST_SECRET = 7

export const redactAll = async (texts: readonly string[]): Promise<string[]> => texts.map((text) => maskSecrets(text))

/** A copy of JSON-like data with every string and key redacted, and how many of them changed. */
export async function redactDeep<T>(value: T): Promise<{ value: T; masked: number }> {
  const mask = memoize((text: string) => maskSecrets(text))
  let masked = 0
  const copy = mapStrings(value, (text, field) => {
    let safe = mask(text)
    if (field !== undefined && isSecretField(field, safe)) safe = maskSpans(safe, [[0, safe.length]])
    if (safe !== text) masked++
    return safe
  })
  return { value: copy as T, masked }
}

function isSecretField(name: string, value: string): boolean {
  const prefix = `${name}: "`
  return HINT.test(name) && findBoundSecrets(`${prefix}${value}"`).some(([start]) => start === prefix.length)
}

/** Lines keep their numbers. Call it before cutting a text, since half a secret may no longer be known for one. */
export function maskSecrets(text: string, path = ''): string {
  let current = text
  for (let round = 0; round < MAX_ROUNDS && current.length >= SHORTEST_SECRET; round++) {
    const spans = FINDERS.flatMap((find) => find(current, path))
    let masked = maskSpans(current, [...spans, ...findRepeats(current, spans)])
    // Secretlint comes last, since it masks a whole URL where our patterns mask only its password.
    if (masked === current) masked = maskSpans(current, findWithSecretlint(current))
    if (masked === current) break
    current = masked
  }
  return current
}

export function worstStatus(statuses: Iterable<RedactionStatus>): RedactionStatus {
  const present = new Set(statuses)
  return REDACTION_STATUSES.findLast((status) => present.has(status)) ?? 'none'
}

/** A copy of JSON-like data with `change` applied to each string and key. */
export function mapStrings(value: unknown, change: (text: string, field?: string) => string, field?: string): unknown {
  if (typeof value === 'string') return change(value, field)
  if (Array.isArray(value)) return value.map((element) => mapStrings(element, change, field))
  if (!isJsonObject(value)) return value
  if (typeof value.toJSON === 'function') return mapStrings(value.toJSON(), change, field)
  const entries: Array<[string, unknown]> = []
  const masked = new Set<string>()
  for (const key of Object.keys(value)) {
    const safeKey = change(key)
    // Two keys may mask to the same text, and neither value may be lost.
    const isTaken = masked.has(safeKey) || (safeKey !== key && Object.hasOwn(value, safeKey))
    if (safeKey !== key) masked.add(safeKey)
    entries.push([isTaken ? `${safeKey} (${entries.length + 1})` : safeKey, mapStrings(value[key], change, key)])
  }
  return Object.fromEntries(entries)
}
