import { isJsonObject } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import { maskSecrets } from '../privacy/redact.js'
import type { EvidenceDocument, Field } from './document.js'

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

export const MISSING: Freshness = {
  status: 'missing',
  why: 'the file does not exist',
  action: 'Generate it, or correct the text or setting that names it.',
}

export const NOT_CHECKED_OUT: Freshness = {
  status: 'missing',
  why: 'the file is not checked out',
  action: 'Add its folder with `git sparse-checkout add`.',
}

export const malformed = (why: string): Freshness => ({
  status: 'malformed',
  why,
  action: 'Repair the file or generate it again.',
})

export const stale = (why: string): Freshness => ({ status: 'stale', why, action: 'Generate it again.' })

/** What the document's own fields say. Evidence that is `current` here may still be stale by its commit. */
export function freshnessOf(document: EvidenceDocument, now: number, staleAfterDays: number): Freshness {
  const times = document.timeFields()
  const noTime = times.find(({ value }) => parseTime(value) === undefined)
  if (noTime) {
    const action = 'Write the time as 2026-03-01T12:00:00Z, or generate the file again.'
    return { status: 'malformed', why: `${describe(noTime)}, which is no unambiguous time`, action }
  }
  const historical = document
    .fields('claim_surface')
    .find(({ value }) => /^historical(?:[_ -]?snapshot)?$/.test(wordOf(value)))
  if (historical) {
    return {
      status: 'historical_snapshot',
      why: describe(historical),
      action: 'Read it as history, and cite current evidence instead.',
    }
  }
  const failing =
    document.fields(...VERDICT_KEYS).find(({ value }) => !PASSES.has(wordOf(value))) ??
    document.fields('status').find(({ value }) => FAILURES.has(wordOf(value)))
  if (failing)
    return { status: 'uncertified', why: describe(failing), action: 'Fix what it reports, then generate it again.' }
  const generatedAt = parseTime(times[0]?.value)
  if (generatedAt === undefined) {
    return {
      status: 'freshness_unknown',
      why: 'it has no generation time',
      action: 'Generate it again with a generated_at time.',
    }
  }
  if (generatedAt > now) {
    const why = `its generation time, ${new Date(generatedAt).toISOString().replace('.000', '')}, is in the future`
    return { status: 'freshness_unknown', why, action: 'Check the clock and --now, or generate it again.' }
  }
  const age = `generated ${describeAge(now - generatedAt)} ago`
  if (now - generatedAt > staleAfterDays * DAY_MS) return stale(`${age}, past the ${staleAfterDays}-day limit`)
  return { status: 'current', why: age, action: '' }
}

/** The commit that the evidence was made at, as the file gives it. */
export function commitOf(document: EvidenceDocument): string | undefined {
  return document
    .fields('commit', 'git_commit', 'git_sha')
    .map(({ value }) => (isJsonObject(value) ? (value.sha ?? value.hash ?? value.id ?? 'unknown') : value))
    .map((value) => (typeof value === 'number' ? String(value) : wordOf(value)))
    .find((commit) => commit !== '')
}

/** One line of metadata. It never holds the body. */
export function summarize(document: EvidenceDocument): string {
  const [schema] = document.fields('schema')
  const [verdict] = document.fields(...VERDICT_KEYS, 'status')
  const generatedAt = parseTime(document.timeFields()[0]?.value)
  const commit = commitOf(document)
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

function describeAge(ms: number): string {
  const days = Math.floor(ms / DAY_MS)
  return days === 0 ? 'less than a day' : days === 1 ? '1 day' : `${days} days`
}

function shorten(text: string): string {
  const characters = [...maskSecrets(text.slice(0, 4096)).replace(/\s+/g, ' ').trim()]
  return characters.length > SHOWN_LENGTH ? `${characters.slice(0, SHOWN_LENGTH - 1).join('')}…` : characters.join('')
}

const wordOf = (value: unknown): string => (typeof value === 'string' ? value.trim().toLowerCase() : '')
