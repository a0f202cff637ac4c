import { z } from 'zod'
import { LESSON_STATES } from '../base/lesson-states.js'
import { applied, count, diagnostics, line, strings } from './common.js'
import { patternSchema } from './preview.js'

const lessonSchema = z.object({
  text: z.string(),
  category: z.string(),
  state: z.enum(LESSON_STATES),
  confidence: z.number(),
  source_path: z.string(),
  line,
  date: z.string(),
  root_cause: z.string().nullable(),
  domain: z.string().nullable(),
  applies_to: z.string().nullable(),
})

export const ruleListSchema = z.object({
  schema: z.literal('ctx.rules_list.v1'),
  not_in_force_count: z.int().describe('The lessons that only --all lists.'),
  scope: z.string().nullable(),
  rules: z.array(lessonSchema),
  diagnostics,
  diagnostic_count: count,
})

export const correctionSchema = z.object({
  schema: z.literal('ctx.rules_correct.v1'),
  applied,
  action: z.enum(['added', 'reinforced']),
  lesson: lessonSchema,
  diff: z.string(),
})

export const migrationSchema = z.object({
  schema: z.literal('ctx.rules_migrate.v1'),
  applied,
  migrated: count,
  flagged: count.describe('Lessons that were left for a person to scope.'),
  skipped: count.describe('Lessons that already had a scope.'),
  flagged_lessons: z.array(
    lessonSchema.extend({ reason: z.enum(['ambiguous_category', 'unknown_domain', 'unreadable_scope']) }),
  ),
  diff: z.string(),
  diagnostics,
})

export const patternListSchema = z.object({
  schema: z.literal('ctx.patterns_list.v1'),
  patterns: z.array(patternSchema),
  diagnostics,
  diagnostic_count: count,
})

export const recordingSchema = z.object({
  schema: z.literal('ctx.patterns_record.v1'),
  applied,
  source_path: z.string(),
  session_id: z.string(),
  tags: strings,
})

export type Lesson = z.infer<typeof lessonSchema>
export type RuleList = z.infer<typeof ruleListSchema>
export type Correction = z.infer<typeof correctionSchema>
export type Migration = z.infer<typeof migrationSchema>
export type PatternList = z.infer<typeof patternListSchema>
export type Recording = z.infer<typeof recordingSchema>
