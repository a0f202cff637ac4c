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

const TEXT_KEYS = [
  'query',
  'bead',
  'changedSince',
  'failingCommand',
  'failureOutput',
  'scope',
  'session',
  'why',
] as const
const NAME_FLAGS = {
  bead: '--bead',
  changedSince: '--changed-since',
  scope: '--scope',
  session: '--session',
  why: '--why',
}
const MAX_PATTERNS = 32
const LIST_KEYS = {
  changedPaths: 'changed path',
  grep: 'value of --grep',
  within: 'value of --within',
  skip: 'value of --skip',
}
const OTHER_KEYS = [...Object.keys(LIST_KEYS), 'maxItems', 'maxBytes', 'excerpts', 'now']

/** Throws a `CtxError` for a request that cannot be answered. */
export function checkRequest(request: PreviewRequest): void {
  checkKeys(request, TEXT_KEYS, OTHER_KEYS)
  const { query, bead, changedPaths = [], changedSince, failingCommand, failureOutput } = request
  for (const [key, what] of Object.entries(LIST_KEYS)) {
    const { [key as keyof typeof LIST_KEYS]: given = [] } = request
    const paths = key === 'grep' && typeof given === 'string' ? [given] : given
    if (!Array.isArray(paths) || paths.some((path) => typeof path !== 'string'))
      throw new CtxError('bad_request', `The request's "${key}" must be a list of strings.`)
    for (const path of paths) checkSize(what, path, LIMITS.nameBytes)
  }
  const patterns = patternsOf(request)
  if (patterns.length > MAX_PATTERNS)
    throw new CtxError(
      'input_too_large',
      `There are over ${MAX_PATTERNS} patterns. Keep the likeliest, or join some with |.`,
    )
  if (patterns.some((pattern) => /[\0\n]/.test(pattern)))
    throw new CtxError('bad_pattern', 'A --grep pattern matches within one line, so it cannot hold a line end or NUL.')
  if (
    ![query, bead, ...changedPaths, changedSince, failingCommand, failureOutput, ...patterns].some((signal) =>
      signal?.trim(),
    )
  ) {
    const signals = '--grep, query text, --bead, --changed-path, --changed-since, --failing-command or --failure-output'
    // Many runners print their failures to stderr, which a pipe leaves behind.
    const cause = failureOutput === undefined ? '' : ': the failure output is empty (a pipe needs 2>&1)'
    throw new CtxError('no_signal', `There is no task to find context for${cause}. Give ${signals}.`)
  }
  checkCap('--max-items', request.maxItems)
  checkCap('--max-bytes', request.maxBytes)
  checkSize('query', query, LIMITS.queryBytes)
  checkSize('failing command', failingCommand, LIMITS.queryBytes)
  checkSize('failure output', failureOutput, LIMITS.failureOutputBytes)
  for (const [key, flag] of Object.entries(NAME_FLAGS))
    checkSize(`value of ${flag}`, request[key as keyof typeof NAME_FLAGS], LIMITS.nameBytes)
  if (request.scope !== undefined) checkDomain(request.scope)
}

/** An empty pattern would match every line, so it counts as none. */
export const patternsOf = ({ grep = [] }: PreviewRequest): string[] =>
  unique([grep].flat()).filter((pattern) => pattern.trim() !== '')

export function checkCap(flag: string, value: unknown): void {
  if (value === undefined || (Number.isSafeInteger(value) && (value as number) > 0)) return
  throw new CtxError(
    'bad_cap',
    `${flag} must be a positive integer, not "${String(value)}". Give one such as 24, or leave it out.`,
  )
}

/** Refuses what is not an object, a key that is not known, and a value of `textKeys` that is not a string. */
export function checkKeys(request: unknown, textKeys: readonly string[], otherKeys: readonly string[]): void {
  if (typeof request !== 'object' || request === null)
    throw new CtxError('bad_request', `The request must be an object, such as {${textKeys[0]}: "…"}.`)
  const known = [...textKeys, ...otherKeys]
  for (const [key, value] of Object.entries(request)) {
    if (!known.includes(key))
      throw new CtxError('bad_request', `The request has the unknown key "${key}". Known keys: ${known.join(', ')}.`)
    if (textKeys.includes(key) && value !== undefined && typeof value !== 'string')
      throw new CtxError('bad_request', `The request's "${key}" must be a string.`)
  }
}

export function checkSize(what: string, text: string | undefined, maxBytes: number): void {
  if (text !== undefined && Buffer.byteLength(text) > maxBytes) throw tooLarge(what, maxBytes)
}

/** Epoch milliseconds. */
export function resolveNow(now: string | Date | undefined): number {
  const time = now === undefined ? Date.now() : now instanceof Date ? now.getTime() : parseTime(now)
  if (time !== undefined && !Number.isNaN(time)) return time
  throw new CtxError('bad_time', `--now "${String(now)}" is not a time. Write it as 2026-03-01T12:00:00Z.`)
}

/** RFC 3339 in UTC, to the second. */
export const formatTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z')
