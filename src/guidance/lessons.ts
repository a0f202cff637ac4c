import { stripVTControlCharacters } from 'node:util'
import { lazy } from '../base/collections.js'
import type { LineFault } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { isJsonObject, type JsonObject, parseJson } from '../base/jsonl.js'
import { LESSON_STATES } from '../base/lesson-states.js'

export type LessonState = (typeof LESSON_STATES)[number]

/** A lesson in Gradata's `lessons.md` format. */
export interface ParsedLesson {
  /** Of its first line, from 0. */
  index: number
  date: string
  state: LessonState
  confidence: number
  category: string
  text: string
  rootCause: string
  scope: JsonObject
  scopeIndex?: number
  /** It was meant to have a scope, which could not be read. */
  hasBrokenScope?: boolean
  isPendingApproval?: boolean
}

const HEADER = lazy(
  () =>
    /^\[(\d{4}-\d\d-\d\d)\]\s+\[([\p{L}\p{N}_]{1,99})(?::?([\d.]{0,99}))\]\s+([\p{L}\p{N}_][\p{L}\p{N}_/]*):\s+(\S.*)$/su,
)
const DEFAULT_CONFIDENCE: Partial<Record<LessonState, number>> = { RULE: 0.9, PATTERN: 0.7, KILLED: 0, UNTESTABLE: 0 }

const LEAD = String.raw`^[^\p{L}]{0,12}`
const ANY_DATE = String.raw`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}`
const ANY_STATE = String.raw`\[\s?(?:${LESSON_STATES.join('|')})\b[^\]]{0,12}\](?!\()`
/** A date and then a bracket, a date and then a category, or a state. A bullet or a number may come first. */
const LESSON_LIKE = lazy(() =>
  [
    String.raw`${LEAD}${ANY_DATE}\]?\s{0,9}\[[a-z][^\]]{0,40}\](?!\()`,
    String.raw`${LEAD}${ANY_DATE}\]\s{0,9}\S{1,40}:`,
    String.raw`${LEAD}(?:\[[^\]]{0,40}\]\s{0,9})?${ANY_STATE}`,
  ].map((source) => new RegExp(source, 'iu')),
)
const looksLikeLesson = (line: string): boolean => LESSON_LIKE().some((sign) => sign.test(line))
/** A whole header after other text. Metadata may quote one. */
const BURIED_HEADER = new RegExp(String.raw`${ANY_DATE}\]\s{0,9}${ANY_STATE}`, 'i')
const LIKELY_CAUSES: [sign: RegExp, cause: string][] = [
  [/^[^[]/, 'it does not start with its date in brackets'],
  [/^(?!\[\d{4}-\d\d-\d\d\])/, 'its date is not written as [2026-03-01]'],
  [/^(?!.{12}\s+\[\w{1,99}(?::\d{0,9}\.?\d{0,99})?\]\s)/, 'its state is not written as [RULE:0.92]'],
  [/^.{12}[^\]]*\][^:]*:\s+\S/, 'its category is not one word of letters, digits, _ and /'],
]

/** Text that was saved from a terminal holds colour codes, and text from a web page non-breaking spaces. */
export const asPlainText = (text: string): string => stripVTControlCharacters(text).replaceAll('\u00a0', ' ')

