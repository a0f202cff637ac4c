import { z } from 'zod'
import { BEAD_STATUSES } from '../beads/ledger.js'
import { FRESHNESS_STATUSES } from '../evidence/document.js'
import { LOOSE_END_KINDS } from '../graph/loose-ends/change.js'
import { NODE_TYPES } from '../graph/nodes.js'
import { REDACTION_STATUSES } from '../privacy/redact.js'
import {
  beadsSourceSchema,
  count,
  degradedReasonsSchema,
  diagnostics,
  impactSchema,
  line,
  numberedLine,
  strings,
} from './common.js'

const matchedFileSchema = z.object({
  source_path: z.string(),
  line_count: count,
  lines: z
    .array(z.object({ line, within: z.string().nullable(), text: z.string().optional() }))
    .describe('As many as fit. They have a text only with excerpts.'),
})

const matchesSchema = z.object({
  complete: z.boolean().describe('Every matching line is listed.'),
  patterns: z.array(
    z.object({
      pattern: z.string(),
      line_count: count,
      file_count: count,
      closest_names: strings.optional().describe('For a guess that matched nothing.'),
      sibling_of: z
        .string()
        .optional()
        .describe('The name that is to be added, where this one is its nearest sibling.'),
    }),
  ),
  files: z.array(matchedFileSchema).describe('Best first, with source before tests, fixtures and docs.'),
})

const callersSchema = z.object({
  name: z.string(),
  line_count: count.describe('The lines outside tests that certainly use it.'),
  files: z.array(matchedFileSchema),
})

const undefinedNameSchema = z.object({
  name: z.string(),
  source_path: z.string().nullable().describe('Where it is used. Null for the text of a query.'),
  line: line.nullable(),
  closest_names: strings.optional(),
  owner: z
    .object({ name: z.string(), source_path: z.string(), line: line.nullable() })
    .optional()
    .describe('The type or module that lacks it.'),
})

const looseEndSchema = z.object({
  kind: z.enum(LOOSE_END_KINDS),
  source_path: z.string().describe('The place to edit.'),
  line,
  message: z.string().describe('The fact. The places of one fact have the same message.'),
})

export type LooseEnd = z.infer<typeof looseEndSchema>
export type MatchedFile = z.infer<typeof matchedFileSchema>
export type Matches = z.infer<typeof matchesSchema>
export type Callers = z.infer<typeof callersSchema>
export type UndefinedName = z.infer<typeof undefinedNameSchema>

const reasonsSchema = z
  .array(z.object({ signal: z.string(), points: z.number(), via: z.string() }))
  .describe('These add up to the score.')

export const itemSchema = z.object({
  node_id: z.string(),
  node_type: z.enum(NODE_TYPES),
  source_path: z.string(),
  title: z.string(),
  line_start: line
    .nullable()
    .describe('Null for a bead, for evidence, and for a file that is given by its path alone.'),
  line_end: line.nullable(),
  score: z.number(),
  chance: z.number().min(0).max(1).describe('How likely the task is to need its file.'),
  reason: z.string().describe('Why it was selected; for an item that was left out, the word for why.'),
  detail: z.string().optional().describe('Why it was left out, in words.'),
  reasons: reasonsSchema,
  estimated_bytes: count,
  estimated_tokens: count,
  redaction_status: z.enum(REDACTION_STATUSES),
  content_sha256: z.string().nullable().describe("Of the whole file as UTF-8, or of the bead's record."),
  summary: z.string().optional(),
  freshness_status: z.enum(FRESHNESS_STATUSES).optional(),
  outline: z
    .array(z.object({ name: z.string(), line_start: line, line_end: line }))
    .optional()
    .describe('For a long file that is given without a diff: its longest definitions, in their order.'),
  outline_count: count.optional(),
  bead_id: z.string().optional(),
  bead_actionability_status: z.enum(BEAD_STATUSES).optional(),
  sensitive_class: z.string().optional(),
  changed_lines: z.array(z.array(line)).optional().describe('The first and last line of each change that lies in it.'),
  removed_lines: z
    .array(z.object({ after_line: count, text: z.string() }))
    .optional()
    .describe('With an excerpt: the lines that the change took out of it, up to 60 in one place.'),
  removed_count: count.optional().describe('How many there are in all.'),
  imports: z
    .array(numberedLine)
    .optional()
    .describe('With an excerpt from the likeliest file: its import lines, where they are short.'),
  signature: numberedLine
    .optional()
    .describe('The head of the long definition that the excerpt starts in the middle of.'),
  excerpt: z.string().optional(),
})

