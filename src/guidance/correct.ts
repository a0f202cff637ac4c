import { stripVTControlCharacters } from 'node:util'
import { CtxError, tooLarge } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { maskSecrets } from '../privacy/redact.js'
import type { Correction } from '../schemas/guidance.js'
import { lessonFiles, ownLessonsFile, readGuidanceFile } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import { type LineEdit, linesOf } from '../workspace/writing/editable-lines.js'
import { changeFile } from './file-change.js'
import { type LessonState, type ParsedLesson, parseLessons, splitRootCause } from './lessons.js'
import { describe, lessonKey } from './rules.js'
import { isInDomain, isScoped, scopeValue } from './scope.js'

export interface CorrectionRequest {
  text: string
  domain: string | undefined
  category: string | undefined
  apply: boolean
  now: number
}

const CONFIDENCE = { first: 0.5, step: 0.1, pattern: 0.6, rule: 0.9 }

/** Notes a correction as a new lesson or, if it was made before, raises that lesson's confidence where it stands. */
export async function correct(root: string, settings: Settings, request: CorrectionRequest): Promise<Correction> {
  const { domain, apply } = request
  const text = checkText(request.text)
  const category = checkCategory(request.category ?? 'GENERAL')
  const findIn = (lines: readonly string[]): ParsedLesson | undefined => earlierLesson(lines, text, domain)
  const file =
    lessonFiles(root, settings).files.find((each) => findIn(linesOf(readGuidanceFile(each).bytes))) ??
    ownLessonsFile(root, settings)
  const added = [
    `[${new Date(request.now).toISOString().slice(0, 10)}] [INSTINCT:${CONFIDENCE.first.toFixed(2)}] ${category}: ${text}`,
    ...(domain === undefined ? [] : [`  Scope: ${JSON.stringify({ applies_to: domain })}`]),
  ]
  const { action, lesson, diff } = await changeFile(file, apply, (lines) => {
    const earlier = findIn(lines)
    return earlier ? reinforce(earlier, lines[earlier.index] ?? '') : append(added, lines)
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
  return {
    action: 'added',
    lesson: { ...lesson, index: lines.length + lesson.index },
    edits: [{ index: lines.length - 1, insert }],
  }
}

function reinforce(lesson: ParsedLesson, header: string): Planned {
  const confidence = Math.min(1, Math.round(100 * (lesson.confidence + CONFIDENCE.step)) / 100)
  const earned: LessonState =
    confidence >= CONFIDENCE.rule ? 'RULE' : confidence >= CONFIDENCE.pattern ? 'PATTERN' : lesson.state
  const isHeld = lesson.isPendingApproval || lesson.scope.correction_scope === 'one_off'
  const state = lesson.state === 'RULE' || isHeld ? lesson.state : earned
  const replace = stripVTControlCharacters(header).replace(/(\]\s+\[)[^\]]*/, `$1${state}:${confidence.toFixed(2)}`)
  return {
    action: 'reinforced',
    lesson: { ...lesson, state, confidence },
    edits: replace === header ? [] : [{ index: lesson.index, replace }],
  }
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
