import { visit } from 'jsonc-parser'
import { groupBy } from '../base/collections.js'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { plural } from '../base/phrases.js'
import { parseTime } from '../base/time.js'
import { maskSecrets } from '../privacy/redact.js'
import { topLevelStrings } from './own-output.js'

/** `key` is as the file writes it. */
type Field = { key: string; value: unknown }

const TIME_KEYS = ['generated_at', 'generated_at_utc', 'generated', 'verified_at_utc', 'last_verified_utc']

/** Parsed evidence. Its top-level keys match in any case and style, so `generatedAt` is `generated_at`. */
function documentOf(value: unknown) {
  const all = Object.entries(isJsonObject(value) ? value : {}).map(([key, child]): Field => ({ key, value: child }))
  const byKey = groupBy(all, ({ key }) => plainKey(key))
  const fields = (...keys: string[]): Field[] => keys.flatMap((key) => byKey.get(plainKey(key)) ?? [])
  const times = fields(...TIME_KEYS).filter(shouldHoldTime)
  const commit = fields('commit', 'git_commit', 'git_sha').map(commitIn).find(Boolean)
  return { value, fields, times, generatedAt: parseTime(times[0]?.value), commit }
}

type EvidenceDocument = ReturnType<typeof documentOf>

/** A bare `generated` may also be a flag, a count or a list. */
function shouldHoldTime({ key, value }: Field): boolean {
  if (plainKey(key) !== 'generated') return value !== null
  return typeof value === 'string' || (typeof value === 'number' && value >= 1e9)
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
  return line === undefined ? documentOf(value) : `repeats a key on line ${line}`
}

/** Whether JSON has a generation time. Broken JSON that seems to is evidence too, and fails closed. */
export function hasGenerationTime(text: string): boolean {
  if (!/"(?:generated(?:[_ -]?at(?:[_ -]?utc)?)?|verified_?at_?utc|last_?verified_?utc)"\s{0,80}:/i.test(text))
    return false
  // The time is mostly among the first fields, which spares parsing a large report.
  if (documentOf(Object.fromEntries(topLevelStrings(text.slice(0, 1024)))).times.length > 0) return true
  const { value, problem } = parseJson(text)
  return problem !== undefined || documentOf(value).times.length > 0
}

function lineOfRepeatedKey(json: string): number | undefined {
  const objects: Set<string>[] = []
  let found: number | undefined
  visit(json, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (objects.at(-1)?.has(key)) found ??= line + 1
      objects.at(-1)?.add(key)
    },
  })
  return found
}

/** In the order in which they are tried. Only `current` evidence can be selected. */
export const FRESHNESS_STATUSES = [
  'missing',
  'malformed',
  'historical_snapshot',
  'uncertified',
  'freshness_unknown',
  'stale',
  'current',
] as const

export type FreshnessStatus = (typeof FRESHNESS_STATUSES)[number]

export interface Freshness {
  status: FreshnessStatus
  /** A short phrase, such as `verdict is "NO_GO"`. */
  why: string
  /** A sentence that says what to do; empty for current evidence. */
  action: string
}

const VERDICT_KEYS = ['overall_verdict', 'verdict', 'overall_status']
const PASSES = new Set(['certified', 'pass', 'passed', 'ok', 'go', 'success', 'ready'])
const FAILURES = new Set(['fail', 'failed', 'failure', 'blocked', 'degraded', 'error'])
const DAY_MS = 86_400_000
const SHOWN_LENGTH = 48

