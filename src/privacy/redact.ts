import { memoize, sum } from '../base/collections.js'
import { isJsonObject } from '../base/jsonl.js'
import { detached } from '../base/words.js'
import { findBoundSecrets } from './bindings.js'
import { findArguments } from './calls.js'
import { outsideCode } from './code.js'
import { COMMAND_RULES } from './commands.js'
import { CREDENTIAL_RULES } from './credentials.js'
import { findGenerated, findRepeats, findValues } from './generated.js'
import { HINT } from './names.js'
import { findSecretData, findUnderParents, WEB_KEY_RULE } from './parents.js'
import { type Rule, ruleChooser } from './rules.js'
import { SECRETLINT_RULES } from './secretlint.js'
import { MASK, maskSpans, type Offsets, spansAround } from './spans.js'
import { TABLE_RULES } from './tables.js'
import { TOKEN_RULES } from './tokens.js'

export { MASK } from './spans.js'

/** Raise it when what is masked or withheld changes, so that `ctx verify` turns down older previews. */
export const REDACTION_POLICY_VERSION = 'ctx.redaction.v4'

/** From the mildest to the most severe. */
export const REDACTION_STATUSES = ['none', 'redacted', 'sensitive_omitted', 'unsafe_to_emit'] as const

export type RedactionStatus = (typeof REDACTION_STATUSES)[number]

