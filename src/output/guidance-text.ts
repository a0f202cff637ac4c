import { groupBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { plural } from '../base/phrases.js'
import type { Correction, Lesson, Migration, PatternList, Recording, RuleList } from '../schemas/guidance.js'
import { patternLine, ruleLine } from './guidance-lines.js'
import { type Paint, printable, section, wrap } from './terminal.js'

const DRY_RUN = 'Nothing was written. Add --apply to write it.'

const page = (lines: string[]): string => `${lines.join('\n')}\n`

export function renderRuleList({ rules, scope, diagnostics }: RuleList, paint: Paint): string {
  const where = scope === null ? '' : ` in the domain ${scope}`
  return page([
    ...wrap(`ctx rules list: ${plural(rules.length, 'lesson')}${where}`, 0),
    ...[...groupBy(rules, ({ source_path }) => source_path)].flatMap(([path, lessons]) =>
      section(paint, printable(path), lessons.flatMap(lessonLines)),
    ),
    ...problemLines(diagnostics, paint),
  ])
}

export function renderCorrection({ action, applied, lesson, diff }: Correction, paint: Paint): string {
  const standing = `${lesson.state} at ${lesson.confidence.toFixed(2)}`
  const done = applied ? action : `would be ${action}`
  return page([
    printable(`ctx rules correct: ${done}, ${standing}, ${lesson.source_path}:${lesson.line}`),
    ...diffLines(diff, applied, paint),
  ])
}

export function renderMigration(migration: Migration, paint: Paint): string {
  const { migrated, flagged, skipped, applied, diff, diagnostics } = migration
  const review = migration.flagged_lessons.flatMap(({ source_path, line, category, text, reason }) => [
    printable(`  ${source_path}:${line}  ${reason.replace('_', ' ')}`),
    ...wrap(`${category}: ${text}`, 6),
  ])
  return page([
    `ctx rules migrate: ${migrated} migrated, ${flagged} flagged, ${skipped} skipped`,
    ...section(paint, 'Scope these by hand', review),
    ...problemLines(diagnostics, paint),
    ...diffLines(diff, applied, paint),
  ])
}

/** It is often pasted into a prompt, so with no patterns it has no heading either. */
export function renderPatternList({ patterns, diagnostics }: PatternList, paint: Paint): string {
  const lines = [
    ...section(paint, 'Patterns from earlier sessions', patterns.map(patternLine)),
    ...problemLines(diagnostics, paint),
  ]
  return lines.length === 0 ? '' : page(lines.slice(1))
}

export function renderRecording({ applied, source_path, tags }: Recording): string {
  return page([
    `ctx patterns record: ${applied ? 'added' : 'would be added'} to ${source_path}`,
    ...wrap(
      tags.length > 0
        ? `Tags: ${tags.map((tag) => `[${tag}]`).join(' ')}`
        : 'It holds no tag such as [requested-tests], so it counts towards no pattern.',
      0,
    ),
    ...(applied ? [] : [DRY_RUN]),
  ])
}

function lessonLines(lesson: Lesson): string[] {
  const scope = [lesson.domain, lesson.applies_to].filter((each) => each !== null).join(', ')
  return wrap(`${ruleLine(lesson)}${scope && ` (${scope})`}`, 4, 2)
}

function problemLines(diagnostics: readonly Diagnostic[], paint: Paint): string[] {
  const lines = [...groupBy(diagnostics, ({ action }) => action)].flatMap(([action, alike]) => [
    ...alike.flatMap(({ message }) => wrap(message, 4, 2)),
    ...wrap(`Do: ${action}`, 6, 2),
  ])
  return section(paint, 'Problems', lines)
}

function diffLines(diff: string, applied: boolean, paint: Paint): string[] {
  if (diff === '') return []
  const lines = diff
    .trimEnd()
    .split('\n')
    .map(printable)
    .map((line) => (line.startsWith('+') ? paint.green(line) : line.startsWith('-') ? paint.red(line) : line))
  return ['', ...lines, ...(applied ? [] : ['', DRY_RUN])]
}