/** The lessons that Gradata's own parser finds, and the lines that it would lose without a word. */
export function parseLessons(lines: readonly string[]): { lessons: ParsedLesson[]; faults: LineFault[] } {
  const lessons: ParsedLesson[] = []
  const faults: LineFault[] = []
  /** The lesson that indented lines belong to. */
  let open: ParsedLesson | undefined
  let followsLostLesson = false
  lines.forEach((written, index) => {
    const raw = asPlainText(written)
    const line = raw.trim()
    const report = (problem: string): void => void faults.push({ line: index + 1, problem })
    if (!raw.startsWith('  ')) open = undefined
    const lesson = open ? undefined : lessonOf(line, index)
    if (line.includes('\ufffd') && (lesson || open || looksLikeLesson(line)))
      report('has bytes that are not UTF-8, which read as \ufffd: save the file as UTF-8')
    if (lesson) {
      lessons.push(lesson)
      open = lesson
      followsLostLesson = false
    } else if (looksLikeLesson(line) || (!open && BURIED_HEADER.test(line))) {
      const cause = open ? 'it is indented under another' : LIKELY_CAUSES.find(([sign]) => sign.test(line))?.[1]
      report(`looks like a lesson, but ${cause ?? 'it lacks "CATEGORY: text"'}`)
      followsLostLesson = true
    } else if (line.includes('\0')) report('holds NUL bytes, as UTF-16 without a byte-order mark does')
    else if (line.startsWith('<<<<<<<')) report('is a merge-conflict marker')
    else if (open && line.startsWith('Root cause:')) open.rootCause ||= line.slice('Root cause:'.length).trim()
    else if (open && line.startsWith('Pending approval:')) open.isPendingApproval = /^[^:]*:\s*yes$/i.test(line)
    else if (open && line.startsWith('Scope:')) {
      const problem = readScope(open, line.slice('Scope:'.length).trim(), index)
      if (problem) report(`has a scope that ${problem}`)
    } else if (/^(?:[-*] )?scope ?:\s*\{/i.test(line) && !followsLostLesson) {
      report('is a scope of no lesson: it must follow one directly, as two spaces and "Scope:"')
      const last = lessons.at(-1)
      if (last) last.hasBrokenScope = true
    }
  })
  return { lessons, faults }
}

function lessonOf(line: string, index: number): ParsedLesson | undefined {
  const [, date, word = '', number, category = '', description = ''] = HEADER().exec(line) ?? []
  const state = LESSON_STATES.find((each) => each === word.toUpperCase()) ?? 'INSTINCT'
  const confidence = number ? Math.min(1, Number(number)) : (DEFAULT_CONFIDENCE[state] ?? 0.5)
  if (date === undefined || Number.isNaN(confidence)) return undefined
  return { index, date, state, confidence, category: category.toUpperCase(), ...splitRootCause(description), scope: {} }
}

export function splitRootCause(description: string): { text: string; rootCause: string } {
  const [text = '', ...cause] = description.split('Root cause:')
  return { text: text.trim(), rootCause: cause.join('Root cause:').trim() }
}

function readScope(lesson: ParsedLesson, json: string, index: number): string | undefined {
  const { value, problem } = json === '' ? { value: {}, problem: undefined } : parseJson(json)
  lesson.scopeIndex = index
  lesson.scope = isJsonObject(value) ? value : {}
  const notText = ['domain', 'applies_to'].find((key) => typeof (lesson.scope[key] ?? '') !== 'string')
  lesson.hasBrokenScope = !isJsonObject(value) || notText !== undefined || json.includes('\ufffd')
  if (notText) return `has a "${notText}" that is not a string`
  return isJsonObject(value) ? undefined : (problem ?? 'is not a JSON object')
}

/** The domain that was asked for, else the one that the environment hands down. */
export function resolveDomain(given: string | undefined): string | undefined {
  if (given !== undefined) return checkDomain(given)
  return process.env.CTX_SCOPE_DOMAIN?.trim() || process.env.GRADATA_SCOPE_DOMAIN?.trim() || undefined
}

export function checkDomain(domain: unknown): string {
  if (typeof domain === 'string' && domain.trim() !== '') return domain.trim()
  throw new CtxError('empty_scope', 'The scope is empty. Name a domain, or leave --scope out.')
}

/** Scope is strict: the category never counts, and `codex` is not in `code`. With no domain, every lesson is in. */
export function isInDomain(lesson: ParsedLesson, domain: string | undefined): boolean {
  if (domain === undefined) return true
  const wanted = domain.toLowerCase()
  const appliesTo = scopeValue(lesson, 'applies_to')?.toLowerCase() ?? ''
  return scopeValue(lesson, 'domain')?.toLowerCase() === wanted || `${appliesTo}:`.startsWith(`${wanted}:`)
}

/** Gradata writes an unset value as an empty string. */
export function scopeValue({ scope }: ParsedLesson, key: 'domain' | 'applies_to'): string | null {
  const value = scope[key]
  return (typeof value === 'string' && value.trim()) || null
}

export const isScoped = (lesson: ParsedLesson): boolean =>
  scopeValue(lesson, 'domain') !== null || scopeValue(lesson, 'applies_to') !== null