export const redactionSummarySchema = z.object({
  policy_version: z.string(),
  overall_status: z.enum(REDACTION_STATUSES),
  masked_strings: count,
  sensitive_omitted_items: count,
  unsafe_items: count,
})

export const ruleSchema = z.object({
  text: z.string(),
  category: z.string(),
  state: z.string(),
  confidence: z.number().nullable(),
  source_path: z.string(),
  everywhere: z.literal(true).optional().describe('A rule file that holds for the whole workspace.'),
})

export const patternSchema = z.object({ tag: z.string(), sessions: count })

export const previewSchema = z.object({
  schema: z.literal('ctx.context_bundle_preview.v1'),
  generated_at_utc: z.string(),
  status: z.enum(['ready', 'degraded']),
  degraded_reasons: degradedReasonsSchema,
  diagnostics,
  diagnostic_count: count,
  command: z.object({
    invocation: z.string(),
    read_only: z.literal(true),
    provider_calls: z.literal(0),
    writes: z.literal(0),
  }),
  beads_source: beadsSourceSchema,
  request: z.object({
    query: z.string().nullable(),
    bead_id: z.string().nullable(),
    changed_paths: strings,
    changed_path_count: count,
    changed_since: z.string().nullable(),
    failing_command: z.string().nullable(),
    grep: strings,
    scope: z.string().nullable(),
    within: strings,
    skip: strings,
  }),
  graph: z.object({ nodes: count, edges: count, input_fingerprints: count }),
  bundle: z.object({
    budget: z.object({ max_items: line, max_bytes: line }),
    loose_ends: z
      .array(looseEndSchema)
      .optional()
      .describe('What the change has probably forgotten, the surest first. Absent without a diff.'),
    loose_end_count: count.optional(),
    selected_items: z.array(itemSchema).describe('What is worth reading, best first.'),
    related_items: z.array(itemSchema).describe('Pointers to the next likeliest lines. They take no bytes.'),
    best_chance: z
      .number()
      .nullable()
      .describe('How likely the work is to edit the likeliest file that was not given.'),
    matches: matchesSchema.optional().describe('The lines that match a pattern, or a rare name of the task.'),
    callers: callersSchema.optional().describe('Of the definition that the task is likely to be about.'),
    undefined_names: z.array(undefinedNameSchema),
    impact: z
      .array(impactSchema)
      .optional()
      .describe('What the edits affect, most urgent first. Absent without a patch.'),
    impact_count: count.optional(),
    excluded_items: z.array(itemSchema),
    excluded_count: count,
    stale_evidence_suppressions: z.array(itemSchema),
    stale_evidence_suppression_count: count,
    suggested_validation_commands: strings,
    rules: z.array(ruleSchema),
    patterns: z.array(patternSchema),
    redaction_summary: redactionSummarySchema,
    invalidation_policy: z.object({
      workspace_id: z.string(),
      branch: z.string().nullable(),
      session_id: z.string().nullable(),
      input_fingerprint_sha256: z.string(),
      cache_ttl_seconds: count,
      expires_at_utc: z.string(),
      cacheable: z.boolean(),
    }),
    path_normalization: z.array(
      z.object({
        raw_path: z.string(),
        normalized_path: z.string().nullable(),
        accepted: z.boolean(),
        reason: z.string(),
      }),
    ),
    estimated_bytes: count,
    estimated_tokens: count,
  }),
  why: z
    .object({
      source_path: z.string(),
      selected: z.boolean(),
      rank: line.nullable().describe('Its place among the candidate files.'),
      score: z.number().nullable(),
      reason: z.string(),
      reasons: reasonsSchema,
    })
    .optional(),
})

export type Preview = z.infer<typeof previewSchema>
export type PreviewItem = z.infer<typeof itemSchema>
export type Rule = z.infer<typeof ruleSchema>
export type Pattern = z.infer<typeof patternSchema>
