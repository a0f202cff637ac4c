// The changes that a user can ask for: a correction, and an observation. Each is only shown, unless it is applied.

import { stripVTControlCharacters } from 'node:util'
import { unique } from '../base/collections.js'
import { CtxError, tooLarge } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { maskSecrets } from '../privacy/redact.js'
import type { Correction, Recording } from '../schemas/guidance.js'
import {
  type GuidanceFile,
  lessonFiles,
  observationsFile,
  ownLessonsFile,
  readForEdit,
  readGuidanceFile,
} from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import { type LineEdit, linesOf, withEdits } from '../workspace/writing/editable-lines.js'
import { replaceFile } from '../workspace/writing/replace-file.js'
import {
  isInDomain,
  isScoped,
  type LessonState,
  type ParsedLesson,
  parseLessons,
  resolveDomain,
  scopeValue,
  splitRootCause,
} from './lessons.js'
import { describe, lessonKey } from './offer.js'
import { tagsOf } from './patterns.js'

export interface CorrectionRequest {
  text: string
  scope?: string
  category?: string
  apply: boolean
  now: number
  /** It is in force at once, where a correction must first be repeated. */
  isRule?: boolean
}

export type RecordRequest = { text: string; session: string; apply: boolean }

const CONFIDENCE = { first: 0.5, step: 0.1, pattern: 0.6, rule: 0.9 }

/** Notes a correction as a new lesson or, if it was made before, raises that lesson's confidence where it stands. */
export async function correct(root: string, settings: Settings, request: CorrectionRequest): Promise<Correction> {
  const { apply, isRule = false } = request
  const standing = isRule ? `RULE:${CONFIDENCE.rule.toFixed(2)}` : `INSTINCT:${CONFIDENCE.first.toFixed(2)}`
  const domain = resolveDomain(request.scope)
  const text = checkText(request.text)
  const category = checkCategory(request.category ?? 'GENERAL')
  const findIn = (lines: readonly string[]): ParsedLesson | undefined => earlierLesson(lines, text, domain)
  const file =
    lessonFiles(root, settings).files.find((each) => findIn(linesOf(readGuidanceFile(each).bytes))) ??
    ownLessonsFile(root, settings)
  const added = [
    `[${new Date(request.now).toISOString().slice(0, 10)}] [${standing}] ${category}: ${text}`,
    ...(domain === undefined ? [] : [`  Scope: ${JSON.stringify({ applies_to: domain })}`]),
  ]
  const { action, lesson, diff } = await changeFile(file, apply, (lines) => {
    const earlier = findIn(lines)
    return earlier ? reinforce(earlier, lines[earlier.index] ?? '', isRule) : append(added, lines)
  })
  return { schema: 'ctx.rules_correct.v1', applied: apply, action, lesson: describe(lesson, file.path), diff }
}

interface Planned {
  action: Correction['action']
  lesson: ParsedLesson
  edits: LineEdit[]
}

function append(added: string[], lines: readonly string[]): Planned {
  const insert = lines.at(-1)?.trim() || lines.at(-1)?.startsWith('  ') ? ['', ...added] : added
  const lesson = parseLessons(insert).lessons[0] as ParsedLesson
  const index = lines.length + lesson.index
  return { action: 'added', lesson: { ...lesson, index }, edits: [{ index: lines.length - 1, insert }] }
}

function reinforce(lesson: ParsedLesson, header: string, isRule: boolean): Planned {
  const raised = Math.min(1, Math.round(100 * (lesson.confidence + CONFIDENCE.step)) / 100)
  const confidence = isRule ? Math.max(CONFIDENCE.rule, lesson.confidence) : raised
  const earned: LessonState =
    confidence >= CONFIDENCE.rule ? 'RULE' : confidence >= CONFIDENCE.pattern ? 'PATTERN' : lesson.state
  const isHeld = !isRule && (lesson.isPendingApproval || lesson.scope.correction_scope === 'one_off')
  const state = lesson.state === 'RULE' || isHeld ? lesson.state : earned
  const replace = stripVTControlCharacters(header).replace(/(\]\s+\[)[^\]]*/, `$1${state}:${confidence.toFixed(2)}`)
  const edits = replace === header ? [] : [{ index: lesson.index, replace }]
  return { action: 'reinforced', lesson: { ...lesson, state, confidence }, edits }
}

