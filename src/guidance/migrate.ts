import { applyEdits, modify } from 'jsonc-parser'
import { parseDocument } from 'yaml'
import { sum } from '../base/collections.js'
import { attempt, CtxError } from '../base/errors.js'
import { isJsonObject } from '../base/jsonl.js'
import type { Migration } from '../schemas/guidance.js'
import { lessonFiles, readForEdit } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import type { LineEdit } from '../workspace/writing/editable-lines.js'
import { changeFile } from './changes.js'
import { asPlainText, isScoped, type ParsedLesson, parseLessons } from './lessons.js'
import { describe, malformedLesson } from './offer.js'

const AMBIGUOUS_CATEGORIES = new Set(['mixed', 'other', 'general', 'misc', 'unknown'])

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
  const changes = []
  for (const file of files) changes.push(await changeFile(file, apply, (lines) => plan(file.path, lines, domains)))
  const flagged = changes.flatMap((change) => change.flagged)
  return {
    schema: 'ctx.rules_migrate.v1',
    applied: apply,
    migrated: sum(changes, ({ edits }) => edits.length),
    flagged: flagged.length,
    skipped: sum(changes, ({ skipped }) => skipped),
    flagged_lessons: flagged,
    diff: changes.map(({ diff }) => diff).join(''),
    diagnostics: [...diagnostics, ...changes.flatMap(({ faults }) => faults)],
  }
}

function plan(path: string, lines: readonly string[], domains: Set<string> | undefined) {
  const { lessons, faults } = parseLessons(lines)
  const edits: LineEdit[] = []
  const flagged: Migration['flagged_lessons'] = []
  for (const lesson of lessons.filter((each) => !isScoped(each))) {
    const domain = lesson.category.toLowerCase()
    const isAmbiguous = AMBIGUOUS_CATEGORIES.has(domain)
    const reason = lesson.hasBrokenScope ? 'unreadable_scope' : isAmbiguous ? 'ambiguous_category' : 'unknown_domain'
    if (!lesson.hasBrokenScope && (domains?.has(domain) ?? !isAmbiguous)) edits.push(withDomain(lesson, domain, lines))
    else flagged.push({ ...describe(lesson, path), reason })
  }
  const skipped = lessons.filter(isScoped).length
  return { edits, flagged, skipped, faults: faults.map((fault) => malformedLesson(path, fault)) }
}

/** A scope that is there already gains the one key, and is otherwise left as it was written. */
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
  const value = isPlain ? plain.split(/[\s,]+/) : attempt(() => yamlValue(text))
  const list = isJsonObject(value) ? value.domains : value
  const names = Array.isArray(list) && list.every((name) => typeof name === 'string') ? list : []
  const domains = new Set(names.map((name) => name.trim().toLowerCase()).filter((name) => name !== ''))
  if (domains.size > 0) return domains
  const fix = 'Write one on each line, or a YAML list under "domains".'
  throw new CtxError('bad_domains_file', `The domains file holds no list of names. ${fix}`)
}

function yamlValue(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe' })
  return document.errors.length === 0 ? document.toJS() : undefined
}
