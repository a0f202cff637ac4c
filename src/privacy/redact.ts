import { unique } from '../base/collections.js'
import { isJsonObject } from '../base/jsonl.js'
import { findBoundSecrets } from './bindings.js'
import { findCredentials } from './credentials.js'
import { findSecretData } from './kubernetes.js'
import { HINT } from './names.js'
import { findPrivateKeys } from './private-keys.js'
import { MASK, maskSpans } from './spans.js'
import { findTokens } from './tokens.js'

export { MASK } from './spans.js'

/** Raise it when what is masked or withheld changes, so that `ctx verify` turns down older previews. */
export const REDACTION_POLICY_VERSION = 'ctx.redaction.v2'

/** From the mildest to the most severe. */
export const REDACTION_STATUSES = ['none', 'redacted', 'sensitive_omitted', 'unsafe_to_emit'] as const

export type RedactionStatus = (typeof REDACTION_STATUSES)[number]

const FINDERS = [findTokens, findPrivateKeys, findCredentials, findSecretData]
/** Files in which a word without quotes is a value, never a variable. */
const SETTINGS_FILE =
  /(?:\.(?:ya?ml|ini|cfg|conf|cnf|properties|env|service|mk|npmrc)|(?:^|\/)(?:makefile|caddyfile))(?:\.(?:example|sample|dist|template|local|bak))?$/i

/** A mask can lay bare the edge of the next secret, so masking repeats until nothing changes. */
const MAX_ROUNDS = 8
/** No secret and its context are shorter. */
const SHORTEST_SECRET = 7

/** Each text with its secrets masked, by our own patterns and then by secretlint. Lines keep their numbers. */
export async function redactAll(texts: readonly string[]): Promise<string[]> {
  const results = new Map(unique(texts).map((text) => [text, maskSecrets(text)]))
  let pending = [...results].filter(([, masked]) => masked.length >= SHORTEST_SECRET)
  for (let round = 0; round < MAX_ROUNDS && pending.length > 0; round++) {
    const { findWithSecretlint } = await import('./secretlint.js')
    const findings = await findWithSecretlint(pending.map(([, masked]) => masked))
    pending = pending.flatMap(([text, masked], index): [string, string][] => {
      const spans = findings[index] ?? []
      return spans.length === 0 ? [] : [[text, maskSecrets(maskSpans(masked, spans))]]
    })
    for (const [text, masked] of pending) results.set(text, masked)
  }
  return texts.map((text) => results.get(text) ?? MASK)
}

/** A copy of JSON-like data with every string and key redacted, and how many of them changed. */
export async function redactDeep<T>(value: T): Promise<{ value: T; masked: number }> {
  const texts: string[] = []
  collectStrings(value, texts)
  const redacted = await redactAll(texts)
  let next = 0
  let masked = 0
  const copy = mapStrings(value, (text, field) => {
    let safe = redacted[next++] ?? MASK
    if (field !== undefined && isSecretField(field, safe)) safe = maskSpans(safe, [[0, safe.length]])
    if (safe !== text) masked++
    return safe
  })
  return { value: copy as T, masked }
}

/** In the order in which `mapStrings` meets them. */
function collectStrings(value: unknown, texts: string[]): void {
  if (typeof value === 'string') texts.push(value)
  else if (Array.isArray(value)) for (const element of value) collectStrings(element, texts)
  else if (!isJsonObject(value)) return
  else if (typeof value.toJSON === 'function') collectStrings(value.toJSON(), texts)
  else
    for (const key of Object.keys(value)) {
      texts.push(key)
      collectStrings(value[key], texts)
    }
}

function isSecretField(name: string, value: string): boolean {
  const prefix = `${name}: "`
  return HINT.test(name) && findBoundSecrets(`${prefix}${value}"`).some(([start]) => start === prefix.length)
}

/** Our own patterns alone. Call it before cutting a text, since half a secret may no longer be known for one. */
export function maskSecrets(text: string, path = ''): string {
  let current = text
  for (let round = 0; round < MAX_ROUNDS && current.length >= SHORTEST_SECRET; round++) {
    const spans = [...FINDERS.flatMap((find) => find(current)), ...findBoundSecrets(current, SETTINGS_FILE.test(path))]
    const masked = spans.length === 0 ? current : maskSpans(current, spans)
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
