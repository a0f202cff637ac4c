import { applyEdits, modify } from 'jsonc-parser'
import { parseDocument } from 'yaml'
import { CtxError } from '../base/errors.js'
import { isJsonObject } from '../base/jsonl.js'
import type { Migration } from '../schemas/guidance.js'
import { lessonFiles, readForEdit } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import type { LineEdit } from '../workspace/writing/editable-lines.js'
import { changeFile } from './file-change.js'
import { asPlainText, type LessonFault, type ParsedLesson, parseLessons } from './lessons.js'
import { describe, malformedLesson } from './rules.js'
import { isScoped } from './scope.js'

const AMBIGUOUS_CATEGORIES = new Set(['mixed', 'other', 'general', 'misc', 'unknown'])

type FlagReason = Migration['flagged_lessons'][number]['reason']

/** Gives each lesson that has no scope its category as a domain, in every lessons file. */
export async function migrate(
  root: string,
  settings: Settings,
  { domainsText, apply }: { domainsText: string | undefined; apply: boolean },
): Promise<Migration> {
  const domains = domainsText === undefined ? undefined : parseDomains(asPlainText(domainsText))
  const { files, diagnostics } = lessonFiles(root, settings)
  // One file that cannot be read stops the run before another is changed.
  for (const file of files) readForEdit(file)
  const total: Migration = {
    schema: 'ctx.rules_migrate.v1',
    applied: apply,
    migrated: 0,
    flagged: 0,
    skipped: 0,
    flagged_lessons: [],
    diff: '',
    diagnostics,
  }
  for (const file of files) {
    const { edits, flagged, skipped, faults, diff } = await changeFile(file, apply, (lines) => plan(lines, domains))
    total.migrated += edits.length
    total.flagged += flagged.length
    total.skipped += skipped
    total.diff += diff
    for (const { lesson, reason } of flagged) total.flagged_lessons.push({ ...describe(lesson, file.path), reason })
    for (const fault of faults) diagnostics.push(malformedLesson(file.path, fault))
  }
  return total
}

interface Plan {
  edits: LineEdit[]
  flagged: Array<{ lesson: ParsedLesson; reason: FlagReason }>
  skipped: number
  faults: LessonFault[]
}

function plan(lines: readonly string[], domains: Set<string> | undefined): Plan {
  const { lessons, faults } = parseLessons(lines)
  const unscoped = lessons.filter((lesson) => !isScoped(lesson))
  const result: Plan = { edits: [], flagged: [], skipped: lessons.length - unscoped.length, faults }
  for (const lesson of unscoped) {
    const domain = lesson.category.toLowerCase()
    const isAmbiguous = AMBIGUOUS_CATEGORIES.has(domain)
    if (lesson.hasBrokenScope) result.flagged.push({ lesson, reason: 'unreadable_scope' })
    else if (domains ? domains.has(domain) : !isAmbiguous) result.edits.push(withDomain(lesson, domain, lines))
    else result.flagged.push({ lesson, reason: isAmbiguous ? 'ambiguous_category' : 'unknown_domain' })
  }
  return result
}

/** A scope that is there already gains the one key, and keeps its spelling. */
function withDomain({ index, scopeIndex, scope }: ParsedLesson, domain: string, lines: readonly string[]): LineEdit {
  const whole = `  Scope: ${JSON.stringify({ ...scope, domain })}`
  if (scopeIndex === undefined) return { index, insert: [whole] }
  const line = asPlainText(lines[scopeIndex] ?? '')
  const [start, end] = [line.indexOf('{'), line.lastIndexOf('}') + 1]
  const json = start < 0 ? '' : line.slice(start, end)
  const edited = applyEdits(json, modify(json, ['domain'], domain, {}))
  // With the key written twice, the edit lands on the one that does not count.
  const hasWorked = start >= 0 && JSON.parse(edited).domain === domain
  return { index: scopeIndex, replace: hasWorked ? line.slice(0, start) + edited + line.slice(end) : whole }
}

/** A YAML or JSON list, alone or under `domains`; or plain names between line ends or commas. */
function parseDomains(text: string): Set<string> {
  const plain = text.replace(/#.*/g, '')
  const isPlain = !/^[ \t]{0,80}(?:-|domains:)|[[{]|:(?:\s|$)/m.test(plain)
  const value = isPlain ? plain.split(/[\s,]+/) : yamlValue(text)
  const list = isJsonObject(value) ? value.domains : value
  const names = Array.isArray(list) && list.every((name) => typeof name === 'string') ? list : []
  const domains = new Set(names.map((name) => name.trim().toLowerCase()).filter((name) => name !== ''))
  if (domains.size > 0) return domains
  throw new CtxError(
    'bad_domains_file',
    'The domains file holds no list of names. Write one on each line, or a YAML list under "domains".',
  )
}

function yamlValue(text: string): unknown {
  try {
    const document = parseDocument(text, { schema: 'failsafe' })
    return document.errors.length === 0 ? document.toJS() : undefined
  } catch {
    return undefined
  }
}