/** These know a secret by its shape, so they apply to code as well. */
const BY_SHAPE = new Set(TOKEN_RULES)
/** These go by what stands around a value, which in code is as often an identifier. */
const BY_CONTEXT = new Set<Rule>([
  ...CREDENTIAL_RULES,
  ...COMMAND_RULES,
  ...TABLE_RULES,
  WEB_KEY_RULE,
  { hint: /Secret(?:List)?["']?,? *(?:#|$)/m, find: findSecretData },
  { hint: /["'`]/, find: findArguments },
  { hint: HINT, find: findBoundSecrets },
  { hint: /^/, find: findUnderParents },
  { hint: /[A-Z]/, find: findGenerated },
])
/** Secretlint comes last, since it masks a whole URL where our patterns mask only its password. */
const LAST = new Set(SECRETLINT_RULES)
export const RULES = [...BY_SHAPE, ...BY_CONTEXT, ...LAST]
export const rulesFor = ruleChooser(RULES)

/** A mask can lay bare the edge of the next secret, so masking repeats until nothing changes. */
const MAX_ROUNDS = 8
/** A shorter text cannot hold both a secret and the name that marks it, unless the file's path does the marking. */
const SHORTEST_SECRET = 7
/** How far around a mask the next round looks first. */
const NEAR = 1000
/** Masking one of these can change how the rest of a text is split into literals, comments and cells. */
const STRUCTURE = /["'`\\,;|\t]|\*\//

/** What is known of the files that some data quotes. Each is asked for by the `source_path` nearest to a string. */
export interface Sources {
  /** The versions of a file, each as `maskSecrets` gave it. */
  maskedTexts(path: string): string[]
  /** Values that are secret in a file, though its own text does not show it. */
  secrets?(path: string): ReadonlySet<string> | undefined
}

/** A signature is joined into one line, and may be cut. */
const withoutLayout = (text: string): string => text.replace(/[\s,…]+/g, '')

/** Short texts that hold no secret. A server's answers repeat most of their keys, paths and reasons. */
const plainTexts = new Set<string>()
const PLAIN_TEXTS = { count: 5000, characters: 200 }

function maskAndNote(text: string): string {
  const safe = maskSecrets(text)
  if (plainTexts.size === PLAIN_TEXTS.count) plainTexts.clear()
  if (safe === text && text.length <= PLAIN_TEXTS.characters) plainTexts.add(detached(text))
  return safe
}

/** A copy of JSON-like data with every string and key redacted, and how many of them changed. */
export function redactDeep<T>(value: T, sources?: Sources): { value: T; masked: number } {
  const mask = memoize((text: string) => (plainTexts.has(text) ? text : maskAndNote(text)))
  const textsOf = memoize((path: string) => sources?.maskedTexts(path).map(withoutLayout) ?? [])
  let masked = 0
  const copy = mapStrings(value, (text, field, path = '') => {
    let safe = mask(text)
    // Part of a masked file is redacted already, and by rules that knew its language and its other lines.
    if (safe !== text && textsOf(path).some((whole) => whole.includes(withoutLayout(text)))) safe = text
    safe = maskValues(safe, sources?.secrets?.(path))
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
  if (path === '' && text.length < SHORTEST_SECRET) return text
  let current = text
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const rules = rulesFor(current)
    const spans = secretsIn(current, path, (group) => findWith(rules, group, current, path))
    let masked = maskSpans(current, [...spans, ...outsideCode(current, path, findRepeats(current, spans))])
    const isLocal = !spans.some((span) => STRUCTURE.test(current.slice(...span)))
    if (masked === current || (isLocal && isSettled(masked, path))) {
      current = masked
      masked = maskSpans(current, outsideCode(current, path, findWith(rules, LAST, current, path)))
      if (masked === current) break
    }
    current = masked
  }
  return current
}

type Group = ReadonlySet<Rule>

const findWith = (rules: Rule[], group: Group, text: string, path: string): Offsets[] =>
  rules.flatMap((rule) => (group.has(rule) ? rule.find(text, path) : []))

const secretsIn = (text: string, path: string, find: (group: Group) => Offsets[]): Offsets[] => [
  ...find(BY_SHAPE),
  ...outsideCode(text, path, find(BY_CONTEXT)),
]

/** Whether the rules find nothing more around the masks of a long text, which spares a round over all of it. */
function isSettled(text: string, path: string): boolean {
  const parts = spansAround(text, MASK, NEAR).map(([from, to]) => ({ from, part: text.slice(from, to) }))
  if (sum(parts, ({ part }) => part.length) > text.length / 2) return false
  const findNear = (group: Group): Offsets[] =>
    parts.flatMap(({ from, part }) =>
      findWith(rulesFor(part), group, part, path).map(([start, end]): Offsets => [from + start, from + end]),
    )
  return maskSpans(text, secretsIn(text, path, findNear)) === text
}

/** Masks values that are known from elsewhere to be secrets. */
export const maskValues = (text: string, values?: ReadonlySet<string>): string =>
  values?.size ? maskSpans(text, findValues(text, values)) : text

export function worstStatus(statuses: Iterable<RedactionStatus>): RedactionStatus {
  const present = new Set(statuses)
  return REDACTION_STATUSES.findLast((status) => present.has(status)) ?? 'none'
}

type Change = (text: string, field?: string, path?: string) => string

/** A copy of JSON-like data with `change` applied to each string and key. A string comes with the nearest `source_path`. */
export function mapStrings(value: unknown, change: Change, field?: string, path?: string): unknown {
  if (typeof value === 'string') return change(value, field, path)
  if (Array.isArray(value)) return value.map((element) => mapStrings(element, change, field, path))
  if (!isJsonObject(value)) return value
  if (typeof value.toJSON === 'function') return mapStrings(value.toJSON(), change, field, path)
  const own = typeof value.source_path === 'string' ? value.source_path : path
  const entries: Array<[string, unknown]> = []
  const masked = new Set<string>()
  for (const key of Object.keys(value)) {
    const safeKey = change(key)
    // Two keys may mask to the same text, and neither value may be lost.
    const isTaken = masked.has(safeKey) || (safeKey !== key && Object.hasOwn(value, safeKey))
    if (safeKey !== key) masked.add(safeKey)
    entries.push([isTaken ? `${safeKey} (${entries.length + 1})` : safeKey, mapStrings(value[key], change, key, own)])
  }
  return Object.fromEntries(entries)
}
