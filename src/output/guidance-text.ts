import { groupBy } from '../base/collections.js'
import { isGraduated } from '../base/lesson-states.js'
import { plural } from '../base/phrases.js'
import type { Correction, Lesson, Migration, PatternList, Recording, RuleList } from '../schemas/guidance.js'
import type { Pattern, Rule } from '../schemas/preview.js'
import { joinLines, type Paint, printable, problemLines, section, wrap } from './terminal.js'

const DRY_RUN = 'Nothing was written. Add --apply to write it.'

export function renderRuleList(list: RuleList, paint: Paint): string {
  const { rules, scope, diagnostics, not_in_force_count: waiting } = list
  const where = scope === null ? '' : ` in the domain ${scope}`
  return joinLines([
    ...wrap(`ctx rules list: ${plural(rules.length, 'lesson')}${where}`, 0),
    ...[...groupBy(rules, ({ source_path }) => source_path)].flatMap(([path, lessons]) =>
      section(paint, printable(path), lessons.flatMap(lessonLines)),
    ),
    ...(waiting > 0 && rules.every(isGraduated)
      ? ['', `Not in force: ${plural(waiting, 'more lesson')}. Add --all to see them.`]
      : []),
    ...section(paint, 'Problems', problemLines(diagnostics)),
  ])
}

export function renderCorrection(verb: string, { action, applied, lesson, diff }: Correction, paint: Paint): string {
  const standing = `${lesson.state} at ${lesson.confidence.toFixed(2)}`
  const done = applied ? action : `would be ${action}`
  return joinLines([
    printable(`ctx rules ${verb}: ${done}, ${standing}, ${lesson.source_path}:${lesson.line}`),
    ...(isGraduated(lesson)
      ? []
      : wrap('A correction is not in force until it is made again. To put it in force now, use "ctx rules add".', 0)),
    ...diffLines(diff, applied, paint),
  ])
}

export function renderMigration(migration: Migration, paint: Paint): string {
  const { migrated, flagged, skipped, applied, diff, diagnostics } = migration
  const review = migration.flagged_lessons.flatMap(({ source_path, line, category, text, reason }) => [
    printable(`  ${source_path}:${line}  ${reason.replace('_', ' ')}`),
    ...wrap(`${category}: ${text}`, 6),
  ])
  return joinLines([
    `ctx rules migrate: ${migrated} migrated, ${flagged} flagged, ${skipped} skipped`,
    ...section(paint, 'Scope these by hand', review),
    ...section(paint, 'Problems', problemLines(diagnostics)),
    ...diffLines(diff, applied, paint),
  ])
}

/** It is often pasted into a prompt, so with no patterns it has no heading either. */
export function renderPatternList({ patterns, diagnostics }: PatternList, paint: Paint): string {
  const lines = [
    ...section(paint, 'Patterns from earlier sessions', patterns.map(patternLine)),
    ...section(paint, 'Problems', problemLines(diagnostics)),
  ]
  return lines.length === 0 ? '' : joinLines(lines.slice(1))
}

export function renderRecording({ applied, source_path, tags }: Recording): string {
  const tagged = `Tags: ${tags.map((tag) => `[${tag}]`).join(' ')}`
  const untagged = 'It holds no tag such as [requested-tests], so it counts towards no pattern.'
  return joinLines([
    `ctx patterns record: ${applied ? 'added' : 'would be added'} to ${source_path}`,
    ...wrap(tags.length > 0 ? tagged : untagged, 0),
    ...(applied ? [] : [DRY_RUN]),
  ])
}

function lessonLines(lesson: Lesson): string[] {
  const scope = [lesson.domain, lesson.applies_to].filter((each) => each !== null).join(', ')
  return wrap(`${ruleLine(lesson)}${scope && ` (${scope})`}`, 4, 2)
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

export const patternLine = ({ tag, sessions }: Pattern): string => `- [${tag}] appeared in ${sessions} prior sessions`

/** A pointer to a rule file has no confidence, and its text says it all. */
export const ruleLine = ({ state, confidence, category, text }: Rule): string =>
  confidence === null ? `- ${text}` : `- [${state}:${confidence.toFixed(2)}] ${category}: ${text}`

/** An agent has loaded the rule files that hold everywhere, so naming them tells it nothing. */
export const ruleLines = (rules: readonly Rule[]): string[] =>
  rules.filter(({ everywhere }) => !everywhere).map(ruleLine)
