import { unique } from '../base/collections.js'
import { CtxError, tooLarge } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { parseTime } from '../base/time.js'
import { checkDomain } from '../guidance/lessons.js'

/** A task, and how to answer it. At least one of the first seven keys is needed. */
export interface PreviewRequest {
  /** The task in words, from one word to a pasted bug report. */
  query?: string
  /** A bead's id, whole or short. */
  bead?: string
  /** Files or folders, relative to the current folder or the root, or absolute. */
  changedPaths?: readonly string[]
  /** A branch, tag or commit. What differs from the merge base with it counts as changed. */
  changedSince?: string
  /** It is parsed, never run. */
  failingCommand?: string
  /** The text of a test or compiler log. */
  failureOutput?: string
  /** Guesses at what the code contains, in ripgrep's syntax with smart case. */
  grep?: string | readonly string[]
  /** Folders, files or globs. Only items there are offered. */
  within?: readonly string[]
  /** Files, or lines as `path:10-40`, that were read already or are unwanted. */
  skip?: readonly string[]
  maxItems?: number
  maxBytes?: number
  /** Add the redacted lines to each item. */
  excerpts?: boolean
  /** The domain whose rules are offered. */
  scope?: string
  session?: string
  /** A file whose score is to be explained. */
  why?: string
  /** The time to judge freshness by. The default is the clock's. */
  now?: string | Date
}

const MAX_PATTERNS = 32

/** Throws a `CtxError` for a value that its key may not have. */
type Check = (value: unknown, key: string) => void

export const badRequest = (fault: string): CtxError => new CtxError('bad_request', fault)

/** `what` names the value in the error for one that is too large. */
export const textCheck =
  (what: string, maxBytes: number = LIMITS.nameBytes): Check =>
  (value, key) => {
    if (typeof value !== 'string') throw badRequest(`The request's "${key}" must be a string.`)
    if (Buffer.byteLength(value) > maxBytes) throw tooLarge(what, maxBytes)
  }

const listCheck =
  (what: string): Check =>
  (value, key) => {
    if (!Array.isArray(value) || value.some((each) => typeof each !== 'string'))
      throw badRequest(`The request's "${key}" must be a list of strings.`)
    for (const each of value) textCheck(what)(each, key)
  }

/** The keys that several kinds of request have. `now` is checked where it is read. */
export const COMMON_CHECKS = {
  maxItems: (value) => checkCap('--max-items', value),
  maxBytes: (value) => checkCap('--max-bytes', value),
  excerpts: () => {},
  now: () => {},
} satisfies Record<string, Check>

const PREVIEW_CHECKS: Record<keyof PreviewRequest, Check> = {
  query: textCheck('query', LIMITS.queryBytes),
  bead: textCheck('value of --bead'),
  changedSince: textCheck('value of --changed-since'),
  failingCommand: textCheck('failing command', LIMITS.queryBytes),
  failureOutput: textCheck('failure output', LIMITS.failureOutputBytes),
  scope: textCheck('value of --scope'),
  session: textCheck('value of --session'),
  why: textCheck('value of --why'),
  changedPaths: listCheck('changed path'),
  grep: (value, key) => listCheck('value of --grep')(typeof value === 'string' ? [value] : value, key),
  within: listCheck('value of --within'),
  skip: listCheck('value of --skip'),
  ...COMMON_CHECKS,
}

/** A request is an object with no other keys than those of `checks`, whose first is its subject. */
export function checkKeys(request: unknown, checks: Record<string, Check>): void {
  const known = Object.keys(checks)
  if (typeof request !== 'object' || request === null)
    throw badRequest(`The request must be an object, such as {${known[0]}: "…"}.`)
  for (const [key, value] of Object.entries(request)) {
    if (!known.includes(key))
      throw badRequest(`The request has the unknown key "${key}". Known keys: ${known.join(', ')}.`)
    if (value !== undefined) checks[key]?.(value, key)
  }
}

/** Throws a `CtxError` for a request that cannot be answered. */
export function checkRequest(request: PreviewRequest): void {
  checkKeys(request, PREVIEW_CHECKS)
  const { query, bead, changedPaths = [], changedSince, failingCommand, failureOutput } = request
  const patterns = patternsOf(request)
  const tooMany = `There are over ${MAX_PATTERNS} patterns. Keep the likeliest, or join some with |.`
  if (patterns.length > MAX_PATTERNS) throw new CtxError('input_too_large', tooMany)
  if (patterns.some((pattern) => /[\0\n]/.test(pattern)))
    throw new CtxError('bad_pattern', 'A --grep pattern matches within one line, so it cannot hold a line end or NUL.')
  const given = [query, bead, ...changedPaths, changedSince, failingCommand, failureOutput, ...patterns]
  if (!given.some((signal) => signal?.trim())) {
    const signals = '--grep, query text, --bead, --changed-path, --changed-since, --failing-command or --failure-output'
    // Many runners print their failures to stderr, which a pipe leaves behind.
    const cause = failureOutput === undefined ? '' : ': the failure output is empty (a pipe needs 2>&1)'
    throw new CtxError('no_signal', `There is no task to find context for${cause}. Give ${signals}.`)
  }
  if (request.scope !== undefined) checkDomain(request.scope)
}

/** An empty pattern would match every line, so it counts as none. */
export const patternsOf = ({ grep = [] }: PreviewRequest): string[] =>
  unique([grep].flat()).filter((pattern) => pattern.trim() !== '')

export function checkCap(flag: string, value: unknown): void {
  if (value === undefined || (Number.isSafeInteger(value) && (value as number) > 0)) return
  const fix = 'Give one such as 24, or leave it out.'
  throw new CtxError('bad_cap', `${flag} must be a positive integer, not "${String(value)}". ${fix}`)
}

/** Epoch milliseconds. */
export function resolveNow(now: string | Date | undefined): number {
  const time = now === undefined ? Date.now() : now instanceof Date ? now.getTime() : parseTime(now)
  if (time !== undefined && !Number.isNaN(time)) return time
  throw new CtxError('bad_time', `--now "${String(now)}" is not a time. Write it as 2026-03-01T12:00:00Z.`)
}

/** RFC 3339 in UTC, to the second. */
export const formatTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z')