/** A lesson that was killed or archived stays so, and the correction starts anew. */
function earlierLesson(lines: readonly string[], text: string, domain: string | undefined): ParsedLesson | undefined {
  const key = lessonKey(splitRootCause(text).text)
  const alike = parseLessons(lines).lessons.filter(
    (lesson) => lesson.state !== 'KILLED' && lesson.state !== 'ARCHIVED' && lessonKey(lesson.text) === key,
  )
  if (domain === undefined) return alike.find((lesson) => !isScoped(lesson))
  return (
    alike.find((lesson) => scopeValue(lesson, 'applies_to')?.toLowerCase() === domain.toLowerCase()) ??
    alike.find((lesson) => isInDomain(lesson, domain))
  )
}

/** One line, so that it cannot pose as another lesson or a scope. The file gets committed, so secrets are masked. */
function checkText(given: string): string {
  if (typeof given === 'string' && Buffer.byteLength(given) > LIMITS.queryBytes)
    throw tooLarge('correction', LIMITS.queryBytes)
  const masked = typeof given === 'string' ? maskSecrets(stripVTControlCharacters(given)) : ''
  const text = masked.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  if (splitRootCause(text).text !== '') return text
  throw new CtxError('empty_text', 'The correction is empty. Say what to do, such as "Freeze the clock in tests".')
}

function checkCategory(given: string): string {
  const category = String(given).trim().toUpperCase().replace(/[ -]+/g, '_')
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_/]*$/u.test(category)) return category
  throw new CtxError('bad_category', `"${given}" cannot be a category. Use letters, digits, _ and /, as in TESTING.`)
}

/** Appends one observation, with its secrets masked. The result names its tags, and never repeats its text. */
export async function record(root: string, settings: Settings, request: RecordRequest): Promise<Recording> {
  const session = request.session.trim()
  if (session === '')
    throw new CtxError('empty_session', "The session is empty. Give the agent's session id to --session.")
  if (request.text.trim() === '')
    throw new CtxError('empty_text', 'The observation is empty. Give one such as "[requested-tests] Asked for a test".')
  if (Buffer.byteLength(request.text) > LIMITS.queryBytes) throw tooLarge('observation', LIMITS.queryBytes)
  const observations = maskSecrets(stripVTControlCharacters(request.text).trim())
  const file = observationsFile(root, settings)
  const insert = [JSON.stringify({ session_id: session, observations })]
  await changeFile(file, request.apply, (lines) => ({ edits: [{ index: lines.length - 1, insert }] }))
  return {
    schema: 'ctx.patterns_record.v1',
    applied: request.apply,
    source_path: file.path,
    session_id: session,
    tags: unique(tagsOf(observations)),
  }
}

/** Works out the edits to a file, and makes them only if `apply` is true. They must be in the order of their lines. */
export async function changeFile<T extends { edits: LineEdit[] }>(
  file: GuidanceFile,
  apply: boolean,
  plan: (lines: readonly string[]) => T,
): Promise<T & { diff: string }> {
  const change = (old: Buffer): T & { diff: string; bytes: Buffer } => {
    const lines = linesOf(old)
    const planned = plan(lines)
    return { ...planned, diff: diffOf(file.path, lines, planned.edits), bytes: withEdits(old, planned.edits) }
  }
  const trial = change(readForEdit(file))
  if (file.isListed && trial.edits.length > 0) {
    const message = `The settings list ${file.path}, so nothing in it would be read. Take it off that list.`
    throw new CtxError('unreadable_input', message)
  }
  return apply && trial.edits.length > 0 ? replaceFile(file, change) : trial
}

function diffOf(path: string, lines: readonly string[], edits: readonly LineEdit[]): string {
  let added = 0
  const hunks = edits.flatMap((edit) => {
    const [line, shifted] = [edit.index + 1, edit.index + 1 + added]
    if ('replace' in edit) return [`@@ -${line} +${shifted} @@`, `-${lines[edit.index]}`, `+${edit.replace}`]
    added += edit.insert.length
    const inserted = edit.insert.map((text) => `+${text}`)
    if (line === 0) return [`@@ -0,0 +1,${inserted.length} @@`, ...inserted]
    return [`@@ -${line} +${shifted},${inserted.length + 1} @@`, ` ${lines[edit.index]}`, ...inserted]
  })
  return hunks.length === 0 ? '' : `${[`--- a/${path}`, `+++ b/${path}`, ...hunks].join('\n')}\n`
}