/** Each finding about evidence that is not current: its status, and what to do about it. */
const FINDINGS = {
  absent: ['missing', 'Generate it, or correct the text or setting that names it.'],
  notCheckedOut: ['missing', 'Add its folder with `git sparse-checkout add`.'],
  broken: ['malformed', 'Repair the file or generate it again.'],
  badTime: ['malformed', 'Write the time as 2026-03-01T12:00:00Z, or generate the file again.'],
  historical: ['historical_snapshot', 'Read it as history, and cite current evidence instead.'],
  failing: ['uncertified', 'Fix what it reports, then generate it again.'],
  noTime: ['freshness_unknown', 'Generate it again with a generated_at time.'],
  futureTime: ['freshness_unknown', 'Check the clock and --now, or generate it again.'],
  unknownCommit: ['freshness_unknown', 'Fetch that commit, or generate it again.'],
  stale: ['stale', 'Generate it again.'],
} as const

export function finding(kind: keyof typeof FINDINGS, why: string): Freshness {
  const [status, action] = FINDINGS[kind]
  return { status, why, action }
}

/** What the document's own fields say. Evidence that is `current` here may still be stale by its commit. */
export function freshnessOf(document: EvidenceDocument, now: number, staleAfterDays: number): Freshness {
  const { times, fields, generatedAt } = document
  const badTime = times.find(({ value }) => parseTime(value) === undefined)
  if (badTime) return finding('badTime', `${describe(badTime)}, which is no unambiguous time`)
  const historical = fields('claim_surface').find(({ value }) => /^historical(?:[_ -]?snapshot)?$/.test(wordOf(value)))
  if (historical) return finding('historical', describe(historical))
  const failing =
    fields(...VERDICT_KEYS).find(({ value }) => !PASSES.has(wordOf(value))) ??
    fields('status').find(({ value }) => FAILURES.has(wordOf(value)))
  if (failing) return finding('failing', describe(failing))
  if (generatedAt === undefined) return finding('noTime', 'it has no generation time')
  const time = new Date(generatedAt).toISOString().replace('.000', '')
  if (generatedAt > now) return finding('futureTime', `its generation time, ${time}, is in the future`)
  const days = Math.floor((now - generatedAt) / DAY_MS)
  const age = `generated ${days === 0 ? 'less than a day' : plural(days, 'day')} ago`
  if (now - generatedAt > staleAfterDays * DAY_MS)
    return finding('stale', `${age}, past the ${staleAfterDays}-day limit`)
  return { status: 'current', why: age, action: '' }
}

/** The commit that the evidence was made at, as the file gives it. */
function commitIn({ value }: Field): string {
  const commit = isJsonObject(value) ? (value.sha ?? value.hash ?? value.id ?? 'unknown') : value
  return typeof commit === 'number' ? String(commit) : wordOf(commit)
}

/** One line of metadata. It never holds the body. */
export function summarize({ fields, generatedAt, commit }: EvidenceDocument): string {
  const [schema] = fields('schema')
  const [verdict] = fields(...VERDICT_KEYS, 'status')
  const parts = [
    typeof schema?.value === 'string' && shorten(schema.value),
    typeof verdict?.value === 'string' && `${shorten(verdict.key)} ${shorten(verdict.value)}`,
    generatedAt !== undefined && `generated ${new Date(generatedAt).toISOString().slice(0, 10)}`,
    commit !== undefined && /^[\da-f]+$/.test(commit) && `commit ${commit.slice(0, 12)}`,
  ]
  return parts.filter(Boolean).join(', ') || 'no schema, verdict or generation time'
}

function describe({ key, value }: Field): string {
  if (typeof value === 'object' && value !== null)
    return `${shorten(key)} is ${Array.isArray(value) ? 'a list' : 'an object'}`
  return `${shorten(key)} is ${typeof value === 'string' ? `"${shorten(value)}"` : value}`
}

function shorten(text: string): string {
  const characters = [...maskSecrets(text.slice(0, 4096)).replace(/\s+/g, ' ').trim()]
  return characters.length > SHOWN_LENGTH ? `${characters.slice(0, SHOWN_LENGTH - 1).join('')}…` : characters.join('')
}

const wordOf = (value: unknown): string => (typeof value === 'string' ? value.trim().toLowerCase() : '')
